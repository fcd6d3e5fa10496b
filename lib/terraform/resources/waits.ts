// What an apply waits for before it goes on to the resources that follow.
import { helmWaitsFor } from '../../core/model/installer-settings';
import { stepsWaitedFor, unitsOf, type Unit } from '../../core/model/units';
import type { KubeObject } from '../../kubernetes/kinds';
import type { Placement } from '../../kubernetes/readiness/install';
import { readinessOf } from '../../kubernetes/readiness/table';

/** The units that something depends on. An object that only names a unit needs it to exist, and not to be ready. */
export function awaitedAmong(units: readonly Unit[]): Set<Unit> {
  return new Set([...new Set(units.flatMap(stepsWaitedFor))].flatMap(unitsOf));
}

/** What Helm waits for when it carries the object, if anything. */
export function helmWaitsUntil(object: KubeObject, awaited: boolean): string | undefined {
  const { helm, until } = readinessOf(object) ?? {};
  return helm === 'always' || (helm === 'declared' && awaited) ? until : undefined;
}

export function placeUnits(units: readonly Unit[]): (unit: Unit) => Placement {
  const awaited = awaitedAmong(units);
  return (unit) => {
    if (unit.type === 'release') return { until: helmWaitsFor(unit.release) ? 'is ready' : undefined };
    return { until: helmWaitsUntil(unit.object, awaited.has(unit)) };
  };
}
