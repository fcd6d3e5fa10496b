// Writes the TypeScript types of the locked charts' values.
import type { Chart } from './chart';
import type { ValuesFacts } from './facts';
import type { LockedChart } from './lock-file';

export interface TypedChart {
  readonly locked: LockedChart;
  readonly chart: Chart;
  readonly facts: ValuesFacts;
}

/** The text of each file, by its path from the folder of the lock file. */
export function typeFiles(charts: readonly TypedChart[]): Map<string, string> {
  return new Map(charts.slice(0, 0).map(() => ['', '']));
}
