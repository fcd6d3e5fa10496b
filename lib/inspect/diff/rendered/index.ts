// What changes between two outputs, down to the objects that their charts render.
import type { Installation } from '../../../charts/rendering';
import { append, compact } from '../../../values/collections';
import { compareText } from '../../../values/json';
import { clusterOf, diffSides, keyOf, pairedAddons } from '..';
import { paired } from '../changes';
import type { Sides } from '../read-output';
import type { AddonDiff, AddonItem, Callout, ClusterDiff, Danger, Diff, ObjectItem, Placed, Side } from '../types';
import { chartChanges, type ChartChanges } from './cluster';
import { changesByItem } from './items';
import { changesChart, differs, type Pair, type Release, type Rendered } from './releases';
import { renderPairs, type Render } from './render-pairs';
import { maskFor, secretsOf } from './secrets';
import { unreadValues, type Describe } from './unread-values';

/** The work that needs Helm or a chart's archive. */
export interface Charts {
  readonly installationsOf: (side: Side) => ReadonlyMap<AddonItem, Installation>;
  readonly render: Render;
  readonly describe: Describe;
}

export async function renderedDiff([before, after, formerName]: Sides, charts: Charts): Promise<Diff> {
  const installations = new Map([...charts.installationsOf(before), ...charts.installationsOf(after)]);
  const release = (addon: AddonItem | undefined): Release | undefined =>
    addon && { addon, installation: installations.get(addon) as Installation };
  const releases = pairedAddons(before, after).map(([was, is]) => [release(was), release(is)] as const);
  const pairs = await renderPairs(releases.filter(differs), charts.render);

  const plain = byCluster(
    paired(before.objects, after.objects, keyOf).filter(([was, is]) => !was || !is),
    (item) => item,
  );
  const comparable = byCluster(
    pairs.filter((pair) => failuresOf(pair).length === 0),
    ({ addon }) => addon,
  );
  const found = new Map(Array.from(comparable, ([name, own]) => [name, chartChanges(own, plain.get(name) ?? [])]));
  const moved = new Set([...found.values()].flatMap((each) => each.moved));
  const rest = (side: Side): Side => ({
    ...side,
    objects: side.objects.filter((item: ObjectItem) => !moved.has(item)),
  });

  const mask = maskFor(secretsIn(compact(pairs.flat()), [...before.addons, ...after.addons]));
  const base = diffSides([rest(before), rest(after), formerName], (a, b) => changesByItem(a, b).map(mask.change));
  const sorted = (callouts: readonly Callout[]): Callout[] =>
    callouts
      .map(({ cluster, subject, kind, message, detail }) => ({
        cluster,
        subject,
        kind,
        message,
        detail: detail && mask.text(detail),
      }))
      .sort((a, b) => compareText(a.cluster, b.cluster));
  const dangers = [...found].flatMap(([cluster, each]) => each.dangers.map((danger) => ({ ...danger, cluster })));
  const unread = await Promise.all(
    pairs
      .filter(changesChart)
      .map(async ([was, is]) => about(is, await unreadValues(was as Release, is as Release, charts.describe))),
  );
  const clusters = withObjects(base.clusters, found);
  for (const { rendered } of clusters.flatMap(({ addons }) => addons))
    rendered?.objects.forEach((object, at, all) => (all[at] = { ...object, changes: object.changes.map(mask.change) }));
  return {
    different: clusters.length > 0,
    clusters,
    destructive: sorted([...base.destructive, ...dangers.filter(({ isCaution }) => !isCaution)]),
    cautions: sorted([...unread.flat(), ...dangers.filter(({ isCaution }) => isCaution)]),
    notRendered: sorted(pairs.flatMap(failuresOf)),
    warnings: base.warnings.map(mask.text),
  };
}

function byCluster<T>(pairs: readonly Pair<T>[], placeOf: (item: T) => Placed): Map<string, Pair<T>[]> {
  const clusters = new Map<string, Pair<T>[]>();
  for (const pair of pairs) append(clusters, clusterOf(placeOf((pair[1] ?? pair[0]) as T)), pair);
  return clusters;
}

function about(release: Release | undefined, dangers: readonly Danger[]): Callout[] {
  return release
    ? dangers.map((each) => ({ cluster: clusterOf(release.addon), subject: release.addon.name, ...each }))
    : [];
}

function failuresOf(pair: Pair<Rendered>): Callout[] {
  return (['old', 'new'] as const).flatMap((side, at) => {
    const { failure, unknowable } = pair[at]?.rendering ?? {};
    const [kind, what] =
      failure === undefined
        ? ['unknown-side' as const, 'cannot be rendered']
        : [`${side}-side` as const, 'fails to render'];
    const message = `The ${side} side ${what}, so the objects are not compared`;
    const detail = (failure ?? unknowable)?.replace(/\s*\n\s*/g, ' ');
    return detail === undefined ? [] : about(pair[at], [{ kind, message, detail }]);
  });
}

function secretsIn(rendered: readonly Rendered[], addons: readonly AddonItem[]): string[] {
  const layers = addons.flatMap(({ offLayers }) => [...(offLayers?.values() ?? [])]);
  return [
    ...rendered.flatMap(({ addon, rendering }) => (addon.values ? secretsOf(addon.values, rendering.objects) : [])),
    ...layers.flatMap((layer) => secretsOf(layer, [])),
  ];
}

/** An addon whose own settings are the same can render other objects, if its cluster comes to serve another API. */
function withObjects(clusters: readonly ClusterDiff[], found: ReadonlyMap<string, ChartChanges>): ClusterDiff[] {
  const byName = new Map(clusters.map((cluster) => [cluster.name, cluster]));
  for (const [name, { addons: renderings }] of found) {
    const cluster = byName.get(name) ?? { name, addons: [], objects: [] };
    const addons = new Map<string, AddonDiff>(cluster.addons.map((addon) => [addon.name, addon]));
    for (const [addon, rendered] of renderings) {
      const unchanged: AddonDiff = { name: addon, status: 'changed', settings: [], values: [], offLayers: [] };
      if (addons.has(addon) || rendered.objects.length > 0)
        addons.set(addon, { ...(addons.get(addon) ?? unchanged), rendered });
    }
    if (addons.size > 0) byName.set(name, { ...cluster, addons: [...addons.values()] });
  }
  return [...byName.values()].sort((a, b) => compareText(a.name, b.name));
}
