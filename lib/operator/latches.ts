import { getKey } from '../values/json';
import type { PhaseObject } from './types';

/** The phases with the status that the operator would have kept for these latched rules, given by addon. */
export function withLatches(
  phases: readonly PhaseObject[],
  latched: Readonly<Record<string, readonly string[]>>,
): PhaseObject[] {
  return phases.map((phase) => {
    const ruleStatuses = getKey(latched, phase.metadata.name)?.map((name) => ({ name, matched: true, latched: true }));
    return ruleStatuses ? { ...phase, status: { ruleStatuses } } : phase;
  });
}
