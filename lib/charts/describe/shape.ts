// Joins all that is known of a position in a chart's values into one shape.
import { unlessEmpty } from '../../values/collections';
import { compareText, getPath, isMap, listAt, mapAt, type Json } from '../../values/json';
import type { ValueShape } from '../facts';
import type { Commented } from './comment-keys';
import { ANY, type Usage, type Use } from './flow';
import type { SchemaPlace } from './schema-place';
import { typesOf } from './value-types';

/** Maps whose keys the user chooses, so that no key there is a misspelling. */
const USER_KEYS = /(annotations|labels|nodeSelector|^env|Env|EnvVars)$/i;
/** Maps that hold a type of Kubernetes. */
const KUBERNETES_TYPE =
  /(resources|securityContext|probe|strategy|affinity|tolerations|behavior|egress|ingress|volumes?|mounts)$/i;
/** Keeps the shape finite and small where a schema refers to the types of Kubernetes. */
const MAX_DEPTH = 12;

/** What one chart knows of a position. A parent and its subchart each have their own, and so does each under `global`. */
export interface Source {
  readonly defaults: readonly Json[];
  readonly usages: readonly Usage[];
  readonly schema?: SchemaPlace;
  readonly comments?: Commented;
}

export interface Position {
  readonly path: readonly string[];
  readonly sources: readonly Source[];
  /** Whether all the templates that could read it are known. */
  readonly isRead: boolean;
  /** Whether an enclosing map is written out whole. */
  readonly isPassedOn?: boolean;
}

export function sourceAt({ defaults, usages, schema, comments }: Source, key: string): Source {
  return {
    defaults: defaults.map((value) => getPath(value, key)).filter((value) => value !== undefined),
    usages: usages.flatMap(({ keys }) => [keys.get(key) ?? [], keys.get(ANY) ?? []].flat()),
    schema: schema?.at(key),
    comments: comments?.keys.get(key),
  };
}

/** @param given The shapes of keys that are described apart, such as subcharts. */
export function shapeOf(position: Position, given: ReadonlyMap<string, ValueShape> = new Map()): ValueShape {
  const { path, sources, isPassedOn } = position;
  if (path.length > MAX_DEPTH) return {};
  const usages = sources.flatMap((source) => source.usages);
  const uses = new Set<Use>([...usages.flatMap((usage) => [...usage.uses]), ...(isPassedOn ? ['whole' as const] : [])]);
  const defaults = sources.flatMap((source) => source.defaults);
  const examples = sources.flatMap(({ comments }) => comments?.examples ?? []);
  const hasFields = usages.some(({ keys }) => [...keys.keys()].some((key) => key !== ANY));
  const declared = sources.map(({ schema }) => schema?.types()).find((types) => types !== undefined);
  const { types, textLike } = declared
    ? { types: [...new Set(declared)].sort(), textLike: undefined }
    : typesOf({ path, defaults, examples, uses, hasFields });
  const inner = { ...position, isPassedOn: uses.has('whole') };
  return {
    types,
    textLike,
    enum: sources.map(({ schema }) => schema?.values()).find((values) => values !== undefined),
    ...(types?.includes('object') === false ? {} : keysOf(inner, given)),
    items: types?.includes('array') === false ? undefined : itemsOf(inner),
  };
}

