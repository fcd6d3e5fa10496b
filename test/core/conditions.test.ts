import type { Construct } from 'constructs';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Addon, Condition, ValueLayer, ValueRef } from '../../lib';
import { ArgoCdTarget, GitOpsApp } from '../../lib/gitops';
import { render } from '../../lib/inspect/render';
import { CHART, errors, messages, outputOf, synth, tempDir, terraform, underOperator, type Loose } from '../support';

const SETTINGS = { apiVersion: 'v1', kind: 'ConfigMap', name: 'settings', namespace: 'default' };
const SECRET = { ...SETTINGS, kind: 'Secret' };
const operator = (build: (cluster: Construct) => void) => outputOf(underOperator(build));

function file(content: string | Buffer): string {
  const path = join(tempDir(), 'file');
  writeFileSync(path, content);
  return path;
}

describe("conditions on the model's own addons", () => {
  const build = (cluster: Construct) => {
    const cilium = new Addon(cluster, 'cilium', CHART);
    const prometheus = new Addon(cluster, 'prometheus', { ...CHART, dependsOn: [cilium] });
    const app = new Addon(cluster, 'app', CHART);
    cilium.addLayer('metrics', { when: [Condition.addonReady(prometheus)], values: { metrics: true } });
    app.addLayer('metrics', { when: [Condition.addonDeployed(prometheus)], values: { metrics: true } });
  };

  test('order addons where that makes no cycle, and warn where it would', () => {
    const { wave, values, warnings } = synth(build);
    expect(['cilium', 'prometheus', 'app'].map((name) => wave('Application', name))).toEqual([0, 1, 2]);
    expect(values('cilium')).toEqual({ metrics: true });
    expect(warnings).toEqual([
      expect.stringMatching(/^prod\/cilium: layer "metrics" waits for prod\/prometheus.*\n.*first install/),
    ]);
  });

  test('add no edge under the operator', () => {
    const { find, wave, warnings } = operator(build);
    expect(wave('Addon', 'app')).toBe(0);
    expect(find('Addon', 'app').spec.initDependencies).toBeUndefined();
    expect(find('Addon', 'prometheus').spec.initDependencies).toMatchObject([
      { name: 'cilium', criteria: [{ value: 'True' }] },
    ]);
    expect(find('AddonPhase', 'app').spec.rules[0].selector.matchLabels).toEqual(
      find('AddonValue', 'app.metrics').metadata.labels,
    );
    expect(warnings).toEqual([]);
  });
});

test('an existing addon is waited for only by the operator', () => {
  const build = (cluster: Construct) =>
    new Addon(cluster, 'app', { ...CHART, dependsOn: [Addon.existing(cluster, 'cni')] });
  expect(operator(build).find('Addon', 'app').spec.initDependencies[0].name).toBe('cni');
  expect(synth(build).objects).toHaveLength(1);
});

test('what is not recorded is an error that says what to record', () => {
  const found = errors((cluster) => {
    new Addon(cluster, 'a', CHART).addLayer('on', {
      when: [Condition.fieldEquals(SETTINGS, '$.data.mode', 'on')],
      values: {},
    });
    new Addon(cluster, 'b', { ...CHART, values: { domain: ValueRef.field(SETTINGS, '.data.domain') } });
    new Addon(cluster, 'c', CHART).addLayer('theirs', { select: { 'addons.in-cloud.io/values': 'site' } });
    new Addon(cluster, 'd', CHART).addLayer('on', {
      when: [Condition.addonReady(Addon.existing(cluster, 'cni'))],
      values: {},
    });
  }).sort();
  expect(found).toEqual([
    expect.stringContaining(
      'prod/a: it reads $.data.mode of ConfigMap "default/settings", which keelson.prod.state.json does not record',
    ),
    expect.stringContaining('prod/b: it reads .data.domain'),
    expect.stringContaining('prod/c: it reads the AddonValues labelled'),
    expect.stringContaining('of Addon "cni"'),
  ]);
  for (const message of found) expect(message).toContain('keelson snapshot --target prod');
});

