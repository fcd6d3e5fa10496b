// Puts each unit in the first stage that its order allows. A stage is one Kustomization.
import { LOCAL, startsAfter, unitsOf, type ReleaseUnit, type Step, type Unit } from '../../core/model/units';
import { isFlux } from '../../kubernetes/flux';
import { isCrd, isKind, type KubeObject } from '../../kubernetes/kinds';
import { readinessOf } from '../../kubernetes/readiness/table';
import { remember } from '../../values/collections';
import { usesVariables } from './secrets';

/** A series of stages. Each cluster has its own, so that one which is down holds back no other. */
export interface Lane {
  readonly destination: string;
  /** Whether its objects go to a remote cluster. That cluster's HelmReleases do not: they stay where Flux runs. */
  readonly isRemote: boolean;
  /** In their order. The last one also prunes. */
  readonly stages: Stage[];
}

export interface Stage {
  readonly lane: Lane;
  readonly level: number;
  readonly units: Unit[];
  /** The stages of other lanes that it follows. */
  readonly after: Set<Stage>;
  /** The units that a later stage waits for. */
  readonly checked: Set<Unit>;
}

export interface Schedule {
  readonly lanes: readonly Lane[];
  /** It lacks the units for which nothing is applied. */
  readonly stageOf: ReadonlyMap<Unit, Stage>;
  /** The addons in the `dependsOn` of each addon's HelmRelease. */
  readonly releasesBefore: ReadonlyMap<Unit, ReadonlySet<ReleaseUnit>>;
}

/** What Flux applies for a unit. Of an addon, it is the kind and the name of its HelmRelease. */
export type Applied = (unit: Unit) => KubeObject | undefined;

const isChart = (unit: Unit): unit is ReleaseUnit => unit.type === 'release' && !unit.release.folder;

/** Within a Kustomization, Flux applies these first, and waits for them. */
function isDefinition(unit: Unit): boolean {
  return unit.type === 'object' && (isCrd(unit.object) || isKind(unit.object, '', 'Namespace'));
}

/** Completes "waits until the object ...", if a health check can wait for it. */
export function awaitedUntil(object: KubeObject, isDeclared = true): string | undefined {
  if (isFlux(object, 'HelmRelease', 'Kustomization')) return 'is ready';
  const { helm, flux, until } = readinessOf(object) ?? {};
  return flux || (helm === 'declared' && isDeclared) ? until : undefined;
}

/** @param destination The target's own, whose lanes exist even when they are empty, so that they prune their last object. */
export function schedule(units: readonly Unit[], applied: Applied, destination: string): Schedule {
  const lanes = new Map<string, Lane>();
  const laneFor = (cluster: string, isForHub: boolean): Lane => {
    const isRemote = cluster !== LOCAL && !isForHub;
    return remember(lanes, `${cluster} ${isRemote}`, () => ({ destination: cluster, isRemote, stages: [] }));
  };
  const stageAt = (lane: Lane, level: number): Stage => {
    const found = lane.stages.find((stage) => stage.level === level);
    const stage = found ?? { lane, level, units: [], after: new Set(), checked: new Set() };
    if (!found) lane.stages.push(stage);
    return stage;
  };
  const stageOf = new Map<Unit, Stage>();
  const releasesBefore = new Map<Unit, Set<ReleaseUnit>>();
  /** The units that a step stands for, looking through those for which nothing is applied. */
  const placed = new Map<Step, readonly Unit[]>();
  const placedOf = (step: Step): readonly Unit[] =>
    remember(placed, step, () =>
      unitsOf(step).flatMap((unit) => (applied(unit) ? unit : unit.after.flatMap(placedOf))),
    );

  for (const unit of units.filter(applied)) {
    const lane = laneFor(unit.destination, unit.type === 'release');
    const edges = unit.after.flatMap((step) =>
      placedOf(step).flatMap((other) => {
        const from = stageOf.get(other);
        const { reference } = unit.inferred?.get(step) ?? {};
        // A cycle has been reported already. What belongs together cannot wait for each other across lanes.
        if (!from || (reference === 'together' && from.lane !== lane)) return [];
        return { other, from, waits: startsAfter(unit, step), isDeclared: reference === undefined };
      }),
    );
    const before = new Set<ReleaseUnit>();
    // Its variables may come from a Kustomization of the first stage.
    let level = Number(usesVariables(unit));
    for (const { other, from, waits } of edges) {
      const isChained = waits && isChart(unit) && isChart(other);
      if (isChained) before.add(other);
      const canShare = from.lane === lane && (!waits || isChained || (isDefinition(other) && !isDefinition(unit)));
      level = Math.max(level, from.level + Number(!canShare));
    }
    const stage = stageAt(lane, level);
    for (const { other, from, waits, isDeclared } of edges) {
      if (from.lane !== lane) stage.after.add(from);
      const needsCheck = waits && from !== stage && !before.has(other as ReleaseUnit);
      if (needsCheck && awaitedUntil(applied(other) as KubeObject, isDeclared)) from.checked.add(other);
    }
    stage.units.push(unit);
    stageOf.set(unit, stage);
    releasesBefore.set(unit, before);
  }
  for (const lane of [laneFor(LOCAL, true), laneFor(destination, true), laneFor(destination, false)])
    if (lane.stages.length === 0) stageAt(lane, 0);
  for (const { stages } of lanes.values()) stages.sort((a, b) => a.level - b.level);
  return { lanes: [...lanes.values()], stageOf, releasesBefore };
}