function keysOf(position: Position, given: ReadonlyMap<string, ValueShape>): ValueShape {
  const { path, sources, isRead, isPassedOn } = position;
  const usages = sources.flatMap((source) => source.usages);
  const read = usages.flatMap(({ keys }) => [...keys.keys()]);
  const listed = sources.flatMap(({ defaults, schema }) => [
    ...defaults.flatMap((value) => Object.keys(mapAt(value))),
    ...(schema?.keys() ?? []),
  ]);
  const closed = sources.find(({ schema }) => schema?.isClosed())?.schema;
  const isNamed = !closed && (read.includes(ANY) || sources.some(({ schema }) => schema?.others()));
  const isOpen = !closed && (isNamed || isPassedOn === true || sources.some(({ schema }) => schema?.isUnknown()));
  const others = isNamed
    ? shapeOf(anyOf(position, (source) => ({ defaults: [], schema: source.schema?.others() })))
    : {};
  if (listed.length + read.length + given.size === 0 && !isNamed && !closed && path.length > 0) return {};
  // In an open map, a comment is only an example, and adds nothing to what is allowed.
  const commented = isOpen ? [] : sources.flatMap(({ comments }) => [...(comments?.keys.keys() ?? [])]);
  const names = new Set(closed?.keys() ?? [...listed, ...read, ...commented, ...given.keys()]);
  names.delete(ANY);
  const isFree = !closed && USER_KEYS.test(path.at(-1) ?? '') && (isOpen || read.length === 0);
  // A key with a domain, such as prometheus.io/scrape, has one right spelling even among the user's own keys.
  for (const name of isFree ? names : []) {
    if (!name.includes('/') && !read.includes(name) && !sources.some(({ schema }) => schema?.keys().includes(name)))
      names.delete(name);
  }
  const shapeAt = (key: string): ValueShape =>
    given.get(key) ?? shapeOf({ ...position, path: [...path, key], sources: sources.map((it) => sourceAt(it, key)) });
  const keys = Object.fromEntries([...names].sort(compareText).map((key) => [key, shapeAt(key)]));
  if ((isOpen || isFree) && names.size === 0 && isBlank(others)) return {};
  if (isOpen || isFree)
    return { keys, others, fields: (!isFree && holdsFields(position, names, isNamed)) || undefined };
  // If no template reads a key of this map, something that was not followed may do so. If the chart lists none, the
  // map is presented to its users as free-form.
  const isComplete = isRead && (path.length === 0 || (read.length > 0 && listed.length > 0));
  return closed || isComplete ? { keys } : { keys, others, incomplete: true };
}

/** Whether the keys of an open map come from a fixed set: a type of Kubernetes, or the chart's own options. */
function holdsFields({ path, sources }: Position, names: ReadonlySet<string>, isNamed: boolean): boolean {
  const isInSchema = sources.some(({ schema }) => schema?.keys().length && !schema.others() && !schema.isUnknown());
  // A loop over a map of maps finds entries that the user names. A loop over scalars only copies them.
  const hasScalar = sources.some(({ defaults }) => defaults.some((it) => !Object.values(mapAt(it)).every(isMap)));
  if (isInSchema && hasScalar) return true;
  const read = [...names].filter((name) => sources.some(({ usages }) => usages.some(({ keys }) => keys.has(name))));
  return !isNamed && (path.some((key) => KUBERNETES_TYPE.test(key)) || read.length * 2 > names.size);
}

function itemsOf(position: Position): ValueShape | undefined {
  const items = anyOf(position, ({ defaults, schema }) => ({
    // A list of scalars often mixes types, so only maps serve as examples.
    defaults: defaults.flatMap((value) => listAt(value)).filter((item) => isMap(item)),
    schema: schema?.items(),
  }));
  if (items.sources.every(({ defaults, usages, schema }) => defaults.length + usages.length === 0 && !schema))
    return undefined;
  const shape = shapeOf(items);
  return isBlank(shape) ? undefined : shape;
}

/** The position of each item of a list, or of each entry of a map whose keys the user names. */
function anyOf(position: Position, partOf: (source: Source) => Pick<Source, 'defaults' | 'schema'>): Position {
  const sources = position.sources.map((source) => ({
    ...partOf(source),
    usages: source.usages.flatMap(({ keys }) => keys.get(ANY) ?? []),
  }));
  return { ...position, path: [...position.path, '*'], sources };
}

function isBlank(shape: ValueShape): boolean {
  return !unlessEmpty(Object.values(shape).filter((value) => value !== undefined));
}
