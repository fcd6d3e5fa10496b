// Kubernetes's CEL functions for optional values, text, lists and sets, and those that syntax.ts rewrites to.
import {
  celEnv,
  celFunc,
  celMethod,
  CelScalar,
  isCelList,
  isCelMap,
  listType,
  mapType,
  objectType,
} from '@bufbuild/cel';
import type { CelFunc, CelInput, CelList, CelMapType, CelType, CelValue } from '@bufbuild/cel';
import { strings } from '@bufbuild/cel/ext';
import { findAll } from '../patterns';
import { fail, isUnordered, OpaqueType } from './values';

const { BOOL, DOUBLE, DYN, INT, STRING } = CelScalar;
const LIST = listType(DYN);
export const MAP: CelMapType = mapType(DYN, DYN);

const standard = celEnv().funcs;

function operator(name: string, a: CelValue, b: CelValue): CelValue {
  const result = standard.find(name)?.call(0, undefined, [a, b]);
  if (result === undefined || result instanceof Error) throw result ?? new Error(`${name} does not take these types.`);
  return result as CelValue;
}

function equal(a: CelValue, b: CelValue): boolean {
  if (isCelList(a) && isCelList(b) && isUnordered(a))
    return a.size === b.size && containsAll(a, b) && containsAll(b, a);
  return operator('_==_', a, b) === true;
}

const contains = (list: Iterable<CelValue>, value: CelValue): boolean => [...list].some((item) => equal(item, value));
const containsAll = (list: CelList, values: CelList): boolean => [...values].every((value) => contains(list, value));
const compare = (a: CelValue, b: CelValue): number => (operator('_<_', a, b) ? -1 : operator('_<_', b, a) ? 1 : 0);
const sorted = (list: CelList): CelValue[] => [...list].sort(compare);

const OPTIONAL = new OpaqueType<CelValue | undefined>('optional', (value) => (value === undefined ? [] : [value]));

export function optional(value: CelValue | undefined): CelValue {
  return OPTIONAL.wrap(value);
}

function find(container: CelValue, key: CelValue): CelValue | undefined {
  const inner = OPTIONAL.has(container) ? OPTIONAL.unwrap(container) : container;
  if (isCelList(inner) && typeof key === 'bigint') return inner.get(Number(key));
  if (isCelMap(inner)) return inner.get(key as string);
  if (inner === undefined) return undefined;
  throw new Error('The value has no fields.');
}

/** A step from an optional value is optional too. */
function step(container: CelValue, key: CelValue, reason: string): CelValue {
  const value = find(container, key);
  return OPTIONAL.has(container) ? optional(value) : value === undefined ? fail(reason) : value;
}

function isZero(value: CelValue): boolean {
  if (typeof value !== 'object' || value === null) return !value;
  if (isCelList(value) || isCelMap(value)) return value.size === 0;
  throw new Error('The zero of this type is not known.');
}

const present = (list: CelList): CelValue[] =>
  [...list].map((item) => OPTIONAL.unwrap(item)).filter((item) => item !== undefined);

function slice<T>(items: readonly T[], from: bigint, to = BigInt(items.length)): T[] {
  return from < 0 || from > to || to > items.length
    ? fail('an index is out of range')
    : items.slice(Number(from), Number(to));
}

/** As in Go, the last part holds the rest of the text. */
function split(text: string, separator: string, limit = -1n): string[] {
  const parts = separator === '' ? [...text] : text.split(separator);
  if (limit === 0n) return [];
  if (limit < 0 || limit >= parts.length) return parts;
  return [...parts.slice(0, Number(limit) - 1), parts.slice(Number(limit) - 1).join(separator)];
}

function replace(text: string, old: string, replacement: string, limit = -1n): string {
  if (old === '') throw new Error('Replacing empty text is not supported.');
  return split(text, old, limit < 0 ? limit : limit + 1n).join(replacement);
}

const matchesOf = (text: string, pattern: string): string[] => findAll(pattern, text) ?? fail('a pattern is not valid');
/** CEL counts code points, and JavaScript UTF-16 units. */
const position = (text: string, index: number): bigint => BigInt(index < 0 ? index : [...text.slice(0, index)].length);

function flatten(list: CelList, depth = 1n): CelValue[] {
  return [...list].flatMap((item) => (isCelList(item) && depth > 0 ? flatten(item, depth - 1n) : [item]));
}

function merge(maps: CelList): Map<string, CelInput> {
  const entries = [...maps].flatMap((map) => (isCelMap(map) ? [...map] : []));
  const merged = new Map(entries as [string, CelInput][]);
  return merged.size === entries.length ? merged : fail('a key is repeated');
}

/** As `celMethod`, for a function that takes the receiver as its first argument. */
export function method<const T extends CelType, const P extends readonly CelType[]>(
  name: string,
  receiver: T,
  parameters: P,
  call: (receiver: CelValue<T>, ...args: { [I in keyof P]: CelValue<P[I]> }) => CelInput,
): CelFunc {
  return celMethod(name, receiver, parameters, DYN, function (...args) {
    return call(this, ...(args as { [I in keyof P]: CelValue<P[I]> }));
  });
}

