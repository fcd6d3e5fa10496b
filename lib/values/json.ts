import { unlessThrows } from './catch-error';

export type Json = null | boolean | number | string | Json[] | JsonMap;

export interface JsonMap {
  [key: string]: Json;
}

/** The map keys and list indexes that lead to a value. */
export type KeyPath = readonly (string | number)[];

/** A leaf that stands for a value which is not known yet. */
export abstract class Placeholder {
  /** Whether the value could turn out to be a map, and so cannot be merged before it is known. */
  abstract readonly mayBeMap: boolean;
}

/** JSON in which some leaves are placeholders. */
export type Tree = null | boolean | number | string | Placeholder | Tree[] | TreeMap;

export interface TreeMap {
  [key: string]: Tree;
}

export function isMap(value: Json | undefined): value is JsonMap;
export function isMap(value: Tree | undefined): value is TreeMap;
export function isMap(value: unknown): value is Record<string, unknown>;
export function isMap(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  // The last test admits plain objects from another realm, such as a test runner's sandbox.
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Assigns a key. Unlike plain assignment, it treats `__proto__` as an ordinary key. */
export function setKey<T>(map: Record<string, T>, key: string, value: T): void {
  if (key === '__proto__') {
    Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
  } else {
    map[key] = value;
  }
}

/** Reads a key without falling through to `constructor` and the other inherited names. */
export function getKey<T>(map: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(map, key) ? map[key] : undefined;
}

/** The value below these keys, or `undefined` if there is none. */
export function getPath(root: Json | undefined, ...path: readonly string[]): Json | undefined;
export function getPath(root: Tree | undefined, ...path: readonly string[]): Tree | undefined;
export function getPath(root: unknown, ...path: readonly string[]): unknown;
export function getPath(root: unknown, ...path: readonly string[]): unknown {
  return path.reduce((value, key) => (isMap(value) ? getKey(value, key) : undefined), root);
}

/** The list at a path, or an empty list if the path holds anything else. */
export function listAt(root: Json | undefined, ...path: readonly string[]): Json[];
export function listAt(root: unknown, ...path: readonly string[]): unknown[];
export function listAt(root: unknown, ...path: readonly string[]): unknown[] {
  const list = getPath(root, ...path);
  return Array.isArray(list) ? list : [];
}

/** Like `getPath`, but a step can also be a list index. */
export function valueAt(root: Json | undefined, path: KeyPath): Json | undefined {
  return path.reduce<Json | undefined>((value, step) => {
    if (Array.isArray(value)) return /^\d+$/.test(String(step)) ? value[Number(step)] : undefined;
    return getPath(value, String(step));
  }, root);
}

export function mapAt(root: Json | undefined, ...path: string[]): JsonMap {
  const value = getPath(root, ...path);
  return isMap(value) ? value : {};
}

/** The scalar at a path as text, or the empty string if the path holds anything else. */
export function textAt(root: Json | undefined, ...path: string[]): string {
  const value = getPath(root, ...path) ?? '';
  return typeof value === 'object' ? '' : String(value);
}

export function without(map: JsonMap, ...keys: string[]): JsonMap {
  return Object.fromEntries(Object.entries(map).filter(([key]) => !keys.includes(key)));
}

/** A path as people write it: `a.b[0]["c.d"]`. */
export function formatPath(path: KeyPath): string {
  return path
    .map((step, index) => {
      if (typeof step === 'number') return `[${step}]`;
      if (!/^[\w-]+$/.test(step)) return `[${JSON.stringify(step)}]`;
      return index === 0 ? step : `.${step}`;
    })
    .join('');
}

/** The last map key in a path, ignoring list indexes. */
export function lastKey(path: KeyPath): string {
  return path.findLast((step) => typeof step === 'string') ?? '';
}

/** Orders text the same way in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Deep equality that ignores the order of a map's keys. */
export function same(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, at) => same(item, b[at]));
  if (!isMap(a) || !isMap(b)) return Object.is(a, b);
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => same(a[key], getKey(b, key)));
}

/** Parses a JSON object, or returns `undefined`. The parser's error is dropped, because it may quote a secret. */
export function parseJsonMap(text: string): JsonMap | undefined {
  const value = unlessThrows(() => JSON.parse(text) as Json);
  return isMap(value) ? value : undefined;
}

/** A map that has only `value`, at `path`. With an empty path, `value` must be a map. */
export function nested(path: readonly string[], value: Json): JsonMap {
  return path.reduceRight((inner, key) => ({ [key]: inner }), value) as JsonMap;
}

/** Every text in a value, at any depth, but not the keys. */
export function textsIn(value: Tree | undefined): string[] {
  if (typeof value === 'string') return [value];
  return isMap(value) || Array.isArray(value) ? Object.values(value).flatMap(textsIn) : [];
}
