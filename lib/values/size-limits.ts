// A tree can hold one object in many places. Forty levels that each hold the next twice expand to a trillion values.
import { formatPath, isMap } from './json';

/** The aliases of a YAML file have the same limits. For comparison, a cluster stores at most 1.5 MiB per object. */
export const EXPANSION_LIMITS = { repeatedValues: 1_000_000, characters: 64 * 2 ** 20 } as const;

export const MAX_DEPTH = 100;

/** Why a tree is too large to write. `what` includes the path of the cause, if there is one. */
export interface Excess {
  readonly what: string;
  readonly fix: string;
}

interface Size {
  values: number;
  characters: number;
}

/** Visits each map and list once, even if the tree holds it many times. */
export function findExcess(root: unknown): Excess | undefined {
  /** `undefined` while the collection is being measured. */
  const sizes = new Map<object, Size | undefined>();
  const path: (string | number)[] = [];
  let repeated = 0;
  const here = (what: string, fix: string): Excess => ({ what: `${formatPath(path) || 'it'} ${what}`, fix });
  const tooMuch = (what: string): Excess => ({
    what: `it holds the same data in so many places that it expands to more than ${what}, which no cluster can store`,
    fix: 'Give each part once. Look for a loop that puts an object into its parent more than once.',
  });

  const add = (total: Size, value: unknown): Excess | undefined => {
    total.values++;
    if (typeof value === 'string') total.characters += value.length;
    if (!isMap(value) && !Array.isArray(value)) return undefined;
    let size = sizes.get(value);
    if (size) repeated += size.values;
    else {
      if (sizes.has(value)) return here('contains itself', 'Break the circular reference.');
      if (path.length > MAX_DEPTH) return here(`is nested more than ${MAX_DEPTH} deep`, 'Flatten it.');
      sizes.set(value, undefined);
      size = { values: 0, characters: 0 };
      for (const [key, item] of Object.entries(value)) {
        path.push(Array.isArray(value) ? Number(key) : key);
        if (!Array.isArray(value)) size.characters += key.length;
        const excess = add(size, item);
        if (excess) return excess;
        path.pop();
      }
      sizes.set(value, size);
    }
    total.values += size.values;
    total.characters += size.characters;
    if (repeated > EXPANSION_LIMITS.repeatedValues) return tooMuch(`${EXPANSION_LIMITS.repeatedValues} values`);
    if (total.characters <= EXPANSION_LIMITS.characters) return undefined;
    return {
      what: `it expands to more than ${EXPANSION_LIMITS.characters / 2 ** 20} MiB of text, which no cluster can store`,
      fix: 'Give each part once, and keep large data in a volume.',
    };
  };
  return add({ values: 0, characters: 0 }, root);
}
