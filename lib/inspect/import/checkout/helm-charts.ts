// Turns the entries of a kustomization's `helmCharts` into chart sources of the Application that syncs the folder.
import { GIT_URL } from '../../../gitops/repository';
import { isFilled } from '../../../kubernetes/secret-fields';
import { listAt, mapAt, same, textAt, textsIn, without, type JsonMap } from '../../../values/json';
import { merge, mergePatch } from '../../../values/merge';
import { attempt, demandOnly, Refusal, refuse } from '../refusal';
import { changesOf } from './chart-changes';
import { demandHarmless, demandOwnNames, hasOtherObjects, waysFromCharts, withComponents } from './kustomizations';
import { contentOf, kustomizationIn, pathIn, valuesIn, type Repository } from './repository';

const CHART_FIELDS = [
  ...['name', 'repo', 'version', 'releaseName', 'namespace', 'includeCRDs', 'skipTests', 'kubeVersion', 'apiVersions'],
  ...['valuesFile', 'valuesInline', 'valuesMerge', 'additionalValuesFiles'],
];

export function hasHelmCharts(repository: Repository, folder: string): boolean {
  return waysFromCharts(repository, folder).length > 0;
}

interface Entry {
  readonly chart: JsonMap;
  /** The folders from the one that lists it up to the Application's. */
  readonly way: readonly [string, ...string[]];
}

interface Chart {
  readonly source: JsonMap;
  readonly valueFiles: readonly string[];
  /** The kustomization that lists it. */
  readonly file: string;
}

export interface ChartsInFolder {
  readonly charts: readonly Chart[];
  /** The charts that no addon can take over. */
  readonly left: readonly { readonly name: string; readonly why: string }[];
  /** Whether the folder has objects besides those of `charts`. */
  readonly hasMore: boolean;
}

/** Refuses unless an addon gives the objects that kustomize does, for at least one chart. */
export function chartsIn(repository: Repository, source: JsonMap, destination: string): ChartsInFolder {
  const top = pathIn('.', textAt(source, 'path'));
  const { plugin, ...settings } = without(source, 'repoURL', 'path', 'targetRevision');
  const runsKustomize = !plugin || (/kustomize/.test(textAt(plugin, 'name')) && Object.keys(plugin).length === 1);
  if (!runsKustomize || Object.values(settings).some(isFilled))
    refuse('it builds its kustomization with settings of its own');
  if (!GIT_URL.pattern.test(textAt(source, 'repoURL'))) refuse('its `repoURL` is not the address of a Git repository');
  const entries = (waysFromCharts(repository, top) as [string, ...string[]][]).flatMap((way) =>
    listAt(contentOf(repository, way[0]), 'helmCharts').map((chart): Entry => ({ chart: mapAt(chart), way })),
  );
  const read = entries.map((entry) => attempt(() => readChart(repository, entry, source, destination || 'default')));
  const charts = read.filter((each): each is Chart => !(each instanceof Refusal));
  if (charts.length === 0) throw read[0];
  const left = read.flatMap((each, index) =>
    each instanceof Refusal ? { name: textAt(entries[index]?.chart, 'name'), why: each.message } : [],
  );
  return { charts, left, hasMore: left.length > 0 || hasOtherObjects(repository, top) };
}

function readChart(repository: Repository, { chart, way }: Entry, parent: JsonMap, destination: string): Chart {
  const [folder] = way;
  const steps = [...new Set(way.flatMap((each) => withComponents(repository, each)))];
  for (const step of steps) demandHarmless(contentOf(repository, step));
  demandOnly(chart, CHART_FIELDS, 'helmCharts');
  if (chart.valuesInline && chart.additionalValuesFiles) refuse('its chart has values files above its inline values');
  if ((chart.valuesMerge ?? 'override') !== 'override') refuse('its chart has a `valuesMerge` of its own');
  const names = textsIn([chart.valuesFile ?? null, chart.additionalValuesFiles ?? null]);
  const valueFiles = names.map((name) => pathIn(folder, name));
  const unread = valueFiles.find((file) => !valuesIn(repository, file));
  if (unread) refuse(`its values file ${unread} cannot be read`);

  const changes = changesOf(repository, steps);
  const texts = [JSON.stringify([chart.valuesInline, changes]), ...valueFiles.map((file) => repository.read(file))];
  demandOwnNames(repository, steps, texts.join('\n'));

  const imposed = steps.map((each) => textAt(contentOf(repository, each), 'namespace')).findLast(Boolean);
  // kustomize does not tell Helm the Application's namespace.
  const namespace = textAt(chart, 'namespace') || imposed || 'default';
  // Where all three are the same, a chart's objects are almost always in that namespace anyway.
  const moves = imposed && (isFilled(changes) || imposed !== namespace || imposed !== destination);
  const settings = settingsOf(chart, { ...changes, ...(moves && { namespace: imposed }) });
  const from = chart.repo ? remoteChart(chart) : localChart(repository, folder, textAt(chart, 'name'), parent);
  if (from.path && settings.kustomize) refuse('its kustomization changes a chart of the checkout');
  const source = merge({ ...from, ...settings }, namespace === destination ? {} : { helm: { namespace } });
  return { source, valueFiles, file: kustomizationIn(repository, folder)?.file ?? folder };
}

function remoteChart(chart: JsonMap): JsonMap {
  return {
    repoURL: textAt(chart, 'repo').replace(/^oci:\/\/(.*?)\/?$/, '$1'),
    chart: textAt(chart, 'name'),
    targetRevision: textAt(chart, 'version') || refuse('the chart of its kustomization has no `version`'),
  };
}

function localChart(repository: Repository, folder: string, name: string, parent: JsonMap): JsonMap {
  const home = textAt(contentOf(repository, folder), 'helmGlobals', 'chartHome') || 'charts';
  const path = pathIn(folder, `${home}/${name}`);
  if (!repository.files.has(pathIn(path, 'Chart.yaml'))) refuse(`its chart has no \`repo\`, and is not in ${path}`);
  return { repoURL: textAt(parent, 'repoURL'), path, targetRevision: parent.targetRevision ?? 'HEAD' };
}

function settingsOf(chart: JsonMap, changes: JsonMap): JsonMap {
  const { kubeVersion, apiVersions, valuesInline } = chart;
  const capabilities = {
    ...(kubeVersion && { kubeVersion: textAt(kubeVersion) }),
    ...(apiVersions && { apiVersions }),
  };
  // kustomize drops a null, and with it only what a values file has at that place.
  const values = mergePatch({}, mapAt(valuesInline)) as JsonMap;
  if (chart.valuesFile && !same(values, mapAt(valuesInline)))
    refuse('its inline values remove a key of its values file');
  const helm = {
    // Without a name, kustomize has Helm generate one.
    releaseName: chart.releaseName ?? 'release-name',
    ...(chart.includeCRDs !== true && { skipCrds: true }),
    ...(!isFilled(changes) && capabilities),
    ...(valuesInline && { valuesObject: values }),
  };
  return {
    helm,
    ...(isFilled(changes) && { kustomize: { ...changes, ...capabilities } }),
  };
}