test('references keep their type and any text through the operator', () => {
  const probe = { apiVersion: 'example.com/v1', kind: 'Probe', name: 'p', namespace: 'default' };
  const { objects } = operator((cluster) => {
    const values = {
      count: ValueRef.field(probe, '.spec.count'),
      zones: ValueRef.field(probe, '.spec.zones'),
      ca: ValueRef.field(probe, '.spec["ca.crt"]', { decode: 'base64' }),
      url: `https://${ValueRef.variable('host-name')}:${ValueRef.field(probe, '.spec.count')}/{{ x }}`,
      alert: '{{ $labels.instance }}',
    };
    new Addon(cluster, 'app', { ...CHART, variables: { 'host-name': 'a"b' }, values });
  });
  const live = { ...probe, metadata: probe, spec: { count: 3, zones: ['a'], 'ca.crt': btoa('x: "y"\n') } };
  expect((render([...objects, live]).addons.app as Loose).values).toEqual({
    count: 3,
    zones: ['a'],
    ca: 'x: "y"\n',
    url: 'https://a"b:3/{{ x }}',
    alert: '{{ $labels.instance }}',
  });
});

test('a template is rendered only where it is asked for, and a file is data', () => {
  const { values } = synth((cluster) => {
    const addon = new Addon(cluster, 'app', { ...CHART, variables: { env: 'prod' } });
    addon.addLayer('template', { template: 'env: {{ .Variables.env | upper }}' });
    addon.addLayer('file', { file: file(Buffer.from('\ufeffalert: "{{ .x }}"\r\ngone: null\r\n', 'utf16le')) });
  });
  expect(values('app')).toEqual({ env: 'PROD', alert: '{{ .x }}', gone: null });
});

test('a shared layer is one AddonValue, and may serve several targets from outside them', () => {
  const { objects } = operator((cluster) => {
    const layer = new ValueLayer(cluster.node.root as Construct, 'base', { values: { a: 1 } });
    for (const name of ['a', 'b']) new Addon(cluster, name, CHART).addLayer('base', { layer });
  });
  expect(objects.filter(({ kind }) => kind === 'AddonValue').map(({ metadata }) => metadata.name)).toEqual(['base']);
});

test.each(['charts', 'owner/echo'])('an OCI chart below %s takes the form that each target needs', (path) => {
  const build = (cluster: Construct) => new Addon(cluster, 'app', { ...CHART, repoUrl: `oci://ghcr.example/${path}` });
  expect(synth(build).find('Application', 'app').spec.source).toMatchObject({
    repoURL: `ghcr.example/${path}`,
    chart: 'echo',
  });
  expect(operator(build).find('Addon', 'app').spec).toMatchObject({
    repoURL: `oci://ghcr.example/${path}/echo`,
    path: '.',
  });
  expect(operator(build).find('Addon', 'app').spec.chart).toBeUndefined();
  expect(terraform(build).resource.helm_release.app).toMatchObject({
    repository: `oci://ghcr.example/${path}`,
    chart: 'echo',
  });
});

test("an OCI path that ends in the chart's name is a warning, since it may be meant", () => {
  const build = (cluster: Construct) => new Addon(cluster, 'app', { ...CHART, repoUrl: 'oci://ghcr.example/a/echo' });
  expect(synth(build).warnings).toEqual([expect.stringContaining('so echo/echo is pulled')]);
});

test('Terraform refuses a chart in Git', () => {
  expect(() =>
    terraform((cluster) => new Addon(cluster, 'app', { ...CHART, chart: undefined, path: 'chart' })),
  ).toThrow('from a Git `path`');
});

test('a values file that is read differently from how it looks gets a warning with its line', () => {
  const values = file('empty:\nimage:\n  tag: 11.10\n');
  const { warnings } = synth((cluster) => new Addon(cluster, 'app', CHART).addLayer('own', { file: values }));
  expect(warnings).toEqual([expect.stringContaining(`${values}:3: \`image.tag\` is written 11.10 and read as 11.1.`)]);
});

