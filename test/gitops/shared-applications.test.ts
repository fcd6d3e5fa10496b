// `syncsWith`: several addons in one Application.
import type { Construct } from 'constructs';
import { Addon, dependsOn, type AddonProps } from 'keelson';
import { CHART, errors, messages, synth, underFlux, underOperator, type Loose } from '../support';

const addon = (cluster: Construct, name: string, props: Partial<AddonProps> = {}) =>
  new Addon(cluster, name, { ...CHART, chart: name, ...props });

test("the charts follow the first addon's, each with its own values and overrides", () => {
  const late = { repoURL: 'https://git.example.com/a.git', path: 'late' };
  const { objects, find, warnings } = synth((cluster) => {
    const shop = addon(cluster, 'shop', { overrides: { argoCd: { spec: { sources: [late] } } } });
    const overrides = { argoCd: { spec: { source: { helm: { skipTests: true } } } } };
    const cache = addon(cluster, 'cache', { syncsWith: shop, values: { size: 2 }, releaseName: 'shop', overrides });
    addon(cluster, 'queue', { syncsWith: cache, namespace: 'queues' });
  });
  expect(objects.map(({ kind, metadata }) => `${kind} ${metadata.name}`)).toEqual([
    'Namespace queues',
    'Application shop',
  ]);
  expect(find('Application', 'shop').spec.sources).toMatchObject([
    { chart: 'shop' },
    { chart: 'cache', helm: { releaseName: 'shop', values: 'size: 2\n', skipTests: true } },
    { chart: 'queue', helm: { releaseName: 'queue', namespace: 'queues' } },
    late,
  ]);
  expect(warnings).toEqual([]);
});

test('the Application waits for what any of its addons needs, and holds back what needs any of them', () => {
  const { wave, find } = synth((cluster) => {
    const base = addon(cluster, 'base', { dependsOn: [addon(cluster, 'first')] });
    const shop = addon(cluster, 'shop', { metadata: { annotations: { 'argocd.argoproj.io/sync-wave': '0' } } });
    addon(cluster, 'after-shop', { dependsOn: [shop] });
    addon(cluster, 'cache', { syncsWith: shop, dependsOn: [base, shop] });
    const blog = addon(cluster, 'blog');
    addon(cluster, 'after-db', { dependsOn: [addon(cluster, 'db', { syncsWith: blog })] });
  });
  const waves = ['base', 'shop', 'after-shop', 'blog', 'after-db'].map((name) => wave('Application', name));
  expect(waves).toEqual([1, 2, 3, 0, 1]);
  expect(find('Application', 'blog').metadata.annotations['keelson/no-dependents']).toBeUndefined();
});

test.each<[string, (cluster: Construct, shop: Addon) => unknown]>([
  [
    'something has to be deployed between the two',
    (cluster, shop) =>
      dependsOn(addon(cluster, 'cache', { syncsWith: shop }), addon(cluster, 'x', { dependsOn: [shop] })),
  ],
  [
    'for another target or cluster',
    (cluster, syncsWith) => addon(cluster, 'cache', { syncsWith, destination: 'edge', namespace: 'default' }),
  ],
  [
    'would be deleted with the Application',
    (cluster, syncsWith) => addon(cluster, 'db', { syncsWith, holdsData: true }),
  ],
  ['It must be an Addon', (cluster) => addon(cluster, 'db', { syncsWith: Addon.existing(cluster, 'other') })],
])('an error says %j', (says, build) => {
  expect(errors((cluster) => build(cluster, addon(cluster, 'shop')))).toEqual([expect.stringContaining(says)]);
});

test("a setting of the Application is the first addon's to give", () => {
  const { warnings } = synth((cluster) =>
    addon(cluster, 'db', {
      syncsWith: addon(cluster, 'shop'),
      project: 'a',
      overrides: { argoCd: { spec: { revisionHistoryLimit: 1 } } },
    }),
  );
  expect(warnings).toEqual([
    expect.stringContaining('`project` has no effect here'),
    expect.stringContaining('`overrides.argoCd.spec.revisionHistoryLimit` has no effect here'),
  ]);
});

test.each([underFlux, underOperator])('%p gives each addon an object of its own, and says so', (under) => {
  const target = under((cluster) => addon(cluster, 'db', { syncsWith: addon(cluster, 'shop') }));
  expect(messages(target, 'warning')).toEqual([expect.stringContaining('`syncsWith` has no effect here')]);
  expect(JSON.stringify(target.toJson() as Loose)).not.toContain('"sources"');
});

test('a further source that two of the addons name is there once', () => {
  const overrides = { argoCd: { spec: { sources: [{ repoURL: 'https://git.example.com/a.git', ref: 'values' }] } } };
  const { find } = synth((cluster) => {
    const syncsWith = addon(cluster, 'shop');
    for (const name of ['db', 'cache']) addon(cluster, name, { syncsWith, overrides });
  });
  const sources = find('Application', 'shop').spec.sources.map(({ chart, ref }: Loose) => chart ?? ref);
  expect(sources).toEqual(['shop', 'db', 'values', 'cache']);
});
