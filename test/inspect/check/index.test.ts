import { check } from '../../../lib/inspect/check';
import type { JsonMap } from '../../../lib/values/json';

const apiVersion = 'addons.in-cloud.io/v1alpha1';
const LAYER = 'addons.in-cloud.io/layer';
const DEPLOYED = { jsonPath: '$.status.deployed', operator: 'Equal', value: true };

function object(kind: string, name: string, spec: object, labels = {}): JsonMap {
  return { apiVersion, kind, metadata: { name, labels }, spec } as JsonMap;
}

function addon(name: string, spec: object = {}): JsonMap {
  const chart = { chart: 'web', repoURL: 'https://charts.example.com', version: '1.0.0' };
  const place = { targetCluster: 'in-cluster', targetNamespace: 'web', backend: { namespace: 'argocd' } };
  return object('Addon', name, { ...chart, ...place, ...spec });
}

const selector = (name: string, priority = 0): object => ({ name, priority, matchLabels: { [LAYER]: name } });
const value = (name: string, values: string, layer = name): JsonMap =>
  object('AddonValue', name, { values }, { [LAYER]: layer });
const waits = (name: string, on: string, criterion: object = DEPLOYED): JsonMap =>
  addon(name, { initDependencies: [{ name: on, criteria: [criterion] }] });
const names = (objects: JsonMap[]): string[] => check({ objects }).map((finding) => finding.check);

function withValues(text: string, spec: object = {}): JsonMap[] {
  const variables = { env: 'prod', tag: '1.10' };
  return [addon('web', { valuesSelectors: [selector('a')], variables, ...spec }), value('a', text)];
}

function withRule(criterion: object, text = 'a: 1'): JsonMap[] {
  const rules = [{ name: 'extra', criteria: [criterion], selector: selector('extra') }];
  return [addon('web', { variables: { env: 'prod' } }), object('AddonPhase', 'web', { rules }), value('extra', text)];
}

test.each([
  ['a: on', 'yaml-scalar', 1],
  ['a: 1\nmode: 0755', 'yaml-scalar', 2],
  ['a:\n  no: x', 'yaml-key', 2],
  ['a: 1\na: 2', 'duplicate-key', 2],
  ['b: &b {x: 1}\nc:\n  x: 2\n  <<: *b', 'merge-key', 4],
  ['a: 1\n---\nb: [', 'second-document', 3],
  ['a:\nb: 1', 'empty-value', 1],
  ['- 1', 'invalid-values', 1],
  ['a: 1\nb: {{ .Variables.tag }}', 'bare-insertion', 2],
  ['a: {{ .Variables.evn }}', 'missing-variable', 1],
  ['a: {{ toYaml .Variables }}', 'template-error', 1],
])('the values %j are a %s at their line %d', (text, name, textLine) => {
  expect(check({ objects: withValues(text) })).toMatchObject([{ check: name, textLine }]);
});

test.each([
  '---\na: "on"\nb: 1.0\nc: null\nd: 0.25\n...\n',
  'a: {{ .Variables.env }}\nb: "{{ .Variables.tag }}"\nc: {{ .Variables.tag | toJson }}',
  'config: |\n  tag: {{ .Variables.tag }}\n  debug: on\n',
])('the values %j are fine', (text) => {
  expect(names(withValues(text))).toEqual([]);
});

describe('selectors', () => {
  test.each([
    [{ [LAYER]: 'default', 'addons.in-cloud.io/env': 'prod' }, 'the extra label "addons.in-cloud.io/env"'],
    [{ [LAYER]: 'defualt' }, `"${LAYER}: defualt" in place of "${LAYER}: default"`],
    [{ layer: 'default' }, '"layer: default" in place of'],
  ])('a value labelled %j is told of its near miss', (labels, difference) => {
    const stray = object('AddonValue', 'stray', { values: '' }, labels);
    const message = expect.stringContaining(difference);
    expect(check({ objects: [addon('web', { valuesSelectors: [selector('default')] }), stray] })).toMatchObject([
      { check: 'unselected-value', severity: 'warning', object: stray, message },
      { check: 'empty-selector', severity: 'warning', message },
    ]);
  });

  test('a label without the prefix is ignored', () => {
    const valuesSelectors = [{ name: 'a', matchLabels: { [LAYER]: 'a', env: 'prod' } }];
    expect(names(withValues('', { valuesSelectors }))).toEqual(['ignored-label']);
  });

  test('a malformed addon is reported once, and not through its values or dependents', () => {
    expect(names([...withValues('', { backend: null }), waits('shop', 'web')])).toEqual(['invalid']);
  });
});

