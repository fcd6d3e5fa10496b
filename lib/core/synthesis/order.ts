import { Chart } from 'cdk8s';
import { Construct, type IConstruct } from 'constructs';
import { isKind, titleOf } from '../../kubernetes/kinds';
import { append } from '../../values/collections';
import { components, cycleIn } from '../../values/graph';
import { lazy } from '../../values/lazy';
import type { Plan } from '../fleet/plan';
import type { AddonRef } from '../model/conditions';
import type { Draft } from '../model/draft';
import { asOneStep } from '../model/soft-edges';
import { isUnit, stepsBefore, unitsOf, type OutsideEdge, type Unit } from '../model/units';
import type { Problem } from '../validation/findings';
import type { References } from './infer-order';

/** `from` is deployed after `to`. */
export interface Edge {
  readonly from: IConstruct;
  readonly to: IConstruct;
  /** Whether it comes from keelson's `dependsOn`, and not from `node.addDependency`. */
  readonly declared: boolean;
}

export interface Order extends Pick<Plan, 'units' | 'outsideEdges'> {
  readonly cyclic: boolean;
  readonly references?: References;
}

// An app that has only addons does not load the tables.
const inference = lazy(() => require('./infer-order') as typeof import('./infer-order'));

/** Turns edges between constructs into edges between units, and sorts each draft. */
export function order(drafts: readonly Draft[], edges: readonly Edge[]): Order[] {
  const outside = connect(drafts, edges);
  return drafts.map((draft) => {
    addWaits(draft.units);
    const hasOnlyAddons =
      draft.chartObjects.size + draft.softEdges.length === 0 && draft.units.every(({ type }) => type === 'release');
    const references = hasOnlyAddons ? undefined : inference().inferOrder(draft);
    return { ...sort(draft), references, outsideEdges: outside.get(draft) ?? [] };
  });
}

function connect(drafts: readonly Draft[], edges: readonly Edge[]): Map<Draft, OutsideEdge[]> {
  const outside = new Map<Draft, OutsideEdge[]>();
  if (edges.length === 0) return outside;
  const unitsBelow = new Map<IConstruct, Unit[]>();
  const draftOf = new Map<IConstruct, Draft>(drafts.map((draft) => [draft.target, draft]));
  const existingBelow = new Map<IConstruct, AddonRef[]>();
  for (const { units, existingAddons, target } of drafts) {
    const index = <T>(below: Map<IConstruct, T[]>, item: T, scope: IConstruct | undefined): void => {
      if (scope) append(below, scope, item);
      if (scope && scope !== target) index(below, item, scope.node.scope);
    };
    for (const unit of units) index(unitsBelow, unit, unit.construct);
    for (const addon of existingAddons) index(existingBelow, addon, addon);
  }
  const home = (construct: IConstruct | undefined): Draft | undefined =>
    construct && (draftOf.get(construct) ?? home(construct.node.scope));

  for (const { from, to, declared } of edges) {
    // cdk8s adds this edge by itself, during synthesis.
    if (!declared && Chart.isChart(from) && Chart.isChart(to) && to.node.scope === from) continue;
    const [fromDraft, toDraft] = [home(from), home(to)];
    const [later, earlier] = [unitsBelow.get(from) ?? [], unitsBelow.get(to) ?? []];
    for (const addon of existingBelow.get(to) ?? []) {
      if (fromDraft) for (const unit of later) append(fromDraft.awaited, unit, addon);
    }
    const refuse = (why: string, fix: string, kind?: Pick<Problem, 'check' | 'severity'>): void =>
      (fromDraft ?? drafts[0])?.report(from, { ...kind, message: `it depends on ${to.node.path}, ${why}.`, fix });
    if (fromDraft && declared && to.node.root !== from.node.root) {
      refuse(
        'which is not in this app',
        'Depend on a construct of the same target, or on Addon.existing(scope, name).',
      );
    } else if (fromDraft && declared && !isAttached(to)) {
      // This check can be skipped, since a user who removes a construct's child cannot remove that construct's edges.
      const fix = 'Keep that construct, or remove what depends on it too.';
      refuse('which has been removed from the app', fix, { check: 'empty-dependency' });
    } else if (fromDraft && toDraft && fromDraft !== toDraft) {
      const fix = 'Put both under one target, or remove the dependency and deploy the targets one after the other.';
      const severity = declared ? 'error' : 'warning';
      refuse('which is under another target, and no order holds between targets', fix, { severity });
    } else if (fromDraft && declared && earlier.length === 0 && isEmpty(to)) {
      const fix = 'Pass that construct as the scope of what belongs in it, or remove the dependency.';
      refuse('which holds nothing to wait for', fix, { check: 'empty-dependency' });
    } else if (fromDraft && earlier.length === 0) {
      append(outside, fromDraft, { units: later, outside: to, first: 'outside' });
    } else if (toDraft && later.length === 0) {
      append(outside, toDraft, { units: earlier, outside: from, first: 'units' });
    } else if (!fromDraft && !toDraft) {
      const fix = "Use their framework's own way, such as a stack's addDependency.";
      if (declared) refuse('and neither is under a target, so nothing would keep that order', fix);
    } else {
      link(from, later, to, earlier);
    }
  }
  return outside;
}

