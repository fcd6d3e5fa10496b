// A fleet gives the same base layers to every cluster. What is derived from them is worked out once.
import { isMap, type Tree, type TreeMap } from './json';

export interface Derived {
  /** The result of merging each other shared map on top of this one. */
  merged?: Map<TreeMap, TreeMap>;
  /** The map's YAML, by the width of its indentation. */
  yaml?: Map<number, string>;
}

const SHARED = new WeakMap<object, Derived>();

/** Marks a map, and the maps in it, as used many times. They must never change, and hold no placeholder. */
export function share(map: TreeMap): TreeMap {
  if (SHARED.has(map)) return map;
  SHARED.set(map, {});
  for (const value of Object.values<Tree>(map)) if (isMap(value)) share(value);
  return map;
}

/** Where to keep what is derived from a value, if it is shared. */
export function derivedFrom(value: object): Derived | undefined {
  return SHARED.get(value);
}
