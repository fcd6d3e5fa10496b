// Follows the references of each object to the other objects of its cluster.
import { append } from '../../values/collections';
import { getKey } from '../../values/json';
import { groupOf, qualifiedKind } from '../kinds';
import { startsPods } from '../pod-templates';
import { Catalog } from './catalog';
import { mentionFinder, type Mention } from './mentions';
import { keySlip, nameSlip } from './slips';
import { ALWAYS_THERE } from './table';
import {
  ANY_KIND,
  ANY_NAMESPACE,
  bareKind,
  UNNAMED,
  type Holder,
  type Link,
  type Member,
  type Reference,
  type Slip,
} from './types';

export interface Resolved<Owner> {
  readonly links: Link<Owner>[];
  readonly slips: Slip<Owner>[];
  /** The members that may use anything in their namespace: addons, and custom resources that no row knows. */
  readonly opaque: readonly Member<Owner>[];
}

interface Resolution<Owner> extends Pick<Resolved<Owner>, 'links' | 'slips'> {
  readonly catalog: Catalog<Owner>;
  /** What each member passes on to those that need it. */
  readonly passedOn: Map<Member<Owner>, Link<Owner>[]>;
}

/** A reference to what is not among the members gives nothing, since that may exist already. */
export function resolveReferences<Owner>(
  members: readonly Member<Owner>[],
  teamRows: readonly Reference[] = [],
): Resolved<Owner> {
  const { mentionsIn, isOpaque } = mentionFinder(teamRows);
  const catalog = new Catalog<Owner>();
  const mentions = members.map((member) => {
    catalog.add(member, qualifiedKind(member.object), member.object.metadata.name);
    const found = mentionsIn(member.object);
    found.forEach(({ row, name }) => row.makes && catalog.addMade(member, row.makes, name));
    return found;
  });
  const resolution: Resolution<Owner> = { catalog, links: [], slips: [], passedOn: new Map() };
  mentions.forEach((all, index) =>
    all.forEach((mention) => follow(members[index] as Member<Owner>, mention, all, resolution)),
  );
  const { links, slips, passedOn } = resolution;
  const inherited = passedOn.size > 0 ? links.flatMap((link) => inheritedThrough(link, passedOn)) : [];
  return { links: links.concat(inherited), slips, opaque: members.filter(({ object }) => isOpaque(object)) };
}

function follow<Owner>(
  from: Member<Owner>,
  mention: Mention,
  all: readonly Mention[],
  resolution: Resolution<Owner>,
): void {
  const { row, holder, path, isGuess } = mention;
  const { catalog, links, slips, passedOn } = resolution;
  const beside: Holder = path.at(-1) === 'name' ? holder : {};
  const kind = kindNamed(mention.kinds, beside);
  // Where the model has nothing of the kind, or of one that could be meant, nothing can match or nearly match.
  if (kind === undefined || !(catalog.hasKind(kind) || mention.kinds.some((each) => catalog.hasKind(each)))) return;
  // Only a row's own `toNames` gives a name with its namespace.
  const slash = row.toNames ? mention.name.indexOf('/') : -1;
  const name = mention.name.slice(slash + 1);
  const given = slash < 0 ? beside.namespace : mention.name.slice(0, slash);
  if (given && typeof given !== 'string') return;
  const own = from.object.metadata.namespace || 'default';
  const namespaces = given ? [given as string] : (row.namespaces?.(own) ?? [own]);
  const scope = { cluster: from.cluster, kind, namespaces };
  const to = catalog.find(scope, name);
  const isAlwaysThere = getKey(ALWAYS_THERE, bareKind(kind))?.includes(name);
  if (!to) {
    const slip =
      isGuess || row.passesOn || row.order === 'after' || isAlwaysThere || name === UNNAMED
        ? undefined
        : nameSlip(from, mention, all, catalog, scope);
    return void (slip && slips.push(slip));
  }
  if (to.some(({ owner }) => owner === from.owner)) return;

  // What turns up only in a last search of all namespaces may be a namesake.
  const isDoubtful = namespaces.indexOf(ANY_NAMESPACE) > 0 && to[0]?.object.metadata.namespace !== namespaces[0];
  const isNeeded = holder.optional !== true && !isAlwaysThere && !isDoubtful && startsPods(from.object) !== false;
  const ifMissing = isNeeded ? (row.ifMissing ?? 'pending') : 'harmless';
  const link: Link<Owner> = { from, to, ifMissing, order: row.order, path, kind: bareKind(kind), name };
  if (row.passesOn) return append(passedOn, from, link);
  links.push(link);
  const workloads = row.callsService ? to.flatMap((service) => catalog.behind(service)) : [];
  if (workloads.length > 0) links.push({ ...link, to: workloads });
  const slip = typeof beside.key === 'string' && holder.optional !== true && keySlip(link, beside.key);
  if (slip) slips.push(slip);
}

/** The one of a row's kinds that the fields beside a name choose. */
function kindNamed(kinds: readonly string[], { kind, group, apiGroup, apiVersion }: Holder): string | undefined {
  const given = group ?? apiGroup ?? (typeof apiVersion === 'string' ? groupOf({ apiVersion }) : undefined);
  const suffix = typeof given === 'string' && given !== '' && given !== 'core' ? `.${given}` : '';
  if (kinds[0] === ANY_KIND) return typeof kind === 'string' ? kind + suffix : undefined;
  const chosen = kind ? kinds.find((each) => bareKind(each) === kind) : kinds[0];
  return suffix === '' || chosen?.endsWith(suffix) ? chosen : undefined;
}

/** What an object needs because the one that it names passes that on, as an issuer passes on its solver's needs. */
function inheritedThrough<Owner>(link: Link<Owner>, passedOn: Resolution<Owner>['passedOn']): Link<Owner>[] {
  const links = [link];
  const seen = new Set([link.from]);
  for (const { to, ifMissing } of links) {
    const through = to[0] as Member<Owner>;
    if (ifMissing === 'harmless' || to.length > 1 || seen.has(through)) continue;
    seen.add(through);
    for (const passed of passedOn.get(through) ?? []) links.push({ ...passed, from: link.from, through });
  }
  return links.slice(1).filter(({ to }) => !to.includes(link.from));
}
