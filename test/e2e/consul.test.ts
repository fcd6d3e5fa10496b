import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ApiObject } from 'cdk8s';
import { TerraformOutput, TerraformVariable, type App } from 'cdktf';
import { Addon } from 'keelson';
import { ClusterStack, type ConsulProps } from 'keelson/terraform';
import { ChartRepository, CHECKOUT, eventually, printed, Rig, TerraformProject } from './support';
import type { Child } from './support/child';
import type { Consul } from './support/consul';
import { requestOk } from './support/http';

const APPLY = ['apply', '-input=false', '-auto-approve'];
const LOCKED = 'Error acquiring the state lock';

let rig: Rig;

beforeAll(async () => {
  rig = await Rig.start({ controllers: [] });
});

afterAll(() => rig.stop());

describe('a Consul with ACLs and TLS', () => {
  const management = randomUUID();
  const headers = { 'x-consul-token': management };
  let consul: Consul;
  let caFile: string;
  let token: string;

  /** The policy exactly as the manual gives it. */
  async function documentedToken(): Promise<string> {
    const manual = await readFile(join(CHECKOUT, 'docs/guides/terraform.md'), 'utf8');
    const put = (path: string, body: object) =>
      requestOk(`http://${consul.address}/v1/acl/${path}`, { method: 'PUT', headers }, JSON.stringify(body));
    await put('policy', { Name: 'prod', Rules: /```hcl\n(.*?)```/s.exec(manual)?.[1] });
    return (JSON.parse(await put('token', { Policies: [{ Name: 'prod' }] })) as { SecretID: string }).SecretID;
  }

  function app(overrides: ConsulProps = {}, ids = ['prod']): (app: App) => void {
    return (root) => {
      for (const id of ids) {
        const settings = { address: consul.httpsAddress, scheme: 'https', caFile, datacenter: 'east' } as const;
        const stack = new ClusterStack(root, id, {
          kubeconfigPath: rig.kubeconfig,
          consul: { ...settings, ...overrides },
        });
        const note = new TerraformVariable(stack, 'note', { default: 'first' });
        new TerraformOutput(stack, 'text', { value: `${id} ${note.stringValue}` });
      }
    };
  }

  function create(build: (app: App) => void, env: NodeJS.ProcessEnv = {}): Promise<TerraformProject> {
    return TerraformProject.create(rig, build, { env: { CONSUL_HTTP_TOKEN: token, ...env } });
  }

  beforeAll(async () => {
    const dir = await rig.tempDir();
    caFile = join(dir, 'tls.crt');
    await rig.run('openssl', [
      ...['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-days', '2', '-subj', '/CN=consul'],
      ...['-addext', 'subjectAltName=IP:127.0.0.1', '-keyout', join(dir, 'tls.key'), '-out', caFile],
    ]);
    const acl = { enabled: true, default_policy: 'deny', tokens: { master: management, agent: management } };
    const config = {
      datacenter: 'east',
      primary_datacenter: 'east',
      acl,
      cert_file: caFile,
      key_file: join(dir, 'tls.key'),
    };
    consul = await rig.startConsul({ config, https: true, token: management });
    token = await documentedToken();
  });

  test('takes the token from the environment, refuses a run without it, and leaves it in no file', async () => {
    const project = await create(app());
    const output = printed(await project.apply());
    const state = await consul.state('terraform/states/prod');
    expect(state).toContain('prod first');

    const refused = await project.plan({ env: { CONSUL_HTTP_TOKEN: undefined }, allowFailure: true });
    expect(refused.status).toBe(1);
    expect(printed(refused)).toMatch(/403|Permission denied/);

    expect(`${output} ${state}`).not.toContain(token);
    const holders = async (text: string) =>
      (await rig.run('grep', ['-rlF', text, project.outdir], { allowFailure: true })).stdout;
    expect(await holders('terraform/states/prod')).toContain('.terraform/terraform.tfstate');
    expect(await holders(token)).toBe('');
  });

  test('keeps the state when gzip is turned on later, with the CA from the environment', async () => {
    const byUrl = { address: `https://${consul.httpsAddress}`, scheme: undefined, caFile: undefined };
    const project = await create(app(byUrl), { CONSUL_CACERT: caFile });
    await project.apply();
    const isZipped = async () => {
      const body = await requestOk(`http://${consul.address}/v1/kv/terraform/states/prod`, { headers });
      return (JSON.parse(body) as [{ Value: string }])[0].Value.startsWith('H4sI');
    };
    expect(await isZipped()).toBe(false);

    await expect(project.synth(app({ ...byUrl, gzip: true }))).rejects.toThrow('Backend configuration changed');
    await project.run(['init', '-reconfigure']);
    expect(await project.changes()).toEqual([]);
    await project.apply({ variables: { note: 'second' } });
    expect(await isZipped()).toBe(true);
    expect(await consul.state('terraform/states/prod')).toContain('prod second');
  });

  test.each([
    ['a certificate of an unknown authority', { caFile: undefined }, 'x509'],
    ['another datacenter', { datacenter: 'west' }, 'No path to datacenter'],
    ['the path of another stack', { path: 'terraform/states/prod-2' }, /403|Permission denied/],
  ])('refuses %s', async (_, overrides, message) => {
    await expect(create(app(overrides)).then((project) => project.apply())).rejects.toThrow(message);
  });

  test('gives each stack a state of its own', async () => {
    const project = await create(app({}, ['one', 'two']), { CONSUL_HTTP_TOKEN: management });
    for (const stack of ['one', 'two']) await project.apply({ stack });
    for (const stack of ['one', 'two'])
      expect(await consul.state(`terraform/states/${stack}`)).toContain(`${stack} first`);
  });
});

