import { getKey } from '../values/json';
import type { PhaseObject } from './types';

/** Gives the phases the status that the operator keeps for latched rules. `latched` lists the rules by addon. */
export function withLatches(
  phases: readonly PhaseObject[],
  latched: Readonly<Record<string, readonly string[]>>,
): PhaseObject[] {
  return phases.map((phase) => {
    const ruleStatuses = getKey(latched, phase.metadata.name)?.map((name) => ({ name, matched: true, latched: true }));
    return ruleStatuses ? { ...phase, status: { ruleStatuses } } : phase;
  });
}
