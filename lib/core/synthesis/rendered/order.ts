// Judges the order by what charts render. The order itself stays as it is, so each fix names the dependency to add.
import { titleOf } from '../../../kubernetes/kinds';
import { isHook } from '../../../kubernetes/readiness/argo-cd';
import type { OwnerNeed } from '../../../kubernetes/readiness/needs';
import { describeSlip } from '../../../kubernetes/references/describe';
import { distinctBy } from '../../../values/collections';
import type { Plan } from '../../fleet/plan';
import type { Draft } from '../../model/draft';
import type { ChartObject } from '../../model/renderings';
import type { Unit } from '../../model/units';
import type { Problem } from '../../validation/findings';
import type { References } from '../infer-order';
import { checkInstall, titleIn } from '../install';
import { titleWithSource } from './load';
import { chartNeeds, unitOf, type ChartNeed } from './needs';
import { follows, type Timing } from './timing';

/** A need between two units. */
interface OuterNeed extends ChartNeed {
  readonly owner: Unit;
  readonly others: readonly [Unit, ...Unit[]];
}

/** Does all that `checkInstall` does, with the rendered objects among the rest. */
export function checkOrder(draft: Draft, plan: Plan, timing: Timing, references: References | undefined): void {
  const { needs, slips } = chartNeeds(draft, plan);
  const profile = draft.target._profile;
  const title = (unit: Unit): string => titleIn(unit, draft.target._destination);
  const outer: OuterNeed[] = [];
  for (const need of needs) {
    const owner = unitOf(need.from);
    const others = [...new Set(need.anyOf.map(unitOf))] as [Unit, ...Unit[]];
    if (others.includes(owner)) {
      const problem = others.length === 1 && innerProblem(need, profile.installsReleases);
      if (problem) draft.report(owner.construct, problem);
    } else if (
      owner.type !== 'release' ||
      !profile.evaluatesConditions ||
      !owner.release.layers.some(({ when }) => when)
    ) {
      // The operator installs an addon without its conditional layers first, so the object may come only later.
      outer.push({ ...need, owner, others });
    }
  }
  for (const { from, others, why } of distinctBy(outer, keyOf)) {
    if (from.type !== 'rendered') continue;
    draft.renderedCharts.get(from.addon)?.needs.push({ title: others.map(title).join(' or '), reason: why });
  }

  const ownSlips = slips.flatMap((slip) => {
    const { owner } = slip.from;
    if (owner.type !== 'rendered') return { ...slip, from: { ...slip.from, owner } };
    const message = describeSlip(slip).replace(titleOf(owner.object), () => titleWithSource(owner));
    draft.report(owner.addon.construct, { check: 'reference', message, fix: slip.fix });
    return [];
  });
  const blocking = outer.flatMap((need) => blockingNeed(need, profile.installsReleases) ?? []);
  const stuck = checkInstall(draft, plan, { needs: references?.needs ?? [], slips: ownSlips }, blocking);

  const late = outer.filter(({ owner, others }) => {
    const waitsByItself = owner.type === 'release' && profile.evaluatesConditions && owner.release.waitFor?.length;
    return !stuck.includes(owner) && !waitsByItself && others.every((other) => timing.of(other, owner) !== 'before');
  });
  const problems = late.flatMap((need) => {
    const isAfter = need.others.every((other) => timing.of(other, need.owner) === 'after');
    return isAfter || need.lacks ? { need, isAfter } : [];
  });
  for (const { need, isAfter } of distinctBy(problems, (problem) => keyOf(problem.need))) {
    const when = isAfter ? 'is installed later' : 'may be installed later';
    const message = `${need.why}, and ${title(need.others[0])} ${when}. ${outcomeOf(need, profile.installsReleases)}.`;
    draft.report(need.owner.construct, { check: 'chart-order', message, fix: fixFor(need) });
  }
}

/** One dependency mends all needs of one unit for another. */
function keyOf({ owner, others, lacks }: OuterNeed): string {
  return JSON.stringify([lacks, ...[owner, ...others].map((unit) => unit.construct.node.path)]);
}