describe('an apply that is waiting for a release', () => {
  let charts: ChartRepository;

  beforeAll(async () => {
    // Helm waits for this pod, which is new in each revision, for as long as the kubelet is down.
    const pod = {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: '{{ .Release.Name }}-{{ .Values.note }}' },
      spec: { containers: [{ name: 'main', image: 'example.invalid/none' }] },
    };
    const chart = await rig.tempDir();
    await mkdir(join(chart, 'templates'));
    await writeFile(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: pod\nversion: 1.0.0\n');
    await writeFile(join(chart, 'templates/pod.yaml'), JSON.stringify(pod));
    charts = await ChartRepository.start(rig);
    await charts.add(chart);
  });

  /** A stack with a ConfigMap, a release and then the slow release, all named after it. */
  function create(name: string): Promise<TerraformProject> {
    return TerraformProject.create(rig, (app) => {
      const stack = new ClusterStack(app, name, { kubeconfigPath: rig.kubeconfig });
      const values = { note: new TerraformVariable(stack, 'note', { default: 'first' }).stringValue };
      const from = { repoUrl: charts.url, version: '1.0.0', namespace: 'default' };
      const map = new ApiObject(stack.target, 'map', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } });
      const early = new Addon(stack.target, `${name}-early`, { ...from, chart: 'echo' });
      new Addon(stack.target, name, { ...from, chart: 'pod', values, dependsOn: [map, early] });
    });
  }

  async function startApply(project: TerraformProject, name: string, note = 'first'): Promise<Child> {
    await rig.down('kubelet');
    // However slow the machine, nothing is saved before the end.
    const env = { TF_STATE_PERSIST_INTERVAL: '600' };
    const apply = project.spawn(APPLY, { env, variables: { note }, group: true, allowFailure: true });
    await apply.ready(() => rig.get('pod', `${name}-${note}`));
    return apply;
  }

  async function failedApply(project: TerraformProject, note = 'first'): Promise<string> {
    const result = await project.run(APPLY, { variables: { note }, allowFailure: true });
    expect(result.status).toBe(1);
    return printed(result);
  }

  /** Repeated, since `-lock-timeout` gives up in the five seconds for which Consul holds a freed lock back. */
  async function untilUnlocked(project: TerraformProject): Promise<void> {
    await eventually(() => project.run(['plan', '-input=false', '-lock-timeout=10s']), 90_000);
  }

  async function forceUnlock(project: TerraformProject): Promise<void> {
    const message = await failedApply(project);
    expect(message).toContain(LOCKED);
    await project.run(['force-unlock', '-force', /ID: (\S+)/.exec(message)?.[1] ?? message]);
    await untilUnlocked(project);
  }

  async function pending(): Promise<unknown> {
    return JSON.parse((await rig.run('helm', ['list', '--all-namespaces', '--pending', '--output=json'])).stdout);
  }

  test('locks a second apply out, which can wait its turn and then has nothing to do', async () => {
    const [ours, theirs] = [await create('twice'), await create('twice')];
    const first = await startApply(ours, 'twice');
    expect(await failedApply(theirs)).toContain(LOCKED);

    const second = theirs.spawn([...APPLY, '-lock-timeout=2m']);
    await eventually(() => expect(second.stdout).toContain('Acquiring state lock'));
    await rig.up('kubelet');
    expect((await first.done).status).toBe(0);
    expect(printed(await second.result())).toContain('0 added, 0 changed, 0 destroyed');
  });

  describe('and is killed', () => {
    let project: TerraformProject;

    beforeAll(async () => {
      project = await create('killed');
    });

    async function kill(note: string): Promise<void> {
      await (await startApply(project, 'killed', note)).stop('SIGKILL');
      await rig.up('kubelet');
    }

    test('in a first install: the lock expires, what was finished is imported, and the rest is uninstalled', async () => {
      await kill('first');
      expect(await failedApply(project)).toContain(LOCKED);
      await untilUnlocked(project);
      const unrecorded = await failedApply(project);
      expect(unrecorded).toContain('configmaps "killed" already exists');
      expect(unrecorded).toContain('cannot re-use a name that is still in use');
      await project.run(['import', 'kubernetes_config_map_v1.default_killed', 'default/killed']);
      await project.run(['import', 'helm_release.killed-early', 'default/killed-early']);

      expect(await pending()).toMatchObject([{ name: 'killed', status: 'pending-install' }]);
      await rig.run('helm', ['uninstall', 'killed']);
      expect((await project.objectChanges()).filter((line) => !line.startsWith('update '))).toEqual([
        'create helm_release.killed',
      ]);
      await project.apply();
      expect(await project.changes()).toEqual([]);
    });

    test('in an upgrade: the lock is forced, and the release is rolled back', async () => {
      await kill('second');
      await forceUnlock(project);
      expect(await failedApply(project, 'second')).toContain('another operation');
      expect(await pending()).toMatchObject([{ name: 'killed', status: 'pending-upgrade' }]);

      await rig.run('helm', ['rollback', 'killed']);
      const options = { variables: { note: 'second' } };
      await project.apply(options);
      expect((await rig.get('pod', 'killed-second')).status).toMatchObject({ phase: 'Running' });
      expect(await project.changes(options)).toEqual([]);
    });
  });

  test('changes nothing if Consul is down before it, and saves a state to push if Consul goes down during it', async () => {
    const project = await create('outage');
    await rig.down('consul');
    expect(await failedApply(project)).toContain('connection refused');
    expect(await rig.kubectl('get', 'configmaps', '--output=name')).not.toContain('outage');
    await rig.up('consul');

    const apply = await startApply(project, 'outage');
    await rig.down('consul');
    await rig.up('kubelet');
    expect(printed(await apply.done)).toContain('errored.tfstate');
    await rig.up('consul');
    expect(await rig.consulState('terraform/states/outage')).toBeUndefined();

    await forceUnlock(project);
    await project.run(['state', 'push', 'errored.tfstate']);
    expect(await project.changes()).toEqual([]);
  });
});

