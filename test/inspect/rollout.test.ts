import { rollout } from '../../lib/inspect/rollout';
import { mermaidLines, rolloutLines } from '../../lib/inspect/rollout/text';
import type { JsonMap } from '../../lib/values/json';
import { addon, on, phase, READY, value } from '../operator/support';

const NO_ORDER = { order: [], deadlocks: [] };

test('a layer that waits for a later addon causes an upgrade', () => {
  const report = rollout([addon('a'), addon('b', ['a']), phase('a', { metrics: [on('Addon', 'b', READY)] })]);
  expect(rolloutLines({ ...report, ...NO_ORDER }).join('\n')).toMatch(
    /install a\n.*\n.*install b\n.*\n.*upgrade a: metrics on\nSettles/,
  );
});

test('it starts from the status that is given', () => {
  const status = { deployed: true, conditions: [{ type: 'Ready', status: 'True' }] };
  expect(rollout([{ ...addon('a'), status } as JsonMap, addon('b', ['a'])])).toMatchObject({
    alreadyInstalled: ['a'],
    steps: [{ installed: ['b'] }],
  });
});

test('waiting is followed to a missing addon, a cycle or an error', () => {
  const { stuck, cycles } = rollout([
    ...[addon('a', ['b']), addon('b', ['ghost'])],
    ...[addon('c', ['d']), addon('d', ['e']), addon('e', ['d'])],
    ...[addon('f', ['g']), addon('g'), value('g', 'default', 'a: {{ .Variables.nope }}')],
  ]);
  expect(Object.fromEntries(stuck.map(({ addon, rootCause }) => [addon, rootCause]))).toMatchObject({
    a: { addon: 'ghost', reason: 'does not exist' },
    c: { addon: 'd', reason: 'is in a cycle' },
    f: { addon: 'g', reason: expect.stringContaining('AddonValue "g-default"') },
  });
  expect(cycles).toEqual([['d', 'e', 'd']]);
});

test('a missing Secret blocks an install unless it is supposed', () => {
  const sourceRef = { apiVersion: 'v1', kind: 'Secret', name: 'db', namespace: 'web' };
  const objects = [
    addon('a', [], { valuesSources: [{ name: 'db', sourceRef, extract: [{ jsonPath: '.data.pw', as: 'pw' }] }] }),
  ];
  expect(rollout(objects).stuck[0]?.error).toContain('does not exist');
  expect(rollout(objects, { supposed: () => true }).stuck).toEqual([]);
});

test('a rule that undoes itself flips', () => {
  const rule = { jsonPath: '$.status.phaseValuesSelector', operator: 'NotExists', keep: false } as const;
  expect(rollout([addon('a'), phase('a', { flip: [rule] })]).flipping).toEqual([{ addon: 'a', rule: 'flip' }]);
});

test('names stay text in Mermaid', () => {
  const lines = mermaidLines({ ...rollout([addon('end'), phase('end', { 'x"]\n<b>': [] })]), ...NO_ORDER });
  expect(lines).toContain('    n1["install end: x#34;#93;#10;#60;b#62; on"]');
});

test('a paused addon and a malformed phase are named, and the values of an addon that waits are not', () => {
  const annotations = { 'addons.in-cloud.io/paused': 'true' };
  const { stuck } = rollout([
    { ...addon('a'), metadata: { name: 'a', annotations } },
    ...[addon('b'), { ...phase('b', {}), spec: {} }],
    ...[addon('c', ['a']), value('c', 'default', '[')],
  ]);
  expect(stuck.map(({ error }) => error)).toEqual([
    expect.stringMatching(/^Addon "a": It is paused/),
    expect.stringMatching(/^AddonPhase "b": `spec.rules` is missing/),
    undefined,
  ]);
});
