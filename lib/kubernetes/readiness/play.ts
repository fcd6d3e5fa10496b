// Plays an install on an empty cluster forward, and explains where it stops.
import { append, remember } from '../../values/collections';
import type { Event, Item, Need, Wave } from './install';

/** Items that wait for each other, or for something that never comes. */
export interface Deadlock {
  /** The item whose own need is not met. */
  readonly item: Item;
  /** Whether the installer stops there. Otherwise it applies everything, and the items never become ready. */
  readonly stops: boolean;
  /** One sentence for each wait, in the order in which they lead to each other. */
  readonly waits: readonly string[];
  readonly fix?: string;
}

/** Something that happens once all its waits are over. With `any`, one is enough. */
interface Milestone {
  readonly waits: Wait[];
  readonly next: Milestone[];
  readonly any: boolean;
  open: number;
}

interface Wait {
  readonly on: Milestone;
  /** Set if the wait is a need of this item. */
  readonly needOf?: Item;
  readonly fix?: string;
  say?(): string;
}

export function findDeadlocks(items: readonly Item[]): Deadlock[] {
  const { all, eventOf } = milestonesOf(items);
  const reached = new Set(all.filter(({ open }) => open === 0));
  for (const { next } of reached) for (const later of next) if (--later.open === 0) reached.add(later);

  const seen = new Set<Milestone>();
  const explain = (start: Milestone, stops: boolean): Deadlock[] => {
    const trail: Milestone[] = [];
    const waits: Wait[] = [];
    let milestone: Milestone | undefined = start;
    while (milestone && !seen.has(milestone)) {
      seen.add(milestone);
      trail.push(milestone);
      const wait: Wait | undefined = milestone.waits.find(({ on }) => !reached.has(on));
      if (wait) waits.push(wait);
      milestone = wait?.on;
    }
    // The trail ends in a circle, at a need that nothing meets, or in a trail that has been explained already.
    if (milestone ? !trail.includes(milestone) : !stops) return [];
    const circle = milestone ? waits.slice(trail.indexOf(milestone)) : waits;
    // The explanation starts at a need, and if possible at one that says how to mend it.
    const first = circle.indexOf((circle.find(({ fix }) => fix) ?? circle.find(({ needOf }) => needOf)) as Wait);
    const ordered = milestone ? [...circle.slice(first), ...circle.slice(0, first)] : circle;
    const { needOf: item, fix } = circle[first] ?? {};
    return item ? [{ item, stops, fix, waits: ordered.flatMap((wait) => wait.say?.() ?? []) }] : [];
  };
  const stuck = (event: Event): Milestone[] => items.map(eventOf[event]).filter((each) => !reached.has(each));
  return [
    ...stuck('applied').flatMap((start) => explain(start, true)),
    ...stuck('ready').flatMap((start) => explain(start, false)),
  ];
}

export function describeDeadlock({ stops, waits, fix }: Deadlock): {
  severity: 'error' | 'warning';
  message: string;
  fix: string;
} {
  const start = stops ? 'a first install cannot finish' : 'on a first install, these never become ready';
  return {
    severity: stops ? 'error' : 'warning',
    message: `${start}:${waits.map((wait) => `\n    ${wait}`).join('')}`,
    fix:
      fix ??
      'Remove one of these waits: change a dependency, a sync wave or a hook, or create what is needed by hand first.',
  };
}

