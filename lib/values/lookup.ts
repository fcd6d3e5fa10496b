// Reads JSON whose shape has not been validated.
import { getPath, isMap, type Json, type JsonMap } from './json';
import type { KeyPath } from './yaml/reader';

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
