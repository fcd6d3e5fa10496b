// Finds the CRDs that a chart can install, by rendering it. Many charts have them among their templates.
import type { Chart } from '../../charts/chart';
import { crdSettings, crdsOf, type FoundCrds } from '../../charts/crds';
import type { Setting } from '../../charts/facts';
import type { Installation, Rendering } from '../../charts/rendering';
import { isInCrdsFolder } from '../../kubernetes/readiness/helm';
import { nested, textAt, type JsonMap } from '../../values/json';
import { merge } from '../../values/merge';
import { renderAll } from './render';
import type { ChartStore } from './store';

/** @param use One of the app's releases of the chart. It counts only if the chart does not render with its defaults. */
export async function findCrds(chart: Chart, use: Installation, store: ChartStore): Promise<FoundCrds> {
  // The result should not depend on the app, or every edit to the app would outdate the committed files.
  const neutral: Installation = {
    ...{ chart: use.chart, mirror: use.mirror, installer: 'argocd' },
    folder: use.folder && { recurse: use.folder.recurse },
    ...{ releaseName: 'release', namespace: 'default', values: {}, apiVersions: [] },
  };
  for (const base of [neutral, use]) {
    const [usual] = (await renderAll([base], store)) as [Rendering];
    if (!isRendered(usual)) continue;
    const settings = crdSettings(chart);
    const changed = settings.map((setting) => ({
      ...base,
      values: merge(base.values, nested(setting.path, setting.is)),
    }));
    const others = await renderAll(changed, store);
    const trials = others.flatMap((rendering, index) =>
      isRendered(rendering) ? { setting: settings[index] as Setting, objects: objectsOf(rendering) } : [],
    );
    const skippable = [usual, ...others].flatMap(({ objects }) =>
      objects.filter(({ source }) => isInCrdsFolder(source)),
    );
    return crdsOf(objectsOf(usual), trials, new Set(skippable.map(({ object }) => textAt(object, 'metadata', 'name'))));
  }
  return { crds: [], definitions: [] };
}

function isRendered({ failure, unknowable }: Rendering): boolean {
  return (failure ?? unknowable) === undefined;
}

function objectsOf({ objects }: Rendering): JsonMap[] {
  return objects.map(({ object }) => object);
}