function milestonesOf(items: readonly Item[]): { all: Milestone[]; eventOf: Record<Event, (item: Item) => Milestone> } {
  const all: Milestone[] = [];
  const milestone = (any = false): Milestone => {
    all.push({ waits: [], next: [], any, open: Number(any) });
    return all.at(-1) as Milestone;
  };
  const addWait = (later: Milestone, wait: Wait): void => {
    later.waits.push(wait);
    wait.on.next.push(later);
    if (!later.any) later.open++;
  };
  const perItem = (): ((item: Item) => Milestone) => {
    const known = new Map<Item, Milestone>();
    return (item) => remember(known, item, milestone);
  };
  const eventOf = { applied: perItem(), ready: perItem() };
  const doneWith = (item: Item): Milestone => eventOf[item.until ? 'ready' : 'applied'](item);
  // Many items may need any one of the same many others, so they share a milestone.
  const choices = { applied: new Map<Need['anyOf'], Milestone>(), ready: new Map<Need['anyOf'], Milestone>() };
  const anyOne = ({ anyOf, event }: Need): Milestone =>
    remember(choices[event], anyOf, () => {
      const choice = milestone(true);
      for (const other of anyOf) addWait(choice, { on: eventOf[event](other) });
      return choice;
    });

  const waves = new Map<string, Item[]>();
  for (const item of items) {
    addWait(eventOf.ready(item), { on: eventOf.applied(item) });
    for (const need of item.needs)
      addWait(eventOf[need.blocks](item), {
        on: anyOne(need),
        needOf: item,
        fix: need.fix,
        say: () => sayNeed(item, need),
      });
    if (item.wave) append(waves, `${item.wave.sync}\n${item.wave.rank}`, item);
    if (!item.wave || item.followsEdges)
      for (const edge of item.after)
        addWait(eventOf.applied(item), { on: doneWith(edge.item), say: () => sayEdge(item, edge) });
  }

  const lastEnd = new Map<string, Milestone>();
  const waveOf = (members: readonly Item[]): Wave => members[0]?.wave as Wave;
  for (const members of [...waves.values()].sort((a, b) => waveOf(a).rank - waveOf(b).rank)) {
    const { sync, name, installer = 'Argo CD' } = waveOf(members);
    const [before, end] = [lastEnd.get(sync), milestone()];
    if (before) addWait(end, { on: before });
    for (const item of members) {
      if (before) addWait(eventOf.applied(item), { on: before, say: () => sayWave(item) });
      const awaited = item.isPassed ? undefined : item.until;
      const [on, until] = [eventOf[awaited ? 'ready' : 'applied'](item), awaited ?? 'is applied'];
      addWait(end, { on, say: () => `${installer} does not go past ${name} until ${item.title} ${until}.` });
    }
    lastEnd.set(sync, end);
  }
  return { all, eventOf };
}

function sayNeed({ title }: Item, { blocks, anyOf, why }: Need): string {
  const others = anyOf.length > 0 ? ` without ${listed(anyOf, 'or')}` : '';
  return `${title} ${blocks === 'ready' ? 'does not become ready' : 'cannot be applied'}${others}: ${why()}.`;
}

function sayEdge({ title }: Item, { item, why }: Item['after'][number]): string {
  const awaited = item.until ? ` only when ${item.title} ${item.until}` : ` after ${item.title ?? 'a group'}`;
  return title ? `${title} is applied${awaited}: ${why()}.` : `That group is done${awaited}.`;
}

function sayWave({ title, wave, after }: Item): string {
  const latest = after.toSorted((a, b) => rankOf(b.item) - rankOf(a.item))[0];
  // An edge explains only a wave after the default one.
  const cause = latest && rankOf(latest.item) >= Math.max(0, (wave?.rank ?? 0) - 1);
  return `${title} is in ${wave?.name}${cause ? `, after ${listed([latest.item], 'and')}: ${latest.why()}` : ''}.`;
}

function rankOf({ wave, after, title }: Item): number {
  return title ? (wave?.rank ?? -Infinity) : after.reduce((top, { item }) => Math.max(top, rankOf(item)), -Infinity);
}

/** The titles of the items, and of those that a group stands for. A long list is cut short. */
export function listed(items: readonly Item[], conjunction: string): string {
  const first = items
    .slice(0, 4)
    .flatMap((item) => (item.title ? item : item.after.slice(0, 4).map((edge) => edge.item)));
  const count = items.length === 1 && !items[0]?.title ? (items[0]?.after.length ?? 0) : items.length;
  const titles = count > 3 ? [first[0]?.title, first[1]?.title, `${count - 2} more`] : first.map(({ title }) => title);
  return [titles.slice(0, -1).join(', '), titles.at(-1)].filter(Boolean).join(` ${conjunction} `);
}
