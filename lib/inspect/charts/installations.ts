// The releases of an output, as Helm would be given them.
import type { ChartCrd, Setting } from '../../charts/facts';
import type { ChartRef } from '../../charts/lock-file';
import { renderSettings } from '../../charts/settings';
import type { Installation } from '../../charts/rendering';
import { isCrd, isCustom } from '../../kubernetes/kinds';
import { ownKind } from '../../operator/types';
import { append, mapValues } from '../../values/collections';
import { getPath, isMap, listAt, mapAt, textAt, type Json, type JsonMap } from '../../values/json';
import { UNKNOWN } from '../../values/unknown';
import type { AddonItem, Placed, Side } from '../diff/types';

export interface KnownOfClusters {
  /** An output does not say which version its clusters have. */
  readonly kubernetesVersion?: string;
  /** The CRDs that the lock file records for a chart. */
  crdsOf(chart: ChartRef): readonly ChartCrd[];
}

/** An expression that refers to something, unlike a shell's `${NAME}`, which is text for the chart. */
const EXPRESSION = /\$\{.*\b(?:(?:var|local|data|module)|[a-z\d]+_\w+\.[\w-]+)\.\w.*\}/s;

/** The installation of each addon, with the API versions that the output gives its cluster. */
export function installationsOf({ addons, objects }: Side, known: KnownOfClusters): Map<AddonItem, Installation> {
  const clusterOf = ({ target, destination }: Placed): string => `${target}\n${destination}`;
  const kinds = new Map<string, string[][]>();
  for (const item of objects) if (!item.foreign) append(kinds, clusterOf(item), kindsOf(item.object));
  for (const addon of addons) {
    const crds = known.crdsOf(addon.chart).filter((crd) => installs(crd, addon.values?.real));
    for (const { group, versions, kind } of crds) append(kinds, clusterOf(addon), servedAs(group, versions, kind));
  }
  const served = new Map(Array.from(kinds, ([cluster, lists]) => [cluster, [...new Set(lists.flat())].sort()]));
  const { kubernetesVersion } = known;
  return new Map(
    addons.map((addon) => [
      addon,
      installationOf(addon, { kubernetesVersion, apiVersions: served.get(clusterOf(addon)) ?? [] }),
    ]),
  );
}

function installationOf(
  { chart, release, values, installer, delivery: { real: settings } }: AddonItem,
  cluster: Pick<Installation, 'kubernetesVersion' | 'apiVersions'>,
): Installation {
  const isTerraform = installer.format === 'terraform';
  const known = <T>(value: T): T => (isTerraform ? (withStandIns(value as Json) as T) : value);
  const helm = mapAt(settings, 'helm');
  // The patches of a Terraform release hold no expression, so a `${` in them is text.
  const { kustomize = null, ...others } = settings;
  return {
    chart: known(chart),
    releaseName: known(textAt(release.releaseName)),
    namespace: known(textAt(helm, 'namespace') || textAt(release.namespace)),
    values: known(values?.real ?? {}),
    installer: installer.format === 'manifests' ? 'argocd' : 'helm',
    ...renderSettings({ ...known(others), kustomize }, cluster),
    skipCrds: helm.skipCrds === true || settings.skip_crds === true || textAt(settings, 'install', 'crds') === 'Skip',
  };
}

function withStandIns(value: Json): Json {
  if (typeof value === 'string') return value.replace(EXPRESSION, UNKNOWN);
  return Array.isArray(value) ? value.map(withStandIns) : isMap(value) ? mapValues(value, withStandIns) : value;
}

function installs({ onlyIf, unless = [] }: ChartCrd, values: JsonMap | undefined): boolean {
  const holds = ({ path, is }: Setting): boolean => getPath(values, ...path) === is;
  return (onlyIf?.some(holds) ?? true) && !unless.some(holds);
}

function servedAs(group: string, versions: readonly string[], kind: string): string[] {
  return versions.flatMap((version) => [`${group}/${version}`, `${group}/${version}/${kind}`]);
}

/** A cluster serves the kinds of its CRDs, and has to serve the kind of each custom resource. */
function kindsOf(object: JsonMap): string[] {
  const type = { apiVersion: textAt(object, 'apiVersion'), kind: textAt(object, 'kind') };
  if (!isCrd(type))
    return isCustom(type) && !ownKind(object) ? [type.apiVersion, `${type.apiVersion}/${type.kind}`] : [];
  const served = listAt(object, 'spec', 'versions').filter((version) => getPath(version, 'served'));
  const versions = served.map((version) => textAt(version, 'name'));
  return servedAs(textAt(object, 'spec', 'group'), versions, textAt(object, 'spec', 'names', 'kind'));
}
