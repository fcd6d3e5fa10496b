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
  const isFree = !closed && USER_KEYS.test(path.at(-1) ?? '') && (isOpen || read.length === 0);
  if (isFree && !sources.some(({ schema }) => schema?.keys().length))
    return isBlank(others) ? {} : { keys: {}, others };
  if (listed.length + read.length + given.size === 0 && !isNamed && !closed && path.length > 0) return {};
  // In an open map, a comment is only an example, and adds nothing to what is allowed.
  const commented = isOpen ? [] : sources.flatMap(({ comments }) => [...(comments?.keys.keys() ?? [])]);
  const names = new Set(closed?.keys() ?? [...listed, ...read, ...commented, ...given.keys()]);
  names.delete(ANY);
  const shapeAt = (key: string): ValueShape =>
    given.get(key) ?? shapeOf({ ...position, path: [...path, key], sources: sources.map((it) => sourceAt(it, key)) });
  const keys = Object.fromEntries([...names].sort(compareText).map((key) => [key, shapeAt(key)]));
  if (isOpen) return names.size === 0 && isBlank(others) ? {} : { keys, others };
  // If no template reads a key of this map, then something that was not followed may do so.
  return closed || (isRead && (read.length > 0 || path.length === 0)) ? { keys } : { keys, others, incomplete: true };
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
