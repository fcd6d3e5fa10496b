// Reads what the CLI has rendered, and puts each object where its installer would.
import { readFileSync } from 'node:fs';
import { isClusterScoped, isCrd, qualifiedKind, titleOf, type KubeObject } from '../../../kubernetes/kinds';
import { placeInSync } from '../../../kubernetes/readiness/argo-cd';
import { helmHooksOf, placeInRelease } from '../../../kubernetes/readiness/helm';
import type { Placement } from '../../../kubernetes/readiness/install';
import { remember } from '../../../values/collections';
import { getPath, isMap, mapAt, textAt, type JsonMap } from '../../../values/json';
import type { Draft } from '../../model/draft';
import { helmWaitsFor } from '../../model/installer-settings';
import type { Installer } from '../../model/profile';
import { addonKey, type ChartObject, type RenderingsFile } from '../../model/renderings';
import type { ReleaseUnit } from '../../model/units';

const files = new Map<string, RenderingsFile>();

const PLACES: Record<Installer, (object: KubeObject, source: string, addon: ReleaseUnit) => Placement | undefined> = {
  argocd: (object) => placeInSync(object, ''),
  helm: (object, source, { release }) => placeInRelease(object, source, helmWaitsFor(release)),
};

/** Fills in the draft's `renderedCharts`. */
export function loadRenderings(path: string, draft: Draft, addons: readonly ReleaseUnit[]): void {
  const file = remember(files, path, () => JSON.parse(readFileSync(path, 'utf8')) as RenderingsFile);
  const { installer } = draft.target._profile;
  const reports = addons.flatMap((addon) => {
    const report = file.reports[file.addons[addonKey({ installer, path: addon.construct.node.path })] ?? -1];
    return report ? { addon, report } : [];
  });
  const everything = [
    ...reports.flatMap(({ report }) => report.objects.map(({ object }) => file.objects[object])),
    ...draft.units.map((unit) => (unit.type === 'object' ? unit.object : undefined)),
  ];
  const clusterKinds = new Set(
    everything.filter((each) => getPath(each, 'spec', 'scope') === 'Cluster').map(kindOfCrd),
  );

  for (const { addon, report } of reports) {
    const objects = report.objects.flatMap((entry): ChartObject | [] => {
      const written = file.objects[entry.object] as JsonMap;
      const object = inNamespace(written, addon.release.namespace, clusterKinds);
      if (isNeverApplied(object)) return [];
      const placement = PLACES[installer](object, entry.source, addon);
      return { ...entry, type: 'rendered', addon, object, written, placement };
    });
    draft.renderedCharts.set(addon, { ...report, objects, needs: [] });
  }
}

/** The qualified kind that a CRD defines. */
export function kindOfCrd(crd: unknown): string {
  return `${getPath(crd, 'spec', 'names', 'kind')}.${getPath(crd, 'spec', 'group')}`;
}

function inNamespace(written: JsonMap, fallback: string, clusterKinds: ReadonlySet<string>): KubeObject {
  const type = { apiVersion: textAt(written, 'apiVersion'), kind: textAt(written, 'kind') };
  const { namespace, annotations, ...rest } = mapAt(written, 'metadata');
  const isNamespaced = !isClusterScoped(type) && !clusterKinds.has(qualifiedKind(type));
  const metadata = {
    ...rest,
    name: textAt(rest, 'name') || textAt(rest, 'generateName'),
    ...(isNamespaced && { namespace: textAt(namespace) || fallback }),
    ...(isMap(annotations) && { annotations }),
  };
  return { ...written, ...type, metadata };
}

function isNeverApplied(object: KubeObject): boolean {
  const hooks = helmHooksOf(object);
  return hooks.length > 0 && hooks.every((hook) => hook.startsWith('test'));
}

/** The rendered objects of each addon in a cluster, in deployment order. */
export function objectsIn({ renderedCharts }: Draft, cluster: string): ChartObject[] {
  return [...renderedCharts].flatMap(([{ destination }, { objects }]) => (destination === cluster ? objects : []));
}

export function crdsAmong<T extends { readonly object: KubeObject }>(owners: readonly T[]): T[] {
  return owners.filter(({ object }) => isCrd(object));
}

/** How a finding names the object. */
export function titleWithSource({ object, source }: ChartObject): string {
  return `${titleOf(object)} (${source})`;
}
