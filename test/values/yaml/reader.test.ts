import fc from 'fast-check';
import type { JsonMap } from '../../../lib/values/json';
import { parseDocuments, parseValues, YAML_LIMITS, YamlError } from '../../../lib/values/yaml/reader';
import { toYaml } from '../../../lib/values/yaml/writer';
import { ACCEPTED, NOT_READ, REFUSED } from '../../support/go-yaml-cases';

function failure(text: string, parse: (text: string) => unknown = parseValues): YamlError {
  try {
    parse(text);
  } catch (error) {
    if (error instanceof YamlError) return error;
    throw error;
  }
  throw new Error('The text was accepted.');
}

test.each(ACCEPTED)('reads %j as Go does', (text, expected) => {
  expect(parseValues(text)).toEqual(expected);
});

test.each(REFUSED)('refuses %j as Go does, at line %d', (text, line) => {
  expect(failure(text).line).toBe(line);
});

test.each(NOT_READ)('refuses %j, and does not read other than the %j that Go reads', (text, _, line, cause) => {
  expect(failure(text)).toMatchObject({ line, message: expect.stringContaining(cause) });
});

test('a JSON document may hold U+2028 anywhere in its text', () => {
  expect(parseDocuments('{"a\u2028b": "c \u2028 d"}')[0]?.value).toEqual({ 'a\u2028b': 'c \u2028 d' });
});

test('values are the first document, even if it is empty or a later one is broken', () => {
  expect(parseValues('---\n---\na: 1')).toEqual({});
  expect(parseValues('a: 1\n---\nb: [')).toEqual({ a: 1 });
  expect(failure('# list\n- 1')).toMatchObject({ line: 2, message: expect.stringContaining('a list') });
});

test.each(['__proto__: {a: 1}', '{"__proto__": {"a": 1}}', '<<: {__proto__: {a: 1}}'])(
  '%s is an ordinary key',
  (text) => {
    expect(JSON.stringify(parseValues(text))).toBe('{"__proto__":{"a":1}}');
  },
);

test('JSON gives the same values whether or not the YAML parser is skipped', () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })), (value) => {
      const text = JSON.stringify(value);
      expect(parseValues(text)).toEqual(parseValues(`# not JSON\n${text}`));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('reads back what the writer writes', () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3, stringUnit: 'binary' })), (value) => {
      const plain = JSON.parse(JSON.stringify(value)) as JsonMap;
      expect(parseValues(toYaml(plain))).toEqual(plain);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('documents have their lines, and empty ones are left out', () => {
  const documents = parseDocuments('---\n# Source: a\n---\na: 1\r\n---\n\nb: 2\n---\n');
  expect(documents.map(({ value, line }) => [value, line])).toEqual([
    [{ a: 1 }, 4],
    [{ b: 2 }, 7],
  ]);
});

test('JSON values may follow each other, and may use every JSON escape', () => {
  const [first, second] = parseDocuments('{"a": "\\/\\ud83d\\ude00"}\n{\n\t"b": 2\n}\n');
  expect(first?.value).toEqual({ a: '/😀' });
  expect([second?.line, second?.lineOf(['b'])]).toEqual([2, 3]);
});

test('a key has the line that gave it its value', () => {
  const [document] = parseDocuments('base: &b\n  x: 1\nuse:\n  <<: *b\n  list:\n    - a\n    - b\nd: 1\nd: 2');
  const paths = [['use', 'x'], ['use', 'list', 1], ['d'], ['use', 'missing']];
  expect(paths.map((path) => document?.lineOf(path))).toEqual([2, 7, 9, 3]);
});

test('nesting and alias expansion stop at their limits', () => {
  const nested = (depth: number): string => `${'['.repeat(depth)}${']'.repeat(depth)}`;
  expect(parseDocuments(`# YAML\n${nested(YAML_LIMITS.depth)}`)).toHaveLength(1);
  expect(failure(nested(100_000), parseDocuments).message).toContain('more than 200 deep');
  expect(failure('- '.repeat(100_000)).message).toContain('more than 200 deep');
  const levels = Array.from({ length: 12 }, (_, i) => `a${i + 1}: &a${i + 1} [${`*a${i},`.repeat(9)}]`);
  expect(failure(['a0: &a0 x', ...levels].join('\n')).message).toContain('Aliases expand to more than');
});

test('a syntax error does not quote the text, which may be a secret', () => {
  expect(failure('a: |hunter2\n  b').message).not.toContain('hunter2');
});

test.each([
  ['```yaml\na: 1\n```', 'Markdown'],
  ['// note\n{"a": 1}', 'comments'],
  ['a:\u00a01\nb: 2', 'no-break space'],
  ['a: 1\n<<<<<<< HEAD\nb: 2', 'merge conflict'],
])('the error for %j names what was pasted', (text, cause) => {
  expect(failure(text).message).toContain(cause);
});
