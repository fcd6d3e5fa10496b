// Reading and comparing JSON of a shape that nothing has checked.
import { getPath, isMap, type Json, type JsonMap } from './json';
import type { KeyPath } from './yaml/reader';

/** As `getPath`, and through lists too. */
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

/** A scalar as text. Empty for anything else. */
export function textAt(root: Json | undefined, ...path: string[]): string {
  const value = getPath(root, ...path) ?? '';
  return typeof value === 'object' ? '' : String(value);
}

export function without(map: JsonMap, ...keys: string[]): JsonMap {
  return Object.fromEntries(Object.entries(map).filter(([key]) => !keys.includes(key)));
}
