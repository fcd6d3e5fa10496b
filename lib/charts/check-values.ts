// Checks a release's values against what is known of its chart. No message repeats a value, since it could be a secret.
import { formatPath, getKey, isMap, type KeyPath, type TreeMap } from '../values/json';
import type { ValuesFacts } from './facts';

export interface ValuesProblem {
  readonly check: 'unknown-value' | 'value-type' | 'chart-schema';
  /** It is an error only if Helm refuses the values. */
  readonly severity: 'error' | 'warning';
  /** The path of the key within the release's values. */
  readonly path: KeyPath;
  /** A clause that follows "the chart NAME VERSION", such as "does not know the key a.b". */
  readonly problem: string;
  readonly fix: string;
}

/**
 * @param layers The release's values before they are merged, lowest first. Many releases may share one layer. A
 * `Placeholder`, or text for which `isUnknown` holds, fits anywhere.
 */
export function valuesProblems({ shape }: ValuesFacts, layers: readonly TreeMap[]): ValuesProblem[] {
  return layers.flatMap((values) =>
    Object.keys(isMap(values) && shape.keys ? values : {})
      .filter((key) => !getKey(shape.keys ?? {}, key))
      .map((key) => ({
        check: 'unknown-value',
        severity: 'warning',
        path: [key],
        problem: `does not know the key ${formatPath([key])}`,
        fix: 'Remove it.',
      })),
  );
}
