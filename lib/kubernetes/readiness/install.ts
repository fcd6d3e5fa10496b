// An install, as any installer carries it out: things to apply, and what each of them waits for.

/** A group of items that Argo CD applies at once, when the wave before it has ended. */
export interface Wave {
  /** Waves of different syncs do not wait for each other. */
  readonly sync: string;
  /** Lower ranks come first. */
  readonly rank: number;
  /** What waits for the wave, if that is not Argo CD. */
  readonly installer?: string;
  /** Such as "wave 2", or "PreSync wave 0". */
  readonly name: string;
}

/** Where an installer puts an item, and whether it waits for it. */
export interface Placement {
  /** Without a wave, the item is applied once the installer is done with each item in its `after`. */
  readonly wave?: Wave;
  /** Set if the installer waits for the item. It completes "waits until the item ...". */
  readonly until?: string;
  /** Set if only the items that follow it wait for it, and its wave does not. */
  readonly isPassed?: boolean;
  /** Set if it waits for its `after` as an item without a wave does, and for its wave too. */
  readonly followsEdges?: boolean;
}

/** One of the events in an item's life. */
export type Event = 'applied' | 'ready';

/** Something that an item cannot do without. */
export interface Need {
  /** The event of the item that does not happen without it. */
  readonly blocks: Event;
  /** The event that has to happen to any one item in `anyOf`. */
  readonly event: Event;
  readonly anyOf: readonly Item[];
  /** A clause about the item, such as "`spec.project` names the AppProject". */
  why(): string;
  /** What would put the item after one of them. */
  readonly fix?: string;
}

/** What happens within the install of a chart. */
export interface ChartWaits {
  /** The chart's objects that the installer waits for. */
  readonly waitsFor: readonly string[];
  /** What they need from outside the chart. */
  readonly needs: readonly { readonly title: string; readonly reason: string }[];
}

export interface Item extends Placement {
  /** Not set for an item that only stands for those in its `after`. */
  readonly title?: string;
  readonly chart?: ChartWaits;
  readonly after: readonly { readonly item: Item; why(): string }[];
  readonly needs: readonly Need[];
}

/** An item that is still being put together. */
export interface OpenItem extends Item {
  readonly after: Item['after'][number][];
  readonly needs: Need[];
}