test('the local backend needs no Consul, and its state outlives cdktf.out and a move of the project', async () => {
  const main = `
    const app = new (require('cdktf').App)();
    const props = { kubeconfigPath: 'kubeconfig', backend: 'local' };
    const { target } = new (require(${JSON.stringify(join(CHECKOUT, 'build/lib/terraform'))}).ClusterStack)(app, 'lab', props);
    new (require('cdk8s').ApiObject)(target, 'map', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'lab' } });
    app.synth();`;
  const apply = async (project: string): Promise<string> => {
    await rig.run(process.execPath, ['main.js'], { cwd: project });
    const cwd = join(project, 'cdktf.out/stacks/lab');
    await rig.run('terraform', ['init', '-input=false'], { cwd });
    return printed(await rig.run('terraform', APPLY, { cwd }));
  };
  const [before, after] = [await rig.tempDir(), join(await rig.tempDir(), 'moved')];
  await writeFile(join(before, 'main.js'), main);
  await symlink(join(CHECKOUT, 'node_modules'), join(before, 'node_modules'));
  await symlink(rig.kubeconfig, join(before, 'kubeconfig'));
  await rig.down('consul');

  expect(await apply(before)).toContain('kubernetes_config_map_v1.default_lab: Creation complete');
  expect(await readdir(before)).toContain('terraform.lab.tfstate');
  await rename(before, after);
  expect(await apply(after)).toContain('No changes.');
  await rm(join(after, 'cdktf.out'), { recursive: true });
  expect(await apply(after)).toContain('No changes.');
});
