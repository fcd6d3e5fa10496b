// An install as plain data, for `keelson rollout`.
import { append } from '../../values/collections';
import type { ChartWaits, Item } from './install';
import { listed } from './play';

export interface InstallStage {
  /** A sync wave, or without waves the things that are equally far from the start. */
  readonly name: string;
  /** The folder that is synced, if the input has several. */
  readonly sync?: string;
  readonly items: readonly {
    readonly title: string;
    /** Set if the installer waits for the item. It completes "waits until it ...". */
    readonly waitsUntil?: string;
    readonly after: readonly { readonly title: string; readonly reason: string }[];
    /** Set for an addon whose chart has been rendered. */
    readonly chart?: ChartWaits;
  }[];
}

/** @param items Without waves, each has to come after those in its `after`. */
export function describeInstall(items: readonly Item[]): InstallStage[] {
  const depths = new Map<Item, number>();
  const stages = new Map<string, Item[]>();
  for (const item of items) {
    const before = item.after.reduce((deepest, edge) => Math.max(deepest, depths.get(edge.item) ?? 0), 0);
    depths.set(item, before + (item.title ? 1 : 0));
    if (item.title) append(stages, `${item.wave?.sync}\n${item.wave?.rank ?? depths.get(item)}`, item);
  }
  const syncs = [...new Set(items.flatMap(({ wave }) => wave?.sync ?? []))];
  const placeOf = ([first]: readonly Item[]): [sync: number, rank: number] =>
    first?.wave ? [syncs.indexOf(first.wave.sync), first.wave.rank] : [0, depths.get(first as Item) as number];
  return [...stages.values()]
    .sort((a, b) => placeOf(a)[0] - placeOf(b)[0] || placeOf(a)[1] - placeOf(b)[1])
    .map((members) => ({
      name: members[0]?.wave?.name ?? `level ${placeOf(members)[1]}`,
      sync: syncs.length > 1 ? members[0]?.wave?.sync : undefined,
      items: members.map(({ title = '', until, after, chart }) => ({
        title,
        waitsUntil: until,
        after: after.map(({ item, why }) => ({ title: listed([item], 'and'), reason: why() })),
        ...(chart && { chart }),
      })),
    }));
}
