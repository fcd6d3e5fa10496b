import type { Construct } from 'constructs';
import fc from 'fast-check';
import type { Json } from '../../lib/values/json';
import { renderTemplate } from '../../lib/values/template';
import { parseValues } from '../../lib/values/yaml/reader';
import { Cni } from '../../lib/yandex/addons/cni';
import { errors, outputOf, synth, terraform, underOperator, type Loose } from '../support';
import { FACTS } from './facts';

const TEMPLATE_SYNTAX = ['{', '}', '{{', '}}', '{{- ', ' -}}', '{{/*', '{{ .Cluster }}', '{{"{{"}}', '<no value>'];
const OTHER_SYNTAX = ['0o17', 'no', '~', '<<', '__proto__', '${x}', '$${x}', '%{ if }', ': ', '# ', '---'];
const CHARACTERS = [...'\n\t\r\0 \x7f\x85\u0301\u2028\ufeff\uffff\\"\'`'];

const piece = fc.constantFrom(...TEMPLATE_SYNTAX, ...OTHER_SYNTAX, ...CHARACTERS);
const text = fc.string({ unit: fc.oneof(piece, piece, fc.string({ unit: 'binary', maxLength: 2 })), maxLength: 5 });
const batch = fc
  .tuple(fc.array(fc.tuple(text, text)), fc.jsonValue({ maxDepth: 3 }), text)
  .map(([texts, any, last]) => JSON.parse(JSON.stringify([Object.fromEntries(texts), any, last])) as Json);

type Build = (cluster: Construct) => void;

function carriedByHelm(build: Build): Loose {
  const [release] = Object.values<Loose>(terraform(build).resource.helm_release);
  // As Terraform reads a string.
  const values: string = release.values[0].normalize('NFC').replace(/\$(?=\$\{)|%(?=%\{)/g, '');
  return parseValues(parseValues(values).manifest as string);
}

test.each<[string, (build: Build) => Loose]>([
  ['an ArgoCdTarget', (build) => synth(build).find('HelmChartProxy', 'shop-cni')],
  ['an AddonOperatorTarget', (build) => outputOf(underOperator(build)).find('HelmChartProxy', 'shop-cni')],
  ['a TerraformTarget', carriedByHelm],
])("any value in a CNI's layer arrives unchanged under %s", (_, proxyOf) => {
  const arrives = fc.property(batch, (value) => {
    const { spec } = proxyOf((cluster) => new Cni(cluster, 'cni', FACTS).addLayer('any', { values: { value } }));
    expect(JSON.stringify(parseValues(renderTemplate(spec.valuesTemplate, {})).value)).toBe(JSON.stringify(value));
  });
  fc.assert(arrives, { seed: 1, numRuns: 100 });
});

test.each([
  [NaN, 'JSON cannot hold'],
  ['\ud800', 'half of a surrogate pair'],
])('%p cannot be carried, and is refused', (value, reason) => {
  expect(errors((cluster) => new Cni(cluster, 'cni', FACTS, { values: { value } }))).toEqual([
    expect.stringContaining(reason),
  ]);
});
