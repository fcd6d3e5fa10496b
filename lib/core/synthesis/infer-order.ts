// Adds the edges that nobody declared: from each reference to what it names, and from a custom resource to its CRD.
import { groupOf, isCrd, isCustom, isKind, type KubeObject } from '../../kubernetes/kinds';
import { mayBeMutual, needsOf, type OwnerNeed } from '../../kubernetes/readiness/needs';
import { describeLink, resolveReferences } from '../../kubernetes/references/resolve';
import { CLAIM, HELM_VALUES } from '../../kubernetes/references/table';
import type { Link, Member, Slip } from '../../kubernetes/references/types';
import { append, remember } from '../../values/collections';
import { getPath } from '../../values/json';
import type { Draft } from '../model/draft';
import { addSoftEdges, asOneStep, type SoftEdge } from '../model/soft-edges';
import { LOCAL, unitsOf, type Inference, type Step, type Unit } from '../model/units';

/** What the references between a target's units have shown. */
export interface References {
  readonly needs: readonly OwnerNeed<Unit>[];
  readonly slips: readonly Slip<Unit>[];
}

export function inferOrder(draft: Draft): References {
  const members = membersOf(draft);
  const { links, slips } = resolveReferences(members, [...draft.references]);
  const needs = needsOf(members, links);
  for (const { owner, anyOf } of needs) if (anyOf.length === 0 && owner.type === 'object') owner.staysPending = true;

  const definitions = findDefinitions(draft, members, links);
  const isMutual = mayBeMutual(links);
  const steps = new Map<Link<Unit>['to'], readonly Step[]>();
  const edgesOf = (link: Link<Unit>): SoftEdge[] => {
    if (link.order === 'none') return [];
    const inference: Inference = { why: () => describeLink(link), reference: isMutual(link) ? 'together' : timingOf(link) };
    const earlier = remember(steps, link.to, () => asOneStep([...new Set(link.to.map(({ owner }) => owner))]));
    return earlier.map((to) => ({ from: link.from.owner, to, inference }));
  };
  // If inferred edges make a cycle, the later ones are dropped.
  addSoftEdges([
    ...draft.softEdges,
    ...definitions.known,
    ...links.filter(({ ifMissing }) => ifMissing !== 'harmless').flatMap(edgesOf),
    ...links.filter(({ ifMissing }) => ifMissing === 'harmless').flatMap(edgesOf),
    ...definitions.guessed,
  ]);
  return { needs: [...definitions.needs, ...needs], slips };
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

interface Definitions {
  /** Edges to the CRD or the addon that defines a custom resource's group. */
  readonly known: SoftEdge[];
  /** If that is unknown, the resource follows all addons of its cluster. */
  readonly guessed: SoftEdge[];
  readonly needs: OwnerNeed<Unit>[];
}

function findDefinitions({ units, target }: Draft, members: readonly Member<Unit>[], links: Link<Unit>[]): Definitions {
  const definers = new Map<string, Unit[]>();
  for (const unit of units) {
    const groups =
      unit.type === 'release'
        ? ['*', ...unit.release.apiGroups]
        : [isCrd(unit.object) ? getPath(unit.object, 'spec', 'group') : undefined];
    for (const group of groups) if (typeof group === 'string') append(definers, `${unit.destination}\n${group}`, unit);
  }
  const named = new Set([...new Set(links.map(({ to }) => to))].flat());
  const steps = new Map<string, readonly Step[]>();
  const ofKind = new Map<string, Unit[]>();
  const found: Definitions = { known: [], guessed: [], needs: [] };

  for (const member of members) {
    const { owner: from, cluster, object, outline } = member;
    if (!isCustom(object) || from.type === 'release' || cluster !== from.destination) continue;
    const group = groupOf(object);
    const isServed = cluster === LOCAL && target._profile.servedGroups?.includes(group);
    // An AppProject must not wait for addons, since that would hold back all the addons in it.
    if (isServed && named.has(member)) continue;
    const own = `${cluster}\n${group}`;
    const edges = (key: string, why: string): SoftEdge[] =>
      remember(steps, key, () => asOneStep(definers.get(key) ?? [])).map((to) => ({
        from,
        to,
        inference: { why: () => why },
      }));
    if (definers.has(own)) {
      const why = `it needs the CRD of ${object.kind}`;
      found.known.push(...edges(own, why));
      const anyOf = remember(ofKind, `${own}\n${object.kind}`, () => definersOf(object, definers.get(own) ?? []));
      if (anyOf.length > 0 && !isServed)
        found.needs.push({ owner: from, blocks: 'applied', event: 'ready', anyOf, why: () => why });
    } else if (!outline && !from.after.some((step) => unitsOf(step).some(({ type }) => type === 'release'))) {
      found.guessed.push(...edges(`${cluster}\n*`, `no addon lists ${group} in \`apiGroups\`, so any may install it`));
    }
  }
  return found;
}

function definersOf({ kind }: KubeObject, ofGroup: readonly Unit[]): Unit[] {
  return ofGroup.filter((unit) => unit.type === 'release' || getPath(unit.object, 'spec', 'names', 'kind') === kind);
}
