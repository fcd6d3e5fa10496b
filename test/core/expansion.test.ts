import { ApiObject, JsonPatch, Lazy } from 'cdk8s';
import type { Construct } from 'constructs';
import {
  Addon,
  Condition,
  Longhorn,
  ManagedSecret,
  MetalLb,
  Traefik,
  ValueLayer,
  ValueRef,
  YandexCluster,
} from '../../lib';
import { failure, untyped } from '../mistakes/mistake';
import { SHOP } from '../mistakes/yandex';
import { CHART, errors, messages, synth, terraform, underOperator } from '../support';

function nested(
  levels: number,
  wrap: (below: unknown) => unknown,
  leaf: unknown = { size: 1 },
): Record<string, unknown> {
  return { top: Array.from({ length: levels }).reduce(wrap, leaf) };
}

const pair = (below: unknown): object => ({ left: below, right: below });

/** Each of them holds all of them. */
function clique(): Record<string, unknown> {
  const nodes = Array.from({ length: 30 }, (): Record<string, unknown> => ({}));
  for (const node of nodes) Object.assign(node, nodes);
  return { nodes };
}

const TREES = {
  maps: nested(40, pair),
  lists: nested(40, (below) => [below, below]),
  'maps beyond the depth limit': nested(200, pair),
  'maps around a wrong leaf': nested(40, pair, () => 1),
  'a long text': nested(12, pair, 'x'.repeat(2 ** 20)),
  cycles: clique(),
};

const WIDGET = { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'big' } };

const PLACES: Record<string, (cluster: Construct, values: Record<string, unknown>) => unknown> = {
  values: (cluster, values) => new Addon(cluster, 'big', { ...CHART, values }),
  layer: (cluster, values) => new Addon(cluster, 'big', CHART).addLayer('a', { values }),
  ValueLayer: (cluster, values) => new ValueLayer(cluster, 'big', { values }),
  Traefik: (cluster, values) => new Traefik(cluster, 'big', { values: untyped(values) }),
  MetalLb: (cluster, values) => new MetalLb(cluster, 'big', { addresses: ['192.0.2.0/28'], values: untyped(values) }),
  Longhorn: (cluster, values) => new Longhorn(cluster, 'big', { values: untyped(values) }),
  CNI: (cluster, values) => new YandexCluster(cluster, 'big', untyped({ ...SHOP, cni: { type: 'cilium', values } })),
  condition: (cluster, values) =>
    new Addon(cluster, 'big', CHART).addLayer('a', {
      values: {},
      when: [Condition.fieldEquals({ apiVersion: 'v1', kind: 'Namespace', name: 'a' }, '$.a', untyped(values))],
    }),
  reference: (cluster, values) =>
    new Addon(cluster, 'big', { ...CHART, values: { a: ValueRef.field(untyped(values), '.a') } }),
  object: (cluster, spec) => new ApiObject(cluster, 'big', { ...WIDGET, spec }),
  metadata: (cluster, values) =>
    new ApiObject(cluster, 'big', { ...WIDGET, metadata: { annotations: untyped(values) } }),
  Lazy: (cluster, spec) => new ApiObject(cluster, 'big', { ...WIDGET, spec: Lazy.any({ produce: () => spec }) }),
  patch: (cluster, spec) => new ApiObject(cluster, 'big', WIDGET).addJsonPatch(JsonPatch.add('/spec', spec)),
  ManagedSecret: (cluster, values) =>
    new ManagedSecret(cluster, 'big', { namespace: 'a', data: untyped(values), annotations: untyped(values) }),
};

const TARGETS: Record<string, (model: (cluster: Construct) => void) => string> = {
  'Argo CD': (model) => errors(model).join(),
  'the operator': (model) => messages(underOperator(model), 'error').join(),
  Terraform: (model) => failure(() => terraform(model)),
};

test.each(Object.entries(TARGETS))('under %s, data that expands without bound is refused with its path', (_, run) => {
  const failures = Object.entries(PLACES).flatMap(([place, put]) =>
    Object.entries(TREES).flatMap(([name, tree]) => {
      const said = run((cluster) => put(cluster, tree));
      return /prod\S*\/big/.test(said) && said.length < 5000 ? [] : `${name} in ${place}: ${said.slice(0, 200)}`;
    }),
  );
  expect(failures).toEqual([]);
});

test('the error says what is wrong', () => {
  expect(errors((cluster) => PLACES.values!(cluster, TREES.maps))).toEqual([
    expect.stringContaining('expands to more than 1000000 values'),
  ]);
});

test('ordinary sharing arrives whole, also where it is large enough to be measured', () => {
  const values = nested(13, pair);
  const output = synth((cluster) => [
    PLACES.values!(cluster, values),
    new ApiObject(cluster, 'w', { ...WIDGET, spec: values }),
  ]);
  expect(output.warnings).toEqual([]);
  expect(output.values('big')).toEqual(values);
  expect(output.find('Widget', 'big').spec).toEqual(values);
});
