import fc from 'fast-check';
import { parse } from 'yaml';
import { EmbeddedYaml, toYaml } from '../../../lib/values/yaml/writer';

const awkward = fc.string({
  unit: fc.constantFrom(...'ae1 \n\t\r:#-"\'\\{}[],&*!|>%@`~.\u0085\u2028\x7f\0\u00a0\u0301', '😀', 'null', 'yes'),
});
const text = fc.oneof(awkward, fc.string({ unit: 'binary' }));
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(text, fc.boolean(), fc.constant(null), fc.integer()),
    fc.array(tie('json'), { maxLength: 4 }),
    fc.dictionary(text, tie('json'), { maxKeys: 4 }),
  ),
}));

test.each(['1.1', '1.2'] as const)('any JSON value reads back unchanged as YAML %s', (version) => {
  fc.assert(
    fc.property(json, (value) => {
      expect(JSON.stringify(parse(toYaml({ value }), { version }))).toBe(JSON.stringify({ value }));
    }),
    { seed: 1, numRuns: 1500 },
  );
});

test.each([
  '0o17',
  '0X1F',
  '0B11',
  '1e3',
  'e5',
  '1:30',
  'on',
  'Y',
  '~',
  '',
  '<<',
  '2026-01-01',
  '.inf',
  '1_000',
  'a: b',
  'a #b',
])('quotes %j, which some reader takes for something else', (value) =>
  expect(toYaml({ [value]: value })).toBe(`"${value}": "${value}"\n`),
);

test('an embedded document is written exactly as its text would be', () => {
  fc.assert(
    fc.property(fc.dictionary(text, json, { maxKeys: 3 }), (values) => {
      const embedded = new EmbeddedYaml(() => values as never);
      expect(toYaml({ a: [{ values: embedded, b: 1 }] })).toBe(toYaml({ a: [{ values: String(embedded), b: 1 }] }));
    }),
    { seed: 2, numRuns: 1000 },
  );
});

test('escapes what Go, Helm or Terraform would change', () => {
  expect(toYaml(['\u0085', '\u2028', '\x7f', 'e\u0301', '<no value>', '\ta\nb'])).toBe(
    '- "\\u0085"\n- "\\u2028"\n- "\\u007f"\n- "e\\u0301"\n- "\\u003cno value>"\n- "\\ta\\nb"\n',
  );
});

test('an accent does not combine with the escape before it', () => {
  expect(toYaml(['\n\u0301'])).toBe('- "\\n\\u0301"\n');
});

test('writes text of several lines as a block, so that a change is a one-line diff', () => {
  expect(toYaml({ a: { b: 'one\n\ntwo\n' }, c: [{ d: 'x\ny', e: [] }] })).toBe(
    'a:\n  b: |\n    one\n\n    two\nc:\n  - d: |-\n      x\n      y\n    e: []\n',
  );
});

test('writes a key that is too long for a reader to look ahead over', () => {
  const value = { ['k'.repeat(2000)]: { a: 1 } };
  expect(parse(toYaml(value))).toEqual(value);
});
