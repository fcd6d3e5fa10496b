import { describeCriterion, describeReading } from '../../conditions/criteria';
import { refKey } from '../../conditions/objects';
import type { ObjectRef } from '../../conditions/types';
import type { Rollout } from '../../operator/rollout-types';
import { withLatches } from '../../operator/stored';
import { lazy } from '../../values/lazy';
import type { Draft } from '../model/draft';
import { checkTemplates, finalValues, layerValues } from './final-values';
import type { FleetModel } from './fleet';
import { addSoftEdges, type SoftEdge } from '../synthesis/order';
import type { Plan, ReleaseUnit, Unit } from '../model/units';
import { RecordedState } from './recorded-state';
import type { Layer } from '../model/release';

const simulation = lazy(() => require('../../operator/play') as typeof import('../../operator/play'));

const NO_VALUES = { valuesOf: () => ({}), layersOf: () => [] };

/** Decides which layers are on once the fleet has converged, and orders addons by those layers' conditions. */
export function converge(
  draft: Draft,
  fleet: FleetModel,
  units: readonly Unit[],
  sound: boolean,
): Pick<Plan, 'units' | 'valuesOf' | 'layersOf'> {
  if (!sound) return { units, ...NO_VALUES };
  const state = new RecordedState(draft);
  const conditional = fleet.releases.some(
    ({ release }) => release.waitFor?.length || release.layers.some(({ when }) => when),
  );
  const readsCluster =
    conditional && fleet.releases.some((unit) => fleet.reads(unit).some(({ path }) => path.startsWith('$')));

  if (draft.target._kind === 'operator') {
    // The operator decides for itself. Playing it forward still finds what could never happen, where nothing outside counts.
    if (conditional && !readsCluster) rollOut(draft, fleet, state, false);
    for (const unit of fleet.releases) checkTemplates(draft, fleet, unit);
    return { units, ...NO_VALUES };
  }

  const rollout = conditional ? rollOut(draft, fleet, state, readsCluster) : undefined;
  const activeLayers = (unit: ReleaseUnit): readonly Layer[] => {
    const { layers } = unit.release;
    if (!conditional) return layers;
    const rules = rollout?.addons.get(fleet.nameOf(unit))?.rules ?? [];
    return [
      ...layers.filter(({ when }) => !when),
      ...layers.filter(({ name }) => rules.some((rule) => rule.name === name && rule.matched)),
    ];
  };
  const edges = rollout ? fleet.releases.flatMap((unit) => conditionEdges(draft, fleet, unit, activeLayers(unit))) : [];
  return {
    units: addSoftEdges(units, edges),
    valuesOf: (unit) => finalValues({ draft, fleet, state, unit }, activeLayers(unit)),
    layersOf: (unit) => layerValues({ draft, fleet, state, unit }, activeLayers(unit)),
  };
}

/** The fixed point, or nothing once the reason that there is none has been reported. */
function rollOut(draft: Draft, fleet: FleetModel, state: RecordedState, readsCluster: boolean): Rollout | undefined {
  const { latched, created } = readsCluster ? state.file() : { latched: {}, created: [] };
  const phases = withLatches(
    fleet.releases.flatMap((unit) => fleet.phase(unit) ?? []),
    latched,
  );
  const rollout = simulation().play(
    { addons: fleet.releases.map((unit) => fleet.addon(unit)), phases, created: new Set(created) },
    state,
  );

  const unanswered = new Set(state.unanswered.splice(0).map(({ ref, path }) => readKey(ref, path)));
  if (unanswered.size === 0) {
    for (const unit of fleet.releases)
      reportOutcome(draft, unit, fleet.nameOf(unit), rollout, readsCluster ? state : undefined);
    return rollout;
  }
  for (const unit of fleet.releases) {
    for (const read of fleet.reads(unit)) {
      if (unanswered.has(readKey(read.ref, read.path))) state.reportNotRecorded(unit.construct, read);
    }
  }
  return undefined;
}

function readKey(ref: ObjectRef, path: string): string {
  return `${refKey(ref)} ${path}`;
}

function reportOutcome(draft: Draft, unit: ReleaseUnit, name: string, rollout: Rollout, state?: RecordedState): void {
  const { error, waitsFor } = rollout.addons.get(name) ?? {};
  const report = (message: string, fix: string): void =>
    draft.report(unit.construct, { message, fix, pending: state !== undefined });
  if (error)
    report(
      `its conditions cannot be evaluated: ${error.replace(/\.$/, '')}.`,
      'Compare the field with a value of its own type.',
    );
  // An addon that only follows a stuck one has nothing to mend.
  if (waitsFor && unit.release.waitFor?.some(({ jsonPath }) => jsonPath === waitsFor.criterion.jsonPath)) {
    report(
      `it would wait forever for ${describeCriterion(waitsFor.criterion, waitsFor.addon)}, and finds ${describeReading(waitsFor.saw, waitsFor.criterion)}.`,
      `Mend \`waitFor\`${state ? `, or run \`${state.command}\` once the condition holds` : ''}.`,
    );
  }
  for (const { rule } of rollout.flipping.filter(({ addon }) => addon === name)) {
    report(
      `layer "${rule}" would switch on and off without end.`,
      'Let its conditions latch, or keep them from depending on the layer itself.',
    );
  }
}

function conditionEdges(draft: Draft, fleet: FleetModel, from: ReleaseUnit, layers: readonly Layer[]): SoftEdge[] {
  return layers.flatMap(({ name, when = [] }) =>
    when.flatMap(({ on, jsonPath }) => {
      // Only its status tells of an addon's install. Its spec is there from the start.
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
      return { from, to, dropped };
    }),
  );
}
