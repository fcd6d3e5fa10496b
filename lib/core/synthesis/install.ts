// A target's plan as its installer carries it out, and what goes wrong on the way.
import { isCrd, isKind, titleOf } from '../../kubernetes/kinds';
import { isHook } from '../../kubernetes/readiness/argo-cd';
import { describeInstall, type InstallStage } from '../../kubernetes/readiness/describe';
import type { ChartWaits, Item, OpenItem } from '../../kubernetes/readiness/install';
import { addNeeds, type OwnerNeed } from '../../kubernetes/readiness/needs';
import { describeDeadlock, findDeadlocks } from '../../kubernetes/readiness/play';
import { describeSlip } from '../../kubernetes/references/describe';
import { distinctBy, remember } from '../../values/collections';
import type { JsonMap } from '../../values/json';
import type { Plan } from '../fleet/plan';
import type { Draft } from '../model/draft';
import type { Deployed } from '../model/dump-format';
import type { RenderedChart } from '../model/renderings';
import { LOCAL, type Step, type Unit } from '../model/units';
import { addonTitle } from './duplicates';
import type { References } from './infer-order';

export function stagesOf(draft: Draft, plan: Plan): InstallStage[] {
  return describeInstall([...itemsOf(draft, plan).values()]);
}

export function deployedOf({ target }: Draft, { units }: Plan): Deployed[] {
  const placementOf = target._place(units);
  const outlines = target._outlines?.(units.filter(({ type }) => type === 'secret')) ?? [];
  const carriers = new Map(outlines.flatMap(({ owner, object, data }) => (data ? [[owner, object]] : [])));
  const counts = { release: 0, object: 0 };
  const ranked = units.flatMap((unit) => {
    const { destination } = unit;
    const deployed: Deployed =
      unit.type === 'release'
        ? { release: counts.release++ }
        : { object: counts.object++, destination, deliveredAs: carriers.get(unit) as JsonMap | undefined };
    const placement = placementOf(unit);
    // A hook may run at another time than a first install.
    if (!placement) return unit.type === 'object' && isHook(unit.object) ? { deployed, rank: Number.MAX_VALUE } : [];
    return { deployed, rank: placement.wave?.rank ?? 0 };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ deployed }) => deployed);
}

/** The item of each step that the installer applies, in deployment order. */
function itemsOf({ target, renderedCharts }: Draft, { units }: Plan): Map<Step, OpenItem> {
  const placementOf = target._place(units);
  const items = new Map<Step, OpenItem>();
  const edgesOf = (step: Step): OpenItem['after'] =>
    [...new Set<Step>(step.after)].flatMap((other) => {
      if (other.type === 'barrier') remember(items, other, () => ({ after: edgesOf(other), needs: [] }));
      const item = items.get(other);
      return item ? { item, why: () => reasonFor(step, other) } : [];
    });
  for (const unit of units) {
    const placement = placementOf(unit);
    if (!placement) continue;
    const rendered = unit.type === 'release' ? renderedCharts.get(unit) : undefined;
    const chart = rendered && describeChart(rendered);
    items.set(unit, {
      ...placement,
      chart,
      title: titleIn(unit, target._destination),
      after: edgesOf(unit),
      needs: [],
    });
  }
  return items;
}

function describeChart({ objects, needs, assumes = [] }: RenderedChart): ChartWaits {
  const awaited = objects.filter(({ placement }) => placement?.until);
  const assumed = assumes.map((title) => ({
    title,
    reason: 'its chart fails to render unless the cluster serves that',
  }));
  return { waitsFor: awaited.map(({ object }) => titleOf(object)), needs: [...needs, ...assumed] };
}

export function titleIn(unit: Unit, usualCluster: string): string {
  const title = unit.type === 'release' ? addonTitle(unit) : titleOf(unit.object);
  return unit.destination === usualCluster ? title : `${title} in ${unit.destination}`;
}

function reasonFor(step: Step, other: Step): string {
  const inference = step.type === 'barrier' ? undefined : step.inferred?.get(other);
  if (inference) return inference.why();
  if (step.type === 'release' && step.gates?.has(other)) return 'its `waitFor` reads that addon';
  const namespace =
    step.type === 'release' ? step.release.namespace : 'object' in step && step.object.metadata.namespace;
  const isOwn =
    other.type === 'object' && isKind(other.object, '', 'Namespace') && other.object.metadata.name === namespace;
  return isOwn ? 'it is in that namespace' : 'a `dependsOn` says so';
}

/**
 * Reports names that look like slips, and an order that cannot finish. Returns the units that are stuck.
 * @param ofCharts The needs that only the charts' rendered objects show.
 */
export function checkInstall(
  draft: Draft,
  plan: Plan,
  { needs, slips }: References,
  ofCharts: readonly OwnerNeed<Unit>[] = [],
): Unit[] {
  // An outline repeats a setting of its target, such as the name of the secret store, for many units.
  for (const slip of distinctBy(slips, describeSlip)) {
    const { construct } = slip.from.owner;
    // A special check may have refused the same name, with a better message.
    if (draft.hasError(construct) || (slip.from.outline && draft.hasError(construct.node.scope))) continue;
    draft.report(construct, { check: 'reference', message: describeSlip(slip), fix: slip.fix });
  }
  if (needs.length + ofCharts.length === 0) return [];

  const items = itemsOf(draft, plan);
  // A sync moves a CRD before the first object of its kind by itself.
  const isMovedUp = (unit: Unit | undefined): boolean =>
    unit?.type === 'object' && unit.destination === LOCAL && isCrd(unit.object) && items.get(unit)?.wave !== undefined;
  addNeeds<Step>([...ofCharts, ...needs.filter(({ anyOf }) => !isMovedUp(anyOf[0]))], items);
  const deadlocks = findDeadlocks([...items.values()]);
  const unitOf = new Map<Item, Step>(deadlocks.length > 0 ? Array.from(items, ([step, item]) => [item, step]) : []);
  return deadlocks.map((deadlock) => {
    const unit = unitOf.get(deadlock.item) as Unit;
    draft.report(unit.construct, { check: 'deadlock', ...describeDeadlock(deadlock) });
    return unit;
  });
}
