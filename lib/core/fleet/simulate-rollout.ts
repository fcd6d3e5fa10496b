// Plays the operator's rollout of a target's addons, and reports what would never settle.
import { describeCriterion, describeReading } from '../../conditions/criteria';
import { refKey } from '../../conditions/objects';
import type { ObjectRef } from '../../conditions/types';
import { findBlocked } from '../../operator/blocked';
import { play } from '../../operator/play';
import type { Rollout } from '../../operator/rollout-types';
import { withLatches } from '../../operator/stored';
import type { Draft } from '../model/draft';
import type { Problem } from '../validation/findings';
import type { FleetModel } from './fleet';
import type { RecordedState } from './recorded-state';

export function simulateRollout(fleet: FleetModel, state: RecordedState, readsCluster: boolean): Rollout {
  const { latched, created } = readsCluster ? state.file() : { latched: {}, created: [] };
  const addons = fleet.releases.map((unit) => fleet.addon(unit));
  const phases = fleet.releases.flatMap((unit) => fleet.phase(unit) ?? []);
  return play({ addons, phases: withLatches(phases, latched), created: new Set(created) }, state);
}

/** Reports addons and layers that never settle. Returns false if the state file lacks a field that is needed. */
export function reportRollout(
  draft: Draft,
  fleet: FleetModel,
  rollout: Rollout,
  state: RecordedState,
  readsCluster: boolean,
): boolean {
  const unanswered = new Set(state.unanswered.splice(0).map(({ ref, path }) => readKey(ref, path)));
  const rootCauses = new Set(findBlocked(rollout).map(({ rootCause }) => rootCause));
  for (const unit of fleet.releases) {
    const name = fleet.nameOf(unit);
    if (unanswered.size === 0) {
      const problems = outcomeProblems(name, rollout, rootCauses.has(name), readsCluster ? state.command : undefined);
      for (const problem of problems) draft.report(unit.construct, { ...problem, pending: readsCluster });
    } else {
      const missing = fleet.reads(unit).filter(({ ref, path }) => unanswered.has(readKey(ref, path)));
      for (const read of missing) state.reportNotRecorded(unit.construct, read);
    }
  }
  return unanswered.size === 0;
}

function readKey(ref: ObjectRef, path: string): string {
  return `${refKey(ref)} ${path}`;
}

function outcomeProblems(name: string, rollout: Rollout, isRootCause: boolean, snapshot?: string): Problem[] {
  const { error, waitsFor } = rollout.addons.get(name) ?? {};
  const problems: Problem[] = [];
  if (error) {
    const message = `its conditions cannot be evaluated: ${error.replace(/\.$/, '')}.`;
    problems.push({ message, fix: 'Compare the field with a value of its own type.' });
  }
  if (waitsFor && isRootCause) {
    problems.push({
      message: `it would wait forever for ${describeCriterion(waitsFor.criterion, waitsFor.addon)}, and finds ${describeReading(waitsFor.saw, waitsFor.criterion)}.`,
      fix: `Mend \`waitFor\`${snapshot ? `, or run \`${snapshot}\` once the condition holds` : ''}.`,
    });
  }
  for (const { rule } of rollout.flipping.filter(({ addon }) => addon === name)) {
    const fix = 'Let its conditions latch, or keep them from depending on the layer itself.';
    problems.push({ message: `layer "${rule}" would switch on and off without end.`, fix });
  }
  return problems;
}
