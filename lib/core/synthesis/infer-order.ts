// Adds the edges that nobody declared: from each reference to what it names, and from a custom resource to its CRD.
import { isKind } from '../../kubernetes/kinds';
import { isHook, ownWave } from '../../kubernetes/readiness/argo-cd';
import { firstConsumerNeeds, mayBeMutual, needsOf, type OwnerNeed } from '../../kubernetes/readiness/needs';
import { describeLink, resolveReferences } from '../../kubernetes/references/resolve';
import { CLAIM, HELM_VALUES } from '../../kubernetes/references/table';
import type { Link, Member, Slip } from '../../kubernetes/references/types';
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

export function inferOrder(draft: Draft): References {
  const members = membersOf(draft);
  const { links, slips } = resolveReferences(members, [...draft.references]);
  const consumerNeeds = firstConsumerNeeds(members, links);
  for (const { owner, anyOf } of consumerNeeds)
    if (anyOf.length === 0 && owner.type === 'object') owner.staysPending = true;

  // If each need is an edge, and the edges alone decide the order, nothing can wait for what comes later.
  let mayStick = consumerNeeds.length > 0 || draft.units.some(isPlacedByHand);
  const dropped = (): void => void (mayStick = true);
  const definitions = definitionEdges(draft, members, links, dropped);
  const edgesOf = edgeMaker(links, dropped);
  // If inferred edges make a cycle, the later ones are dropped.
  addSoftEdges([
    ...draft.softEdges,
    ...definitions.known,
    ...links.filter(({ ifMissing }) => ifMissing !== 'harmless').flatMap(edgesOf),
    ...links.filter(({ ifMissing }) => ifMissing === 'harmless').flatMap(edgesOf),
    ...definitions.guessed,
  ]);
  return { needs: mayStick ? [...definitions.needs, ...needsOf(links), ...consumerNeeds] : [], slips };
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
    };
    const earlier = remember(steps, link.to, () => asOneStep([...new Set(link.to.map(({ owner }) => owner))]));
    return earlier.map((to) => ({ from: link.from.owner, to, inference, dropped }));
  };
}

/** An object moves to a later wave only if it has to: another may need it in a way that no reference shows. */
function timingOf({ from, ifMissing }: Link<Unit>): Inference['reference'] {
  return ifMissing === 'degraded' || ifMissing === 'refused' || from.owner.type === 'release' ? 'after' : 'not before';
}

function membersOf({ units, target, chartObjects }: Draft): Member<Unit>[] {
  const members: Member<Unit>[] = [];
  const withClaims = new Set<string>();
  for (const owner of units) {
    if (owner.type === 'release') continue;
    const { destination: cluster, object } = owner;
    members.push({ owner, cluster, object, keys: owner.type === 'secret' ? Object.keys(owner.data) : undefined });
    if (isKind(object, '', CLAIM)) withClaims.add(`${cluster}\n${object.metadata.namespace}`);
  }
  for (const owner of units) {
    if (owner.type !== 'release') continue;
    const { destination: cluster, release } = owner;
    const { name, namespace, layers } = release;
    const outlines = [...(chartObjects.get(owner.construct) ?? [])];
    if (withClaims.size > 0 && withClaims.has(`${cluster}\n${namespace}`)) {
      const values = layers.map(({ content }) => content.tree);
      outlines.push({ apiVersion: 'v1', kind: HELM_VALUES, metadata: { name, namespace }, values });
    }
    for (const object of outlines) members.push({ owner, cluster, object, outline: true });
  }
  return [...members, ...(target._outlines?.(units) ?? [])];
}
