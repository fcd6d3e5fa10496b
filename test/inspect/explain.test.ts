import { App } from 'cdktf';
import { Addon, Condition, explain, Traefik } from '../../lib';
import { AddonOperatorTarget, ArgoCdTarget, GitOpsApp } from '../../lib/gitops';
import { explainAddon } from '../../lib/inspect/explain';
import { ClusterStack } from '../../lib/terraform';
import type { JsonMap } from '../../lib/values/json';
import { addon, on, phase, READY, selector, value } from '../operator/support';
import { CHART, tempDir } from '../support';

function layered(...texts: string[]): JsonMap[] {
  const valuesSelectors = texts.map((_, priority) => ({ ...selector('web', `l${priority}`), priority }));
  return [addon('web', [], { valuesSelectors }), ...texts.map((text, index) => value('web', `l${index}`, text))];
}

describe('provenance', () => {
  test('a value lists what it overrode, the highest first', () => {
    expect(explainAddon(layered('a: 1', 'a: 2', 'a: 3'), 'web').values).toMatchObject([
      { key: 'a', value: 3, layer: 'l2', priority: 2, overrode: [{ value: 2 }, { value: 1, layer: 'l0' }] },
    ]);
  });

  test('null overrides a map, and a map a scalar', () => {
    expect(explainAddon(layered('a: {x: 1}\nb: 1', 'a: null\nb: {z: 2}'), 'web').values).toMatchObject([
      { key: 'a', value: null, overrode: [{ key: 'a.x', value: 1 }] },
      { key: 'b.z', value: 2, overrode: [{ key: 'b', value: 1 }] },
    ]);
  });

  test.each([
    ['m["a.b"][1]', { key: 'm["a.b"][1]', value: 4, overrode: [{ value: 2 }] }],
    ['gone.x', { key: 'gone', value: null, overrode: [{ key: 'gone.x' }] }],
  ])('the key %s chooses one value', (key, expected) => {
    const objects = layered('m: {a.b: [1, 2]}\ngone: {x: 1, z: 1}', 'm: {a.b: [3, 4]}\ngone: null');
    expect(explainAddon(objects, 'web', { key }).values).toMatchObject([expected]);
  });

  test.each([
    ['wbe', undefined, 'Did you mean "web"?'],
    ['web', 'imgae.tga', 'Did you mean image.tag?'],
    ['web', 'image.a.b', 'Did you mean image["a.b"]?'],
    ['web', 'image[', 'is not a key'],
  ])('%s %s gets a way out', (name, key, message) => {
    expect(() => explainAddon(layered('image: {tag: x, a.b: 1}'), name, { key })).toThrow(message);
  });

  test('a remote addon is found by its plain name, unless two have it', () => {
    expect(explainAddon([addon('edge.web')], 'web').addon).toBe('edge.web');
    expect(() => explainAddon([addon('edge.web'), addon('lab.web')], 'web')).toThrow('edge.web, lab.web');
  });

  test('an addon whose rule undoes itself has no converged values', () => {
    const flip = [{ jsonPath: '$.status.phaseValuesSelector', operator: 'NotExists', keep: false } as const];
    expect(() => explainAddon([addon('web'), phase('web', { flip })], 'web')).toThrow('without end: "flip"');
  });

  test('status decides between the fleet as it is and converged', () => {
    const web = [addon('web'), phase('web', { tls: [on('Addon', 'db', READY)] }), value('web', 'tls', 'tls: true')];
    const failing = { ...addon('db'), status: { conditions: [{ type: 'Ready', status: 'False' }] } } as JsonMap;
    expect(explainAddon([...web, addon('db')], 'web')).toMatchObject({ view: 'converged', values: [{ key: 'tls' }] });
    expect(explainAddon([...web, failing], 'web', { key: 'tls' })).toMatchObject({
      view: 'now',
      values: [],
      off: [{ layer: 'tls', saw: 'its Ready condition is "False"', setsKey: true }],
    });
    expect(explainAddon([...web, failing], 'web', { view: 'converged' }).off).toEqual([]);
  });
});

