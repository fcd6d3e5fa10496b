// Finds the differences between two trees, and between two versions of an addon.
import { compareText, formatPath, isMap, same, valueAt, type Json, type JsonMap } from '../../values/json';
import { MASK } from '../../values/secret-heuristics';
import { hideSecrets } from '../hide-secrets';
import type { AddonDiff, AddonItem, Change, Content, Status } from './types';

type Maybe = Json | undefined;
type Step = string | number;

const NOTHING = plain({});

export function plain(real: JsonMap): Content {
  return { real, shown: real };
}

/** One position in both trees. `was` and `is` are masked. */
export interface Part extends Pick<Change, 'path' | 'section' | 'summary'> {
  readonly was?: Json;
  readonly is?: Json;
  readonly realWas?: Json;
  readonly realIs?: Json;
  /** Whether it is reported as one change. */
  readonly whole?: boolean;
}

export type Compare = (before: Content, after: Content) => Change[];

/**
 * Finds differences in the real data, but reports paths and values only from the masked data.
 * @param split Gives the parts of a value that is not to be compared by key or by position.
 */
export function changesBetween(before: Content, after: Content, split?: (part: Part) => Part[] | undefined): Change[] {
  const changes: Change[] = [];
  const visit = (part: Part): void => {
    const { was, is, realWas, realIs, whole, ...place } = part;
    if (realWas === undefined && realIs === undefined ? same(was, is) : same(realWas, realIs)) return;
    if (whole) return void changes.push({ ...place, before: was, after: is });
    const found = changes.length;
    const parts =
      split?.(part) ?? stepsInto(was, is).map((step) => partAt(part, pathBelow(part.path, step), step, step));
    parts.forEach(visit);
    if (changes.length > found) return;
    // If no visible child differs, the difference is in a key that came from a Secret.
    const hidden = parts.length > 0 || part.path === '';
    changes.push({ path: part.path, before: hidden ? MASK : was, after: hidden ? MASK : is });
  };
  if (same(before.real, after.real)) return changes;
  const [was, is] = [hideSecrets(before.shown), hideSecrets(after.shown)];
  visit({ path: '', was, is, realWas: before.real, realIs: after.real });
  return changes;
}

/** What is at the key or index `from` in the old value, and at `to` in the new one. */
export function partAt({ was, is, realWas, realIs }: Part, path: string, from?: Step, to?: Step): Part {
  const at = (value: Maybe, step?: Step): Maybe => (step === undefined ? undefined : valueAt(value, [step]));
  return { path, was: at(was, from), is: at(is, to), realWas: at(realWas, from), realIs: at(realIs, to) };
}

function pathBelow(path: string, step: Step): string {
  const text = formatPath([step]);
  return path === '' || text.startsWith('[') ? path + text : `${path}.${text}`;
}

/** Lists that differ in length are shown whole, since their items need not correspond. */
function stepsInto(was: Maybe, is: Maybe): Step[] {
  if (Array.isArray(was) && Array.isArray(is)) return was.length === is.length ? [...was.keys()] : [];
  if (![was, is].every((side) => side === undefined || isMap(side))) return [];
  return [...new Set([...Object.keys(was ?? {}), ...Object.keys(is ?? {})])].sort(compareText);
}

/** Pairs the items of two lists by key, sorted by key. If a list has a key twice, the later item is used. */
export function paired<T>(before: readonly T[], after: readonly T[], keyOf: (item: T) => string): [T?, T?][] {
  const [was, is] = [before, after].map((items) => new Map(items.map((item) => [keyOf(item), item])));
  const keys = [...new Set([...before, ...after].map(keyOf))].sort(compareText);
  return keys.map((key) => [was?.get(key), is?.get(key)]);
}

export function statusOf(was: object | undefined, is: object | undefined): Status {
  return was && is ? 'changed' : was ? 'removed' : 'added';
}

export function addonDiff(was: AddonItem | undefined, is: AddonItem | undefined, changesOf: Compare): AddonDiff {
  const compare = (part: (addon: AddonItem) => Content | undefined): Change[] => {
    const [a, b] = [was ? part(was) : NOTHING, is ? part(is) : NOTHING];
    return a && b ? changesOf(a, b) : [];
  };
  const sameInstaller = was?.installer === is?.installer;
  const layers = sameInstaller
    ? [...new Set([...(was?.offLayers?.keys() ?? []), ...(is?.offLayers?.keys() ?? [])])]
    : [];
  return {
    name: ((is ?? was) as AddonItem).name,
    status: statusOf(was, is),
    settings: [
      ...compare(({ release, installer, problem }) =>
        plain({ ...release, installer: installer.name, ...(problem && { problem }) }),
      ),
      ...(sameInstaller ? compare(({ delivery }) => delivery) : []),
    ],
    values: is ? compare(({ values }) => values) : [],
    offLayers: layers
      .map((name) => ({
        name,
        values: compare(({ values, offLayers }) => values && (offLayers?.get(name) ?? NOTHING)),
      }))
      .filter(({ values }) => values.length > 0),
  };
}