const isOptional = ({ from, lacks }: ChartNeed): boolean =>
  lacks === 'CRD' && from.type === 'rendered' && from.isOptional === true;

/** The need as the simulation of the install takes it, if the unit cannot be finished without it. */
function blockingNeed(need: OuterNeed, installsReleases: boolean): OwnerNeed<Unit> | undefined {
  const { from, owner, others: anyOf, lacks, why } = need;
  if (isOptional(need) || (from.type === 'rendered' && !lacks && !from.placement?.until)) return undefined;
  // Helm fails at what it waits for. Argo CD has applied an Application long before it comes to the chart's objects.
  const isFatal = from.type === 'rendered' ? installsReleases : lacks !== undefined;
  const fix = fixFor(need);
  // A chart's objects are there before the chart is ready, so two charts may need each other's.
  const event = anyOf.some(({ type }) => type === 'release') ? 'applied' : 'ready';
  return {
    owner,
    anyOf,
    blocks: isFatal && (lacks || isHook(objectOf(from))) ? 'applied' : 'ready',
    event,
    why: () => why,
    fix,
  };
}

function objectOf(owner: ChartNeed['from']): Parameters<typeof isHook>[0] {
  return owner.type === 'release' ? { metadata: {} } : owner.object;
}

function outcomeOf(need: ChartNeed, installsReleases: boolean): string {
  if (isOptional(need)) {
    const until = installsReleases ? 'its next upgrade' : 'Argo CD renders it again';
    return `Without the CRD, the chart silently leaves the object out until ${until}`;
  }
  if (!need.lacks) return 'Until then, it does not become ready';
  return `Without the ${need.lacks}, ${installsReleases ? 'a first apply fails' : 'its sync fails, and may run out of retries'}`;
}

function fixFor({ owner, others: [other] }: OuterNeed): string {
  const [own, theirs] = [owner, other].map((unit) => unit.construct.node.path);
  // The target owns a namespace that nobody has declared.
  if (owner.construct.node.scopes.includes(other.construct))
    return `Declare that Namespace as an object, and add it to the \`dependsOn\` of ${own}.`;
  const add = `Add ${theirs} to the \`dependsOn\` of ${own}`;
  return follows(other, owner) ? `${add}, and remove the dependency that puts ${theirs} after it.` : `${add}.`;
}

/** A need that one chart has of itself. */
function innerProblem(need: ChartNeed, installsReleases: boolean): Problem | undefined {
  const { from, anyOf, lacks, why } = need;
  if (from.type !== 'rendered' || !anyOf.every((other) => other.type === 'rendered')) return undefined;
  const rankOf = ({ placement }: ChartObject): number => placement?.wave?.rank ?? 0;
  const first = anyOf.reduce((earliest, other) => (rankOf(other) < rankOf(earliest) ? other : earliest));
  if (lacks === 'CRD') {
    // Argo CD applies a CRD before the first object of its kind. Helm looks up the kinds of a release before anything else.
    if (!installsReleases || rankOf(first) === -Infinity || (isHook(from.object) && rankOf(first) <= rankOf(from)))
      return undefined;
    const message = `${why}, which Helm creates only with the release itself (${first.source}).`;
    const fix = 'Switch the object off for the first install, or install the CRD by itself, before the addon.';
    return isOptional(need)
      ? { check: 'chart-order', message: `${message} ${outcomeOf(need, true)}.`, fix }
      : { check: 'deadlock', message: `a first install cannot finish: ${message}`, fix };
  }
  if (rankOf(first) <= rankOf(from) || !(lacks ?? from.placement?.until)) return undefined;
  const [own, theirs] = [from, first].map(({ placement }) => placement?.wave?.name);
  return {
    check: 'deadlock',
    message: `a first install cannot finish: ${why}, but it is in ${own}, and ${titleWithSource(first)} comes only in ${theirs}.`,
    fix: "Switch the earlier object off in the addon's values, or give it what it needs from outside the chart.",
  };
}
