// Renders the releases that differ between two outputs, and no others.
import type { Installation, RenderedObject, Rendering } from '../../../charts/rendering';
import { compact } from '../../../values/collections';
import { same } from '../../../values/json';
import { changesBetween, plain } from '../changes';
import type { AddonItem } from '../types';

export interface Release {
  readonly addon: AddonItem;
  readonly installation: Installation;
}

export interface Rendered extends Release {
  readonly rendering: Rendering;
}

/** An addon in the old and in the new output. One of the two may be absent. */
export type Pair<T> = readonly [was?: T, is?: T];

export type Render = (installations: readonly Installation[], findUnstable: boolean) => Promise<Rendering[]>;

export function differs([was, is]: Pair<Release>): boolean {
  if (!was || !is || was.addon.problem !== is.addon.problem) return true;
  // Values that cannot be read are among the settings, as text.
  return (
    !same(was.installation, is.installation) || (!was.addon.values && !same(was.addon.delivery, is.addon.delivery))
  );
}

export function changesChart([was, is]: Pair<Release>): boolean {
  return was !== undefined && is !== undefined && !same(was.installation.chart, is.installation.chart);
}

/** Finding what differs at every rendering takes Helm twice as long, so it is left out where the values explain all. */
export async function renderPairs(pairs: readonly Pair<Release>[], render: Render): Promise<Pair<Rendered>[]> {
  const renderings = new Map<Release, Rendering>();
  const run = async (some: readonly Pair<Release>[], findUnstable: boolean): Promise<void> => {
    const releases = compact(some.flat()).filter(({ addon }) => addon.values);
    const installations = releases.map(({ installation }) => installation);
    (await render(installations, findUnstable)).forEach((each, at) => renderings.set(releases[at] as Release, each));
  };
  const rendered = ([was, is]: Pair<Release>): Pair<Rendered> => [was && one(was), is && one(is)];
  const one = (release: Release): Rendered => ({
    ...release,
    rendering: renderings.get(release) ?? { objects: [], lookups: [], unknowable: 'its values are not known' },
  });
  await run(
    pairs.filter((pair) => !changesChart(pair)),
    false,
  );
  await run(
    pairs.filter((pair) => changesChart(pair) || !isExplained(rendered(pair))),
    true,
  );
  return pairs.map(rendered);
}

/** The objects of each side whose text the other side lacks. The rest is never parsed. */
export function unequal([was, is]: Pair<Rendered>): [RenderedObject[], RenderedObject[]] {
  const [from = [], to = []] = [was?.rendering.objects, is?.rendering.objects];
  if (was?.installation.namespace !== is?.installation.namespace) return [[...from], [...to]];
  const missingIn = (others: readonly RenderedObject[], own: readonly RenderedObject[]): RenderedObject[] => {
    const texts = new Set(others.map(({ text }) => text));
    return own.filter(({ text }) => text === undefined || !texts.has(text));
  };
  return [missingIn(to, from), missingIn(from, to)];
}

/** A random or a dated text shows as a word that only the old side has, and one that only the new side has. */
function isExplained(pair: Pair<Rendered>): boolean {
  const [was, is] = pair;
  if (!was || !is) return true;
  const changes = changesBetween(plain(was.installation.values), plain(is.installation.values));
  const given = wordsIn([JSON.stringify(changes)]);
  // Equal objects are left out, so that megabytes of CRDs are not searched.
  const [from, to] = unequal(pair).map((objects) =>
    wordsIn(objects.map((each) => each.text ?? JSON.stringify(each.object))),
  );
  const explains = (own = given, other = given): boolean =>
    [...own].every((word) => other.has(word) || given.has(word));
  return explains(from, to) || explains(to, from);
}

function wordsIn(texts: readonly string[]): Set<string> {
  return new Set(texts.flatMap((text) => text.match(/\d\d:\d\d:\d\d|[\w+-]+/g) ?? []));
}