describe('Secrets', () => {
  const sourceRef = { apiVersion: 'v1', kind: 'Secret', name: 'db', namespace: 'web' };
  const valuesSources = [{ name: 'db', sourceRef, extract: [{ jsonPath: '.data.pw', as: 'pw', decode: 'base64' }] }];
  const secret = (pw: string): JsonMap => ({
    ...sourceRef,
    metadata: { name: 'db', namespace: 'web' },
    stringData: { pw },
  });
  const fleet = (text: string): JsonMap[] => [addon('web', [], { valuesSources }), value('web', 'default', text)];
  const flat = (objects: JsonMap[], view: 'now' | 'converged') =>
    Object.fromEntries(explainAddon(objects, 'web', { view }).values.map((leaf) => [leaf.key, leaf.value]));

  test.each([
    ['a: "db://u:{{ .Values.pw }}@host"', { a: '(secret)' }],
    ['a: {{ .Values.pw | b64enc | trunc 3 | quote }}', { a: '(secret)' }],
    ['a: "{{ .Values.pw | regexFind "hun.*" }}"', { a: '(secret)' }],
    ['{{ $p := .Values.pw }}\na: {{ contains "hun" $p }}', { a: '(secret)' }],
    ['{{ if eq .Values.pw "other" }}a: 1{{ else }}a: 2{{ end }}', { a: '(secret)' }],
    ['a: {{ .Values | toJson | quote }}', { a: '(secret)' }],
    ['a: [x, {{ .Values.pw }}]', { a: ['x', '(secret)'] }],
    ['a: { {{ .Values.pw }}: 1 }', { 'a["(secret)"]': '(secret)' }],
  ])('%s is masked, with the Secret and without', (text, expected) => {
    const objects = fleet(`${text}\nopen: 1`);
    expect(flat([...objects, secret('hunter2')], 'now')).toEqual({ ...expected, open: 1 });
    expect(flat(objects, 'converged')).toEqual({ ...expected, open: 1 });
  });

  test('an error does not quote the Secret', () => {
    expect(() => flat([...fleet('a: {{ .Values.pw }}'), secret('*hunter2')], 'now')).toThrow(/cause is not shown\.$/);
  });

  test('a failed criterion shows neither side', () => {
    const rule = phase('web', { x: [{ source: sourceRef, jsonPath: '$.data.pw', operator: 'Equal', value: 'guess' }] });
    const { off } = explainAddon([...fleet('a: 1'), rule, secret('hunter2')], 'web');
    expect(off).toMatchObject([
      { criterion: expect.not.stringContaining('guess'), saw: 'the field has a secret value' },
    ]);
  });
});

describe('from code', () => {
  test.each([
    ['Argo CD', () => new ArgoCdTarget(new GitOpsApp(), 'prod')],
    ['the operator', () => new AddonOperatorTarget(new GitOpsApp(), 'prod')],
    ['Terraform', () => new ClusterStack(new App({ outdir: tempDir() }), 'prod', { kubeconfigPath: '/k' }).target],
  ])('a construct is explained under %s', (_, target) => {
    const cluster = target();
    const db = new Addon(cluster, 'db', CHART);
    const traefik = new Traefik(cluster, 'traefik', { values: { deployment: { replicas: 2 } } });
    traefik.addLayer('prod', { when: [Condition.addonReady(db)], values: { deployment: { replicas: 3 } } });
    expect(explain(traefik, 'deployment.replicas').values[0]).toMatchObject({ value: 3, layer: 'prod', priority: 50 });
    expect(explain(traefik.addon, 'deployment.replicas').values[0]?.overrode[0]).toMatchObject({ layer: 'values' });
  });

  test('anything but an addon is refused in words', () => {
    expect(() => explain(null as never)).toThrow('explain takes an Addon');
  });
});
