// Compares two renderings of one release, to find the fields that a chart makes anew each time.
import { append } from '../values/collections';
import { getKey, isMap, type Json, type KeyPath } from '../values/json';
import type { RenderedObject } from './rendering';

/** The unstable fields of each object of the first rendering. The empty path stands for a whole object. */
export function unstableFields(first: readonly RenderedObject[], second: readonly RenderedObject[]): KeyPath[][] {
  // A name can be random, so objects are paired by their place in their file.
  const bySource = new Map<string, RenderedObject[]>();
  for (const each of second) append(bySource, each.source, each);
  return first.map((one) => {
    const other = bySource.get(one.source)?.shift();
    if (!other) return [[]];
    return one.text === other.text ? [] : differences(one.object, other.object, []);
  });
}

/** Where keys or lengths differ, a third rendering could have others again, so the whole map or list is unstable. */
function differences(a: Json | undefined, b: Json | undefined, path: KeyPath): KeyPath[] {
  if (Array.isArray(a) && Array.isArray(b) && a.length === b.length)
    return a.flatMap((item, index) => differences(item, b[index], [...path, index]));
  if (!isMap(a) || !isMap(b)) return a === b ? [] : [path];
  const keys = Object.keys(a);
  if (keys.length !== Object.keys(b).length || keys.some((key) => !Object.hasOwn(b, key))) return [path];
  return keys.flatMap((key) => differences(getKey(a, key), getKey(b, key), [...path, key]));
}
