// For generated models, Argo CD, Flux and Terraform get the same values, and an order that respects the same edges.
import type { Construct } from 'constructs';
import fc from 'fast-check';
import { parse } from 'yaml';
import { Addon, Condition, dependsOn } from '../../lib';
import { CHART, synth, terraform, underFlux, type Loose } from '../support';
import { fluxOutput } from '../support/flux';
import * as m from '../support/manifests';

const tree = fc.letrec((tie) => ({
  map: fc.dictionary(
    fc.constantFrom('a', 'b', 'c'),
    fc.oneof({ maxDepth: 2 }, fc.constantFrom(null, 0, 1.5, true, 'no', '0o17', '{{ x }}', ['x']), tie('map')),
    { noNullPrototype: true },
  ),
})).map;
const layer = fc.record({ values: tree, priority: fc.nat(100), isConditional: fc.boolean() });
const model = fc.array(
  fc.record({
    kind: fc.constantFrom('Addon', 'Addon', 'ConfigMap', 'Deployment', 'Job'),
    layers: fc.array(layer, { maxLength: 3 }),
    after: fc.array(fc.nat(), { maxLength: 3 }),
  }),
  { minLength: 2, maxLength: 9 },
);

type Model = typeof model extends fc.Arbitrary<infer T> ? T : never;

const edgesOf = (nodes: Model) =>
  nodes.flatMap(({ after }, index) => (index === 0 ? [] : after.map((each) => [index, each % index] as const)));

const build = (nodes: Model) => (cluster: Construct) => {
  const made = nodes.map(({ kind }, index) => {
    const place = `apps/n${index}`;
    if (kind === 'Addon') return new Addon(cluster, `n${index}`, CHART);
    return m.add(
      cluster,
      kind === 'Job' ? m.job(place) : kind === 'Deployment' ? m.deployment(place) : m.manifest('v1', kind, place),
    );
  });
  const first = made.find((each) => each instanceof Addon);
  made.forEach((addon, index) => {
    if (!(addon instanceof Addon)) return;
    nodes[index]!.layers.forEach(({ isConditional, ...props }, at) =>
      addon.addLayer(`l${at}`, {
        ...props,
        when: isConditional && addon !== first ? [Condition.addonReady(first!)] : undefined,
      }),
    );
  });
  for (const [later, earlier] of edgesOf(nodes)) dependsOn(made[later]!, made[earlier]!);
};

/** How each target shows an addon's values, and whether it is done with one node before it starts on another. */
function readings(
  nodes: Model,
): Record<string, { values(index: number): unknown; waits(later: number, earlier: number): boolean }> {
  const kindOf = (index: number, ofAddon: string) => (nodes[index]!.kind === 'Addon' ? ofAddon : nodes[index]!.kind);
  const argoCd = synth(build(nodes));
  const flux = fluxOutput(underFlux(build(nodes)));
  const title = (index: number) => `${kindOf(index, 'HelmRelease')} n${index}`;
  const resources = Object.entries<Loose>(terraform(build(nodes)).resource).flatMap(([type, named]) =>
    Object.entries<Loose>(named).map(([name, body]) => ({ address: `${type}.${name}`, body })),
  );
  const resourceOf = (index: number) =>
    resources.find(({ address }) => new RegExp(`^(helm_release|kubernetes_\\w+)\\.(\\w+_)?n${index}$`).test(address))!;
  return {
    argoCd: {
      values: (index) => parse(argoCd.find('Application', `n${index}`).spec.source.helm?.values ?? '{}') ?? {},
      waits: (later, earlier) =>
        argoCd.wave(kindOf(later, 'Application'), `n${later}`) >
          argoCd.wave(kindOf(earlier, 'Application'), `n${earlier}`) &&
        !argoCd.find(kindOf(earlier, 'Application'), `n${earlier}`).metadata.annotations['keelson/no-dependents'],
    },
    flux: {
      values: (index) => flux.find(title(index)).spec.values ?? {},
      waits(later, earlier) {
        const isIt = ({ name }: Loose) => name === `n${earlier}`;
        if (flux.find(title(later)).spec?.dependsOn?.some(isIt))
          return [flux.stageOf(title(later)), ...flux.stagesBefore(title(later))].includes(
            flux.stageOf(title(earlier)),
          );
        const stage = flux.stagesBefore(title(later)).find((each) => each === flux.stageOf(title(earlier)));
        return stage !== undefined && (nodes[earlier]!.kind === 'ConfigMap' || stage.spec.healthChecks.some(isIt));
      },
    },
    terraform: {
      values: (index) => parse(resourceOf(index).body.values?.[0] ?? '{}') ?? {},
      waits: (later, earlier) =>
        resourceOf(later).body.depends_on.includes(resourceOf(earlier).address) &&
        (nodes[earlier]!.kind === 'ConfigMap' || resourceOf(earlier).body.wait !== false),
    },
  };
}

test('Argo CD, Flux and Terraform get the same values, and each waits along every edge', () => {
  const agree = fc.property(model, (nodes) => {
    const all = readings(nodes);
    const addons = nodes.flatMap(({ kind }, index) => (kind === 'Addon' ? index : []));
    for (const [target, { values, waits }] of Object.entries(all)) {
      expect({ target, values: addons.map(values) }).toEqual({ target, values: addons.map(all.argoCd!.values) });
      expect({ target, broken: edgesOf(nodes).filter(([later, earlier]) => !waits(later, earlier)) }).toEqual({
        target,
        broken: [],
      });
    }
  });
  fc.assert(agree, { seed: 1, numRuns: 100 });
});
