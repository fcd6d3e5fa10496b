// The mistakes that a person can make in a manifest, one at a time.
import { formatPath, isMap, valueAt, type Json, type JsonMap, type KeyPath } from '../../../lib/values/json';

export const SORTS = ['misspelt', 'missing', 'wrong type', 'malformed', 'out of range'] as const;

export interface Slip {
  readonly sort: (typeof SORTS)[number];
  readonly title: string;
  /** Returns a copy of the object that has the slip. */
  readonly apply: () => JsonMap;
}

/** Every slip that the object can have. */
export function slipsOf(object: JsonMap): Slip[] {
  const slips: Slip[] = [];
  const visit = (value: Json, path: KeyPath): void => {
    const key = path.at(-1) as string;
    const add = (sort: Slip['sort'], what: string, edit: (parent: JsonMap) => void): void => {
      const apply = (): JsonMap => {
        const copy = JSON.parse(JSON.stringify(object)) as JsonMap;
        edit(valueAt(copy, path.slice(0, -1)) as JsonMap);
        return copy;
      };
      slips.push({ sort, title: `${formatPath(path)} ${what}`, apply });
    };
    const replace = (sort: Slip['sort'], others: readonly Json[]): void => {
      for (const other of others.filter((each) => each !== value))
        add(sort, `= ${JSON.stringify(other).slice(0, 40)}`, (parent) => (parent[key] = other));
    };
    const rename = (sort: Slip['sort'], names: readonly string[]): void => {
      for (const name of names.filter((each) => each !== key)) {
        add(sort, `as ${name}`, (parent) => {
          delete parent[key];
          parent[name] = value;
        });
      }
    };

    add('missing', 'left out', (parent) =>
      Array.isArray(parent) ? parent.splice(Number(key), 1) : delete parent[key],
    );
    replace('missing', [null, ...emptied(value)]);
    replace('wrong type', retyped(value));
    if (typeof path.at(-1) === 'string') {
      rename('misspelt', misspellings(key));
      rename('malformed', [`${key} !`]);
    } else {
      add('malformed', 'twice', (list) => (list as unknown as Json[]).push(value));
    }
    if (typeof value === 'string') {
      replace('misspelt', misspellings(value));
      replace('malformed', [
        `${value}_`,
        `${value} x`,
        `-${value}`,
        `${value}B`,
        `/${value}`,
        `../${value}`,
        `${value}.x`,
      ]);
      replace('out of range', [
        value.padEnd(16, 'x'),
        value.padEnd(64, 'x'),
        value.padEnd(254, 'x'),
        value.replace(/\d+/, '$&999'),
      ]);
    }
    if (typeof value === 'number') replace('out of range', [-1, 0, value + 1, value * 100, 70_000, 2 ** 31]);
    if (typeof value === 'boolean') replace('out of range', [!value]);
    visitChildren(value, path);
  };
  const visitChildren = (value: Json, path: KeyPath): void => {
    if (Array.isArray(value)) value.forEach((item, index) => visit(item, [...path, index]));
    else if (isMap(value)) for (const [key, item] of Object.entries(value)) visit(item, [...path, key]);
  };
  visitChildren(object, []);
  return slips;
}

/** A letter is left out, or the first has the wrong case. */
function misspellings(word: string): string[] {
  const [first, middle] = [word.charAt(0), Math.floor(word.length / 2)];
  const flipped = first === first.toLowerCase() ? first.toUpperCase() : first.toLowerCase();
  return [word.slice(0, middle) + word.slice(middle + 1), flipped + word.slice(1)];
}

function emptied(value: Json): Json[] {
  return Array.isArray(value) ? [[]] : isMap(value) ? [{}] : typeof value === 'string' ? [''] : [];
}

function retyped(value: Json): Json[] {
  if (Array.isArray(value)) return [value[0] ?? {}];
  if (isMap(value)) return [[value], 'text'];
  if (typeof value === 'string') return [Number(value) || 7, true, [value]];
  return [String(value), typeof value === 'number' ? value + 0.5 : 1];
}
