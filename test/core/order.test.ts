import { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import { Addon, dependsOn } from '../../lib';
import { ArgoCdTarget } from '../../lib/gitops';
import { CHART, errors, synth, terraform } from '../support';

const configMap = (scope: Construct, name: string) =>
  new ApiObject(scope, name, { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } });
const widget = (scope: Construct) =>
  new ApiObject(scope, 'widget', { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'w' } });

test('all three ways to depend become waves and depends_on, on all of a construct', () => {
  const build = (cluster: Construct) => {
    const group = new Construct(cluster, 'group');
    dependsOn(configMap(group, 'settings'), new Addon(group, 'base', CHART));
    const middle = new Addon(cluster, 'middle', { ...CHART, dependsOn: [group] });
    new Addon(cluster, 'top', CHART).node.addDependency(middle);
  };
  const { wave } = synth(build);
  expect([
    wave('Application', 'base'),
    wave('ConfigMap', 'settings'),
    wave('Application', 'middle'),
    wave('Application', 'top'),
  ]).toEqual([0, 1, 2, 3]);
  const ownCrds = expect.stringMatching(/^helm_release\.keelson__crds_/);
  const releases = terraform(build).resource.helm_release;
  expect(releases.middle.depends_on).toEqual([
    'helm_release.base',
    ownCrds,
    'kubernetes_config_map_v1.default_settings',
  ]);
  expect(releases.top.depends_on).toEqual([ownCrds, 'helm_release.middle']);
});

test('prints a cycle', () => {
  const found = errors((cluster) => {
    const a = new Addon(cluster, 'a', CHART);
    dependsOn(
      a,
      new Addon(cluster, 'c', { ...CHART, dependsOn: [new Addon(cluster, 'b', { ...CHART, dependsOn: [a] })] }),
    );
  });
  expect(found).toEqual([expect.stringContaining('dependency cycle: prod/a -> prod/c -> prod/b -> prod/a.')]);
});

test('a child may depend on its parent', () => {
  const { wave } = synth((cluster) => {
    const addon = new Addon(cluster, 'app', CHART);
    dependsOn(configMap(addon, 'extra'), addon);
  });
  expect(wave('ConfigMap', 'extra')).toBe(1);
});

test('a custom resource follows the addon that declares its group, and no other', () => {
  const { wave } = synth((cluster) => {
    widget(cluster);
    const crds = new Addon(cluster, 'crds', { ...CHART, apiGroups: ['example.com'] });
    new Addon(cluster, 'later', { ...CHART, dependsOn: [crds] });
  });
  expect(wave('Widget', 'w')).toBe(1);
});

test('a custom resource of unknown origin follows every addon that does not wait for it', () => {
  const { wave } = synth((cluster) => {
    new Addon(cluster, 'user', { ...CHART, dependsOn: [widget(cluster)] });
    new Addon(cluster, 'crds', CHART);
  });
  expect([wave('Application', 'crds'), wave('Widget', 'w'), wave('Application', 'user')]).toEqual([0, 1, 2]);
});

test('refuses a dependency on another target', () => {
  const found = errors((cluster) => {
    const other = new Addon(new ArgoCdTarget(cluster.node.root, 'other'), 'base', CHART);
    new Addon(cluster, 'app', { ...CHART, dependsOn: [other] });
  });
  expect(found).toEqual([expect.stringContaining('prod/app: it depends on other/base, which is under another target')]);
});

test('a dependency on a removed construct is an error that can be switched off', () => {
  const build = (cluster: Construct) => {
    new Addon(cluster, 'app', { ...CHART, dependsOn: [configMap(cluster, 'settings')] });
    cluster.node.tryRemoveChild('settings');
  };
  expect(errors(build)).toEqual([expect.stringContaining('prod/settings, which has been removed')]);
  const { objects } = synth(build, { skipChecks: ['empty-dependency'] });
  expect(objects.map(({ kind }) => kind)).toEqual(['Application']);
});

test('many that depend on many keep their order, and a cycle through them names only constructs', () => {
  const build = (cyclic: boolean) => (cluster: Construct) => {
    const [early, late] = [new Construct(cluster, 'early'), new Construct(cluster, 'late')];
    const [a, , c] = [new Addon(early, 'a', CHART), new Addon(early, 'b', CHART), new Addon(late, 'c', CHART)];
    configMap(late, 'settings');
    dependsOn(late, early);
    if (cyclic) dependsOn(a, c);
  };
  const { wave } = synth(build(false));
  expect([wave('Application', 'b'), wave('Application', 'c'), wave('ConfigMap', 'settings')]).toEqual([0, 1, 1]);
  expect(errors(build(true))).toEqual([expect.stringContaining('cycle: prod/early/a -> prod/late/c -> prod/early/a.')]);
});
