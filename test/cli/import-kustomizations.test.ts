import { application, configMap } from '../support/hand-written';
import { CHART, moveIn, OWN } from '../support/move-in';

const entry = (releaseName: string, more = {}) => ({
  ...{ name: 'workload', repo: CHART.repoURL, version: '1.0.0', releaseName, namespace: 'default' },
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
      namespace: 'default',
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
      'a/inner/kustomization.yaml': { namespace: 'two', helmCharts: [entry('second', { namespace: undefined })] },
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
    {
      helmGlobals: { chartHome: '../charts' },
      helmCharts: [{ name: 'own', releaseName: 'own', namespace: 'default' }],
    },
    { 'charts/own/Chart.yaml': { name: 'own' } },
  );
  expect(spec('a').source).toMatchObject({ ...OWN, path: 'charts/own', helm: { releaseName: 'own' } });
});

test('a kustomization that does not parse is named, with its line', () => {
  const { notes } = imported({}, { 'a/kustomization.yaml': 'helmCharts:\n\t- name: a\n' });
  expect(notes).toMatch(/a\/kustomization.yaml: Its charts and Applications are not imported: line 2/);
});

test("a chart without a namespace is rendered for Helm's default, and the Application keeps its own", () => {
  const destination = { server: 'https://kubernetes.default.svc', namespace: 'web' };
  const { spec, code } = moveIn({
    'apps/a.yaml': application('a', { source: { ...OWN, path: 'a' }, destination }),
    'a/kustomization.yaml': { helmCharts: [entry('a', { namespace: undefined })] },
  });
  expect(spec('a')).toMatchObject({ destination, source: { helm: { namespace: 'default' } } });
  expect(code).not.toContain('skipChecks');
});

test('a folder with a chart and a kustomization is still built by kustomize', () => {
  const { spec } = imported({ resources: [] }, { 'a/Chart.yaml': { name: 'a' } });
  expect(spec('a').source).toEqual({ ...OWN, path: 'a' });
});

const replacing = (path: string, value: unknown) => JSON.stringify([{ op: 'replace', path, value }]);

test("a patch without a kind is the chart's too, though an object of the folder has its name", () => {
  const patches = [{ target: { name: 'web' }, patch: replacing('/metadata/labels/a', 'b') }];
  const { code } = imported(
    { helmCharts: [entry('web')], resources: ['b.yaml'], patches },
    { 'a/b.yaml': configMap('web') },
  );
  expect(code).toContain("a.patch({ name: 'web' }");
});

test.each<[string, object, Record<string, object>]>([
  [
    'may depend on what a base or a component changes',
    { resources: ['base'], patches: [{ target: { kind: 'Deployment' }, patch: replacing('/spec/image', 'a:3') }] },
    { 'a/base/kustomization.yaml': { helmCharts: [entry('a')], images: [{ name: 'a', newTag: '2' }] } },
  ],
  [
    'may hold a secret',
    { helmCharts: [entry('a')], patches: [{ target: { kind: 'A' }, patch: replacing('/spec/password', 'hunter2') }] },
    {},
  ],
  [
    'a patch of its kustomization may hold a secret',
    {
      helmCharts: [entry('a')],
      patches: [{ target: { kind: 'A' }, patch: replacing('/env/0', { name: 'DB_PASSWORD', value: 'hunter2' }) }],
    },
    {},
  ],
  [
    'its inline values remove a key of its values file',
    { helmCharts: [entry('a', { valuesFile: 'values.yaml', valuesInline: { a: null } })] },
    { 'a/values.yaml': { a: 2 } },
  ],
])('the Application is kept with the note %j', (says, kustomization, files) => {
  const { spec, notes, code } = imported(kustomization, files);
  expect([spec('a').source, notes]).toEqual([{ ...OWN, path: 'a' }, expect.stringContaining(says)]);
  expect(code).not.toContain('hunter2');
});