export const FUNCTIONS: CelFunc[] = [
  celFunc('_field', [DYN, STRING], DYN, (map, name) => step(map, name, `\`${name}\` is not set`)),
  celFunc('_index', [DYN, DYN], DYN, (container, key) => step(container, key, 'an item or a key is missing')),
  celFunc('_find', [DYN, DYN], DYN, (container, key) => optional(find(container, key))),
  celFunc('_has', [DYN, STRING], BOOL, (map, name) => find(map, name) !== undefined),
  celFunc('_pairs', [LIST], LIST, (list) => [...list].map((item, index) => [BigInt(index), item])),
  celFunc('_pairs', [MAP], LIST, (map) => [...map]),
  celFunc('_merge', [LIST], MAP, merge),
  celFunc('_sortBy', [LIST, LIST], LIST, (list, keys) =>
    [...keys]
      .map((key, index) => [key, list.get(index) ?? null] as const)
      .sort(([a], [b]) => compare(a, b))
      .map(([, item]) => item),
  ),
  celFunc('_==_', [DYN, DYN], BOOL, equal),
  celFunc('_!=_', [DYN, DYN], BOOL, (a, b) => !equal(a, b)),

  celFunc('optional.of', [DYN], DYN, optional),
  celFunc('optional.none', [], DYN, () => optional(undefined)),
  celFunc('optional.ofNonZeroValue', [DYN], DYN, (value) => optional(isZero(value) ? undefined : value)),
  celFunc('optional.unwrap', [LIST], LIST, present),
  method('unwrapOpt', LIST, [], present),
  method('hasValue', MAP, [], (value) => OPTIONAL.unwrap(value) !== undefined),
  method('value', MAP, [], (value) => OPTIONAL.unwrap(value) ?? fail('an optional value is missing')),
  method('first', LIST, [], (list) => optional(list.get(0))),
  method('last', LIST, [], (list) => optional(list.get(list.size - 1))),

  // The library's own differ from Go's in the cases that are defined again here.
  ...strings,
  celFunc('int', [STRING], INT, (text) =>
    /^[-+]?\d+$/.test(text) ? BigInt(text) : fail('a text is not a whole number'),
  ),
  celFunc('double', [STRING], DOUBLE, (text) =>
    /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text) : fail('a text is not a number'),
  ),
  method('getMilliseconds', objectType('google.protobuf.Duration'), [], (duration) => {
    const { seconds, nanos } = duration.message as unknown as { seconds: bigint; nanos: number };
    return seconds * 1000n + BigInt(nanos) / 1_000_000n;
  }),
  method('split', STRING, [STRING], split),
  method('split', STRING, [STRING, INT], split),
  method('replace', STRING, [STRING, STRING], replace),
  method('replace', STRING, [STRING, STRING, INT], replace),
  method('substring', STRING, [INT], (text, from) => slice([...text], from).join('')),
  method('substring', STRING, [INT, INT], (text, from, to) => slice([...text], from, to).join('')),
  method('charAt', STRING, [INT], (text, index) => slice([...text], index)[0] ?? ''),
  method('indexOf', STRING, [STRING], (text, part) => position(text, text.indexOf(part))),
  method('lastIndexOf', STRING, [STRING], (text, part) => position(text, text.lastIndexOf(part))),
  method('find', STRING, [STRING], (text, pattern) => matchesOf(text, pattern)[0] ?? ''),
  method('findAll', STRING, [STRING], matchesOf),
  method('findAll', STRING, [STRING, INT], (text, pattern, limit) =>
    matchesOf(text, pattern).slice(0, limit < 0 ? undefined : Number(limit)),
  ),

  method('isSorted', LIST, [], (list) => [...list].every((item, at) => compare(list.get(at - 1) ?? item, item) <= 0)),
  method('sum', LIST, [], (list) => (list.size === 0 ? 0n : [...list].reduce((a, b) => operator('_+_', a, b)))),
  method('min', LIST, [], (list) => sorted(list).at(0) ?? fail('a list is empty')),
  method('max', LIST, [], (list) => sorted(list).at(-1) ?? fail('a list is empty')),
  method('indexOf', LIST, [DYN], (list, value) => BigInt([...list].findIndex((item) => equal(item, value)))),
  method('lastIndexOf', LIST, [DYN], (list, value) => BigInt([...list].findLastIndex((item) => equal(item, value)))),
  method('slice', LIST, [INT, INT], (list, from, to) => slice([...list], from, to)),
  method('flatten', LIST, [], flatten),
  method('flatten', LIST, [INT], flatten),
  method('sort', LIST, [], sorted),
  method('reverse', LIST, [], (list) => [...list].reverse()),
  method('distinct', LIST, [], (list) => [...list].filter((item, at, all) => !contains(all.slice(0, at), item))),

  celFunc('sets.contains', [LIST, LIST], BOOL, containsAll),
  celFunc('sets.equivalent', [LIST, LIST], BOOL, (a, b) => containsAll(a, b) && containsAll(b, a)),
  celFunc('sets.intersects', [LIST, LIST], BOOL, (a, b) => [...a].some((item) => contains(b, item))),
];
