import type { Construct } from 'constructs';
import fc from 'fast-check';
import { parse } from 'yaml';
import { Addon, Condition, ValueLayer, ValueRef } from '../../lib';
import { renderConverged } from '../../lib/inspect/render';
import { CHART, errors, synth, terraform, underOperator, type Loose } from '../support';

const ADDONS = 4;
const text = fc.constantFrom(
  'on',
  '0755',
  '1e3',
  '{{ .x }}',
  '}} {',
  '${a}',
  '%{ b }',
  'a: b',
  '"\\',
  'two\nlines\n',
  '',
  'é',
);
const key = fc.constantFrom('a', 'b', 'c', 'on', '{{k}}', '__proto__');
const { map } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(
      text,
      fc.boolean(),
      fc.integer(),
      fc.constantFrom(null, 0.5, ValueRef.variable('v'), `<${ValueRef.variable('v')}>`),
    ),
    tie('map'),
    fc.array(tie('value'), { maxLength: 2 }),
  ),
  map: fc.dictionary(key, tie('value'), { maxKeys: 3 }),
}));
const index = fc.nat(ADDONS - 1);
const condition = fc.record({
  on: index,
  kind: fc.constantFrom('ready', 'deployed', 'layer', 'variable'),
  keep: fc.boolean(),
});
const layer = fc.record({
  priority: fc.constantFrom(0, 50, 50, 99),
  values: map,
  shared: fc.boolean(),
  when: fc.array(condition, { maxLength: 2 }),
});
const model = fc.record({
  shared: map,
  addons: fc.array(
    fc.record({ variable: text, after: fc.array(index, { maxLength: 2 }), layers: fc.array(layer, { maxLength: 4 }) }),
    {
      minLength: ADDONS,
      maxLength: ADDONS,
    },
  ),
});

function builder(spec: Loose) {
  return (cluster: Construct) => {
    const shared = new ValueLayer(cluster, 'shared', { values: spec.shared });
    const addons: Addon[] = [];
    spec.addons.forEach(({ variable, after }: Loose, i: number) => {
      const dependsOn = after.flatMap((other: number) => addons[other] ?? []);
      addons.push(new Addon(cluster, `a${i}`, { ...CHART, variables: { v: variable }, dependsOn }));
    });
    const toCondition = ({ on, kind, keep }: Loose) => {
      const conditional = spec.addons[on].layers.findIndex(({ when }: Loose) => when.length > 0);
      if (kind === 'layer' && conditional >= 0) return Condition.layerActive(addons[on]!, `l${conditional}`, { keep });
      if (kind === 'variable')
        return Condition.field(addons[on]!, '$.spec.variables.v', 'In', ['on', 'a: b', ''], { keep });
      return (kind === 'ready' ? Condition.addonReady : Condition.addonDeployed)(addons[on]!, { keep });
    };
    spec.addons.forEach(({ layers }: Loose, i: number) =>
      layers.forEach(({ priority, values, when, ...rest }: Loose, j: number) =>
        addons[i]!.addLayer(`l${j}`, {
          priority,
          when: when.map(toCondition),
          ...(rest.shared ? { layer: shared } : { values }),
        }),
      ),
    );
  };
}

test('random layered models, with layers that wait on each other, give the same values under all three targets', () => {
  let circles = 0;
  fc.assert(
    fc.property(model, (spec) => {
      const build = builder(spec);
      expect(errors(build)).toEqual([]);
      const argo = synth(build);
      const releases = terraform(build).resource.helm_release;
      const operator: Loose = renderConverged(underOperator(build).toJson() as Loose).addons;
      if (argo.warnings.some((warning) => warning.includes('cannot be deployed first'))) circles++;
      for (let i = 0; i < ADDONS; i++) {
        const name = `a${i}`;
        const unescaped = releases[name].values[0].replace(/([$%])\1\{/g, '$1{');
        expect(operator[name].error).toBeUndefined();
        expect(canonical(argo.values(name))).toBe(canonical(operator[name].values));
        expect(canonical(parse(unescaped))).toBe(canonical(operator[name].values));
      }
    }),
    { seed: 3, numRuns: 150 },
  );
  expect(circles).toBeGreaterThan(20);
});

function canonical(value: unknown): string {
  return JSON.stringify(value, (_, item) =>
    item && typeof item === 'object' && !Array.isArray(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item,
  );
}
