// A management cluster under the real Argo CD. The test itself stands in for Cluster API's controllers.
import { setTimeout as sleep } from 'node:timers/promises';
import { dependsOn, SecretRef, YandexCluster, YandexProvider } from 'keelson';
import { PlainObject } from 'keelson/extend';
import { ArgoCdTarget } from 'keelson/gitops';
import { ChartRepository, type Rig } from '../support';
import { startArgoCd, type Loose } from '../support/argo-cd';
import { Fleet } from '../support/fleet';
import { serveProviders } from '../support/provider-repositories';
import { startIssuingSecrets } from '../support/whole-platform';
import { CLOUD } from '../yandex-fixtures';
import { stored } from '../yandex-management';

const API = '/apis/cluster.x-k8s.io/v1beta1/namespaces/default';
const SET = '/apis/addons.cluster.x-k8s.io/v1beta1/namespaces/default/clusterresourcesets/shop-cloud-controller';

let rig: Rig;
let fleet: Fleet;
let push: (withCluster: boolean) => Promise<void>;

beforeAll(async () => {
  rig = await startArgoCd();
  fleet = await Fleet.create(rig, 'root');
  await startIssuingSecrets(rig);
  const repoUrls = await serveProviders(rig);
  const chartMirror = (await ChartRepository.start(rig)).url;
  push = (withCluster) =>
    fleet.push((app) => {
      const target = new ArgoCdTarget(app, 'management', { chartMirror, skipChecks: ['missing-secret'] });
      const notes = (name: string) =>
        new PlainObject(target, name, { apiVersion: 'v1', kind: 'ConfigMap', name, body: () => ({}) });
      notes('always');
      if (!withCluster) return;
      new YandexProvider(target, 'capi', { key: SecretRef.named('key'), repoUrls, allowDeletion: true });
      const shop = new YandexCluster(target, 'shop', { ...CLOUD, allowDeletion: true });
      shop.addWorkerPool('general');
      dependsOn(notes('later'), shop);
    });
});
afterAll(() => rig.stop());

async function setReady(status: 'True' | 'False'): Promise<void> {
  const lastTransitionTime = new Date().toISOString().replace(/\.\d+/, '');
  for (const [path, type] of [
    [`${API}/clusters/shop`, 'Ready'],
    [`${API}/machinedeployments/shop-general`, 'Ready'],
    [SET, 'ResourcesApplied'],
  ])
    await rig.api('PATCH', `${path}/status`, { status: { conditions: [{ type, status, lastTransitionTime }] } });
}

const maps = () => rig.kubectl('get', 'configmaps', '--namespace=default', '--output=name');

test('the cluster follows the provider, and the sync waits while it is provisioning, with no retry', async () => {
  await push(true);
  await fleet.bootstrap('management');
  await fleet.until(() => setReady('False'), ['root']);
  for (const { metadata, status } of await fleet.applications())
    if (metadata.name !== 'root') expect([metadata.name, status.health.status]).toEqual([metadata.name, 'Healthy']);
  await fleet.refresh('root');
  await sleep(4000);
  expect((await fleet.application('root')).status.operationState.phase).toBe('Running');
  expect(await maps()).not.toContain('later');

  await setReady('True');
  await fleet.settled(['root']);
  expect(await maps()).toContain('later');
  for (const { metadata, status } of await fleet.applications())
    expect([metadata.name, status.operationState.retryCount ?? 0]).toEqual([metadata.name, 0]);
});

test('a prune deletes the Cluster in the background, and removes the provider only once it is gone', async () => {
  const setFinalizers = (finalizers: string[]) =>
    rig.api('PATCH', `${API}/clusters/shop`, { metadata: { finalizers } });
  const metadataOf = async (kind: string) => (await stored(rig, 'default', kind)).map((each: Loose) => each.metadata);
  await setFinalizers(['cluster.cluster.x-k8s.io']);
  await push(false);
  await fleet.until(async () => expect((await metadataOf('clusters'))[0].deletionTimestamp).toBeDefined(), ['root']);
  await fleet.refresh('root');
  await sleep(5000);
  expect((await metadataOf('clusters'))[0].finalizers).toEqual(['cluster.cluster.x-k8s.io']);
  const untouched = [
    ...(await metadataOf('yandexclusters,kubeadmcontrolplanes')),
    ...(await fleet.applications()).map((each) => each.metadata),
  ];
  expect(untouched.map((each) => each.deletionTimestamp)).toEqual(Array(9).fill(undefined));

  await setFinalizers([]);
  await fleet.until(async () => expect(await fleet.applications()).toHaveLength(1), ['root']);
  expect(await rig.kubectl('get', 'deployments', '--all-namespaces', '--output=name')).toBe('');
});
