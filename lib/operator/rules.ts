// The two places where the operator evaluates criteria: a phase's rules, and an addon's dependencies.
import { holds, observe, type CriterionUse } from '../conditions/criteria';
import type { ClusterState, Criterion } from '../conditions/types';
import type { RuleOutcome, Unmet } from './rollout-types';
import type { Dependency, PhaseObject, RuleStatus, Selector } from './types';

/** The operator fetches the addon that a dependency names, even if every criterion reads something else. */
export const ADDON_EXISTS: Criterion = { jsonPath: '$.metadata.name', operator: 'Exists' };

/** One evaluation of a phase. Throws, naming the rule, where the operator would fail. */
export function evaluateRules(
  phase: PhaseObject,
  state: ClusterState,
  previous: readonly RuleStatus[] = phase.status?.ruleStatuses ?? [],
): RuleOutcome[] {
  const before = new Map(previous.map((status) => [status.name, status]));
  return phase.spec.rules.map(({ name, criteria }) => {
    const all = criteria ?? [];
    const live = all.filter(({ keep }) => keep === false);
    const { latched, deployed } = before.get(name) ?? {};
    const unmet = firstUnmet(latched ? live : all, phase.metadata.name, state, 'rule', name);
    const latches = all.length === 0 || live.length < all.length;
    return { name, matched: !unmet, latched: !unmet && latches, deployed: deployed ?? false, ...(unmet && { unmet }) };
  });
}

export function activeSelectors(phase: PhaseObject, outcomes: readonly RuleStatus[]): Selector[] {
  return phase.spec.rules.filter((_, index) => outcomes[index]?.matched).map(({ selector }) => selector);
}

/** The first dependency, from `start` on, that is not met. Throws, naming it, where the operator would fail. */
export function firstUnmetDependency(
  dependencies: readonly Dependency[],
  state: ClusterState,
  start = 0,
): { readonly index: number; readonly unmet: Unmet } | undefined {
  for (let index = start; index < dependencies.length; index++) {
    const { name, criteria } = dependencies[index] as Dependency;
    const readsAddonFirst = criteria[0] && !criteria[0].source;
    const unmet = firstUnmet(readsAddonFirst ? criteria : [ADDON_EXISTS, ...criteria], name, state, 'dependency', name);
    if (unmet) return { index, unmet };
  }
  return undefined;
}

function firstUnmet(
  criteria: readonly Criterion[],
  addon: string,
  state: ClusterState,
  use: CriterionUse,
  name: string,
): Unmet | undefined {
  try {
    for (const criterion of criteria) {
      const saw = observe(criterion, addon, state);
      if (!holds(criterion, saw, use)) return { criterion, addon, saw };
    }
    return undefined;
  } catch (cause) {
    throw new Error(`The ${use} "${name}" cannot be evaluated. ${(cause as Error).message}`, { cause });
  }
}
