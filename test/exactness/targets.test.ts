import { App } from 'cdk8s';
import type { Construct } from 'constructs';
import fc from 'fast-check';
import { Addon, type Values } from '../../lib';
import { AddonClaim, AddonOperatorTarget, ArgoCdTarget } from '../../lib/gitops';
import { renderTemplate } from '../../lib/values/template';
import { parseDocuments, parseValues } from '../../lib/values/yaml/reader';
import { toYaml } from '../../lib/values/yaml/writer';
import { CHART, outputOf, synth, terraform, underFlux, underOperator, type Loose } from '../support';

const WORDS = [
  '0o17',
  '0X1F',
  'no',
  '__proto__',
  'constructor',
  '<no value>',
  '{{ x }}',
  '}}',
  '${x}',
  '$${x}',
  '%{ if }',
];
const PIECES = [...WORDS, '-1.888154589708815e+289', ...'\n\t\r\0 \u0301\u2028\ufeff\\"$`'];
const anyText = fc.string({
  unit: fc.oneof(fc.constantFrom(...PIECES), fc.string({ unit: 'binary', maxLength: 2 })),
  maxLength: 4,
});
// The operator's target refuses these characters.
const text = anyText.filter((each) => !/[\x7f-\x9f\ufffe\uffff]/.test(each));
const batch = fc
  .tuple(fc.array(fc.tuple(text, text)), fc.jsonValue({ maxDepth: 3 }))
  .map(([entries, any]): Values => JSON.parse(JSON.stringify({ texts: Object.fromEntries(entries), list: [any] })));

type Build = (cluster: Construct) => void;

function underStockApp(Target: typeof ArgoCdTarget | typeof AddonOperatorTarget, build: Build): Loose[] {
  const app = new App();
  build(new Target(app, 'prod'));
  return parseDocuments(app.synthYaml()).map(({ value }) => value);
}

function ofApplication(objects: Loose[]): string {
  return objects.find(({ kind }) => kind === 'Application').spec.source.helm.values;
}

function ofAddonValue(objects: Loose[]): string {
  return renderTemplate(objects.find(({ kind }) => kind === 'AddonValue').spec.values, {});
}

function ofHelmRelease(stream: string): string {
  const objects: Loose[] = parseDocuments(stream).map(({ value }) => value);
  return toYaml(objects.find(({ kind }) => kind === 'HelmRelease').spec.values);
}

function ofRelease(config: Loose): string {
  const [release] = Object.values<Loose>(config.resource.helm_release);
  return release.values[0].normalize('NFC').replace(/\$(?=\$\{)|%(?=%\{)/g, '');
}

test.each<[string, (build: Build) => string]>([
  ['an AddonOperatorTarget', (build) => ofAddonValue(outputOf(underOperator(build)).objects)],
  ['a FluxTarget', (build) => ofHelmRelease((underFlux(build).node.root as App).synthYaml())],
  ['a TerraformTarget', (build) => ofRelease(terraform(build))],
  ['an ArgoCdTarget in a stock App', (build) => ofApplication(underStockApp(ArgoCdTarget, build))],
  ['an AddonOperatorTarget in a stock App', (build) => ofAddonValue(underStockApp(AddonOperatorTarget, build))],
])('any values arrive unchanged under %s', (_, carry) => {
  const arrives = fc.property(batch, (values) => {
    const yaml = carry((cluster) => new Addon(cluster, 'echo', { ...CHART, values }));
    expect(JSON.stringify(parseValues(yaml))).toBe(JSON.stringify(values));
  });
  fc.assert(arrives, { seed: 1, numRuns: 60 });
});

test("any values arrive unchanged in a claim's cluster", () => {
  const arrives = fc.property(batch, (values) => {
    const props = { template: 'echo', cluster: 'shop-kubeconfig', namespace: 'clusters', values };
    const { spec } = synth((cluster) => new AddonClaim(cluster, 'echo', props)).find('AddonClaim', 'echo');
    expect(JSON.stringify(parseValues(renderTemplate(spec.valuesString, {})))).toBe(JSON.stringify(values));
  });
  fc.assert(arrives, { seed: 1, numRuns: 60 });
});

test('layers that many addons share give each addon the text that its own copies would', () => {
  const tree = fc.letrec((tie) => ({
    map: fc.dictionary(fc.constantFrom('a', 'b', '__proto__'), fc.oneof({ maxDepth: 3 }, text, tie('map'))),
  })).map;
  const picks = fc.array(fc.array(fc.nat(2), { minLength: 1, maxLength: 3 }), { minLength: 4, maxLength: 8 });
  const agrees = fc.property(fc.tuple(tree, tree, tree), picks, (pool, addons) => {
    const written = (layer: (index: number) => Values) => {
      const app = new App();
      const target = new ArgoCdTarget(app, 'prod');
      addons.forEach((indexes, i) => {
        const addon = new Addon(target, `a${i}`, CHART);
        indexes.forEach((index, j) => addon.addLayer(`l${j}`, { values: layer(index) }));
      });
      return app.synthYaml();
    };
    expect(written((index) => pool[index]!)).toBe(written((index) => JSON.parse(JSON.stringify(pool[index]))));
  });
  fc.assert(agrees, { seed: 1, numRuns: 60 });
});