describe('order', () => {
  test('a cycle is printed once, without the addons behind it', () => {
    const findings = check({ objects: [waits('a', 'b'), waits('b', 'a'), waits('c', 'a')] });
    expect(findings).toMatchObject([{ check: 'dependency-cycle', message: expect.stringContaining('a -> b -> a') }]);
  });

  test('an addon made elsewhere is a warning, and holds nothing up', () => {
    expect(check({ objects: [waits('a', 'cilium'), waits('b', 'a')] })).toMatchObject([
      { check: 'unknown-dependency', severity: 'warning' },
    ]);
  });

  test.each([
    { jsonPath: '$.status.phase', operator: 'Equal', value: 'Ready' },
    { jsonPath: '$.status.error', operator: 'NotExists' },
  ])('the dependency %j is never met', (criterion) => {
    expect(names([addon('db'), waits('web', 'db', criterion)])).toEqual(['dependency-never-met']);
  });

  test('a phase needs its addon', () => {
    expect(names(withRule(DEPLOYED).slice(1))).toEqual(['phase-without-addon']);
  });
});

const phase = { apiVersion, kind: 'AddonPhase', name: 'web' };
const flags = { apiVersion: 'v1', kind: 'ConfigMap', name: 'flags' };

test.each([
  ['flipping-rule', { jsonPath: '$.status.phaseValuesSelector[0]', operator: 'NotExists', keep: false }],
  ['unknown-addon', { ...DEPLOYED, source: { apiVersion, kind: 'Addon', name: 'wbe' } }],
  ['unknown-rule', { ...DEPLOYED, source: phase, jsonPath: "$.status.ruleStatuses[?(@.name=='exrta')].deployed" }],
  ['label-selector-source', { ...DEPLOYED, source: { apiVersion, kind: 'Addon', labelSelector: { matchLabels: {} } } }],
  ['compared-as-number', { jsonPath: '$.spec.version', operator: 'Equal', value: '1.10' }],
  ['type-mismatch', { ...DEPLOYED, jsonPath: "$.status.conditions[?(@.type=='Ready')].status" }],
  ['absent-field', { ...DEPLOYED, value: false }],
  ['absent-field', { ...DEPLOYED, jsonPath: '$.status.ready' }],
  ['missing-object', { source: flags, jsonPath: '$.data.off', operator: 'NotExists' }],
  ['first-match', { jsonPath: '$.status.conditions[*].status', operator: 'Equal', value: 'True' }],
])('%s is found in the criterion %j', (name, criterion) => {
  expect(names(withRule(criterion))).toEqual([name]);
});

test("no finding quotes an Application's values", () => {
  const source = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', name: 'db' };
  const application = { ...source, metadata: { name: 'db' }, spec: { source: { helm: { values: 'pw: hunter2' } } } };
  const objects = [...withRule({ source, jsonPath: '$.spec.source', operator: 'Matches', value: 'x' }), application];
  expect(check({ objects })).toMatchObject([
    { check: 'type-mismatch', message: expect.not.stringContaining('hunter2') },
  ]);
});

