// What each object needs of the others, given its references.
import { append, remember } from '../../values/collections';
import { getPath, listAt } from '../../values/json';
import { isKind } from '../kinds';
import { startsPods } from '../pod-templates';
import { describeLink } from '../references/describe';
import type { Resolved } from '../references/resolve';
import { CLAIM, type Link, type Member } from '../references/types';
import type { Item, Need, OpenItem } from './install';

/** A need between the owners of members. */
export interface OwnerNeed<Owner> extends Omit<Need, 'anyOf'> {
  readonly owner: Owner;
  readonly anyOf: readonly Owner[];
}

export function needsOf<Owner>(links: readonly Link<Owner>[]): OwnerNeed<Owner>[] {
  const owners = new Map<Link<Owner>['to'], Owner[]>();
  return links
    .filter(({ ifMissing }) => ifMissing !== 'harmless')
    .map((link): OwnerNeed<Owner> => ({
      owner: link.from.owner,
      blocks: link.ifMissing === 'refused' && !link.from.outline ? 'applied' : 'ready',
      event: 'ready',
      anyOf: remember(owners, link.to, () => link.to.map(({ owner }) => owner)),
      why: () => describeLink(link),
    }));
}

/**
 * Returns a test for links whose two ends may need each other. A claim may wait for its first pod, and a Certificate
 * for the route that answers its HTTP challenge.
 */
export function mayBeMutual<Owner>(links: readonly Link<Owner>[]): (link: Link<Owner>) => boolean {
  const usesHttp = ({ object }: Member<Owner>): boolean =>
    listAt(object, 'spec', 'acme', 'solvers').some((solver) => getPath(solver, 'http01'));
  const withoutChallenge = new Set(
    links.filter(({ kind, to }) => kind.endsWith('Issuer') && !to.some(usesHttp)).map(({ from }) => from),
  );
  const mayWait = (named: Member<Owner>): boolean =>
    named.object.kind === CLAIM || (named.object.kind === 'Certificate' && !withoutChallenge.has(named));
  return ({ order, from, to }) => order === 'together' && startsPods(from.object) !== false && to.some(mayWait);
}

/** Gives each item its needs. What has no item is applied by somebody else, so a need that it could meet is met. */
export function addNeeds<Owner>(needs: readonly OwnerNeed<Owner>[], items: ReadonlyMap<Owner, OpenItem>): void {
  const choices = new Map<readonly Owner[], Item[]>();
  for (const { owner, anyOf: owners, blocks, event, why, fix } of needs) {
    const anyOf = remember(choices, owners, () => owners.flatMap((other) => items.get(other) ?? []));
    if (anyOf.length === owners.length) items.get(owner)?.needs.push({ anyOf, blocks, event, why, fix });
  }
}

/** A claim whose class has `WaitForFirstConsumer` is bound only once a pod that mounts it exists. */
export function firstConsumerNeeds<Owner>({ links, opaque }: Resolved<Owner>): OwnerNeed<Owner>[] {
  const waiting = links.filter(
    ({ from, to }) =>
      isKind(from.object, '', CLAIM) &&
      to.every(({ object }) => getPath(object, 'volumeBindingMode') === 'WaitForFirstConsumer'),
  );
  if (waiting.length === 0) return [];
  const users = new Map<Member<Owner>, Member<Owner>[]>();
  for (const { from, to, kind } of links) if (kind === CLAIM) for (const claim of to) append(users, claim, from);
  const mayMount = new Map<string, Member<Owner>[]>();
  const placeOf = ({ cluster, object }: Member<Owner>): string => `${cluster}\n${object.metadata.namespace}`;
  for (const member of opaque) append(mayMount, placeOf(member), member);

  return waiting.flatMap(({ from: claim }): OwnerNeed<Owner> | [] => {
    const known = (users.get(claim) ?? []).filter(({ object }) => startsPods(object) !== false);
    // A volume that names the claim is bound to it at once.
    if (known.some(({ object }) => object.kind === 'PersistentVolume')) return [];
    // Any chart or unknown kind in the namespace could mount a claim that has no other user.
    const consumers = known.length > 0 ? known : (mayMount.get(placeOf(claim)) ?? []);
    const why = `its class has WaitForFirstConsumer, ${consumers.length > 0 ? 'so it waits for a pod' : 'and no pod that starts with the install mounts it'}`;
    return {
      owner: claim.owner,
      blocks: 'ready',
      event: 'applied',
      anyOf: consumers.map(({ owner }) => owner),
      why: () => why,
    };
  });
}

/** Argo CD calls a paused Deployment or a suspended Job "Suspended", and a wave that holds one never ends. */
export function suspendedNeeds<Owner>(members: readonly Member<Owner>[]): OwnerNeed<Owner>[] {
  const isSuspended = ({ object }: Member<Owner>): boolean =>
    (isKind(object, 'apps', 'Deployment') && getPath(object, 'spec', 'paused') === true) ||
    (isKind(object, 'batch', 'Job') && getPath(object, 'spec', 'suspend') === true);
  const why = (): string => 'it is suspended';
  return members.filter(isSuspended).map(({ owner }) => ({ owner, blocks: 'ready', event: 'ready', anyOf: [], why }));
}
