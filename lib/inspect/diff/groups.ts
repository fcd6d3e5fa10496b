// Gathers what several clusters have in common, so that it is read once.
import { append, remember } from '../../values/collections';

/** A line of a report, after the lines that it stands under. */
export type Row = readonly string[];

export interface Group<T> {
  readonly clusters: readonly string[];
  readonly items: readonly T[];
}

/** Puts each item in the group of exactly the clusters that have it. The groups with the most clusters come first. */
export function groupedByClusters<T>(given: readonly Group<T>[]): Group<T>[] {
  const byCluster = new Map<string, T[]>();
  for (const { clusters, items } of given)
    for (const cluster of clusters) for (const item of items) append(byCluster, cluster, item);
  const holders = new Map<string, { item: T; clusters: string[] }>();
  for (const [cluster, items] of byCluster) {
    // A text may gain the same line twice.
    const seen = new Map<string, T[]>();
    for (const item of items) {
      const text = JSON.stringify(item);
      const nth = remember(seen, text, () => []).push(item);
      remember(holders, `${nth} ${text}`, () => ({ item, clusters: [] })).clusters.push(cluster);
    }
  }
  const groups = new Map<string, { clusters: string[]; items: T[] }>();
  for (const { item, clusters } of holders.values())
    remember(groups, JSON.stringify(clusters), () => ({ clusters, items: [] })).items.push(item);
  return [...groups.values()].sort((a, b) => b.clusters.length - a.clusters.length);
}

/** Writes the lines that a row stands under only where they differ from those of the row before it. */
export function linesOf(rows: readonly Row[]): string[] {
  return rows.flatMap((row, index) => row.slice(row.findIndex((line, at) => line !== rows[index - 1]?.[at])));
}
