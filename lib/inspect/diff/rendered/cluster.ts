// The changes to the objects of one cluster's charts. An object may pass from one owner to another.
import { append, compact, remember } from '../../../values/collections';
import { keyOf } from '..';
import { paired } from '../changes';
import type { ObjectDiff, ObjectItem, RenderedDiff } from '../types';
import { compareObjects, nameOf, ownedBy, restartsPods, subjectOf, VERSION_LABELS } from './compare';
import type { Comparison, Owned } from './compare';
import { dangersOfAddition, dangersOfChange, dangersOfRemoval, type Graded } from './dangers';
import { isChecksum } from './noise';
import { unequal, type Pair, type Rendered } from './releases';

export interface ChartChanges {
  /** By the name of the addon. */
  readonly addons: ReadonlyMap<string, RenderedDiff>;
  readonly dangers: readonly (Graded & { readonly subject: string })[];
  /** The plain objects that a chart takes over or gives up. They are reported with its addon. */
  readonly moved: readonly ObjectItem[];
}

interface Edit {
  readonly was?: Owned;
  readonly is?: Owned;
  readonly comparison?: Comparison;
}

/** @param plain The cluster's plain objects that only the old side has, and those that only the new side has. */
export function chartChanges(pairs: readonly Pair<Rendered>[], plain: readonly Pair<ObjectItem>[]): ChartChanges {
  const addons = new Map<string, RenderedDiff>();
  const edits = new Map<string, Edit[]>();
  const alone = new Set<Rendered | undefined>();
  const moved: ObjectItem[] = [];
  for (const [was, is] of pairs) {
    const ignored = new Set([was, is].flatMap((side) => side?.installation.ignored ?? []));
    const hidden = Array.from(ignored, (setting) => `the effect of ${setting}`);
    addons.set(((is ?? was) as Rendered).addon.name, { objects: [], hidden, restarts: [] });
    if (!was || !is) alone.add(was ?? is);
  }
  for (const [was, is] of pairedObjects(pairs, plain)) {
    const release = is?.release ?? was?.release;
    if (!release) continue;
    moved.push(...compact([was, is]).filter((each) => !each.release));
    append(edits, release.addon.name, { was, is, comparison: was && is && compareObjects(was, is) });
  }

  const dangers = [...edits].flatMap(([addon, own]) =>
    own.flatMap((edit) => {
      const { was, is, comparison } = edit;
      const owned = (is ?? was) as Owned;
      record(addons.get(addon) as RenderedDiff, edit, own);
      const found =
        was && is && comparison
          ? dangersOfChange(was, is, comparison)
          : (is ? dangersOfAddition : dangersOfRemoval)(owned, alone.has(owned.release));
      return found.map((danger) => ({ ...danger, subject: subjectOf(owned) }));
    }),
  );
  return { addons, dangers, moved };
}

/** Pairs objects within their release first, since two releases may both render one object. */
function pairedObjects(pairs: readonly Pair<Rendered>[], plain: readonly Pair<ObjectItem>[]): Pair<Owned>[] {
  const within = pairs.flatMap((pair) => {
    const [was = [], is = []] = unequal(pair).map((objects, side) =>
      objects.map((object) => ownedBy(pair[side] as Rendered, object)),
    );
    return pairedByIdentity(was, is);
  });
  const single = [...within.filter(([was, is]) => !was || !is), ...plain];
  const across = pairedByIdentity(compact(single.map(([was]) => was)), compact(single.map(([, is]) => is)));
  return [...within.filter(([was, is]) => was && is), ...across];
}

/** A chart may render one name twice, such as for two hooks. */
function pairedByIdentity(was: readonly Owned[], is: readonly Owned[]): Pair<Owned>[] {
  const keys = new Map<Owned, string>();
  for (const side of [was, is]) {
    const seen = new Map<string, Owned[]>();
    for (const owned of side) {
      const key = keyOf(owned);
      keys.set(owned, `${key}\0${remember(seen, key, () => []).push(owned)}`);
    }
  }
  return paired(was, is, (owned) => keys.get(owned) as string);
}

function record(
  { objects, hidden, restarts }: RenderedDiff,
  { was, is, comparison }: Edit,
  all: readonly Edit[],
): void {
  const name = nameOf((is ?? was) as Owned);
  if (!was || !is || !comparison) return void objects.push({ ...name, status: is ? 'added' : 'removed', changes: [] });
  const hide = (what: string): unknown => hidden.includes(what) || hidden.push(what);
  comparison.hidden.forEach(hide);
  if (restartsPods(is, comparison)) restarts.push(subjectOf(is));
  const changes = comparison.changes.flatMap((change) => {
    if (!isChecksum(change)) return change;
    // Its digits differ from cluster to cluster, and those of a Secret would help to guess a password.
    if (!followsFromLabels(is, all)) return { path: change.path, summary: 'the checksum changes' };
    hide('checksums that follow from them');
    return [];
  });
  const [from = '', to = ''] = [was, is].map(({ release }) => release?.addon.name);
  const move: Pick<ObjectDiff, 'movedFrom' | 'movedTo'> = is.release ? { movedFrom: from } : { movedTo: to };
  if (from !== to || changes.length > 0)
    objects.push({ ...name, status: 'changed', changes, ...(from !== to && move) });
}

/** Charts take the checksum of a ConfigMap's or a Secret's whole text, with its labels. */
function followsFromLabels(workload: Owned, all: readonly Edit[]): boolean {
  const text = JSON.stringify(workload.object);
  const files = all.filter(({ was, is }) => ['ConfigMap', 'Secret'].includes(nameOf((is ?? was) as Owned).kind));
  const used = files.filter(({ was, is }) => text.includes(JSON.stringify(nameOf((is ?? was) as Owned).name)));
  const suspects = used.length > 0 ? used : files;
  return (
    suspects.some(({ comparison }) => comparison?.hidden.includes(VERSION_LABELS)) &&
    suspects.every(({ comparison }) => comparison?.changes.length === 0)
  );
}
