// Whether one unit is in the cluster by the time that another is applied.
import type { Placement } from '../../../kubernetes/readiness/install';
import { remember } from '../../../values/collections';
import { reaches } from '../../../values/graph';
import { lazy } from '../../../values/lazy';
import type { Plan } from '../../fleet/plan';
import type { Draft } from '../../model/draft';
import { stepsBefore, type Step, type Unit } from '../../model/units';

export interface Timing {
  /** It is `undefined` for a unit that the installer does not apply. */
  placementOf(unit: Unit): Placement | undefined;
  /** When `unit` arrives, compared with `other`. With `beside`, either may be first. */
  of(unit: Unit, other: Unit): 'before' | 'beside' | 'after';
}

export function follows(later: Unit, earlier: Unit): boolean {
  return reaches<Step>(later, earlier, stepsBefore);
}

export function timingOf({ target }: Draft, { units }: Plan): Timing {
  const place = lazy(() => target._place(units));
  const placements = new Map<Unit, Placement | undefined>();
  const placementOf = (unit: Unit): Placement | undefined => remember(placements, unit, () => place()(unit));
  return {
    placementOf,
    of(unit, other) {
      const [own, theirs] = [placementOf(unit), placementOf(other)];
      if (!own || !theirs) return 'before';
      if (!own.wave || !theirs.wave) return follows(other, unit) ? 'before' : follows(unit, other) ? 'after' : 'beside';
      if (theirs.followsEdges && follows(other, unit)) return 'before';
      if (own.wave.rank > theirs.wave.rank || (own.followsEdges && follows(unit, other))) return 'after';
      // A chart's objects come only some time after its Application, and a wave need not wait for them.
      return unit.type !== 'release' || (own.wave.rank < theirs.wave.rank && own.until && !own.isPassed)
        ? 'before'
        : 'beside';
    },
  };
}
