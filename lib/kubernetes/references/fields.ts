// Finds the fields that a row's `field` stands for.
import { getKey, isMap, type KeyPath } from '../../values/json';
import type { Holder } from './types';

const STEP = /\["([^"]+)"\]|\[\]|[^.[]+/g;

/** The form of a row's `field`. */
export const FIELD_PATH = /^(\*\*\.)?[\w-]+(\.(\*\*\.)?[\w-]+|\[\]|\["[^"]+"\])*$/;

/** `holder` is the map that has the field. `path` is valid only during the call. */
type Visit = (value: unknown, holder: Holder, path: KeyPath) => void;

export function parseField(field: string): string[] {
  return Array.from(field.matchAll(STEP), ([step, quoted]) => quoted ?? step);
}

/** Visits each field at the path. It also visits one whose last key is absent, with `undefined`. */
export function visitFields(object: object, steps: readonly string[], visit: Visit): void {
  const path: (string | number)[] = [];
  const enter = (key: string | number, value: unknown, holder: Holder, depth: number): void => {
    path.push(key);
    descend(value, holder, depth);
    path.pop();
  };
  const descend = (value: unknown, holder: Holder, depth: number): void => {
    const step = steps[depth];
    if (step === undefined) return visit(value, holder, path);
    if (Array.isArray(value)) {
      if (step === '[]' || step === '**')
        value.forEach((item, index) => enter(index, item, holder, step === '[]' ? depth + 1 : depth));
    } else if (step === '**' && isMap(value)) {
      descend(value, holder, depth + 1);
      for (const key of Object.keys(value)) enter(key, value[key], value, depth);
    } else if (step !== '[]' && isMap(value)) {
      enter(step, getKey(value, step), value, depth + 1);
    }
  };
  descend(object, {}, 0);
}
