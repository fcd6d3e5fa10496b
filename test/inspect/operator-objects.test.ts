import { manifestProblems } from '../../lib/inspect/operator-objects';
import { addon, phase, READY, selector, value } from '../operator/support';

test('sound objects have no problems', () => {
  const objects = [addon('a', ['b']), phase('a', { r: [READY] }), value('a', 'r', 'x: 1')];
  expect(objects.flatMap(manifestProblems)).toEqual([]);
});

test.each([
  [addon('a', [], { backend: null }), '`spec.backend` is missing'],
  [addon('a', [], { version: 1.1 }), '`spec.version` is 1.1. It must be text'],
  [addon('a', [], { valuesSelector: [] }), 'Did you mean "valuesSelectors"?'],
  [addon('a', [], { valuesSelectors: [{ ...selector('a', 'x'), priority: 101 }] }), 'from 0 to 100'],
  [addon('a', [], { valuesSelectors: [selector('a', 'x'), selector('a', 'x')] }), 'like a later one'],
  [addon('a', [], { path: 'charts/a' }), 'exactly one of `chart` and `path`'],
  [phase('a', {}), '`spec.rules` is empty'],
  [phase('a', { r: [{ ...READY, operator: 'Exists' }] }), '`spec.rules[0].criteria[0]` is not valid. Exists takes no'],
  [value('a', 'r', { x: 1 }), '`spec.values` is an object'],
])('refuses case %#, naming the field', (object, message) => {
  expect(manifestProblems(object)).toMatchObject([{ message: expect.stringContaining(message) }]);
});
