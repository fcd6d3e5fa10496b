import { cp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { App } from 'cdktf';
import { TalosPlatformStack } from 'keelson/stacks';
import {
  ChartRepository,
  CHECKOUT,
  encodings,
  LOGIN,
  printed,
  Rig,
  TerraformProject,
  TraefikProxy,
  variableEnv,
  type RunResult,
  type Variables,
} from './support';

const HOST = 'storage.example.lan';
const DASHBOARD = `http://${HOST}/`;
const STATE = 'terraform/states/talos_platform';
const IN_LONGHORN = '--namespace=longhorn-system';
const SECRET = 'kubernetes_secret_v1.longhorn-system_longhorn-basic-auth';
const MIDDLEWARE = 'helm_release.middleware_traefik-io_longhorn-system_longhorn-auth';
const INGRESS = 'kubernetes_ingress_v1.longhorn-system_longhorn';

let rig: Rig;
let proxy: TraefikProxy;
let project: TerraformProject;
let variables: Variables;
let oldFolder: string;
let uidsBefore: string[];

function oldTerraform(...args: string[]): Promise<RunResult> {
  return rig.run('terraform', args, { cwd: oldFolder, env: { ...variableEnv(variables), TF_CLI_ARGS: '-no-color' } });
}

async function uids(): Promise<string[]> {
  const objects = await Promise.all(
    ['namespace', 'service', 'deployment'].map((kind) => rig.get(kind, 'traefik', 'traefik')),
  );
  return objects.map(({ metadata }) => metadata.uid);
}

/** The statuses that requests without a login get while `work` runs, and until the login works again. */
async function statusesDuring(work: () => Promise<unknown>): Promise<number[]> {
  const statuses = new Set<number>();
  const finished = new AbortController();
  const poll = async (): Promise<void> => {
    while (!finished.signal.aborted) {
      statuses.add((await proxy.request(DASHBOARD)).status);
      await sleep(10);
    }
    statuses.add((await proxy.request(DASHBOARD)).status);
  };
  const done = work().then(() => proxy.waitFor(200, DASHBOARD, { auth: LOGIN.auth }));
  await Promise.all([poll(), done.finally(() => finished.abort())]);
  return [...statuses].sort();
}

beforeAll(async () => {
  rig = await Rig.start({ tools: ['helm-provider-2'] });
  const charts = await ChartRepository.start(rig);
  variables = {
    kubeconfig_path: rig.kubeconfig,
    chart_mirror: charts.url,
    traefik_chart_version: '34.5.0',
    traefik_lb_ip: '192.0.2.10',
    longhorn_host: HOST,
    longhorn_basic_auth: LOGIN.htpasswd,
  };

  await rig.kubectl('create', 'namespace', 'longhorn-system');
  await rig.kubectl('label', 'namespace', 'longhorn-system', 'pod-security.kubernetes.io/enforce=privileged');
  await rig.run('helm', ['install', 'longhorn', 'longhorn', '--repo', charts.url, IN_LONGHORN]);

  oldFolder = await rig.tempDir();
  await cp(join(CHECKOUT, 'test/e2e/fixtures/hand-written'), oldFolder, { recursive: true });
  await oldTerraform('init', '-input=false');
  await oldTerraform('apply', '-input=false', '-auto-approve');
  await writeFile(join(oldFolder, 'before.tfstate'), (await oldTerraform('state', 'pull')).stdout);
  uidsBefore = await uids();

  proxy = await TraefikProxy.start(rig);
  await proxy.connectBackend('longhorn-system', 'longhorn-frontend');
  await proxy.waitFor(200, DASHBOARD, { auth: LOGIN.auth });

  const build = (app: App) =>
    new TalosPlatformStack(app, 'platform', { existing: ['metallb', 'longhorn'], skipChecks: ['plain-http-login'] });
  project = await TerraformProject.create(rig, build, { variables });
});

afterAll(() => rig.stop());

describe('taking over state that was written by hand, under Helm provider 2', () => {
  test('plans to update the release and add the dashboard, and to destroy or replace nothing', async () => {
    expect(await project.objectChanges()).toEqual([
      expect.stringMatching(/^create helm_release\.keelson__crds_/),
      `create ${MIDDLEWARE}`,
      `create ${INGRESS}`,
      `create ${SECRET}`,
      'update helm_release.traefik',
    ]);
  });

  test('never lets a request without a login through while cdktf deploys', async () => {
    const args = ['cdktf', 'deploy', '--auto-approve', '--skip-provider-lock', '--output', await rig.tempDir()];
    const env = { ...variableEnv(variables), KEELSON_EXISTING: 'metallb,longhorn' };
    let output = '';
    const statuses = await statusesDuring(async () => {
      output = printed(await rig.run('npx', args, { cwd: CHECKOUT, env }));
    });
    // The plan, not the summary: on a busy machine cdktf loses the end of Terraform's output.
    expect(output).toContain('1 to change, 0 to destroy');
    expect(statuses).toEqual([401, 404]);
    expect(output).not.toContain(LOGIN.hash);
  });

  test("keeps Traefik's namespace, Service and Deployment, and leaves Longhorn's release alone", async () => {
    expect(await uids()).toEqual(uidsBefore);
    expect(await rig.get('service', 'traefik', 'traefik')).toMatchObject({
      metadata: { annotations: { 'metallb.io/loadBalancerIPs': '192.0.2.10' } },
      spec: { type: 'LoadBalancer', externalTrafficPolicy: 'Local' },
    });
    const { stdout } = await rig.run('helm', ['history', 'longhorn', IN_LONGHORN, '--output=json']);
    expect(JSON.parse(stdout)).toMatchObject([{ revision: 1, status: 'deployed' }]);
  });

  test("ends with the dashboard's Secret, Middleware and Ingress in place", async () => {
    const get = (kind: string, name: string) => rig.get(kind, name, 'longhorn-system');
    expect((await get('secret', 'longhorn-basic-auth')).data).toEqual({ users: btoa(LOGIN.htpasswd) });
    expect((await get('middleware', 'longhorn-auth')).spec).toEqual({
      basicAuth: { secret: 'longhorn-basic-auth', removeHeader: true },
    });
    expect((await get('ingress', 'longhorn')).spec).toMatchObject({ rules: [{ host: HOST }] });
  });

  test("takes the hash out of state, though not out of Helm's history", async () => {
    const state = await rig.consulState(STATE);
    expect(state).toContain('longhorn-basic-auth');
    for (const secret of [LOGIN.hash, ...encodings(LOGIN.htpasswd)]) expect(state).not.toContain(secret);
    const history = await rig.run('helm', ['get', 'values', 'traefik', '--namespace=traefik', '--revision=1']);
    expect(history.stdout).toContain(LOGIN.hash);
  });

  test('then plans clean', async () => {
    expect(await project.changes()).toEqual([]);
  });
});

describe('changes made by hand', () => {
  const patch = (kind: string, name: string, body: object) =>
    rig.kubectl('patch', kind, name, IN_LONGHORN, '--type=merge', '--patch', JSON.stringify(body));

  test("show in a Middleware, but not in a Secret's data", async () => {
    await patch('secret', 'longhorn-basic-auth', { stringData: { users: 'other:{SHA}edited' } });
    await patch('middleware', 'longhorn-auth', { spec: { basicAuth: { realm: 'edited' } } });
    expect(await project.changes()).toEqual([`update ${MIDDLEWARE}`]);
  });

  test('show for a login taken off the Ingress, a deleted Secret and a deleted Middleware', async () => {
    await rig.kubectl('annotate', 'ingress/longhorn', IN_LONGHORN, 'traefik.ingress.kubernetes.io/router.middlewares-');
    await rig.kubectl('delete', 'secret/longhorn-basic-auth', 'middleware/longhorn-auth', IN_LONGHORN);
    await proxy.waitFor(200, DASHBOARD);
    expect(await project.objectChanges()).toEqual([`create ${SECRET}`, `update ${MIDDLEWARE}`, `update ${INGRESS}`]);
  });

  test("do not show for a chart's object, which a rollback to the current revision restores", async () => {
    await rig.kubectl('scale', 'deployment/traefik', '--namespace=traefik', '--replicas=1');
    expect(await project.changes()).not.toContain('update helm_release.traefik');
    await rig.run('helm', ['rollback', 'traefik', '2', '--namespace=traefik']);
    expect((await rig.get('deployment', 'traefik', 'traefik')).spec).toMatchObject({ replicas: 2 });
  });

  test('are mended by an apply', async () => {
    await project.apply();
    await proxy.waitFor(401, DASHBOARD);
    expect((await proxy.request(DASHBOARD, { auth: LOGIN.auth })).status).toBe(200);
  });
});

test('the way back ends in a clean plan of the old configuration, and never opens the dashboard', async () => {
  const statuses = await statusesDuring(async () => {
    await project.run(['destroy', '-input=false', '-auto-approve', `-target=${SECRET}`]);
    await rig.run('helm', ['rollback', 'traefik', '1', '--namespace=traefik']);
    await oldTerraform('state', 'push', '-force', 'before.tfstate');
  });
  expect(statuses).toEqual([401, 404]);
  expect(printed(await oldTerraform('plan', '-input=false'))).toContain('No changes.');
  expect(await uids()).toEqual(uidsBefore);
});
