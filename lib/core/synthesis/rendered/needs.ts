// What rendered objects need of the rest of the model, and what the rest needs of them.
import { groupOf, isCustom, isKind, qualifiedKind, titleOf, type KubeObject } from '../../../kubernetes/kinds';
import { readinessOf } from '../../../kubernetes/readiness/table';
import { describeLink } from '../../../kubernetes/references/describe';
import { resolveReferences } from '../../../kubernetes/references/resolve';
import type { Member, Slip } from '../../../kubernetes/references/types';
import { append } from '../../../values/collections';
import type { Plan } from '../../fleet/plan';
import type { Draft } from '../../model/draft';
import type { ChartObject } from '../../model/renderings';
import { LOCAL, type Unit } from '../../model/units';
import { membersOf } from '../infer-order';
import { crdsAmong, kindOfCrd } from './load';

export type Owner = Unit | ChartObject;

export interface ChartNeed {
  readonly from: Owner;
  /** Any one of them will do. */
  readonly anyOf: readonly Owner[];
  /** Set if the API server refuses the object without it. Otherwise the object only waits. */
  readonly lacks?: 'CRD' | 'namespace';
  /** A clause about the unit of `from`. */
  readonly why: string;
}

export const unitOf = (owner: Owner): Unit => (owner.type === 'rendered' ? owner.addon : owner);
const isRendered = (owner: Owner): boolean => owner.type === 'rendered';

/** Gives the needs that have a rendered object at one end, and the slips of all objects. */
export function chartNeeds(draft: Draft, plan: Plan): { needs: ChartNeed[]; slips: Slip<Owner>[] } {
  const members: Member<Owner>[] = membersOf(draft);
  for (const [{ destination: cluster }, { objects }] of draft.renderedCharts) {
    for (const owner of objects) if (owner.placement) members.push({ owner, cluster, object: owner.object });
  }
  const { links, slips } = resolveReferences(members, [...draft.references]);
  const named = links.flatMap((link): ChartNeed | [] => {
    const { from, to, ifMissing } = link;
    const anyOf = to.map(({ owner }) => owner);
    // An object that has no state of readiness, such as a binding, starts to work whenever the other one arrives.
    if (ifMissing === 'harmless' || !readinessOf(from.object) || ![from.owner, ...anyOf].some(isRendered)) return [];
    if (from.owner.type !== 'rendered') return { from: from.owner, anyOf, why: describeLink(link) };
    const clause = describeLink({ ...link, from: { ...from, outline: true }, through: undefined });
    return { from: from.owner, anyOf, why: clause.replace(`its ${from.object.kind}`, () => subjectOf(from)) };
  });
  return { needs: [...prerequisites(draft, plan, members), ...named], slips };
}

function subjectOf({ owner, object }: Member<Owner>): string {
  return owner.type === 'rendered' ? `its ${titleOf(object)} (${owner.source})` : 'it';
}

/** The CRD and the namespace of each object, where the model has them. */
function prerequisites({ units, target }: Draft, plan: Plan, members: readonly Member<Owner>[]): ChartNeed[] {
  const makers = new Map<string, Owner[]>();
  const real = members.filter(({ outline }) => !outline);
  for (const { cluster, object, owner } of crdsAmong(real))
    append(makers, `${cluster} kind ${kindOfCrd(object)}`, owner);
  for (const { cluster, object, owner } of real)
    if (isKind(object, '', 'Namespace')) append(makers, `${cluster} namespace ${object.metadata.name}`, owner);
  for (const unit of units) {
    if (unit.type !== 'release') continue;
    const { destination, release } = unit;
    for (const group of release.apiGroups) append(makers, `${destination} group ${group}`, unit);
    if (plan.leavesNamespaceTo(unit)) append(makers, `${destination} namespace ${release.namespace}`, unit);
  }
  const isServed = (cluster: string, object: KubeObject): boolean =>
    !isCustom(object) || (cluster === LOCAL && target._profile.servedGroups?.includes(groupOf(object)) === true);

  return real.flatMap((member) => {
    const { owner: from, cluster, object } = member;
    const need = (lacks: ChartNeed['lacks'], anyOf: readonly Owner[] | undefined, what: string): ChartNeed[] =>
      anyOf && [from, ...anyOf].some(isRendered) ? [{ from, anyOf, lacks, why: `${subjectOf(member)} ${what}` }] : [];
    const definers = isServed(cluster, object)
      ? undefined
      : (makers.get(`${cluster} kind ${qualifiedKind(object)}`) ?? makers.get(`${cluster} group ${groupOf(object)}`));
    const { namespace } = object.metadata;
    // The order has put each unit after its own namespace.
    const isElsewhere = from.type === 'rendered' && namespace !== from.addon.release.namespace;
    return [
      ...need('CRD', definers, `needs the CRD of ${object.kind}`),
      ...need(
        'namespace',
        isElsewhere ? makers.get(`${cluster} namespace ${namespace}`) : undefined,
        'is in that namespace',
      ),
    ];
  });
}