test.each(['{"a": "https:\\/\\/example.com"}', '{"a": "\\ud83d\\ude00"}', '\t{"a": 1}\n'])(
  'a values file may be JSON that is not YAML to Go: %s',
  (json) => {
    const { values } = synth((cluster) => new Addon(cluster, 'app', CHART).addLayer('own', { file: file(json) }));
    expect(values('app')).toEqual(JSON.parse(json));
  },
);

test('a value from a Secret is a warning under the operator, and an error elsewhere', () => {
  const build = (cluster: Construct) =>
    new Addon(cluster, 'app', { ...CHART, values: { key: ValueRef.field(SECRET, '.data.key') } });
  expect(operator(build).warnings).toEqual([expect.stringContaining('in clear text in the Application')]);
  expect(errors(build)).toEqual([expect.stringContaining('Only the operator can read it')]);
});

const when = (condition: Loose) => (addon: Addon) => addon.addLayer('x', { when: [condition], values: {} });
const waiting = (addon: Addon, condition: Condition) =>
  new Addon(addon.node.scope!, 'late', { ...CHART, waitFor: [condition] });

test.each<[string, (addon: Addon) => unknown]>([
  ['never evaluates it', when(Condition.objectExists({ ...SETTINGS, labelSelector: {} } as Loose))],
  ['has no namespace', when(Condition.objectExists({ ...SETTINGS, namespace: undefined }))],
  ['Did you mean "Equal"?', when(Condition.field(SETTINGS, '$.a', 'Equals' as Loose, 1))],
  ['when[0]', when(Condition.field(SETTINGS, '$.a[', 'Exists'))],
  ['when[0]', when(Condition.field(SETTINGS, '$.a', 'Exists', 1))],
  ['when[0]', when(Condition.field(SETTINGS, '$.a', 'Equal'))],
  ['when[0]', when(Condition.field(SETTINGS, '$.a', 'Matches', '(?=a)'))],
  ['an addon, or a construct that owns one', when(Condition.addonReady('cilium' as Loose))],
  ['It must be a Condition', when(true)],
  ['no conditional layer of that name', (addon) => when(Condition.layerActive(addon, 'nope'))(addon)],
  [
    'on and off without end',
    when(
      Condition.field('self', "$.status.phaseValuesSelector[?@.name=='x']", 'NotExists', undefined, { keep: false }),
    ),
  ],
  ['never finds met', (addon) => waiting(addon, Condition.field(addon, '$.a', 'NotExists'))],
  ['would wait forever', (addon) => waiting(addon, Condition.fieldEquals(addon, '$.spec.version', '9'))],
  [
    'not under this target',
    (addon) => when(Condition.addonReady(new Addon(new ArgoCdTarget(new GitOpsApp(), 'x'), 'b', CHART)))(addon),
  ],
  ['which the addon does not have', (addon) => addon.addLayer('x', { values: { a: ValueRef.variable('nope') } })],
  ['Write the path as', (addon) => addon.addLayer('x', { values: { a: ValueRef.field(SETTINGS, '$.data.a') } })],
  ['does not parse', (addon) => addon.addLayer('x', { template: 'a: {{ toYaml . }}' })],
  ['nope', (addon) => addon.addLayer('x', { template: 'a: {{ .Variables.nope }}' })],
  ['has `values` and `template`', (addon) => addon.addLayer('x', { values: {}, template: '' })],
  ['has no `values`', (addon) => addon.addLayer('x', {})],
  ['ENOENT', (addon) => addon.addLayer('x', { file: 'missing.yaml' })],
  ['a second YAML document', (addon) => addon.addLayer('x', { file: file('a: 1\n---\nb: 2\n') })],
  ['the operator ignores all others', (addon) => addon.addLayer('x', { select: { team: 'a' } })],
  ['has `chart` and `path`', (addon) => new Addon(addon.node.scope!, 'both', { ...CHART, path: 'chart' })],
  ['outside any target', (addon) => new ValueLayer(addon.node.root as Construct, 'unused', { values: {} })],
])('under the operator and without it, refuses: %s (%#)', (message, mistake) => {
  const build = (cluster: Construct) => mistake(new Addon(cluster, 'app', CHART));
  expect(messages(underOperator(build), 'error').join('\n')).toContain(message);
  expect(errors(build).join('\n')).toContain(message);
});
