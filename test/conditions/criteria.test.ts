import { numberIn } from '../../lib/conditions/compare';
import { criterionProblems, describeCriterion, describeReading, holds, observe } from '../../lib/conditions/criteria';
import { stateOf } from '../../lib/conditions/objects';
import type { Criterion } from '../../lib/conditions/types';

const source = { apiVersion: 'v1', kind: 'Secret', name: 's', namespace: 'n' };

test('text is a number when Go parses it as one', () => {
  expect(['1e3', '.5', '5.', '+010', '0x1.8p1', '-Inf'].map(numberIn)).toEqual([1000, 0.5, 5, 10, 3, -Infinity]);
  expect(['', ' 1', '0x10', '1e999', '1Gi', '0xp1'].filter((text) => numberIn(text) !== undefined)).toEqual([]);
});

test('null exists for a rule, and not for a dependency', () => {
  const exists: Criterion = { jsonPath: '$.a', operator: 'Exists' };
  expect(holds(exists, { is: 'found', value: null }, 'rule')).toBe(true);
  expect(holds(exists, { is: 'found', value: null }, 'dependency')).toBe(false);
});

test.each<[Partial<Criterion>, string]>([
  [{ operator: 'In', value: 'x' }, 'needs a list'],
  [{ operator: 'LessThan', value: 'many' }, 'needs a number'],
  [{ operator: 'Equal', value: null }, 'needs a `value`'],
  [{ operator: 'Matches', value: 'a(?=b)' }, 'not a valid RE2 pattern'],
  [{ source: { apiVersion: 'v1', kind: 'Node', labelSelector: {} } }, 'cannot evaluate'],
  [{ jsonPath: '$.data.my-key' }, "['my-key']"],
])('%j is a problem', (change, message) => {
  const problems = criterionProblems({ jsonPath: '$.a', operator: 'Exists', ...change });
  expect(problems).toEqual([expect.stringContaining(message)]);
});

test("descriptions hide a Secret's values", () => {
  const state = stateOf([{ ...source, metadata: { name: 's', namespace: 'n' }, stringData: { key: 'abc' } }]);
  const criterion: Criterion = { source, jsonPath: '$.data.key', operator: 'Equal', value: 'YWJj' };
  const saw = observe(criterion, 'a', state);
  expect(holds(criterion, saw)).toBe(true);
  expect(describeReading(saw)).toBe('the field has a secret value');
  expect(describeCriterion(criterion, 'a')).toBe('$.data.key of Secret "n/s" Equal (a hidden value)');
});
