// Adds the edges that nobody declared: from each reference to what it names, and from a custom resource to its CRD.
import { isHook, ownWave } from '../../kubernetes/readiness/argo-cd';
import {
  firstConsumerNeeds,
  mayBeMutual,
  needsOf,
  suspendedNeeds,
  type OwnerNeed,
} from '../../kubernetes/readiness/needs';
import { describeLink } from '../../kubernetes/references/describe';
import { resolveReferences } from '../../kubernetes/references/resolve';
import { HELM_VALUES, type Link, type Member, type Slip } from '../../kubernetes/references/types';
import { remember } from '../../values/collections';
import type { Draft } from '../model/draft';
import { addSoftEdges, asOneStep, type SoftEdge } from '../model/soft-edges';
import type { Inference, Step, Unit } from '../model/units';
import { definitionEdges } from './definition-edges';

/** What the references between a target's units have shown. */
export interface References {
  /** Empty if the order is sure to meet them all. */
  readonly needs: readonly OwnerNeed<Unit>[];
  readonly slips: readonly Slip<Unit>[];
}

const MAY_MOUNT: Inference = { why: () => 'it may be the first to mount that claim', reference: 'together' };

export function inferOrder(draft: Draft): References {
  const members = membersOf(draft);
  const resolved = resolveReferences(members, [...draft.references]);
  const { links, slips } = resolved;
  const consumerNeeds = firstConsumerNeeds(resolved);
  const ownNeeds = [...consumerNeeds, ...(draft.target._profile.waitsForSuspended ? suspendedNeeds(members) : [])];
  for (const { owner, anyOf } of ownNeeds) if (anyOf.length === 0 && owner.type === 'object') owner.staysPending = true;

  // If each need is an edge, and the edges alone decide the order, nothing can wait for what comes later.
  let mayStick = ownNeeds.length > 0 || draft.units.some(isPlacedByHand);
  const dropped = (): void => void (mayStick = true);
  const definitions = definitionEdges(draft, members, links, dropped);
  const edgesOf = edgeMaker(links, dropped);
  const isCommon = commonToAllAddons(draft, links);
  const harmless = links.filter(({ ifMissing }) => ifMissing === 'harmless');
  // If inferred edges make a cycle, the later ones are dropped.
  addSoftEdges([
    ...draft.softEdges,
    ...definitions.known,
    ...links.filter(({ ifMissing }) => ifMissing !== 'harmless').flatMap(edgesOf),
    ...harmless.filter((link) => !isCommon(link)).flatMap(edgesOf),
    ...consumerNeeds.flatMap(({ owner: to, anyOf }) => anyOf.map((from) => ({ from, to, inference: MAY_MOUNT }))),
    ...definitions.guessed,
    ...harmless.filter(isCommon).flatMap(edgesOf),
  ]);
  return { needs: mayStick ? [...definitions.needs, ...needsOf(links), ...ownNeeds] : [], slips };
}

/**
 * Returns a test for links to a login that every addon uses, such as a mirror's. One of those addons may have to deliver
 * the login, and then cannot wait for it. So these links are the first to be dropped from a cycle.
 */
function commonToAllAddons({ units }: Draft, links: readonly Link<Unit>[]): (link: Link<Unit>) => boolean {
  const users = new Map<Link<Unit>['to'], Set<Unit>>();
  for (const { order, from, to } of links)
    if (order === 'after' && from.owner.type === 'release') remember(users, to, () => new Set()).add(from.owner);
  const addons = units.filter(({ type }) => type === 'release').length;
  return ({ to }) => users.get(to)?.size === addons;
}

function isPlacedByHand(unit: Unit): boolean {
  const { annotations } = (unit.type === 'release' ? unit.release.metadata : unit.object.metadata) ?? {};
  return annotations !== undefined && (isHook({ metadata: { annotations } }) || ownWave({ annotations }) !== undefined);
}

function edgeMaker(links: readonly Link<Unit>[], dropped: () => void): (link: Link<Unit>) => SoftEdge[] {
  const isMutual = mayBeMutual(links);
  const steps = new Map<Link<Unit>['to'], readonly Step[]>();
  return (link) => {
    if (link.order === 'none') return [];
    const inference: Inference = {
      why: () => describeLink(link),
      reference: isMutual(link) ? 'together' : timingOf(link),
      isNeeded: link.ifMissing !== 'harmless',
    };
    const earlier = remember(steps, link.to, () => asOneStep([...new Set(link.to.map(({ owner }) => owner))]));
    return earlier.map((to) => ({ from: link.from.owner, to, inference, dropped }));
  };
}

/** An object moves to a later wave only if it has to: another may need it in a way that no reference shows. */
function timingOf({ from, ifMissing, order }: Link<Unit>): Inference['reference'] {
  if (order === 'after') return order;
  // An addon that waits for long counts as Degraded.
  const canWait = ifMissing === 'harmless' || (ifMissing === 'pending' && from.owner.type !== 'release');
  return canWait ? 'not before' : 'after';
}

export function membersOf({ units, target, chartObjects }: Draft): Member<Unit>[] {
  const canBeNamed =
    chartObjects.size > 0 || units.some((unit) => unit.type !== 'release' && unit.object.kind !== 'Namespace');
  const members = units.flatMap((owner): Member<Unit> | Member<Unit>[] => {
    const cluster = owner.destination;
    if (owner.type !== 'release')
      return { owner, cluster, object: owner.object, data: owner.type === 'secret' ? owner.data : undefined };
    if (!canBeNamed) return [];
    const { name, namespace, layers } = owner.release;
    const spec = layers.map(({ content }) => content.tree);
    const values = { apiVersion: 'v1', kind: HELM_VALUES, metadata: { name, namespace }, spec };
    return [values, ...(chartObjects.get(owner.construct) ?? [])].map((object) => ({
      owner,
      cluster,
      object,
      outline: true,
    }));
  });
  return members.concat(target._outlines?.(units) ?? []);
}
