// Finds out why addons never install. Synthesis, `check`, `rollout` and `import` all use this to find deadlocks.
import { subjectOf } from '../conditions/criteria';
import { components, cycleIn } from '../values/graph';
import type { Rollout, Unmet } from './rollout-types';
import { ownKey } from './stored';

/** An addon that is not installed once the fleet has settled. */
export interface Blocked {
  readonly addon: string;
  /** Not set for an addon that fails by itself. */
  readonly waitsFor?: Unmet;
  /** The addon at the end of the chain of waiting addons, which is the one that needs a fix. */
  readonly rootCause: string;
  /** Set on the first addon of a cycle. It lists the cycle's addons, and repeats the first at the end. */
  readonly cycle?: readonly string[];
}

/** @param names The fleet's addons, with those that were too malformed to take part in the rollout. */
export function findBlocked({ addons }: Rollout, names: Iterable<string> = addons.keys()): Blocked[] {
  const blocked = new Set([...names].filter((name) => !addons.get(name)?.installed));
  const awaitedBy = (name: string): string[] => {
    const unmet = addons.get(name)?.waitsFor;
    const subject = unmet && subjectOf(unmet.criterion, unmet.addon);
    return subject && ownKey(subject) && blocked.has(subject.name) ? [subject.name] : [];
  };
  const found = new Map<string, Blocked>();
  // Each component comes after the one that it waits for.
  for (const component of components(blocked, awaitedBy)) {
    const first = component[0] as string;
    const cycle = cycleIn(component, awaitedBy);
    const rootCause = found.get(awaitedBy(first)[0] ?? first)?.rootCause ?? first;
    for (const addon of component)
      found.set(addon, { addon, waitsFor: addons.get(addon)?.waitsFor, rootCause, ...(addon === first && { cycle }) });
  }
  return [...blocked].map((name) => found.get(name) as Blocked);
}
