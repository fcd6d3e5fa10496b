// A release on both sides of a diff.
import type { Installation, RenderedObject, Rendering } from '../../../charts/rendering';
import { same } from '../../../values/json';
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
