import { ApiObject, Chart } from 'cdk8s';
import { DataResource } from 'cdktf';
import { Construct } from 'constructs';
import { Addon, Condition, dependsOn } from '../../lib';
import { ArgoCdTarget } from '../../lib/gitops';
import { CHART, errors, synth, terraform, type Loose } from '../support';
import { addObject } from '../support/objects';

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

describe('a namespace in a construct that depends on an addon', () => {
  test('does not wait, so the addon may be in that namespace', () => {
    const { wave } = synth((cluster) => {
      const group = new Construct(cluster, 'group');
      addObject(group, 'v1', 'Namespace', 'apps');
      configMap(group, 'settings');
      addObject(group, 'example.com/v1', 'Namespace', 'custom');
      dependsOn(group, new Addon(cluster, 'base', CHART));
    });
    expect([wave('Namespace', 'apps'), wave('Application', 'base')]).toEqual([-1, 0]);
    expect([wave('ConfigMap', 'settings'), wave('Namespace', 'custom')]).toEqual([1, 1]);
  });

  test('waits if it is all that the construct holds', () => {
    const { wave } = synth((cluster) =>
      dependsOn(addObject(cluster, 'v1', 'Namespace', 'shop'), new Addon(cluster, 'base', CHART)),
    );
    expect(wave('Namespace', 'shop')).toBe(1);
  });
});

test('an addon that waits for a condition on another is deployed after it', () => {
  const build = (cluster: Construct) => {
    const base = new Addon(cluster, 'base', CHART);
    const dependsOn = [configMap(cluster, 'settings')];
    new Addon(cluster, 'alone', { ...CHART, waitFor: [Condition.addonReady(base)] });
    new Addon(cluster, 'both', { ...CHART, waitFor: [Condition.addonReady(base)], dependsOn });
  };
  expect(synth(build).wave('Application', 'alone')).toBe(1);
  expect(terraform(build).resource.helm_release.both.depends_on).toContain('helm_release.base');
});

test('a custom resource follows its CRD, and then no addon', () => {
  const { resource } = terraform((cluster) => {
    widget(cluster);
    new Addon(cluster, 'other', CHART);
    addObject(cluster, 'apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'widgets.example.com', {
      spec: { group: 'example.com' },
    });
  });
  const [, own] = Object.entries<Loose>(resource.helm_release).find(([name]) => name.startsWith('widget_'))!;
  expect(own.depends_on).toEqual([expect.stringMatching(/^helm_release\.customresourcedefinition_/)]);
});

describe('a custom resource with a dependency of its own', () => {
  /** Its wave, where the addon "late" is in wave 2. */
  const waveAfter = (dependency: (cluster: Construct) => Construct, apiGroups: string[] = []) =>
    synth((cluster) => {
      const metadata = { annotations: { 'argocd.argoproj.io/sync-wave': '2' } };
      new Addon(cluster, 'late', { ...CHART, metadata, apiGroups });
      dependsOn(widget(cluster), dependency(cluster));
    }).wave('Widget', 'w');
  const addon = (cluster: Construct) => new Addon(cluster, 'base', CHART);

  test('on an addon takes that for the origin of its kind', () => expect(waveAfter(addon)).toBe(1));

  test('on an addon still follows the addon that declares its group', () =>
    expect(waveAfter(addon, ['example.com'])).toBe(3));

  test('on an object still follows every addon', () =>
    expect(waveAfter((cluster) => configMap(cluster, 'settings'))).toBe(3));
});

test('a cycle through a namespace that no construct declares names that namespace', () => {
  const found = errors((cluster) => {
    const base = new Addon(cluster, 'base', { ...CHART, namespaceLabels: { team: 'shop' } });
    dependsOn(cluster, base);
  });
  expect(found).toEqual([expect.stringMatching(/dependency cycle: .*Namespace apps -> prod\/base/)]);
});

test("a dependency on another target is only a warning where it is cdk8s's own", () => {
  const { warnings } = synth((cluster) => {
    const other = new Addon(new ArgoCdTarget(cluster.node.root, 'other'), 'base', CHART);
    new Addon(cluster, 'app', CHART).node.addDependency(other);
  });
  expect(warnings).toEqual([expect.stringContaining('no order holds between targets')]);
});

test("a dependency on an empty chart is an error that can be switched off, and none where it is cdk8s's own", () => {
  const build = (cluster: Construct) => dependsOn(new Addon(cluster, 'app', CHART), new Chart(cluster, 'empty'));
  expect(errors(build)).toEqual([expect.stringContaining('holds nothing to wait for')]);
  expect(errors(build, { skipChecks: ['empty-dependency'] })).toEqual([]);
  expect(errors((cluster) => new Addon(cluster, 'app', CHART).node.addDependency(new Chart(cluster, 'empty')))).toEqual(
    [],
  );
});

test('the edge that cdk8s adds from a chart to a chart inside it orders nothing', () => {
  const { wave } = synth((cluster) => {
    const [inner, beside] = [new Chart(cluster, 'inner'), new Chart(cluster, 'beside')];
    configMap(cluster, 'outer');
    configMap(inner, 'first');
    configMap(beside, 'second');
    cluster.node.addDependency(inner);
    beside.addDependency(inner);
  });
  expect(['outer', 'first', 'second'].map((name) => wave('ConfigMap', name))).toEqual([0, 0, 1]);
});

test('a scope may depend on its child, which then comes before the rest of it', () => {
  const { wave } = synth((cluster) => {
    configMap(cluster, 'rest');
    cluster.node.addDependency(configMap(cluster, 'first'));
  });
  expect([wave('ConfigMap', 'first'), wave('ConfigMap', 'rest')]).toEqual([0, 1]);
});

test("a team's resource may come between two addons, and neither then reads the cluster after it", () => {
  const { resource, data } = terraform((cluster, stack) => {
    const own = new DataResource(stack, 'own');
    dependsOn(own, new Addon(cluster, 'base', CHART));
    new Addon(cluster, 'top', { ...CHART, dependsOn: [own] });
  });
  expect(resource.terraform_data.own.depends_on).toEqual(['helm_release.base']);
  expect(resource.helm_release.top.depends_on).toContain('terraform_data.own');
  expect(Object.values<Loose>(data.kubernetes_resources).map(({ depends_on }) => depends_on)).toEqual([undefined]);
});
