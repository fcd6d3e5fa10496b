import { App, Chart } from 'cdk8s';
import { Token } from 'cdktf';
import { parse } from 'yaml';
import { Addon, SecretRef } from '../../lib';
import cases from '../fixtures/conformance/merge.json';
import { CHART, errors, synth, terraform, type Loose } from '../support';

// The later cases are about selectors, which layers derive.
test.each((cases as Loose[]).slice(0, 10))('merges as the operator does: $name', ({ objects, expect: expected }) => {
  const [low, high] = objects.slice(1).map((value: Loose) => parse(value.spec.values));
  const build = (cluster: Loose) => {
    const addon = new Addon(cluster, 'app', CHART);
    addon.addLayer('high', { priority: 50, values: high });
    addon.addLayer('low', { priority: 0, values: low });
  };
  const wanted = JSON.stringify(expected.values);
  expect(JSON.stringify(synth(build).values('app'))).toBe(wanted);
  expect(JSON.stringify(parse(terraform(build).resource.helm_release.app.values[0]))).toBe(wanted);
});

test('among equal priorities the later layer wins, and undefined leaves a key as it was', () => {
  const { values } = synth((cluster) => {
    const addon = new Addon(cluster, 'app', { ...CHART, values: { a: 1, b: 1 } });
    addon.addLayer('z', { values: { a: 2 } });
    addon.addLayer('y', { values: { a: 3, b: undefined } });
  });
  expect(values('app')).toEqual({ a: 3, b: 1 });
});

test.each<[string, (values: Loose) => unknown]>([
  ['a leaf', (values) => (values.a.b = 2)],
  ['a new key', (values) => (values.a.z = 1)],
  ['a removed key', (values) => delete values.a.b],
  ['a key set to undefined', (values) => (values.a.b = undefined)],
  ['a longer list', (values) => values.list.push(2)],
  ['a list in place of a map', (values) => (values.empty = [])],
  ['a leaf in place of a map', (values) => (values.empty = null)],
  ['a key that moves up', (values) => delete values.list && (values.a.list = [1])],
])('a map that addons share may change between them: %s', (_, change) => {
  const shared = { a: { b: 1 }, list: [1], empty: {} };
  const before = JSON.parse(JSON.stringify(shared));
  const { values } = synth((cluster) => {
    for (const id of ['a', 'b']) new Addon(cluster, id, { ...CHART, values: shared });
    change(shared);
    new Addon(cluster, 'c', { ...CHART, values: shared });
  });
  expect(['a', 'b', 'c'].map(values)).toEqual([before, before, JSON.parse(JSON.stringify(shared))]);
});

test.each<[string, (values: Loose) => unknown]>([
  ['undefined', (values) => values.list.push(undefined)],
  ['an instance of Date', (values) => (values.empty = new Date(0))],
])('a shared map that comes to hold %s is refused', (what, change) => {
  const shared = { list: [1], empty: {} };
  const found = errors((cluster) => {
    for (const id of ['a', 'b']) new Addon(cluster, id, { ...CHART, values: shared });
    change(shared);
    new Addon(cluster, 'c', { ...CHART, values: shared });
  });
  expect(found).toEqual([expect.stringMatching(`^prod/c: .* is ${what}`)]);
});

test('values are copied on the way in', () => {
  const shared = { a: { b: 1 } };
  const { values } = synth((cluster) => {
    new Addon(cluster, 'app', { ...CHART, values: shared });
    shared.a.b = 2;
  });
  expect(values('app')).toEqual({ a: { b: 1 } });
});

test('a layer for one installer applies only there', () => {
  const build = (cluster: Loose) =>
    new Addon(cluster, 'app', CHART).addLayer('hook', { installer: 'argocd', values: { a: 1 } });
  expect(synth(build).values('app')).toEqual({ a: 1 });
  expect(terraform(build).resource.helm_release.app.values).toEqual(['{}\n']);
});

const circular: Loose = {};
circular.self = circular;

test.each([
  [NaN, 'a.b is NaN'],
  [Infinity, 'a.b is Infinity'],
  [1n, 'a.b is a bigint'],
  [() => 1, 'a.b is a function'],
  [new Date(0), 'a.b is an instance of Date'],
  [new Map(), 'a.b is an instance of Map'],
  [[1, undefined], 'a.b[1] is undefined'],
  [circular, 'a.b.self contains itself'],
  ['\ud800', 'a.b holds half of a surrogate pair'],
  [SecretRef.named('key'), 'a.b holds a SecretRef'],
  [`Bearer ${SecretRef.named('key')}`, 'a.b holds a SecretRef'],
  [Token.asString({}), 'a.b is a Terraform token'],
])('refuses a value that cannot be carried: %#', (value, message) => {
  expect(errors((cluster) => new Addon(cluster, 'app', { ...CHART, values: { a: { b: value } } }))).toEqual([
    expect.stringContaining(`prod/app: layer "default": ${message}`),
  ]);
});

test('reports every mistake at once, each with its path and its fix', () => {
  const found = errors((cluster) => {
    new Addon(cluster, 'Bad_Name', CHART);
    new Addon(cluster, 'typo', { ...CHART, namespace: undefined, namspace: 'apps' } as Loose);
    new Addon(cluster, 'one', { ...CHART, releaseName: 'same' }).addLayer('top', { priority: 101, values: {} });
    new Addon(cluster, 'two', { ...CHART, releaseName: 'same' });
    new Addon(cluster, 'token', { ...CHART, name: Token.asString({}) });
  });
  expect(found).toEqual([
    expect.stringMatching(/^prod\/Bad_Name: `id` is "Bad_Name".\n {2}It must be a name of at most 63/),
    'prod/typo: `namspace` is not a known property.\n  Did you mean "namespace"?',
    expect.stringContaining('prod/typo: `namespace` is missing.'),
    expect.stringContaining('`layer top.priority` is 101.'),
    expect.stringContaining('prod/token: `name` is a Terraform token'),
    expect.stringContaining('prod/two: duplicate Helm release apps/same: prod/one defines it too.'),
  ]);
});

test('an addon outside any target fails synthesis, also in an app that has no target', () => {
  const app = new App();
  new Addon(new Chart(app, 'team'), 'app', CHART);
  expect(() => app.synthYaml()).toThrow('team/app: it is outside any target');
});
