import { describeCriterion, describeReading } from '../../conditions/criteria';
import { refKey } from '../../conditions/objects';
import type { ObjectRef } from '../../conditions/types';
import { findBlocked } from '../../operator/blocked';
import type { Rollout } from '../../operator/rollout-types';
import { withLatches } from '../../operator/stored';
import { components } from '../../values/graph';
import { lazy } from '../../values/lazy';
import type { Draft } from '../model/draft';
import type { Layer } from '../model/release';
import { addSoftEdges, type SoftEdge } from '../model/soft-edges';
import { isUnit, stepsBefore, type ReleaseUnit, type Step, type Unit } from '../model/units';
import type { Problem } from '../validation/findings';
import { checkTemplates, finalValues, layerValues } from './final-values';
import type { FleetModel } from './fleet';
import type { Plan } from './plan';
import { RecordedState } from './recorded-state';

const simulation = lazy(() => require('../../operator/play') as typeof import('../../operator/play'));

/** Decides which layers are on once the fleet has converged, and orders addons by those layers' conditions. */
export function converge(
  draft: Draft,
  fleet: FleetModel,
  units: readonly Unit[],
  fleetIsValid: boolean,
): Pick<Plan, 'units' | 'valuesOf' | 'layersOf' | 'activeLayersOf'> {
  if (!fleetIsValid) return { units, valuesOf: () => ({}), layersOf: () => [], activeLayersOf: () => [] };
  const { target } = draft;
  const { evaluatesConditions } = target._profile;
  const conditional = fleet.releases.some(
    ({ release }) => release.waitFor?.length || release.layers.some(({ when }) => when),
  );
  const readsCluster =
    conditional && fleet.releases.some((unit) => fleet.reads(unit).some(({ path }) => path.startsWith('$')));
  // If the operator evaluates conditions, only rules ask for final values, so a gap in the state file is not reported.
  const reporting = evaluatesConditions ? { target, report: () => undefined } : draft;
  const state = new RecordedState(reporting);
  const rollout = lazy(() => simulateRollout(fleet, state, readsCluster));

  // Even under the operator, the rollout can be checked if no condition reads anything outside the model.
  const checksRollout = conditional && !(evaluatesConditions && readsCluster);
  const decided = !checksRollout || reportRollout(draft, fleet, rollout(), state, readsCluster);
  if (evaluatesConditions) for (const unit of fleet.releases) checkTemplates(draft, fleet, unit);

  const activeLayers = (unit: ReleaseUnit): readonly Layer[] => {
    const { layers } = unit.release;
    if (!conditional) return layers;
    const rules = decided ? (rollout().addons.get(fleet.nameOf(unit))?.rules ?? []) : [];
    const isOn = ({ rule }: Layer): boolean => rules.some(({ name, matched }) => name === rule && matched);
    return [...layers.filter(({ when }) => !when), ...layers.filter(isOn)];
  };
  const ordered = conditional && !evaluatesConditions ? fleet.releases : [];
  const edges = ordered.flatMap((unit) => conditionEdges(draft, fleet, unit, activeLayers(unit)));
  addSoftEdges(edges);
  return {
    units: edges.length > 0 ? components<Step>(units, stepsBefore).flat().filter(isUnit) : units,
    activeLayersOf: activeLayers,
    valuesOf: (unit) => finalValues({ draft: reporting, fleet, state, unit }, activeLayers(unit)),
    layersOf: (unit) => layerValues({ draft: reporting, fleet, state, unit }, activeLayers(unit)),
  };
}

function simulateRollout(fleet: FleetModel, state: RecordedState, readsCluster: boolean): Rollout {
  const { latched, created } = readsCluster ? state.file() : { latched: {}, created: [] };
  const addons = fleet.releases.map((unit) => fleet.addon(unit));
  const phases = fleet.releases.flatMap((unit) => fleet.phase(unit) ?? []);
  return simulation().play({ addons, phases: withLatches(phases, latched), created: new Set(created) }, state);
}

/** Reports addons and layers that never settle. Returns false if the state file lacks a field that is needed. */
function reportRollout(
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

function conditionEdges(draft: Draft, fleet: FleetModel, from: ReleaseUnit, layers: readonly Layer[]): SoftEdge[] {
  return layers.flatMap(({ name, when = [] }) =>
    when.flatMap(({ on, jsonPath }) => {
      // Only an addon's status depends on its install. Its spec exists from the start, so reading it needs no order.
      if (!jsonPath.includes('status') || 'object' in on) return [];
      const to = 'addon' in on ? fleet.unitOf(on.addon) : from;
      if (!to) return [];
      const dropped = (): void =>
        draft.report(from.construct, {
          severity: 'warning',
          check: 'first-install',
          message: `layer "${name}" waits for ${to.construct.node.path}, which cannot be deployed first. It is on from the start.`,
          fix: 'A first install may need that layer off; add it once the cluster is up.',
        });
      return { from, to, dropped, inference: { why: () => `its layer "${name}" reads that addon's status` } };
    }),
  );
}
