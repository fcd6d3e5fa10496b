import { components } from '../../values/graph';
import { lazy } from '../../values/lazy';
import { byPriority } from '../../values/merge';
import type { Draft } from '../model/draft';
import type { Layer } from '../model/release';
import { addSoftEdges, type SoftEdge } from '../model/soft-edges';
import { isUnit, stepsBefore, type ReleaseUnit, type Step, type Unit } from '../model/units';
import { finalValues, valuesOfLayer } from './final-values';
import type { FleetModel } from './fleet';
import type { Plan } from './plan';
import { RecordedState } from './recorded-state';

const simulation = lazy(() => require('./simulate-rollout') as typeof import('./simulate-rollout'));
const templates = lazy(() => require('./layer-templates') as typeof import('./layer-templates'));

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
  const rollout = lazy(() => simulation().simulateRollout(fleet, state, readsCluster));

  // Even under the operator, the rollout can be checked if no condition reads anything outside the model.
  const checksRollout = conditional && !(evaluatesConditions && readsCluster);
  const decided = !checksRollout || simulation().reportRollout(draft, fleet, rollout(), state, readsCluster);
  if (evaluatesConditions) for (const unit of fleet.releases) templates().checkTemplates(draft, fleet, unit);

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
    layersOf(unit) {
      const context = { draft: reporting, fleet, state, unit };
      return byPriority(activeLayers(unit)).map((layer) => valuesOfLayer(layer, context));
    },
  };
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
