import { folderWith, keelson, project } from '../support/cli';

const fleet = (values: string): string => `apiVersion: addons.in-cloud.io/v1alpha1
kind: Addon
metadata: {name: web}
spec:
  {chart: web, repoURL: 'https://charts.example.com', version: 1.0.0, targetCluster: in-cluster, targetNamespace: web,
   backend: {namespace: argocd}, valuesSelectors: [{name: all, matchLabels: {addons.in-cloud.io/addon: web}}]}
---
apiVersion: addons.in-cloud.io/v1alpha1
kind: AddonValue
metadata: {name: web-prod, labels: {addons.in-cloud.io/addon: web}}
spec:
  values: |
    replicas: 2
    ${values}
`;

const CHART = {
  'chart/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n',
  'chart/values.yaml': 'replicas: 1\n',
  'chart/values.schema.json': JSON.stringify({ additionalProperties: false, properties: { replicas: {} } }),
};

function findings(files: Record<string, string>, ...args: string[]): unknown {
  return JSON.parse(keelson(folderWith(files), ['check', '--json', ...args]).stdout).findings;
}

test('a warning has its file, line, object, cause and fix, and fails only under --strict', () => {
  const folder = folderWith({ 'web.yaml': fleet('tag: 1.10') });
  const { status, stdout } = keelson(folder, ['check', '.']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^web\.yaml:14: warning: AddonValue "web-prod" \[yaml-scalar\]\n.* read as 1\.1\.\n {2}Put/);
  expect(keelson(folder, ['check', '.', '--strict']).status).toBe(1);
});

test('a folder without objects does not pass for a clean one', () => {
  expect(keelson(folderWith({ 'notes.txt': '' }), ['check', '.']).status).toBe(2);
});

test('a key that the chart refuses is traced to the line that set it, also in an Application', () => {
  const application = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop}
spec:
  project: default
  destination: {}
  source:
    repoURL: https://charts.example.com
    chart: web
    targetRevision: 1.0.0
    helm:
      values: |
        replcas: 3
`;
  const files = { ...CHART, 'in/shop.yaml': application, 'in/web.yaml': fleet('replcas: 3') };
  expect(findings(files, 'in', '--charts', 'chart')).toMatchObject([
    { check: 'unknown-value', file: 'in/shop.yaml', line: 13 },
    { check: 'unknown-value', file: 'in/web.yaml', line: 14, object: 'AddonValue "web-prod"' },
  ]);
});

test("every target of an app is checked, at the line of the app's code", () => {
  const app = project(`for (const target of [new ArgoCdTarget(app, 'a'), new AddonOperatorTarget(app, 'b')])
    new Addon(target, 'web', { ...chart, values: { replcas: 3 } });`);
  expect(findings({ ...app, ...CHART }, '--charts', 'chart')).toMatchObject([
    { check: 'unknown-value', target: 'a', file: 'main.js', line: 7 },
    { check: 'unknown-value', target: 'b', file: 'main.js', line: 7 },
  ]);
});

test('what synthesis finds is listed with the rest', () => {
  const app = project(`new Addon(new ArgoCdTarget(app, 'prod'), 'web', { ...chart, namespace: 'Not Valid' });`);
  expect(findings(app)).toMatchObject([{ severity: 'error', check: 'synthesis', object: 'prod/web' }]);
});

test('a layer goes by its addon and name under a target that writes no AddonValue', () => {
  const app = project(`for (const target of [new ArgoCdTarget(app, 'a'), new AddonOperatorTarget(app, 'b')])
    new Addon(target, 'web', { ...chart, values: { replcas: 3 } });`);
  expect(findings({ ...app, ...CHART }, '--charts', 'chart')).toMatchObject([
    { object: 'Addon "web", layer "default"' },
    { object: 'AddonValue "web.default"' },
  ]);
});

test.each([
  ['ArgoCdTarget', '{}', "Add it to the addon's `variables`."],
  ['AddonOperatorTarget', "{ variables: { enw: 'prod' } }", 'Did you mean "enw"?'],
])('a template that reads a missing variable under an %s is told so', (target, props, fix) => {
  const app = project(`new Addon(new ${target}(app, 'prod'), 'web', { ...chart, ...${props} })
    .addLayer('x', { template: 'a: {{ .Variables.env }}' });`);
  expect(findings(app)).toMatchObject([
    { message: 'layer "x" reads .Variables.env, which the addon does not have.', fix },
  ]);
});

test("an app's own validations are findings", () => {
  const app = project(`
    const web = new Addon(new ArgoCdTarget(app, 'prod'), 'web', chart);
    web.node.addValidation({ validate: () => ['it has no owner'] });`);
  expect(findings(app)).toMatchObject([{ severity: 'error', object: 'prod/web', message: 'it has no owner' }]);
});

test('`skipChecks` switches off, for one addon, a check that only this command runs', () => {
  const app = project(`
    const cluster = new ArgoCdTarget(app, 'prod');
    for (const id of ['quiet', 'loud']) {
      const addon = new Addon(cluster, id, chart);
      for (const replicas of [1, 2]) addon.addLayer('of-' + replicas, { values: { replicas } });
      if (id === 'quiet') skipChecks(addon, 'priority-tie');
    }`);
  expect(findings(app)).toMatchObject([{ check: 'priority-tie', object: 'Addon "loud", layer "of-2"' }]);
});
