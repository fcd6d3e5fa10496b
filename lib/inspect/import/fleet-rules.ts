// Addons that are sound alone, and that synthesis would refuse in this company.
import { stateOf } from '../../conditions/objects';
import type { Criterion } from '../../conditions/types';
import { labelKey } from '../../operator/selectors';
import { play } from '../../operator/play';
import { OPERATOR_API, type AddonObject, type PhaseObject, type Rule } from '../../operator/types';
import { components, cycleIn } from '../../values/graph';
import { renderTemplate } from '../../values/template';
import { parseValues } from '../../values/yaml/reader';
import type { Release } from './addons';
import { attempt, Refusal, refuse } from './refusal';
import { demandCarried, orRefuse, type Value } from './values';

export type Reject = (release: Release, why: string) => void;

function prerequisites(releases: ReadonlyMap<string, Release>): (release: Release) => Release[] {
  return ({ name: own, spec }) =>
    (spec.initDependencies ?? []).flatMap(({ name }) => (name === own ? [] : (releases.get(name) ?? [])));
}

/** Each after those that it depends on. */
export function inOrder(releases: ReadonlyMap<string, Release>): Release[] {
  return components(releases.values(), prerequisites(releases)).flat();
}

export function rejectCycles(releases: ReadonlyMap<string, Release>, reject: Reject): void {
  const edges = prerequisites(releases);
  for (const component of components(releases.values(), edges)) {
    if (cycleIn(component, edges)) for (const release of component) reject(release, 'it is in a cycle of dependencies');
  }
}

/** Refuses the templates that synthesis would, among those of an addon's own selectors, or else of these rules. */
export function demandTemplates(
  { spec }: Release,
  values: ReadonlyMap<string, readonly Value[]>,
  rules?: readonly Rule[],
): void {
  const { valuesSelectors = [], valuesSources, variables = null } = spec;
  const selectors = rules?.map(({ selector }) => selector) ?? valuesSelectors;
  for (const { name, content } of selectors.flatMap(({ matchLabels }) => values.get(labelKey(matchLabels)) ?? [])) {
    const { template } = content;
    if (template === undefined || (valuesSources && template.includes('Values'))) continue;
    const result = attempt(() =>
      orRefuse(() => parseValues(renderTemplate(template, { Variables: variables, Values: {} }))),
    );
    // Synthesis only warns of a rule's template that fails, and of the operator's functions that keelson lacks.
    if (result instanceof Refusal && (rules || result.message.includes('not implement'))) continue;
    const fault = result instanceof Refusal ? result : attempt(() => demandCarried(result));
    if (fault) refuse(`AddonValue "${name}" fails for it: ${fault.message}`);
  }
}

/** Synthesis plays a fleet forward if it reads nothing but itself. Returns whether any addon was rejected. */
export function rejectStuck(releases: ReadonlyMap<string, Release>, reject: Reject): boolean {
  const all = [...releases.values()];
  const dependencies = all.flatMap(({ spec }) => spec.initDependencies ?? []);
  const criteria = [...dependencies, ...all.flatMap(({ phase }) => phase?.rules ?? [])].flatMap(
    (each) => each.criteria ?? [],
  );
  const readsFleet = ({ source }: Criterion): boolean =>
    !source ||
    (source.apiVersion === OPERATOR_API && /^Addon(Phase)?$/.test(source.kind) && releases.has(source.name ?? ''));
  const closed = dependencies.every(({ name }) => releases.has(name)) && criteria.every(readsFleet);
  if (!closed || criteria.length === 0) return false;
  const addons = all.map(({ item }) => item.object as unknown as AddonObject);
  const phases = all.flatMap(({ phase }) => (phase ? (phase.item.object as unknown as PhaseObject) : []));
  const rollout = play({ addons, phases }, stateOf([]));
  const flipping = new Set(rollout.flipping.map(({ addon }) => addon));
  const stuck = (name: string): boolean => rollout.addons.get(name)?.waitsFor !== undefined;
  const before = releases.size;
  for (const release of all) {
    const { error, waitsFor } = rollout.addons.get(release.name) ?? {};
    if (error) reject(release, `its criteria cannot be evaluated: ${error.replace(/\.$/, '')}`);
    else if (flipping.has(release.name)) reject(release, 'one of its rules would switch on and off without end');
    else if (waitsFor && (waitsFor.addon === release.name || !stuck(waitsFor.addon))) {
      reject(release, 'it would wait forever for a dependency');
    }
  }
  return releases.size < before;
}
