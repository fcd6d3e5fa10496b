import type { ChartLayer, Problem } from '../extend';
import { nearest } from '../values/suggest';

/** The keys at the top of a chart's values. */
export interface ChartKeys {
  /** The chart's name, which is also the key that values copied from an umbrella chart are under. */
  readonly chart: string;
  readonly keys: readonly string[];
  /** Whether the chart's schema refuses any other. */
  readonly closed?: boolean;
}

/** Finds top-level keys that the chart lacks. A key that a template or another version may read is a warning. */
export function unknownKeyProblems(layers: readonly ChartLayer[], { chart, keys, closed }: ChartKeys): Problem[] {
  return layers.flatMap(({ name, values = {} }) =>
    Object.entries(values)
      // Core reports a key with dots.
      .filter(([key, value]) => value !== null && !key.includes('.') && !keys.includes(key))
      .map(([key]): Problem => {
        const meant = nearest(key, keys);
        const hint = key === chart ? 'Move what is under it to the top.' : meant && `Did you mean "${meant}"?`;
        // A key with a whole word added or missing is not a typo, and another version of the chart may have it.
        const isTypo = key === chart || (meant !== undefined && Math.abs(meant.length - key.length) <= 2);
        return {
          check: 'chart-key',
          severity: closed || isTypo ? 'error' : 'warning',
          message: `layer "${name}" sets "${key}", which is not a top-level key of the ${chart} chart.`,
          fix: hint ?? "Look it up in the chart's values.yaml: it may belong under another key.",
        };
      }),
  );
}
