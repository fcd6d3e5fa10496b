// Dependencies that keelson infers from the units. A declared dependency always wins over an inferred one.
import { append } from '../../values/collections';
import { components, reaches } from '../../values/graph';
import { stepsBefore, unitsOf, type Inference, type Step, type Unit } from './units';

/** An inferred dependency. It is dropped if it would make a cycle. */
export interface SoftEdge {
  readonly from: Unit;
  readonly to: Step;
  readonly inference: Inference;
  readonly dropped?: () => void;
}

/** One step that stands for all the units, or none if there are none. */
export function asOneStep(units: readonly Unit[]): readonly Step[] {
  return units.length > 1 ? [{ type: 'barrier', after: units }] : units;
}

/** Adds the edges that close no cycle. Of two edges between the same steps, the earlier one counts. */
export function addSoftEdges(edges: readonly SoftEdge[]): void {
  if (edges.length === 0) return;
  const extra = new Map<Step, Step[]>();
  for (const { from, to } of edges) append(extra, from, to);
  const circleOf = new Map<Step, Step[]>();
  for (const component of components<Step>(extra.keys(), (step) => [...step.after, ...(extra.get(step) ?? [])])) {
    if (component.length > 1) for (const step of component) circleOf.set(step, component);
  }
  for (const { from, to, inference, dropped } of edges) {
    const circle = circleOf.get(from);
    const inside = (step: Step): Step[] => stepsBefore(step).filter((other) => circleOf.get(other) === circle);
    // The units of a barrier share much of what they follow, so what does not lead back is searched once.
    const safe = new Set<Step>();
    const closesCycle = (step: Step): boolean =>
      step === from || (circle !== undefined && circle === circleOf.get(step) && reaches(step, from, inside, safe));
    const isDropped = closesCycle(to);
    // If `to` is a barrier, its units that make no cycle are still deployed first.
    for (const step of isDropped ? unitsOf(to).filter((unit) => !closesCycle(unit)) : [to]) {
      if (from.after.includes(step)) continue;
      from.after.push(step);
      (from.inferred ??= new Map()).set(step, inference);
    }
    if (isDropped) dropped?.();
  }
}
