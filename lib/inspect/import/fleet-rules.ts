// Addons that are sound alone, and that synthesis would refuse in this company.
import { stateOf } from '../../conditions/objects';
import type { Criterion } from '../../conditions/types';
import { findBlocked } from '../../operator/blocked';
import { play } from '../../operator/play';
import { labelKey } from '../../operator/selectors';
import { renderOffline, TemplateFault } from '../../operator/template-faults';
import { OPERATOR_API, type AddonObject, type PhaseObject, type Rule } from '../../operator/types';
import { components, cycleIn } from '../../values/graph';
import type { Release } from './addons';
import { attempt, refuse } from './refusal';
import { demandCarried, type Value } from './values';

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
    const result = content.template && renderOffline(content.template, variables, valuesSources !== undefined);
    // Synthesis only warns of a rule's template that fails, and of the operator's functions that keelson lacks.
    if (!result || (result instanceof TemplateFault && (rules || result.unsupported))) continue;
    const fault = result instanceof TemplateFault ? result : attempt(() => demandCarried(result));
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
  const rootCauses = new Set(findBlocked(rollout).map(({ rootCause }) => rootCause));
  const before = releases.size;
  for (const release of all) {
    const { error, waitsFor } = rollout.addons.get(release.name) ?? {};
    if (error) reject(release, `its criteria cannot be evaluated: ${error.replace(/\.$/, '')}`);
    else if (flipping.has(release.name)) reject(release, 'one of its rules would switch on and off without end');
    else if (waitsFor && rootCauses.has(release.name)) reject(release, 'it would wait forever for a dependency');
  }
  return releases.size < before;
}
