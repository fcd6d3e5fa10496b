import { stateOf } from '../../lib/conditions/objects';
import type { Criterion } from '../../lib/conditions/types';
import { play } from '../../lib/operator/play';
import { addon, on, phase, READY } from './support';

const EMPTY = stateOf([]);

function rule(owner: string, field: string, value = true): Criterion {
  const jsonPath = `$.status.ruleStatuses[?(@.name=='r')].${field}`;
  return on('AddonPhase', owner, { jsonPath, operator: 'Equal', value, keep: false });
}

test('a layer that waits for a dependent switches on after it, whatever the order of the input', () => {
  const addons = [addon('cilium'), addon('metrics', ['cilium'])];
  const phases = [phase('cilium', { monitors: [on('Addon', 'metrics', READY)] })];
  const rollout = play({ addons, phases }, EMPTY);
  expect(rollout.steps).toMatchObject([
    { installed: ['cilium'] },
    { installed: ['metrics'] },
    { installed: [], upgraded: ['cilium'], switchedOn: [{ addon: 'cilium', rule: 'monitors' }] },
  ]);
  expect(rollout.addons.get('cilium')).toMatchObject({
    rules: [{ matched: true, latched: true, deployed: true }],
    selectors: [{ name: 'default' }, { name: 'monitors' }],
  });
  expect(play({ addons: addons.toReversed(), phases }, EMPTY).steps).toEqual(rollout.steps);
});

test('a rule on the time before the install stays on only if it latches', () => {
  const before: Criterion = { jsonPath: '$.status.deployed', operator: 'NotExists' };
  const phases = [phase('a', { kept: [before], live: [{ ...before, keep: false }] })];
  const { addons, flipping } = play({ addons: [addon('a')], phases }, EMPTY);
  expect(addons.get('a')?.rules.map(({ matched }) => matched)).toEqual([true, false]);
  expect(flipping).toEqual([]);
});

test("criteria see another addon's active selectors and deployed rules", () => {
  const active = on('Addon', 'a', { jsonPath: "$.status.phaseValuesSelector[?@.name=='r']", operator: 'Exists' });
  const phases = [phase('a', { r: [] }), phase('b', { r: [active, rule('a', 'deployed')] })];
  expect(play({ addons: [addon('a'), addon('b')], phases }, EMPTY).addons.get('b')?.rules[0]?.matched).toBe(true);
});

test('an addon whose values fail holds back its dependents, unless their Application exists', () => {
  const fleet = { addons: [addon('a'), addon('b', ['a']), addon('c', ['a'])], phases: [], created: new Set(['c']) };
  const { addons } = play(fleet, EMPTY, { valuesError: ({ metadata }) => (metadata.name === 'a' ? 'no' : undefined) });
  expect(addons.get('a')).toMatchObject({ installed: false, error: 'no', failedAt: 'values' });
  expect(addons.get('b')).toMatchObject({ installed: false, waitsFor: { addon: 'a', saw: { value: 'False' } } });
  expect(addons.get('c')?.installed).toBe(true);
});

test('an addon from elsewhere is read from the state', () => {
  const state = stateOf([{ ...addon('there'), status: { conditions: [{ type: 'Ready', status: 'True' }] } }]);
  const { addons } = play({ addons: [addon('a', ['there']), addon('b', ['nowhere'])], phases: [] }, state);
  expect(addons.get('a')?.installed).toBe(true);
  expect(addons.get('b')?.waitsFor).toMatchObject({ addon: 'nowhere', saw: { is: 'no object' } });
});

test('only the rules that flip without end are reported', () => {
  const phases = [
    phase('a', { r: [rule('b', 'matched', false)], once: [READY] }),
    phase('b', { r: [rule('a', 'matched')] }),
  ];
  expect(play({ addons: [addon('a'), addon('b')], phases }, EMPTY).flipping).toEqual([
    { addon: 'a', rule: 'r' },
    { addon: 'b', rule: 'r' },
  ]);
});

test('a long chain, and an addon that waits for all of it, take a few reads for each addon', () => {
  const names = Array.from({ length: 3000 }, (_, index) => `a${index}`);
  const probe: Criterion = { source: { apiVersion: 'v1', kind: 'Node', name: 'n' }, jsonPath: '$', operator: 'Exists' };
  const waitFor = (others: string[]) => ({
    initDependencies: others.map((name) => ({ name, criteria: [probe, READY] })),
  });
  const addons = names.map((name, index) => addon(name, [], waitFor(names.slice(Math.max(0, index - 1), index))));
  const phases = names.map((name) => phase(name, { r: [probe, on('Addon', 'last', READY)] }));
  let reads = 0;
  const { steps } = play(
    { addons: [...addons, addon('last', [], waitFor(names))], phases },
    { read: () => (reads++, { is: 'found', value: 1 }) },
  );
  expect(steps).toHaveLength(names.length + 2);
  expect(steps.at(-1)?.upgraded).toHaveLength(names.length);
  expect(reads).toBeLessThan(20 * names.length);
});
