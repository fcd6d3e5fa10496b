// Renders an app's locked charts, and finds out all that synthesis needs to judge them.
import { coalesce, type Chart } from '../../charts/chart';
import { hasStandIns, unfollowedSetting } from '../../charts/settings';
import type { RenderedObject, Rendering } from '../../charts/rendering';
import { existingSecretKey } from '../../charts/secret-key';
import type { ReleaseDump } from '../../core/model/dump-format';
import { addonKey, type ChartReport } from '../../core/model/renderings';
import { isInCrdsFolder } from '../../kubernetes/readiness/helm';
import { remember } from '../../values/collections';
import { textAt, type JsonMap } from '../../values/json';
import { readLock } from './lock';
import { findLookups } from './lookups';
import { readCharts } from './read';
import { renderAll } from './render';
import { chartStore, type ChartStore } from './store';

type Rendered = readonly [ReleaseDump, Rendering];

/**
 * Gives each release's report by its `addonKey`. Throws only if Helm or a chart cannot be had.
 * @param folder A temporary folder.
 */
export async function chartReports(
  releases: readonly ReleaseDump[],
  folder: string,
): Promise<Map<string, ChartReport>> {
  const store = chartStore(readLock());
  const renderings = await renderAll(releases, store, { findUnstable: true });
  const rendered = releases.map((release, index): Rendered => [release, renderings[index] as Rendering]);
  const [lookups, withoutCrds] = await Promise.all([
    findLookups(rendered, store, folder),
    onBareCluster(rendered, store),
  ]);

  const charts = new Map<string, Chart>();
  const secretKeyOf = async ([release, { objects }]: Rendered): Promise<string | undefined> => {
    const secret = objects.find(({ object, unstable }) => unstable && object.kind === 'Secret');
    if (!secret) return undefined;
    const { archive } = await store.get(release.chart, release.mirror);
    const chart = remember(charts, archive, () => readCharts([archive])[0] as Chart);
    return existingSecretKey(coalesce(chart, release.values), secret);
  };
  const reports = rendered.map(async (each): Promise<[string, ChartReport]> => {
    const [release, { objects, failure, unknowable, assumes, unmatched }] = each;
    const kept = withoutCrds.get(release);
    return [
      addonKey(release),
      {
        objects: objects.map(({ object, source, unstable }) => {
          const isOptional = kept?.has(keyOf(object)) === false || undefined;
          return { object, source, unstable, isOptional };
        }),
        failure,
        unknowable,
        assumes,
        unmatched,
        hasStandIns: hasStandIns(release),
        ignored: unfollowedSetting(release),
        lookup: lookups.get(release),
        secretKey: await secretKeyOf(each),
      },
    ];
  });
  return new Map(await Promise.all(reports));
}

function keyOf(object: JsonMap): string {
  return `${textAt(object, 'kind')} ${textAt(object, 'metadata', 'name')}`;
}

/** The objects that each chart with custom resources still renders where the cluster has none of the model's CRDs. */
async function onBareCluster(rendered: readonly Rendered[], store: ChartStore): Promise<Map<ReleaseDump, Set<string>>> {
  const releases = rendered
    .filter(([{ apiVersions }, { objects }]) =>
      objects.some(({ object }) => apiVersions.includes(textAt(object, 'apiVersion'))),
    )
    .map(([release, { objects }]) => ({ release, own: groupsInCrdsFolder(objects) }));
  const results = await renderAll(
    releases.map(({ release, own }) => ({
      ...release,
      // Helm installs `crds/` before it renders the templates.
      apiVersions: release.apiVersions.filter((version) => own.includes(version.split('/')[0] ?? '')),
    })),
    store,
  );
  return new Map(
    releases.flatMap(({ release }, index) => {
      const { objects, failure, unknowable } = results[index] as Rendering;
      return (failure ?? unknowable) ? [] : [[release, new Set(objects.map(({ object }) => keyOf(object)))] as const];
    }),
  );
}

function groupsInCrdsFolder(objects: readonly RenderedObject[]): string[] {
  return objects.filter(({ source }) => isInCrdsFolder(source)).map(({ object }) => textAt(object, 'spec', 'group'));
}
