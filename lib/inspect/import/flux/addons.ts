// Reads a HelmRelease as the props of an addon. What has no prop goes into `overrides`, so it stays as it is.
import { posix } from 'node:path';
import type { ObjectPatch } from '../../../charts/object-patches';
import { isCommit, isExact, isVersion } from '../../../charts/versions';
import { readPatch, SELECTOR } from '../../../core/constructs/patch-shapes';
import { checkChartSource } from '../../../core/constructs/release-rules';
import { CHART_VERSION, RELEASE_FIELDS, RELEASE_NAME, repoUrl } from '../../../core/model/release-shapes';
import { severityOf } from '../../../core/validation/findings';
import { labelName, text } from '../../../core/validation/shapes';
import { takesVariables } from '../../../kubernetes/flux';
import { isEncrypted } from '../../../kubernetes/sops';
import { unlessEmpty } from '../../../values/collections';
import { getPath, listAt, mapAt, textAt, without, type JsonMap } from '../../../values/json';
import { mergeAll } from '../../../values/merge';
import { parseValues } from '../../../values/yaml/reader';
import { fluxKey, keyOfRef, readRelease, type FluxRelease } from '../../flux-releases';
import { pathIn, type Repository } from '../checkout/repository';
import { demandValid, labelsAndAnnotations, toItem } from '../objects';
import { demand, demandLiteral, passes, refuse, refuseProblem } from '../refusal';
import { orRefuse } from '../values';
import type { FluxCluster } from './clusters';

export interface FluxAddon {
  readonly props: Readonly<Record<string, unknown>> & Pick<FluxRelease, 'namespace' | 'releaseName'>;
  /** A folder of charts in the checkout, in place of `repoUrl`. */
  readonly chartsFolder?: string;
  /** The texts of the ConfigMaps that became layers below `values`, by their keys. */
  readonly layers: readonly (readonly [key: string, text: string])[];
  readonly values: JsonMap;
  readonly patches: readonly ObjectPatch[];
  /** The fields of its spec, and of its source's, that have no prop. */
  readonly rest: JsonMap;
  readonly sourceRest: JsonMap;
  readonly sourceKey: string;
  readonly notes: readonly string[];
}

interface Context {
  readonly repository: Repository;
  readonly cluster: FluxCluster;
  readonly byKey: ReadonlyMap<string, JsonMap>;
}

export function readAddon(given: JsonMap, context: Context): FluxAddon {
  const { object, losses } = toItem(given);
  if (losses.length > 0 || isEncrypted(given)) refuse('it holds a secret');
  const spec = mapAt(object, 'spec');
  if (spec.kubeConfig) refuse('it is for another cluster');
  const release = readRelease(object, context.byKey);
  const { namespace, releaseName, storageNamespace, sourceKey } = release;
  const { name, namespace: own = 'default' } = object.metadata;
  const { chart, chartsFolder, chartRest, sourceRest, notes } = chartOf(
    release,
    mapAt(spec, 'chart', 'spec'),
    own,
    context,
  );
  const { layers, valuesFrom } = layersOf(object, context.byKey);
  const patches = patchesOf(spec);
  const values = mapAt(spec, 'values');
  const rest: JsonMap = {
    ...without(
      spec,
      'chart',
      'chartRef',
      'releaseName',
      'targetNamespace',
      'storageNamespace',
      'values',
      'valuesFrom',
      ...(patches ? ['postRenderers'] : []),
    ),
    ...(storageNamespace !== namespace && { storageNamespace }),
    ...(valuesFrom.length > 0 && { valuesFrom }),
    ...(unlessEmpty(chartRest) && { chart: { spec: chartRest } }),
  };
  demandLiteral({ values, rest, sourceRest });
  demandValid({ ...object, apiVersion: 'helm.toolkit.fluxcd.io/v2' });
  const metadata = { ...(name !== releaseName && { name }), ...labelsAndAnnotations(object) };
  const props = {
    ...chart,
    namespace: demand(labelName, namespace, 'targetNamespace'),
    releaseName: demand(RELEASE_NAME, releaseName, 'releaseName'),
    fluxNamespace: own === namespace ? undefined : own,
    metadata: demand(RELEASE_FIELDS.metadata, unlessEmpty(metadata), 'metadata'),
  };
  const hidden =
    valuesFrom.length > 0 ? ['takes values from the cluster, which `explain` and `check` do not see.'] : [];
  return {
    props,
    chartsFolder,
    layers,
    values,
    patches: patches ?? [],
    rest,
    sourceRest,
    sourceKey,
    notes: [...notes, ...hidden],
  };
}

