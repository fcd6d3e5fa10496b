// Plants mistakes in a chart's values: at every key of its defaults, those of subcharts and inside lists too.
import type { Chart } from '../../lib/charts/chart';
import { isMap, valueAt, type Json, type JsonMap, type KeyPath } from '../../lib/values/json';
import { mergeAll } from '../../lib/values/merge';

export interface Slip {
  readonly sort: string;
  /** Where the finding belongs. */
  readonly path: KeyPath;
  /** The mistake alone, as a user would write it. A list is given whole. */
  readonly values: JsonMap;
}

/** Each takes a key and a position in it. */
export const TYPOS: Record<string, (key: string, at: number) => string> = {
  'letter dropped': (key, at) => key.slice(0, at) + key.slice(at + 1),
  'letter doubled': (key, at) => key.slice(0, at + 1) + key.slice(at),
  'letter replaced': (key, at) => key.slice(0, at) + (key[at] === 'x' ? 'z' : 'x') + key.slice(at + 1),
  'letters swapped': (key, at) => key.slice(0, at) + key.charAt(at + 1) + key.charAt(at) + key.slice(at + 2),
  'wrong case': (key) => (/[A-Z]/.test(key) ? key.toLowerCase() : key.charAt(0).toUpperCase() + key.slice(1)),
  'plural or singular': (key) => (key.endsWith('s') ? key.slice(0, -1) : `${key}s`),
};

export const WRONG_TYPES: Record<string, (value: Json) => Json | undefined> = {
  'quoted boolean': (value) => (typeof value === 'boolean' ? String(value) : undefined),
  'quoted number': (value) => (typeof value === 'number' ? String(value) : undefined),
  'word for a number': (value) => (typeof value === 'number' ? 'many' : undefined),
  'number for text': (value) => (typeof value === 'string' ? 42 : undefined),
  'boolean for text': (value) => (typeof value === 'string' ? true : undefined),
  'map for a scalar': (value) => (typeof value === 'object' ? undefined : { value }),
  'list for a scalar': (value) => (typeof value === 'object' ? undefined : [value]),
  'scalar for a map': (value) => (isMap(value) ? true : undefined),
  'list for a map': (value) => (isMap(value) ? [{ name: 'a' }] : undefined),
  'text for a list': (value) => (Array.isArray(value) ? 'a' : undefined),
  'map for a list': (value) => (Array.isArray(value) ? { name: 'a' } : undefined),
};

/** The defaults of the chart, and those of each subchart, enabled or not. */
export function allDefaults({ defaults, dependencies }: Chart): JsonMap {
  return mergeAll([...dependencies.map(({ key, chart }) => ({ [key]: chart ? allDefaults(chart) : {} })), defaults]);
}

export function slipsIn(defaults: JsonMap, random: () => number): Slip[] {
  const alone = (path: KeyPath, key: string, value: Json): JsonMap => {
    const build = (part: Json | undefined, [step, ...rest]: KeyPath, inList: boolean): Json => {
      if (Array.isArray(part)) return part.map((item, at) => (at === step ? build(item, rest, true) : item));
      const kept = Object.entries(inList ? (part as JsonMap) : {}).filter(([name]) => name !== step);
      const inner = rest.length > 0 && build(valueAt(part, [step!]), rest, inList);
      return { ...Object.fromEntries(kept), ...(inner ? { [step!]: inner } : { [key]: value }) };
    };
    return build(defaults, path, false) as JsonMap;
  };
  const visit = (part: Json, parent: KeyPath): Slip[] => {
    if (Array.isArray(part)) return part.flatMap((item, at) => visit(item, [...parent, at]));
    return Object.entries(isMap(part) ? part : {}).flatMap(([key, value]) => {
      const path = [...parent, key];
      const typos = Object.entries(TYPOS).flatMap(([sort, misspell]) => {
        const typo = misspell(key, Math.floor(random() * (key.length - 1)));
        // What spells another key of the same map is no misspelling.
        const isSlip = typo !== '' && !Object.hasOwn(part as JsonMap, typo);
        return isSlip ? { sort, path: [...parent, typo], values: alone(path, typo, value) } : [];
      });
      const types = Object.entries(WRONG_TYPES).flatMap(([sort, change]) => {
        const wrong = change(value);
        return wrong === undefined ? [] : { sort, path, values: alone(path, key, wrong) };
      });
      return [...typos, ...types, ...visit(value, path)];
    });
  };
  return visit(defaults, []);
}
