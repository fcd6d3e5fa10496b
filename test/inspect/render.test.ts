import { stateOf } from '../../lib/conditions/objects';
import { render, renderConverged } from '../../lib/inspect/render';
import { isMap, type Json, type JsonMap } from '../../lib/values/json';
import { addon, on, phase, READY, value } from '../operator/support';

const sourceRef = { apiVersion: 'v1', kind: 'Secret', name: 's', namespace: 'n' };
const valuesSources = [{ name: 's', sourceRef, extract: [{ jsonPath: '.data.key', as: 'key', decode: 'base64' }] }];
const secret = {
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 's', namespace: 'n' },
  stringData: { key: 'abc' },
};

function locating(objects: JsonMap[]) {
  return { locate: (object: JsonMap) => `all.yaml:${objects.indexOf(object) + 1}` };
}

describe.each([render, renderConverged])('%p', (run) => {
  test('a broken addon names its place and object, and hides no other', () => {
    const objects = [addon('a'), value('a', 'default', 'x: 1\ny: [}'), addon('b', [], { backend: null }), addon('c')];
    expect(run(objects, locating(objects)).addons).toMatchObject({
      a: { error: expect.stringMatching(/^all\.yaml:2: AddonValue "a-default": Line 2 of `spec.values`/) },
      b: { error: 'all.yaml:3: Addon "b": `spec.backend` is missing. It must be a map.' },
      c: { dependenciesMet: true, values: {} },
    });
  });

  test('two forms of one object are an error that names both places', () => {
    const objects = [addon('a'), addon('a', [], { version: '2' })];
    expect(run(objects, locating(objects)).addons.a).toEqual({ error: expect.stringMatching(/yaml:1.*twice.*yaml:2/) });
  });

  test('a source reads stringData, from the input or else from the state', () => {
    const objects = [addon('a', [], { valuesSources }), value('a', 'default', 'key: {{ .Values.key }}')];
    expect(run([...objects, secret], { state: stateOf([]) }).addons.a).toMatchObject({ values: { key: 'abc' } });
    expect(run(objects, { state: stateOf([secret]) }).addons.a).toMatchObject({ values: { key: 'abc' } });
    expect(run(objects).addons.a).toEqual({ error: expect.stringMatching(/Source "s".*does not exist/) });
  });

  test('no field of the wrong type causes a crash', () => {
    const status = { ruleStatuses: [{ name: 'r', matched: true }], conditions: [{ type: 'Ready' }] };
    const rules = { ...phase('a', { r: [on('Addon', 'b', READY)] }), status };
    const objects = [addon('a', ['b'], { valuesSources }), rules, value('a', 'r', 'x: 1'), addon('b'), secret] as Json;
    const spoilt = (node: Json): Json[] => {
      const inside = typeof node === 'object' && node !== null ? Object.entries(node) : [];
      const swap = (key: string, part: Json) => Object.assign(isMap(node) ? {} : [], node, { [key]: part }) as Json;
      return [null, 1, '', [null], {}, ...inside.flatMap(([key, part]) => spoilt(part).map((bad) => swap(key, bad)))];
    };
    for (const input of spoilt(objects).filter((each) => Array.isArray(each))) {
      expect(JSON.stringify(run(input as JsonMap[]))).not.toMatch(/Cannot read|is not a function|not iterable/);
    }
  });
});

test('an addon without variables has a nil map of them', () => {
  const objects = [
    addon('a'),
    value('a', 'default', `all: {{ toJson .Variables }}\none: "{{ index .Variables "x" }}"`),
  ];
  expect(render(objects).addons.a).toMatchObject({ values: { all: null, one: '' } });
});

test('only the converged fleet has the layers that wait for an install', () => {
  const objects = [
    addon('a'),
    addon('b', ['a']),
    phase('a', { r: [on('Addon', 'b', READY)] }),
    value('a', 'r', 'x: 1'),
  ];
  expect(render(objects).addons).toMatchObject({ a: { rules: [{ matched: false }] }, b: { dependenciesMet: false } });
  expect(renderConverged(objects).addons).toMatchObject({ a: { values: { x: 1 } }, b: { dependenciesMet: true } });
});

test('a rule that undoes itself has no converged values', () => {
  const off = { jsonPath: '$.status.phaseValuesSelector', operator: 'NotExists', keep: false } as const;
  expect(renderConverged([addon('a'), phase('a', { r: [off] })]).addons.a).toEqual({
    error: expect.stringContaining('AddonPhase "a": These rules switch on and off without end: "r"'),
  });
});

test('an addon that is given twice with its keys in another order is one addon', () => {
  const { spec, ...rest } = addon('web');
  expect(render([addon('web'), { spec, ...rest } as never]).addons.web).toHaveProperty('application');
});

test('a label that is a map harms only the users of its AddonValue', () => {
  const labels = { 'addons.in-cloud.io/addon': { toString: 1 } };
  const broken = { ...value('db', 'default', 'a: 1'), metadata: { name: 'db', labels } };
  expect(render([addon('web'), broken]).addons.web).toHaveProperty('application');
});