function chartOf(
  { chart, source, sourceKey }: FluxRelease,
  template: JsonMap,
  own: string,
  { repository, cluster }: Context,
): { chart: object; chartsFolder?: string; chartRest: JsonMap; sourceRest: JsonMap; notes: string[] } {
  const extras = without(template, 'chart', 'version', 'sourceRef');
  const folder = pathIn(cluster.base, textAt(template, 'chart'));
  const file = pathIn(folder, 'Chart.yaml');
  if (
    sourceKey === fluxKey(cluster.source.kind, cluster.namespace, cluster.source.name) &&
    repository.files.has(file)
  ) {
    if (extras.valuesFiles) refuse('its `valuesFiles` are paths in the checkout');
    const version = textAt(
      orRefuse(() => parseValues(repository.read(file)), file),
      'version',
    );
    return {
      chart: { chart: posix.basename(folder), version },
      chartsFolder: posix.dirname(folder),
      chartRest: {},
      sourceRest: {},
      notes: [],
    };
  }
  if (!source) refuse(`its source, ${sourceKey}, is not in the checkout`);
  const isOci = chart.repoUrl.startsWith('oci://');
  const settings = without(mapAt(source, 'spec'), 'url', 'ref', 'type', 'interval', 'layerSelector');
  const needsNamespace = /secretRef|serviceAccountName|"include"/i.test(JSON.stringify(settings));
  if (needsNamespace && textAt(source, 'metadata', 'namespace') !== own)
    refuse('its source needs a Secret of another namespace');
  if (isOci && source.kind === 'HelmRepository' && (settings.secretRef || extras.valuesFiles))
    refuse('an OCIRepository could not take all its settings');
  if (takesVariables(source)) refuse('its source has a variable that only the cluster knows');

  const ref = mapAt(source, 'spec', 'ref');
  const { version: wanted } = chart;
  if (source.kind === 'OCIRepository' && (ref.semverFilter || (!ref.semver && !isExact(wanted))))
    refuse('its source chooses the chart by something else than a version or a range');
  const isTag = source.kind === 'GitRepository' && wanted === ref.tag;
  const isMistaken =
    source.kind === 'GitRepository' &&
    !isCommit(wanted) &&
    (isTag || wanted === ref.branch) &&
    isTag !== isVersion(wanted);
  const version = isMistaken ? `refs/${isTag ? 'tags' : 'heads'}/${wanted}` : wanted;
  demand(repoUrl, chart.repoUrl, 'url');
  demand(text(CHART_VERSION), version, 'version');
  demand(RELEASE_FIELDS.chart, chart.chart, 'chart');
  demand(RELEASE_FIELDS.path, chart.path, 'chart');
  checkChartSource(chart, (problem) => severityOf(problem) === 'error' && refuseProblem(problem));
  return {
    chart: { chart: chart.chart, path: chart.path, repoUrl: chart.repoUrl, version },
    chartRest: isOci ? {} : extras,
    sourceRest: isOci
      ? { ...without(settings, 'passCredentials', 'accessFrom'), ...(extras.verify && { verify: extras.verify }) }
      : settings,
    notes: ref.digest ? ['is pinned by its tag, and no longer by a digest. `keelson lock` records the digest.'] : [],
  };
}

/** `values` win over all of `valuesFrom`. So a ConfigMap can join them only if nothing after it could override it. */
export function layersOf(
  object: JsonMap,
  byKey: ReadonlyMap<string, JsonMap>,
): { layers: FluxAddon['layers']; valuesFrom: JsonMap[] } {
  const layers: [string, string][] = [];
  const valuesFrom: JsonMap[] = [];
  for (const entry of listAt(object, 'spec', 'valuesFrom')
    .map((each) => mapAt(each))
    .reverse()) {
    const key = keyOfRef(object, entry);
    const holder = entry.kind === 'ConfigMap' && !entry.targetPath ? byKey.get(key) : undefined;
    const content =
      holder &&
      !isEncrypted(holder) &&
      !takesVariables(holder) &&
      getPath(holder, 'data', textAt(entry, 'valuesKey') || 'values.yaml');
    const values = typeof content === 'string' && orRefuse(() => parseValues(content), key);
    const isApart = ({ targetPath }: JsonMap): boolean =>
      /^[\w.-]+$/.test(textAt(targetPath)) && getPath(values, ...textAt(targetPath).split('.')) === undefined;
    // Flux would replace variables in these values too.
    const isSafe = !takesVariables(object) || !String(content).includes('$');
    if (values && isSafe && valuesFrom.every(isApart)) layers.unshift([key, content as string]);
    else valuesFrom.unshift(entry);
  }
  return { layers, valuesFrom };
}

export function finalValues({ layers, values }: Pick<FluxAddon, 'layers' | 'values'>): JsonMap {
  return mergeAll([...layers.map(([, content]) => parseValues(content)), values]);
}

/** Returns `undefined` unless `addon.patch` can say all of them. */
function patchesOf(spec: JsonMap): ObjectPatch[] | undefined {
  const [only, other] = listAt(spec, 'postRenderers');
  const patches = listAt(only, 'kustomize', 'patches') as unknown as ObjectPatch[];
  const fits = ({ target, patch }: ObjectPatch): boolean =>
    target !== undefined && passes(() => readPatch(demand(SELECTOR, target, 'target'), patch, 'patch', refuseProblem));
  return other === undefined && listAt(only, 'kustomize', 'images').length === 0 && patches.every(fits)
    ? patches
    : undefined;
}
