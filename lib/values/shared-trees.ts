// A fleet gives the same base layers to every cluster. What is derived from them is worked out once.
import type { TreeMap } from './json';

export interface Derived {
  /** The result of merging each other shared map on top of this one. */
  merged?: Map<TreeMap, TreeMap>;
  /** Its YAML, by the width of its indentation. */
  yaml?: Map<number, string>;
}

const SHARED = new WeakMap<object, Derived>();

/** Marks a map or a list, and those in it, as used many times. They must never change, and hold no placeholder. */
export function share<T extends object>(collection: T): T {
  if (SHARED.has(collection)) return collection;
  SHARED.set(collection, {});
  Object.values(collection).forEach((value: unknown) => typeof value === 'object' && value !== null && share(value));
  return collection;
}

/** Where to keep what is derived from a value, if it is shared. */
export function derivedFrom(value: object): Derived | undefined {
  return SHARED.get(value);
}