/** Where one construct contains the other, the edge is between the inner one and the rest of the outer one. */
function link(from: IConstruct, later: readonly Unit[], to: IConstruct, earlier: readonly Unit[]): void {
  const without = (units: readonly Unit[], others: readonly Unit[]): Unit[] => {
    const excluded = new Set(others);
    return units.filter((unit) => !excluded.has(unit));
  };
  const sources = contains(from, to) ? without(later, earlier) : later;
  const targets = contains(to, from) ? without(earlier, later) : earlier;
  const steps = sources.length > 1 ? asOneStep(targets) : targets;
  for (const unit of sources) {
    // A namespace must come before the objects in it, so it does not inherit the dependencies of its parent construct.
    if (sources.length > 1 && unit.type === 'object' && isKind(unit.object, '', 'Namespace')) continue;
    for (const step of steps) unit.after.push(step);
  }
}

/** Whether neither the construct nor any scope around it has been removed from the tree. */
export function isAttached(construct: IConstruct): boolean {
  const { scope, id } = construct.node;
  return !scope || (scope.node.tryFindChild(id) === construct && isAttached(scope));
}

function isEmpty(construct: IConstruct): boolean {
  return construct.node.findAll().every((each) => each.constructor === Construct || each.constructor === Chart);
}

function contains(outer: IConstruct, inner: IConstruct): boolean {
  const { scope } = inner.node;
  return scope !== undefined && (scope === outer || contains(outer, scope));
}

/** Deploys an addon after each addon that its `waitFor` conditions read. */
function addWaits(units: readonly Unit[]): void {
  const byConstruct = lazy(() => new Map(units.map((unit) => [unit.construct, unit])));
  for (const unit of units) {
    if (unit.type !== 'release') continue;
    for (const { on } of unit.release.waitFor ?? []) {
      const other = 'addon' in on ? byConstruct().get(on.addon) : undefined;
      if (!other || other === unit || unit.after.some((step) => unitsOf(step).includes(other))) continue;
      unit.after.push(other);
      (unit.gates ??= new Set()).add(other);
    }
  }
}

function sort(draft: Draft): Pick<Order, 'units' | 'cyclic'> {
  if (draft.units.every(({ after }) => after.length === 0)) return { units: [...draft.units], cyclic: false };
  let cyclic = false;
  const sorted = components(draft.units, stepsBefore);
  for (const component of sorted) {
    // The reported cycle starts at the component's first node, so that node has to be a unit and not a barrier.
    const unitsFirst = component.length > 1 ? [...component.filter(isUnit), ...component] : component;
    const cycle = cycleIn(unitsFirst, stepsBefore)?.filter(isUnit);
    if (!cycle?.[0]) continue;
    cyclic = true;
    const names = cycle.map((unit) =>
      unit.construct === draft.target && unit.type === 'object' ? titleOf(unit.object) : unit.construct.node.path,
    );
    draft.report(cycle[0].construct, {
      message: `dependency cycle: ${names.join(' -> ')}.`,
      fix: 'Remove one of these dependencies. To switch values on once another addon is up, use a conditional layer.',
    });
  }
  return { units: sorted.flat().filter(isUnit), cyclic };
}
