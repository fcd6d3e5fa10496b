import { TerraformTarget } from 'keelson/terraform';
import { plain, shareRig, Site, type Model } from './site';

shareRig();

/** Runs the commands that a refusal names. */
async function followSteps(site: Site, refusal: string): Promise<void> {
  const steps = Array.from(refusal.matchAll(/deploy again: (.+?)(?= Error: |\s*$)/g), ([, commands]) => commands!);
  expect(steps).not.toEqual([]);
  for (const commands of new Set(steps)) await site.rig.run('sh', ['-c', commands], { cwd: site.project.stackDir() });
}

test('a deployed addon gains namespaceLabels, loses them, and gains others', async () => {
  const site = new Site('labels');
  const model =
    (namespaceLabels?: Record<string, string>): Model =>
    (cluster) =>
      site.addon(cluster, 'web', { namespaceLabels });
  await site.deploy(model());
  const uid = await site.uid('namespace', 'labels');
  await site.deploy(model({ tier: 'front' }));
  expect((await site.get('namespace', 'labels')).metadata.labels.tier).toBe('front');
  await site.expectEmptyPlan();

  // Even then it stays, since the addon is in it.
  await site.deploy(model(), { allowNamespaceDeletion: true });
  await site.deploy(model({ zone: 'a' }));
  const { metadata, status } = await site.get('namespace', 'labels');
  expect([metadata.uid, status.phase, metadata.labels.zone, metadata.labels.tier]).toEqual([
    uid,
    'Active',
    'a',
    undefined,
  ]);
});

test('an addon that holds data is renamed and keeps its release; a further rename takes one step', async () => {
  const site = new Site('renames');
  const named =
    (id: string): Model =>
    (cluster) =>
      site.addon(cluster, id, { releaseName: 'shop', holdsData: true });
  await site.deploy(named('shop'));
  const uid = await site.uid('configmap', 'shop');
  await site.deploy(named('store'));
  await site.expectEmptyPlan();

  const moves = (to: string) => `the release renames/shop, which moves from helm_release.store to helm_release.${to}.`;
  expect(await site.refusal(named('shop'))).toContain(moves('shop'));
  const refusal = await site.refusal(named('market'));
  expect(refusal).toContain(moves('market'));
  await followSteps(site, refusal);
  await site.project.apply();
  expect(await site.uid('configmap', 'shop')).toBe(uid);
});

test('a ConfigMap goes from its typed resource to the carrier and back, by the steps that the plan names', async () => {
  const site = new Site('types');
  const owner = { apiVersion: 'v1', kind: 'Namespace', name: 'default', uid: await site.uid('namespace', 'default') };
  const model =
    (metadata: object, value: string): Model =>
    (cluster) =>
      plain(cluster, site.manifest('v1', 'ConfigMap', 'settings', { metadata, data: { value } }));
  await site.deploy(model({}, 'typed'));
  const uid = await site.uid('configmap', 'settings');
  for (const [metadata, value] of [
    [{ ownerReferences: [owner] }, 'carried'],
    [{}, 'typed again'],
  ] as const) {
    const refusal = await site.refusal(model(metadata, value));
    expect(refusal).toContain('Terraform would delete ConfigMap types/settings');
    await followSteps(site, refusal);
    await site.project.apply();
    expect(await site.get('configmap', 'settings')).toMatchObject({ metadata: { uid }, data: { value } });
  }
  await site.expectEmptyPlan();
});

test('an addon and an object go to another target of the stack, by the steps that the plan names', async () => {
  const site = new Site('targets');
  const model =
    (moved: boolean): Model =>
    (main, stack) => {
      const second = new TerraformTarget(stack, 'second', { addressPrefix: 'second', existingNamespaces: ['targets'] });
      plain(main, site.manifest('v1', 'ServiceAccount', 'stays'));
      site.addon(moved ? second : main, 'web');
      plain(moved ? second : main, site.manifest('v1', 'Service', 'checkout', { spec: { ports: [{ port: 80 }] } }));
    };
  await site.deploy(model(false));
  const uids = () => Promise.all([site.uid('configmap', 'web'), site.uid('service', 'checkout')]);
  const before = await uids();
  await followSteps(site, await site.refusal(model(true)));
  await site.project.apply();
  expect(await uids()).toEqual(before);
  await site.expectEmptyPlan();
});

test('an object that was never created may change its address', async () => {
  const site = new Site('never');
  const account =
    (content: object): Model =>
    (cluster) =>
      plain(cluster, site.manifest('v1', 'ServiceAccount', 'web', content));
  // The API server has to be the one that refuses it.
  await site.synth(account({ metadata: { finalizers: ['not a name'] } }), { skipChecks: ['object-schema'] });
  expect((await site.project.apply({ allowFailure: true })).status).toBe(1);
  await site.deploy(account({}));
  expect((await site.get('serviceaccount', 'web')).kind).toBe('ServiceAccount');
});
