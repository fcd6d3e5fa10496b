// A fleet gives the same base layers to every cluster, so their merges and their YAML are computed only once.
import type { TreeMap } from './json';

export interface Derived {
  /** The result of merging each other shared map on top of this one. */
  merged?: Map<TreeMap, TreeMap>;
  /** The value's YAML, by the width of its indentation. */
  yaml?: Map<number, string>;
}

const SHARED = new WeakMap<object, Derived>();

/** Marks a map or a list, and all inside it, as shared. It must never change, and must hold no placeholder. */
export function share<T extends object>(collection: T): T {
  if (SHARED.has(collection)) return collection;
  SHARED.set(collection, {});
  for (const key in collection) {
    const value = collection[key];
    if (typeof value === 'object' && value !== null) share(value);
  }
  return collection;
}

/** The cache of a shared value, or `undefined` if the value is not shared. */
export function derivedFrom(value: object): Derived | undefined {
  return SHARED.get(value);
}
