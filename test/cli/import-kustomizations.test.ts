import { application, configMap } from '../support/hand-written';
import { CHART, moveIn, OWN } from '../support/move-in';

const entry = (releaseName: string, more = {}) => ({
  ...{ name: 'workload', repo: CHART.repoURL, version: '1.0.0', releaseName },
  ...more,
});

/** Imports one Application "a", which syncs the folder of that name. */
const imported = (kustomization: object, files: Record<string, object | string> = {}) =>
  moveIn({
    'apps/a.yaml': application('a', { source: { ...OWN, path: 'a' } }),
    'a/kustomization.yaml': kustomization,
    ...files,
  });

test("a kustomization's chart becomes an addon, unless kustomize changes its objects", () => {
  const helmCharts = [
    {
      name: 'workload',
      repo: CHART.repoURL,
      version: '1.0.0',
      releaseName: 'r',
      valuesFile: 'values.yaml',
      valuesInline: { a: 2 },
    },
  ];
  const folders = {
    alone: { helmCharts },
    more: { helmCharts: [{ ...helmCharts[0], releaseName: 'more', includeCRDs: true }], resources: ['a.yaml'] },
    patched: {
      helmCharts: [{ ...helmCharts[0], releaseName: 'patched' }],
      patches: [{ path: 'a.yaml' }],
      labels: [{ pairs: { team: 'a' } }],
    },
    overlay: { resources: ['../bases/two'] },
    prefixed: { helmCharts, namePrefix: 'a-' },
  };
  const two = ['first', 'second'].map((releaseName) => ({ ...helmCharts[0], valuesFile: undefined, releaseName }));
  const { spec, notes, code } = moveIn({
    'bases/two/kustomization.yaml': { helmCharts: two },
    ...Object.fromEntries(
      Object.entries(folders).flatMap(([name, kustomization]) => [
        [`apps/${name}.yaml`, application(name, { source: { ...OWN, path: name } })],
        [`${name}/kustomization.yaml`, kustomization],
        [`${name}/values.yaml`, { a: 1, b: 1 }],
        [`${name}/a.yaml`, configMap(name)],
      ]),
    ),
  });
  expect(spec('alone').source).toEqual({
    ...CHART,
    helm: { releaseName: 'r', skipCrds: true, values: 'a: 2\nb: 1\n' },
  });
  expect(spec('more').sources).toMatchObject([CHART, { path: 'more' }]);
  expect(spec('overlay').sources).toMatchObject(two.map(({ releaseName }) => ({ ...CHART, helm: { releaseName } })));
  expect(spec('patched').source.path).toMatch(/^clusters\/cluster\.charts\/patched-/);
  expect(code).toMatch(
    /patched\.patch\(\s*\{ kind: 'ConfigMap', name: 'patched' \}[^]*patched\.patch\(\{\}, .*team: 'a'/,
  );
  expect(spec('prefixed').source).toEqual({ ...OWN, path: 'prefixed' });
  expect(notes).toMatch(/`helmCharts` of more\/kustomization.yaml[^]*the `namePrefix` of its kustomization/);
});

test('labels, annotations, images, components and the older kinds of patches are carried over', () => {
  const { spec, code } = imported(
    {
      helmCharts: [entry('a', { kubeVersion: '1.31' })],
      commonLabels: { team: 'a' },
      images: [{ name: 'app', newTag: '2' }],
      components: ['../parts/notes'],
      patchesStrategicMerge: ['patch.yaml'],
    },
    {
      'a/patch.yaml': configMap('settings', { a: 'b' }),
      'parts/notes/kustomization.yaml': { kind: 'Component', commonAnnotations: { owner: 'ops' } },
    },
  );
  expect(spec('a').source).toMatchObject({
    path: expect.stringContaining('cluster.charts/a-'),
    kustomize: {
      commonLabels: { team: 'a' },
      commonAnnotations: { owner: 'ops' },
      images: ['app:2'],
      kubeVersion: '1.31',
    },
  });
  expect(code).toMatch(/a\.patch\(\s*\{ kind: 'ConfigMap', name: 'settings' \}/);
});

test('each chart keeps the namespace that it is rendered for, and other objects keep theirs', () => {
  const { spec } = imported(
    { helmCharts: [entry('first', { namespace: 'one' })], resources: ['loose.yaml', 'inner'] },
    {
      'a/loose.yaml': configMap('loose'),
      'a/inner/kustomization.yaml': { namespace: 'two', helmCharts: [entry('second')] },
    },
  );
  expect(spec('a')).toMatchObject({
    destination: { namespace: 'default' },
    sources: [{ helm: { namespace: 'one' } }, { kustomize: { namespace: 'two' } }, { path: 'a' }],
  });
});

test('a chart that refers to a generated name stays in its folder, beside one that becomes an addon', () => {
  const { spec, notes } = imported({
    helmCharts: [entry('first', { valuesInline: { existingConfigMap: 'pages' } }), entry('second')],
    configMapGenerator: [{ name: 'pages', literals: ['a=b'], options: { labels: { a: 'b' } } }],
  });
  expect(spec('a').sources).toMatchObject([{ helm: { releaseName: 'second' } }, { path: 'a' }]);
  expect(notes).toContain('leaves the chart workload in a: its kustomization generates pages');
});

test('a chart in the checkout is read from its folder', () => {
  const { spec } = imported(
    { helmGlobals: { chartHome: '../charts' }, helmCharts: [{ name: 'own', releaseName: 'own' }] },
    { 'charts/own/Chart.yaml': { name: 'own' } },
  );
  expect(spec('a').source).toMatchObject({ ...OWN, path: 'charts/own', helm: { releaseName: 'own' } });
});

test('a kustomization that does not parse is named, with its line', () => {
  const { notes } = imported({}, { 'a/kustomization.yaml': 'helmCharts:\n\t- name: a\n' });
  expect(notes).toMatch(/Its charts and Applications are not imported: .*a\/kustomization.yaml:2/);
});
