// Finds the differences between two trees, and between two versions of an addon.
import { compareText, formatPath, isMap, same, valueAt, type Json, type JsonMap } from '../../values/json';
import { MASK } from '../../values/secret-heuristics';
import { hideSecrets } from '../hide-secrets';
import type { AddonDiff, AddonItem, Change, Content, Status } from './types';

type Maybe = Json | undefined;

const NOTHING = plain({});

export function plain(real: JsonMap): Content {
  return { real, shown: real };
}

/** Finds differences in the real data, but reports paths and values only from the masked data. */
export function changesBetween(before: Content, after: Content): Change[] {
  const changes: Change[] = [];
  const visit = (path: (string | number)[], was: Maybe, is: Maybe, realWas: Maybe, realIs: Maybe): void => {
    if (realWas === undefined && realIs === undefined ? same(was, is) : same(realWas, realIs)) return;
    const found = changes.length;
    const steps = stepsInto(was, is);
    for (const step of steps) {
      const below = (value: Maybe): Maybe => valueAt(value, [step]);
      visit([...path, step], below(was), below(is), below(realWas), below(realIs));
    }
    if (changes.length > found) return;
    // If no visible child differs, the difference is in a key that came from a Secret.
    const hidden = steps.length > 0 || path.length === 0;
    changes.push({ path: formatPath(path), before: hidden ? MASK : was, after: hidden ? MASK : is });
  };
  if (same(before.real, after.real)) return changes;
  visit([], hideSecrets(before.shown), hideSecrets(after.shown), before.real, after.real);
  return changes;
}

/** Lists that differ in length are shown whole, since their items need not correspond. */
function stepsInto(was: Maybe, is: Maybe): (string | number)[] {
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

export function addonDiff(was: AddonItem | undefined, is: AddonItem | undefined): AddonDiff {
  const compare = (part: (addon: AddonItem) => Content | undefined): Change[] => {
    const [a, b] = [was ? part(was) : NOTHING, is ? part(is) : NOTHING];
    return a && b ? changesBetween(a, b) : [];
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
