import { getKey, isMap, type Json } from '../../values/json';
import type { KeyPath } from '../../values/yaml-reader';

const STEP = /(?:^|(?<!^)\.)([^.[\]]+)|\.?\[(?:(\d+)|("(?:[^"\\]|\\.)*")|'([^']*)')\]/gy;

/** The reverse of `formatPath`. Undefined if the text is no path. */
export function parseKey(text: string): KeyPath | undefined {
  const steps = [...text.matchAll(STEP)];
  if (steps.map(([whole]) => whole).join('') !== text) return undefined;
  try {
    return steps.map(([, name, index, quoted, single]) => {
      return name ?? single ?? (quoted === undefined ? Number(index) : (JSON.parse(quoted) as string));
    });
  } catch {
    return undefined;
  }
}

export function valueAt(root: Json | undefined, path: KeyPath): Json | undefined {
  return path.reduce<Json | undefined>((value, step) => {
    if (Array.isArray(value)) return /^\d+$/.test(String(step)) ? value[Number(step)] : undefined;
    return isMap(value) ? getKey(value, String(step)) : undefined;
  }, root);
}

/** Whether one path is the other, or lies below it. */
export function overlap(a: KeyPath, b: KeyPath): boolean {
  return a.every((step, index) => index >= b.length || String(step) === String(b[index]));
}
