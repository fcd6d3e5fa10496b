import { join } from 'node:path';
import { ApiObject } from 'cdk8s';
import type { App } from 'cdktf';
import { ClusterStack, type ClusterStackProps } from 'keelson/terraform';
import { ChartRepository, CHECKOUT, encodings, LOGIN, printed, Rig, TerraformProject, variableEnv } from './support';

let rig: Rig;
let outdir: string;
let env: NodeJS.ProcessEnv;
let deployed: string;

async function tofu(args: readonly string[], overrides: NodeJS.ProcessEnv = {}): Promise<string> {
  const options = { cwd: join(outdir, 'stacks/platform'), env: { ...env, ...overrides }, allowFailure: true };
  return printed(await rig.run('tofu', [...args, '-input=false', '-no-color'], options));
}

async function expectOnlyInCluster(htpasswd: string, output: string): Promise<void> {
  const { data = {} } = await rig.get('secret', 'longhorn-basic-auth', 'longhorn-system');
  expect(Object.values(data)).toEqual([Buffer.from(htpasswd).toString('base64')]);
  const state = await rig.consulState('terraform/states/talos_platform');
  expect(state).toContain('longhorn-basic-auth');
  for (const secret of [LOGIN.hash, ...encodings(htpasswd)]) expect(`${state} ${output}`).not.toContain(secret);
}

beforeAll(async () => {
  rig = await Rig.start({ tools: ['opentofu'] });
  outdir = await rig.tempDir();
  env = variableEnv({
    kubeconfig_path: rig.kubeconfig,
    chart_mirror: (await ChartRepository.start(rig)).url,
    traefik_lb_ip: '192.0.2.10',
    longhorn_basic_auth: LOGIN.htpasswd,
  });
  const args = ['cdktf', 'deploy', '--auto-approve', '--skip-provider-lock', '--output', outdir];
  deployed = printed(await rig.run('npx', args, { cwd: CHECKOUT, env: { ...env, TERRAFORM_BINARY_NAME: 'tofu' } }));
});

afterAll(() => rig.stop());

test('cdktf deploy installs the platform with OpenTofu', async () => {
  expect(deployed).toContain('OpenTofu will perform');
  expect(deployed).toContain('traefik_lb_ip = 192.0.2.10');
  const { stdout } = await rig.run('helm', ['list', '--all-namespaces', '--deployed', '--short']);
  expect(stdout.split('\n')).toEqual(expect.arrayContaining(['longhorn', 'metallb', 'traefik']));
});

test('the secret is in the cluster, and in neither state nor output', () =>
  expectOnlyInCluster(LOGIN.htpasswd, deployed));

test('a second plan has nothing to do', async () => {
  expect(await tofu(['plan'])).toContain('No changes.');
});

test('a rotated secret is applied, and stays out of state and output', async () => {
  const rotated = LOGIN.htpasswd.replace('admin', 'operator');
  const output = await tofu(['apply', '-auto-approve'], variableEnv({ longhorn_basic_auth: rotated }));
  expect(output).toContain('0 added, 1 changed, 0 destroyed');
  await expectOnlyInCluster(rotated, output);
});

test('destroy is refused while Longhorn is protected', async () => {
  expect(await tofu(['plan', '-destroy'])).toMatch(/helm_release\.longhorn has (lifecycle\.)?prevent_destroy set/);
});

describe('a namespace that leaves the model', () => {
  function model(namespaces: readonly string[], props: Partial<ClusterStackProps> = {}): (app: App) => void {
    return (app) => {
      const { target } = new ClusterStack(app, 'guards', { kubeconfigPath: rig.kubeconfig, ...props });
      for (const name of namespaces)
        new ApiObject(target, name, { apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
    };
  }

  test('stops the plan, is forgotten once it is named, and loses its guard with the opt-in', async () => {
    const project = await TerraformProject.create(rig, model(['kept', 'doomed']), { binary: 'tofu' });
    await project.apply();

    await project.synth(model(['doomed']));
    await expect(project.plan()).rejects.toThrow('prevent_destroy');

    await project.synth(model(['doomed'], { leaveInCluster: { namespaces: ['kept'] } }));
    await project.apply();
    expect((await project.run(['state', 'list'])).stdout).not.toContain('kept');
    expect((await rig.get('namespace', 'kept')).status).toEqual({ phase: 'Active' });

    await project.synth(model(['doomed'], { allowNamespaceDeletion: true }));
    await project.apply();
    expect(await project.changes()).toEqual([]);
    expect((await project.run(['plan', '-destroy'])).stdout).toContain('kubernetes_namespace.doomed will be destroyed');
  });
});
