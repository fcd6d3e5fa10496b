import { getKey, isMap, Placeholder, setKey, type JsonMap, type Tree, type TreeMap } from './json';
import { derivedFrom, share, type Derived } from './shared-trees';

/** Called for each path where two values cannot be merged yet, because a placeholder could turn out to be a map. */
export type OnUndecidable = (path: readonly string[]) => void;

/** Maps merge, and any other value replaces, even `null`. The inputs do not change, and the result shares parts. */
export function merge(low: JsonMap, high: JsonMap): JsonMap;
export function merge(low: TreeMap, high: TreeMap, onUndecidable?: OnUndecidable): TreeMap;
export function merge(low: TreeMap, high: TreeMap, onUndecidable?: OnUndecidable): TreeMap {
  const derived = derivedFrom(high) && derivedFrom(low);
  if (!derived) return mergeAt([], low, high, onUndecidable);
  return derived.merged?.get(high) ?? mergeShared(low, high, derived);
}

function mergeShared(low: TreeMap, high: TreeMap, derived: Derived): TreeMap {
  const merged = share(mergeAt([], low, high));
  (derived.merged ??= new Map()).set(high, merged);
  return merged;
}

export function mergeAll(maps: readonly JsonMap[]): JsonMap;
export function mergeAll(maps: readonly TreeMap[], onUndecidable?: OnUndecidable): TreeMap;
export function mergeAll(maps: readonly TreeMap[], onUndecidable?: OnUndecidable): TreeMap {
  let merged: TreeMap | undefined;
  for (const map of maps) merged = merged ? merge(merged, map, onUndecidable) : map;
  return merged ?? {};
}

function mergeAt(path: string[], low: TreeMap, high: TreeMap, onUndecidable?: OnUndecidable): TreeMap {
  // Spreads and `for...in` are much faster than building the result key by key.
  const result = { ...low, ...high };
  for (const key in high) {
    const value = high[key] as Tree;
    const below = typeof value === 'object' && getKey(low, key);
    if (typeof below !== 'object') continue;
    path.push(key);
    if (isMap(below) && isMap(value)) setKey(result, key, mergeAt(path, below, value, onUndecidable));
    else if (mayBeMap(below) && mayBeMap(value)) onUndecidable?.([...path]);
    path.pop();
  }
  return result;
}

function mayBeMap(value: Tree): boolean {
  return value instanceof Placeholder ? value.mayBeMap : isMap(value);
}

/** A JSON merge patch (RFC 7386): like `merge`, but `null` removes a key. */
export function mergePatch(target: TreeMap, patch: TreeMap): TreeMap {
  const result = { ...target };
  for (const [key, value] of Object.entries(patch)) {
    const below = getKey(result, key);
    if (value === null) Reflect.deleteProperty(result, key);
    else setKey(result, key, isMap(value) ? mergePatch(isMap(below) ? below : {}, value) : value);
  }
  return result;
}

/** Sorts layers into merge order: by priority, and in the given order if priorities are equal. */
export function byPriority<T extends { readonly priority: number }>(layers: readonly T[]): T[] {
  return layers.toSorted((a, b) => a.priority - b.priority);
}
