import type { Construct } from 'constructs';
import fc from 'fast-check';
import { Addon, ValueRef, type LayerProps } from '../../lib';
import { pathProblem } from '../../lib/conditions/paths';
import type { Json } from '../../lib/values/json';
import { parseValues, YamlError } from '../../lib/values/yaml/reader';
import { toYaml } from '../../lib/values/yaml/writer';
import { CHART, errors, messages, synth, terraform, underOperator } from '../support';

const RUNS = { seed: 1, numRuns: 100 };
const WORDS = ['0o17', '0X1F', '0B11', 'no', '~', '<<', '__proto__', 'constructor', '<no value>', 'e\u0301', '\tx\ny'];
const text = fc.oneof(fc.constantFrom(...WORDS, '\x7f', '\x85', '\u2028'), fc.string(), fc.string({ unit: 'binary' }));
const batch = fc
  .tuple(fc.array(fc.tuple(text, text)), fc.jsonValue({ maxDepth: 3 }))
  .map(([entries, any]) => JSON.parse(JSON.stringify({ texts: Object.fromEntries(entries), list: [any] })) as Json)
  .map((value) => ({ value }));
const soup = (pieces: string[]) => fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((all) => all.join(''));

function expectUnchanged(carry: (values: { value: Json }) => string): void {
  fc.assert(
    fc.property(batch, (values) => expect(JSON.stringify(parseValues(carry(values)))).toBe(JSON.stringify(values))),
    RUNS,
  );
}

test('the reader reads back what the writer wrote', () => expectUnchanged(toYaml));

test("values arrive unchanged in an Application's text", () => {
  expectUnchanged((values) => {
    const { find } = synth((cluster) => new Addon(cluster, 'echo', { ...CHART, values }));
    return find('Application', 'echo').spec.source.helm.values;
  });
});

test('the YAML reader answers broken text with a YamlError and nothing else', () => {
  const pieces = [...'a1:-?[]{},#|>"\'\\\n\t ', ': ', '&a ', '*a', '!!int ', '<<', '---', '%', '\u2028'];
  const crashes = fc.sample(soup(pieces), { ...RUNS, numRuns: 2000 }).filter((source) => {
    try {
      parseValues(source);
      return false;
    } catch (error) {
      return !(error instanceof YamlError);
    }
  });
  expect(crashes).toEqual([]);
});

test.each([
  ['criterion', '$'],
  ['source', '.'],
] as const)('a broken %s path gets a sentence, never an exception', (syntax, start) => {
  const paths = fc.sample(soup([...'a0.[]()?@*:-\'"\\ ', '==']), { ...RUNS, numRuns: 2000 });
  const problems = paths.flatMap((path) => pathProblem(start + path, syntax) ?? []);
  expect(problems.length).toBeGreaterThan(0);
  expect(problems.filter((problem) => !problem.startsWith('The path '))).toEqual([]);
});

test.each([
  [{ a: ['x\x7f'] }, 'the character U+007F at a[0]'],
  [{ a: { 'x\x85': 1 } }, 'the character U+0085 at a'],
  [{ a: '\uffff' }, 'the character U+FFFF at a'],
  [{ a: { '<<': { b: 1 } } }, 'the key "<<" at a'],
  [{ a: { ['k'.repeat(1023)]: 1 } }, 'a key of more than 1024 characters as JSON at a'],
])('what the operator cannot write is refused, and allowed under Argo CD (%#)', (values, what) => {
  const build = (cluster: Construct) => new Addon(cluster, 'echo', { ...CHART, values });
  expect(messages(underOperator(build), 'error')).toEqual([expect.stringContaining(what)]);
  expect(errors(build)).toEqual([]);
});

test('a character that fails the Helm provider fails synthesis', () => {
  const build = (cluster: Construct) => new Addon(cluster, 'echo', { ...CHART, values: { a: '\x7f' } });
  expect(() => terraform(build)).toThrow("U+007F at a, which Terraform's Helm provider cannot pass on");
});

test.each<[string, LayerProps]>([
  ['a variable', { values: { a: ValueRef.variable('a') } }],
  ['a template', { template: 'a: {{ .Variables.a | quote }}' }],
])('the same character is refused when %s yields it', (_, layer) => {
  const build = (cluster: Construct) =>
    new Addon(cluster, 'echo', { ...CHART, variables: { a: '\x7f' } }).addLayer('late', layer);
  expect(() => terraform(build)).toThrow("U+007F at a, which Terraform's Helm provider cannot pass on");
  expect(messages(underOperator(build), 'error')).toEqual([expect.stringContaining('U+007F at a')]);
  expect(synth(build).values('echo')).toEqual({ a: '\x7f' });
});