describe('templates', () => {
  const reading = (kind: string, decode?: string): object => ({
    valuesSources: [{ name: 's', sourceRef: { ...flags, kind }, extract: [{ jsonPath: '.data.x', as: 'x', decode }] }],
  });

  test('a layer that is off is expanded too', () => {
    const objects = withRule({ source: flags, jsonPath: '$.data.on', operator: 'Exists' }, 'a: {{ .Variables.zone }}');
    expect(check({ objects })).toMatchObject([{ check: 'missing-variable', severity: 'error' }]);
  });

  test('a function that only the operator has is a warning', () => {
    expect(check({ objects: withValues('a: {{ randAlpha 8 }}') })).toMatchObject([
      { check: 'template-error', severity: 'warning', message: expect.stringContaining('is not checked') },
    ]);
  });

  test('a rule may guard the variable that its layer reads', () => {
    const guard = { jsonPath: '$.spec.variables.zone', operator: 'Exists' };
    expect(names(withRule(guard, 'a: {{ .Variables.zone }}'))).toEqual([]);
  });

  test('a source that is not in the input is no finding, and hides none', () => {
    const loop = 'a:\n{{- range .Values.x }}\n- {{ .name }}\n{{- end }}\n';
    expect(names(withValues(loop, reading('ConfigMap')))).toEqual([]);
    expect(names(withValues(`${loop}b: {{ .Variables.zone }}`, reading('ConfigMap')))).toEqual(['missing-variable']);
    expect(names(withValues('a: {{ .Values.y }}', reading('ConfigMap')))).toEqual(['template-error']);
  });

  test('a source that is in the input must have its field', () => {
    const empty = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'flags' } };
    const objects = [...withValues('', reading('ConfigMap')), empty];
    expect(check({ objects })).toMatchObject([{ check: 'source-field', severity: 'error' }]);
  });

  test("no finding quotes a Secret's data", () => {
    const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'flags' }, stringData: { x: 'hunter2' } };
    const findings = check({ objects: [...withValues('{{ fail .Values.x }}', reading('Secret', 'base64')), secret] });
    expect(findings.map((finding) => finding.check)).toEqual(['secret-source']);
    expect(JSON.stringify(findings)).not.toContain('hunter2');
  });
});

test.each([
  ['a: 1', 'a: 2', 0, ['priority-tie']],
  ['a: 1', 'a: 1', 0, []],
  ['a: [{b: 1, c: 2}]', 'a: [{c: 2, b: 1}]', 0, []],
  ['a: 1', 'a: 2', 50, []],
  ['a: 1', 'a: null', 50, ['null-override']],
  ['a: {b: 1}', 'a: {}', 50, ['empty-map']],
  ['a: {b: 1}', 'a: false', 50, ['map-replaced']],
])('%j under %j at priority %d gives %j', (low, high, priority, expected) => {
  const valuesSelectors = [selector('a'), selector('b', priority)];
  expect(names([...withValues(low, { valuesSelectors }), value('b', high)])).toEqual(expected);
});

test('numbered values are reported only where they sort against their numbers', () => {
  const numbered = (name: string): JsonMap[] => [
    ...withValues(''),
    value(name, 'a: 1', 'a'),
    value('v10', 'a: 2', 'a'),
  ];
  expect(names(numbered('v9'))).toEqual(['name-order']);
  expect(names(numbered('v09'))).toEqual([]);
});

test('two forms of one addon are an error', () => {
  const objects = [addon('web'), addon('web', { version: '2.0.0' })];
  expect(check({ objects })).toMatchObject([{ check: 'duplicate', severity: 'error', other: objects[0] }]);
});

test('the order of keys makes no other form', () => {
  const { spec, ...rest } = addon('web');
  const objects = [addon('web'), { spec, ...rest } as JsonMap];
  expect(check({ objects })).toMatchObject([{ check: 'duplicate', severity: 'warning' }]);
});

test.each<[string, JsonMap]>([
  ['kind', { kind: 'Adon' }],
  ['apiVersion', { apiVersion: 'addons.in-cloud.io/v1' }],
  ['metadata.name', { metadata: { name: 'Web' } }],
  ['metadata.labels.my team', { metadata: { name: 'web', labels: { 'my team': 'shop' } } }],
  ['metadata.labels.team', { metadata: { name: 'web', labels: { team: 'the shop' } } }],
  ['metadata.annotations.a/b/c', { metadata: { name: 'web', annotations: { 'a/b/c': '' } } }],
])('the API server refuses a wrong %s', (path, fields) => {
  expect(check({ objects: [{ ...addon('web'), ...fields }] })).toMatchObject([
    { check: 'invalid', severity: 'error', path: path.split('.') },
  ]);
});

test('templates and claims are held to their webhooks', () => {
  const claim = { addon: { name: 'a' }, templateRef: { name: 't' }, values: {}, valuesString: 'a: 1' };
  const objects = [object('AddonTemplate', 't', { template: '{{ if }}' }), object('AddonClaim', 'c', claim)];
  expect(check({ objects }).map(({ path }) => path?.join('.'))).toEqual([
    'spec.template',
    'spec.credentialRef',
    'spec.valuesString',
  ]);
});
