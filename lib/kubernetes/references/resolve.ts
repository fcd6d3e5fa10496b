// Follows the references of each object to the other objects of its cluster.
import { append } from '../../values/collections';
import { formatPath, getPath, isMap, type KeyPath } from '../../values/json';
import { lazy } from '../../values/lazy';
import { quoteText } from '../../values/quoting';
import { suggest } from '../../values/suggest';
import { qualifiedKind, titleOf } from '../kinds';
import { DATA_KEY, fits } from '../names';
import { startsPods } from '../pod-templates';
import { ANY_NAMESPACE, Catalog, type Scope } from './catalog';
import { parseField, visitFields } from './fields';
import { HELM_VALUES, REFERENCES } from './table';
import { UNNAMED, type Link, type Member, type Reference, type ReferenceRow, type Slip } from './types';

export interface Resolved<Owner> {
  readonly links: Link<Owner>[];
  readonly slips: Slip<Owner>[];
}

type Holder = Readonly<Record<string, unknown>>;

interface ParsedRow {
  readonly row: ReferenceRow;
  readonly steps: readonly string[];
  readonly kinds: readonly string[];
}

/** A name that a field holds. */
interface Mention {
  readonly parsed: ParsedRow;
  readonly holder: Holder;
  readonly path: KeyPath;
  readonly name: string;
}

/** Every cluster has objects of these names, so none of them is a slip for another. */
const ALWAYS_THERE = new Set([UNNAMED, 'default', 'view', 'edit', 'admin', 'cluster-admin', 'kube-root-ca.crt']);

const ownRows = lazy(() => byKind(REFERENCES));

/** A reference to what is not among the members gives nothing, since that may exist already. */
export function resolveReferences<Owner>(
  members: readonly Member<Owner>[],
  teamRows: readonly Reference[] = [],
): Resolved<Owner> {
  const tables = [ownRows(), byKind(teamRows)];
  const catalog = new Catalog<Owner>();
  const mentions = members.map((member) => {
    const kind = qualifiedKind(member.object);
    catalog.add(member, kind, member.object.metadata.name);
    const found: Mention[] = [];
    for (const table of tables) for (const parsed of table.get(kind) ?? []) findMentions(member, parsed, found);
    for (const { parsed, name } of found) if (parsed.row.makes) catalog.add(member, parsed.row.makes, name);
    return found;
  });
  const resolved: Resolved<Owner> = { links: [], slips: [] };
  members.forEach((member, index) => {
    const all = mentions[index] as Mention[];
    for (const mention of all) follow(member, mention, all, catalog, resolved);
  });
  return resolved;
}

function byKind(rows: readonly ReferenceRow[]): Map<string, ParsedRow[]> {
  const table = new Map<string, ParsedRow[]>();
  for (const row of rows)
    append(table, row.kind, { row, steps: parseField(row.field), kinds: [row.names ?? []].flat() });
  return table;
}

function findMentions({ object }: Member<unknown>, parsed: ParsedRow, found: Mention[]): void {
  const { toNames, when } = parsed.row;
  visitFields(object, parsed.steps, (value, holder, path) => {
    const text = typeof value === 'string' ? value : undefined;
    // A field that holds a token names something, but nobody can tell what.
    if (text === undefined && (!toNames || (value ?? undefined) !== undefined)) return;
    if (when && !when(object, holder)) return;
    for (const name of toNames ? toNames(text, object) : [text]) {
      if (name) found.push({ parsed, holder, path: [...path], name });
    }
  });
}

function follow<Owner>(
  from: Member<Owner>,
  { parsed: { row, steps, kinds }, holder, path, name }: Mention,
  all: readonly Mention[],
  catalog: Catalog<Owner>,
  { links, slips }: Resolved<Owner>,
): void {
  const beside: Holder = steps.at(-1) === 'name' ? holder : {};
  const kind = beside.kind ? kinds.find((each) => bare(each) === beside.kind) : kinds[0];
  const namespace =
    beside.namespace || (row.anyNamespace ? ANY_NAMESPACE : from.object.metadata.namespace) || 'default';
  if (kind === undefined || typeof namespace !== 'string') return;
  const scope: Scope = { cluster: from.cluster, kind, namespace };
  const to = catalog.find(scope, name);
  if (!to) {
    const fix = ALWAYS_THERE.has(name) ? undefined : guess(catalog, scope, name, kinds, all);
    if (fix) slips.push({ from, path, problem: `names the ${bare(kind)} "${name}", which is not defined here`, fix });
    return;
  }
  if (to.some(({ owner }) => owner === from.owner)) return;

  const isNeeded = holder.optional !== true && startsPods(from.object) !== false;
  const ifMissing = isNeeded ? (row.ifMissing ?? 'pending') : 'harmless';
  const link = { from, to, ifMissing, order: row.order, path, kind: bare(kind), name };
  links.push(link);
  const workloads = row.callsService ? to.flatMap((service) => catalog.behind(service)) : [];
  if (workloads.length > 0) links.push({ ...link, to: workloads });

  const { key } = beside;
  const keys = typeof key === 'string' && holder.optional !== true ? to.map(keysOf) : [];
  // An object without keys is filled in by a controller.
  if (keys.length > 0 && keys.every((known) => known.length > 0 && !known.includes(key as string))) {
    const problem = `is ${quoteText(key as string)}, and the ${bare(kind)} "${name}" has no such key`;
    slips.push({
      from,
      path: [...path.slice(0, -1), 'key'],
      problem,
      fix: suggest(
        key as string,
        keys.flat().filter((each) => fits(each, DATA_KEY)),
      ),
    });
  }
}

function guess(
  catalog: Catalog<unknown>,
  scope: Scope,
  name: string,
  kinds: readonly string[],
  all: readonly Mention[],
): string | undefined {
  const otherKind = kinds.find((kind) => catalog.find({ ...scope, kind }, name));
  if (otherKind) return `Did you mean the ${bare(otherKind)} of that name? Then set \`kind: ${bare(otherKind)}\`.`;
  // An object that uses both names tells them apart.
  const meant = catalog.similar(scope, name).find((other) => !all.some((mention) => mention.name === other));
  return meant && `Did you mean "${meant}"?`;
}

function keysOf({ object, keys }: Member<unknown>): readonly string[] {
  if (keys || object.apiVersion !== 'v1') return keys ?? [];
  const maps = ['data', 'stringData', 'binaryData'].map((field) => getPath(object, field) ?? {});
  return maps.every(isMap) ? maps.flatMap((map) => Object.keys(map)) : [];
}

function bare(kind: string): string {
  const dot = kind.indexOf('.');
  return dot < 0 ? kind : kind.slice(0, dot);
}

/** Why one object follows another, as a clause about the first. */
export function describeLink({ from, path, kind, name }: Link<unknown>): string {
  if (from.object.kind === HELM_VALUES) return `its values name the ${kind} "${name}"`;
  const whose = from.outline ? `its ${from.object.kind}` : 'it';
  if (name === UNNAMED) return `${whose} needs ${kind === 'IPAddressPool' ? 'an address' : `the default ${kind}`}`;
  return `${from.outline ? whose : `\`${formatPath(path)}\``} names the ${kind} "${name}"`;
}

export function describeSlip({ from, path, problem }: Slip<unknown>): string {
  if (from.object.kind === HELM_VALUES) return `a key of its values ${problem}.`;
  return `${from.outline ? `its ${from.object.kind}` : `${titleOf(from.object)}: \`${formatPath(path)}\``} ${problem}.`;
}
