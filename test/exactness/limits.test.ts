import { Addon } from '../../lib';
import { pathProblem, readPath } from '../../lib/conditions/paths';
import type { Json } from '../../lib/values/json';
import { parseValues } from '../../lib/values/yaml/reader';
import { toYaml } from '../../lib/values/yaml/writer';
import { CHART, errors } from '../support';

const MEGABYTE = 2 ** 20;

function nested(depth: number): Json {
  return depth === 0 ? 'a\nb' : depth % 2 ? [nested(depth - 1)] : { a: nested(depth - 1) };
}

// Work that is quadratic in a megabyte takes minutes, so these need no clock of their own.
test.each(['a', ' ', 'a\n', '"', 'e\u0301', '<no value>'])('a megabyte of %j is written whole', (piece) => {
  const text = piece.repeat(MEGABYTE / piece.length);
  const [[key, value] = []] = Object.entries(parseValues(toYaml({ [text.slice(0, 5000)]: text })));
  expect([key === text.slice(0, 5000), value === text]).toEqual([true, true]);
});

test('values are written up to 100 deep, and refused beyond', () => {
  expect(parseValues(toYaml({ a: nested(100) }))).toEqual({ a: nested(100) });
  const deep = (depth: number) =>
    errors((cluster) => new Addon(cluster, 'echo', { ...CHART, values: { a: nested(depth) } }));
  expect(deep(100)).toEqual([]);
  expect(deep(2000)).toEqual([expect.stringContaining('nested more than 100 deep')]);
});

describe.each([
  ['criterion', '$'],
  ['source', '.'],
] as const)('a %s path', (syntax, start) => {
  test.each(['.a', '[', '[0]', '"\\', "'\\", '[?(', '[?@'])('of %j repeated is followed or refused', (piece) => {
    const longest = start + piece.repeat(1999 / piece.length);
    expect(pathProblem(longest, syntax)?.slice(0, 8) ?? readPath({}, longest).is).toMatch(/^(The path|no field)$/);

    const huge = start + piece.repeat(MEGABYTE / piece.length);
    expect(pathProblem(huge, syntax)).toContain('at most 2000 characters');
    expect(() => readPath({}, huge)).toThrow('longer than 2000 characters');
  });
});
