// Renders both sides of each pair. Finding what differs at every rendering takes a second run of Helm, so this makes as
// few of those as it can.
import type { Installation, RenderedObject, Rendering } from '../../../charts/rendering';
import { append, compact } from '../../../values/collections';
import { textAt, valueAt, type KeyPath } from '../../../values/json';
import { changesBetween, plain } from '../changes';
import { stabilized, UNSTABLE } from './noise';
import { changesChart, unequal, type Pair, type Release, type Rendered } from './releases';

export type Render = (installations: readonly Installation[], findUnstable: boolean) => Promise<Rendering[]>;

type Both = readonly [was: Rendered, is: Rendered];

const UNKNOWN_VALUES: Rendering = { objects: [], lookups: [], unknowable: 'its values are not known' };

export async function renderPairs(pairs: readonly Pair<Release>[], render: Render): Promise<Pair<Rendered>[]> {
  const one = async (release: Release, findUnstable: boolean): Promise<Rendered> => {
    const [rendering = UNKNOWN_VALUES] = release.addon.values ? await render([release.installation], findUnstable) : [];
    return { ...release, rendering };
  };
  const both = ([was, is]: Pair<Release>, findUnstable: boolean): Promise<Pair<Rendered>> =>
    Promise.all([was && one(was, findUnstable), is && one(is, findUnstable)]);

  // Releases of one chart with one edit share a sample, which is the first one's old side, rendered twice.
  const samples = new Map<string, Promise<Rendered>>();
  const settle = async (pair: Pair<Rendered>): Promise<Pair<Rendered>> => {
    const [was, is] = pair;
    if (!was || !is || changesChart(pair) || isExplained([was, is])) return pair;
    const key = JSON.stringify([was.installation.chart, editOf([was, is])]);
    const sample = samples.get(key) ?? one(was, true);
    samples.set(key, sample);
    const marked = markedLike((await sample).rendering, [was, is]);
    return isExplained(marked) ? marked : both(pair, true);
  };
  // Each pair waits for those before it, so that the same release is the sample in every run.
  let earlier: Promise<unknown> = Promise.resolve();
  return Promise.all(
    pairs.map((pair) => {
      const rendered = Promise.all([both(pair, changesChart(pair)), earlier]);
      earlier = rendered;
      return rendered.then(([own]) => settle(own));
    }),
  );
}

function editOf([was, is]: Both): string {
  return JSON.stringify(changesBetween(plain(was.installation.values), plain(is.installation.values)));
}

/** A random or a dated text shows as a word that only the old side has, and one that only the new side has. */
function isExplained(pair: Both): boolean {
  const given = wordsIn([editOf(pair)]);
  // Equal objects are left out, so that megabytes of CRDs are not searched.
  const [from, to] = unequal(pair).map((objects) => wordsIn(objects.map((each) => JSON.stringify(stabilized(each)))));
  const explains = (own = given, other = given): boolean =>
    [...own].every((word) => other.has(word) || given.has(word));
  return explains(from, to) || explains(to, from);
}

function wordsIn(texts: readonly string[]): Set<string> {
  return new Set(texts.flatMap((text) => text.replaceAll('\\n', ' ').match(/\d\d:\d\d:\d\d|[\w+-]+/g) ?? []));
}

/** Marks each field that is unstable in the sample, where both sides have a different text of about that length. */
function markedLike({ objects }: Rendering, pair: Both): Both {
  const [samples, from, to] = [objects, ...pair.map(({ rendering }) => rendering.objects)].map(bySource);
  const marks = new Map<RenderedObject, KeyPath[]>();
  for (const [source, siblings] of samples ?? []) {
    siblings.forEach((sample, at) => {
      const sides = compact([from, to].map((side) => side?.get(source)?.[at]));
      const unstable = (sample.unstable ?? []).filter((path) => {
        const { length } = textAt(valueAt(sample.object, path));
        const texts = new Set(sides.map(({ object }) => textAt(valueAt(object, path))));
        const areAlike = texts.size === 2 && [...texts].every((text) => Math.abs(text.length - length) <= length / 20);
        // In a file of which only some lines are unstable, another line may really change.
        return areAlike && valueAt(stabilized(sample), path) === UNSTABLE;
      });
      if (unstable.length > 0) for (const side of sides) marks.set(side, unstable);
    });
  }
  const marked = ({ rendering, ...release }: Rendered): Rendered => {
    const own = rendering.objects.map((each) => (marks.has(each) ? { ...each, unstable: marks.get(each) } : each));
    return { ...release, rendering: { ...rendering, objects: own } };
  };
  return [marked(pair[0]), marked(pair[1])];
}

function bySource(objects: readonly RenderedObject[]): Map<string, RenderedObject[]> {
  const sources = new Map<string, RenderedObject[]>();
  for (const each of objects) append(sources, each.source, each);
  return sources;
}
