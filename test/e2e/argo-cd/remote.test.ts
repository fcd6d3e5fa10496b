import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ApiObject } from 'cdk8s';
import { dependsOn } from 'keelson';
import { ArgoCdTarget } from 'keelson/gitops';
import { ChartRepository, CHECKOUT, Rig } from '../support';
import { registerCluster, startArgoCd, type Loose } from '../support/argo-cd';
import { Fleet } from '../support/fleet';
import { shop, type Shop } from './remote-model';

let hub: Rig;
let edge: Rig;
let charts: ChartRepository;
let fleet: Fleet;

beforeEach(async () => {
  hub = await startArgoCd({ controllers: ['garbagecollector'] });
  edge = await Rig.start({ controllers: ['namespace', 'garbagecollector', 'pvc-protection'] });
  await registerCluster(hub, 'edge', edge);
  charts = await ChartRepository.start(hub);
  fleet = await Fleet.create(hub, 'root');
});
afterEach(() => Promise.all([hub.stop(), edge.stop()]));

const push = (props: Shop) =>
  fleet.push((app) => shop(app, { chartMirror: charts.url, repository: fleet.repository, ...props }));

/** The UID of each of the model's plain objects that exists, and is not being deleted. */
async function uids(): Promise<Record<string, string>> {
  const objects = ['namespace/shop', 'configmap/settings', 'pvc/database', 'rolebinding/staff-view'];
  const text = await edge.kubectl('get', ...objects, '--namespace=shop', '--ignore-not-found', '--output=json');
  const live = JSON.parse(text).items.filter(({ metadata }: Loose) => !metadata.deletionTimestamp);
  return Object.fromEntries(live.map(({ kind, metadata }: Loose) => [kind, metadata.uid]));
}

async function install(): Promise<Record<string, string>> {
  await fleet.bootstrap('hub');
  const claim = '/api/v1/namespaces/shop/persistentvolumeclaims/database/status';
  await fleet.until(() => edge.api('PATCH', claim, { status: { phase: 'Bound' } }));
  await fleet.settled();
  const found = await uids();
  expect(Object.keys(found)).toEqual(['Namespace', 'ConfigMap', 'PersistentVolumeClaim', 'RoleBinding']);
  return found;
}

/** Only the roots hear of the commit, which is the worst case: the other Applications go on with the one before. */
async function arrived(root: string): Promise<void> {
  const head = await fleet.git.git('rev-parse', 'HEAD');
  await fleet.until(() => fleet.refresh(root));
  await fleet.until(async () => expect((await fleet.application(root)).status.sync.revision).toBe(head));
  await fleet.settled();
}

test('no rename or new dependency deletes a remote object, and a removal does', async () => {
  await push({ retireBatches: false });
  const before = await install();
  const edits: Shop = { retireBatches: false };
  for (const edit of [{ addon: 'renamed' }, { ordered: true }, { target: 'frontier' }]) {
    await push(Object.assign(edits, edit));
    await arrived(edits.target ?? 'edge');
    expect([edit, await uids()]).toEqual([edit, before]);
  }

  await push({ ...edits, closed: true });
  await arrived('frontier');
  expect(await uids()).toEqual({ Namespace: before.Namespace, ConfigMap: before.ConfigMap });
});

test('a cluster that got its objects in batches keeps every UID', async () => {
  const recorded = await readFile(join(CHECKOUT, 'test/e2e/fixtures/released/batches.json'), 'utf8');
  const files = recorded
    .replaceAll('https://git.invalid/fleet', fleet.git.url)
    .replaceAll('https://charts.invalid', charts.url);
  for (const [path, text] of Object.entries<string>(JSON.parse(files))) {
    await mkdir(dirname(join(fleet.outdir, path)), { recursive: true });
    await writeFile(join(fleet.outdir, path), text);
  }
  await fleet.commit();
  const before = await install();

  await push({});
  await arrived('edge');
  expect(await uids()).toEqual(before);

  await push({ retireBatches: false });
  await arrived('edge');
  expect((await fleet.applications()).filter(({ metadata }) => metadata.name.includes('.objects'))).toEqual([]);
  expect(await uids()).toEqual(before);
});

test('a hook runs with the remote object that depends on it', async () => {
  await fleet.push((app) => {
    const cluster = new ArgoCdTarget(app, 'edge', { destination: 'edge', repository: fleet.repository });
    const configMap = (name: string, annotations?: Record<string, string>) =>
      new ApiObject(cluster, name, { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, annotations } });
    dependsOn(configMap('settings'), configMap('hook', { 'argocd.argoproj.io/hook': 'PreSync' }));
  });
  await fleet.bootstrap('edge');
  await fleet.settled();
  expect(await edge.kubectl('get', 'configmaps', '--output=name')).toMatch(/configmap\/hook\n.*configmap\/settings/s);
});
