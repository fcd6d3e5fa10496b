// Dependencies that keelson infers from the units. A declared dependency always wins over an inferred one.
import { append } from '../../values/collections';
import { components, reaches } from '../../values/graph';
import { isUnit, stepsBefore, unitsOf, type Step, type Unit } from './units';

/** An inferred dependency. It is dropped if it would make a cycle. */
export interface SoftEdge {
  readonly from: Unit;
  readonly to: Step;
  readonly dropped?: () => void;
}

/** One step that stands for all the units, or none if there are none. */
export function asOneStep(units: readonly Unit[]): readonly Step[] {
  return units.length > 1 ? [{ type: 'barrier', after: units }] : units;
}

/** Adds the edges that close no cycle, and returns the units in an order that respects them. */
export function addSoftEdges(units: readonly Unit[], edges: readonly SoftEdge[]): readonly Unit[] {
  if (edges.length === 0) return units;
  const extra = new Map<Step, Step[]>();
  for (const { from, to } of edges) append(extra, from, to);
  const componentOf = new Map<Step, Step[]>();
  for (const component of components<Step>(units, (step) => [...step.after, ...(extra.get(step) ?? [])])) {
    for (const step of component) componentOf.set(step, component);
  }
  for (const { from, to, dropped } of edges) {
    const component = componentOf.get(from);
    const inside = (step: Step): Step[] => stepsBefore(step).filter((other) => componentOf.get(other) === component);
    const closesCycle = (step: Step): boolean => component === componentOf.get(step) && reaches(step, from, inside);
    if (!closesCycle(to)) {
      from.after.push(to);
      continue;
    }
    // If `to` is a barrier, its units that make no cycle are still deployed first.
    for (const unit of unitsOf(to)) if (!closesCycle(unit)) from.after.push(unit);
    dropped?.();
  }
  return components(units, stepsBefore).flat().filter(isUnit);
}
