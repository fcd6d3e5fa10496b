import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import { dependsOn, Longhorn, MetalLb, SecretRef, Traefik } from 'keelson';
import { ArgoCd, ArgoCdTarget, RootApplication } from 'keelson/gitops';
import { ChartRepository, type Rig } from '../support';
import { startArgoCd } from '../support/argo-cd';
import { CONTROLLERS } from '../support/rig';
import { Fleet } from '../support/fleet';
import { requestOk, serve } from '../support/http';
import { publishWorkload, workload } from './charts';

let rig: Rig;
let charts: ChartRepository;
let fleet: Fleet;

beforeEach(async () => {
  jest.spyOn(console, 'warn').mockImplementation(() => undefined);
  rig = await startArgoCd({ addressesNeedPool: true, controllers: [...CONTROLLERS, 'statefulset'] });
  charts = await ChartRepository.start(rig);
  fleet = await Fleet.create(rig, 'root');
});
afterEach(() => rig.stop());

/** The README's example. */
function platform(cluster: Construct, reserved: boolean): void {
  const metallb = new MetalLb(cluster, 'metallb', { addresses: ['192.0.2.0/28'] });
  const traefik = new Traefik(cluster, 'traefik', reserved ? { address: metallb.reserve('192.0.2.10') } : {});
  traefik.addLayer('prod', { priority: 50, values: { deployment: { replicas: 3 } } });
  new Longhorn(cluster, 'longhorn').exposeDashboard(traefik, {
    host: 'longhorn.example.lan',
    basicAuth: SecretRef.named('longhorn_basic_auth'),
    tls: true,
  });
}

async function expectInstalledAtFirstAttempt(): Promise<void> {
  await fleet.bootstrap('prod');
  await fleet.settled();
  for (const { metadata, status } of await fleet.applications()) {
    const { phase, retryCount = 0 } = status.operationState;
    expect([metadata.name, phase, retryCount]).toEqual([metadata.name, 'Succeeded', 0]);
  }
  expect((await fleet.application('root')).status.history).toHaveLength(1);
}

async function expectPlatform(): Promise<void> {
  expect((await rig.get('deployment', 'traefik', 'traefik')).spec?.replicas).toBe(3);
  expect(await rig.kubectl('get', 'ingresses', '--namespace=longhorn-system')).toContain('longhorn.example.lan');
}

test("the README's platform goes from an empty cluster to Synced and Healthy with no retry", async () => {
  await fleet.push((app) => platform(new ArgoCdTarget(app, 'prod', { chartMirror: charts.url }), true));
  await expectInstalledAtFirstAttempt();
  await expectPlatform();
});

test('so does one whose Traefik has no address, with Argo CD and the root in the folder that the root syncs', async () => {
  const model = (withPlatform: boolean) => (app: Construct) => {
    const cluster = new ArgoCdTarget(app, 'prod', { chartMirror: charts.url });
    new ArgoCd(cluster, 'argocd');
    new RootApplication(cluster, 'root', { repository: { url: fleet.git.url, path: 'clusters/prod' } });
    if (withPlatform) platform(cluster, false);
  };
  await fleet.push(model(true));
  await expectInstalledAtFirstAttempt();
  await expectPlatform();
  const { data } = await rig.get('configmap', 'argocd-cmd-params-cm', 'argocd');
  expect(data).toMatchObject({ 'controller.sync.timeout.seconds': '3600' });

  // The waves of what is pruned are now later than any that is left.
  await fleet.push(model(false));
  await fleet.until(async () =>
    expect((await fleet.application('root')).status.operationState).toMatchObject({
      phase: 'Succeeded',
      syncResult: { revision: await fleet.git.git('rev-parse', 'HEAD') },
    }),
  );
  expect((await fleet.applications()).map(({ metadata }) => metadata.name)).toEqual(['argocd', 'longhorn', 'root']);
});

test('so does an addon from a private repository, whose login comes after another addon', async () => {
  await publishWorkload(charts, 'workload', '1.0.0');
  const guarded = await serve((request, response) => {
    if (request.headers.authorization !== `Basic ${btoa('reader:example')}`) response.writeHead(401).end();
    else void requestOk(`${charts.url}/index.yaml`).then((index) => response.end(index));
  });
  rig.sandbox.defer(guarded.close);
  await fleet.push((app) => {
    const cluster = new ArgoCdTarget(app, 'prod', { skipChecks: ['literal-secret'] });
    const login = new ApiObject(cluster, 'login', {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 'login', namespace: 'argocd', labels: { 'argocd.argoproj.io/secret-type': 'repository' } },
      stringData: { type: 'helm', name: 'guarded', url: guarded.url, username: 'reader', password: 'example' },
    });
    dependsOn(login, workload(cluster, 'secrets', { repoUrl: charts.url }));
    const database = workload(cluster, 'database', { repoUrl: guarded.url });
    workload(cluster, 'shop', { repoUrl: charts.url, dependsOn: [database] });
  });
  await expectInstalledAtFirstAttempt();
  expect((await rig.get('deployment', 'shop')).kind).toBe('Deployment');
});
