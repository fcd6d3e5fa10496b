import fc from 'fast-check';
import { query } from 'json-p3';
import { pathProblem, readPath } from '../../lib/conditions/paths';

test('the shortcut for plain paths agrees with the JSONPath library', () => {
  const key = fc.constantFrom('a', 'b', 'length');
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof({ maxDepth: 4 }, fc.constantFrom('x', null), fc.dictionary(key, tie('tree')), fc.array(tie('tree'))),
  }));
  const steps = fc.array(fc.constantFrom('.a', '.length', "['b']", "[?(@.a=='x')]", "[?@.b == 'x']"), { maxLength: 3 });
  const agrees = fc.property(tree, steps, (content, parts) => {
    const [object, path] = [JSON.parse(JSON.stringify({ a: content })), `$.a${parts.join('')}`];
    const [value] = query(path, object).values();
    expect(readPath(object, path)).toEqual(value === undefined ? { is: 'no field' } : { is: 'found', value });
  });
  fc.assert(agrees, { seed: 1, numRuns: 1000 });
});

test("a source's path has keys and indexes only", () => {
  expect(readPath({ a: { 'b.c]': [1, null] } }, '.a["b.c]"].1')).toEqual({ is: 'found', value: null });
  expect(pathProblem('.a["*"][0]', 'source')).toBeUndefined();
  expect(pathProblem('.a[*]', 'source')).toContain('no wildcard');
  expect(pathProblem('.a["b]', 'source')).toContain('not closed');
  expect(pathProblem('$.a', 'source')).toContain('must start with a dot');
});
