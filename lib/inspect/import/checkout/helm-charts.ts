// Turns the entry of a kustomization's `helmCharts` into a chart source of the Application that syncs the folder.
import { isClusterScoped, isCustom, type KubeObject } from '../../../kubernetes/kinds';
import { isFilled } from '../../../kubernetes/secret-fields';
import { getPath, listAt, mapAt, textAt, textsIn, without, type JsonMap } from '../../../values/json';
import { mergePatch } from '../../../values/merge';
import { demandOnly, refuse } from '../refusal';
import { CARRIED, changesOf } from './chart-changes';
import { filesMentioning, kustomizationIn, pathIn, reachOf, RESOURCE_LISTS, type Repository } from './repository';

const GENERATORS = ['configMapGenerator', 'secretGenerator'];
/** The fields that give a kustomization objects besides those of its charts. */
const SOURCES = ['resources', 'bases', 'generators', ...GENERATORS];
/** The fields that leave a chart's objects as they are, or whose changes the addon makes too. */
const HARMLESS = [
  ...['apiVersion', 'kind', 'metadata', 'helmCharts', 'namespace', 'generatorOptions', 'sortOptions', 'components'],
  ...SOURCES,
  ...CARRIED,
];
const CHART_FIELDS = [
  ...['name', 'repo', 'version', 'releaseName', 'namespace', 'includeCRDs', 'skipTests', 'kubeVersion', 'apiVersions'],
  ...['valuesFile', 'valuesInline', 'valuesMerge', 'additionalValuesFiles'],
];

export function hasHelmCharts(repository: Repository, folder: string): boolean {
  return reachOf(repository, folder).folders.some((each) =>
    isFilled(kustomizationIn(repository, each)?.content.helmCharts),
  );
}

/** If so, the namespace of the Application does not matter to them. A custom resource without one is taken to have none. */
function namesAllNamespaces(repository: Repository, folder: string): boolean {
  const { files, folders } = reachOf(repository, folder);
  const contents = folders.map((each) => kustomizationIn(repository, each)?.content ?? {});
  const isPlaced = (object: KubeObject): boolean =>
    Boolean(getPath(object, 'metadata', 'namespace')) || isClusterScoped(object) || isCustom(object);
  return (
    contents.every((each) => GENERATORS.every((key) => listAt(each, key).every((one) => textAt(one, 'namespace')))) &&
    contents.every((each) => RESOURCE_LISTS.every((key) => !textsIn(each[key]).some((path) => path.includes('://')))) &&
    files
      .map((file) => repository.objectsIn(file))
      .every(
        (found) => typeof found !== 'string' && found.every(({ object }) => isPlaced(object as unknown as KubeObject)),
      )
  );
}

export interface ChartInFolder {
  readonly source: JsonMap;
  readonly valueFiles: readonly string[];
  readonly namespace: string;
  /** The kustomization that lists the chart. */
  readonly file: string;
  /** Whether the folder has objects besides the chart's. */
  readonly hasMore: boolean;
}

/** The folders from one that lists a chart up to the given one. */
function wayFromChart(repository: Repository, folder: string, seen: readonly string[] = []): string[] | undefined {
  const { content = {} } = kustomizationIn(repository, folder) ?? {};
  if (isFilled(content.helmCharts)) return [folder];
  const bases = RESOURCE_LISTS.flatMap((key) => textsIn(content[key])).map((path) => pathIn(folder, path));
  const way = bases
    .filter((base) => !seen.includes(base))
    .map((base) => wayFromChart(repository, base, [...seen, folder]))
    .find(Boolean);
  return way && [...way, folder];
}

/** A kustomization's components change its objects before it does so itself. */
function withComponents(repository: Repository, folder: string, seen: readonly string[] = []): string[] {
  const components = textsIn(kustomizationIn(repository, folder)?.content.components).map((path) =>
    repository.folders.has(pathIn(folder, path)) ? pathIn(folder, path) : refuse(`its component ${path} is elsewhere`),
  );
  const inner = components.filter((each) => !seen.includes(each));
  return [...inner.flatMap((each) => withComponents(repository, each, [...seen, folder])), folder];
}

function demandHarmless(content: JsonMap): void {
  const change = Object.keys(content).find((key) => !HARMLESS.includes(key) && isFilled(content[key]));
  if (change) refuse(`the \`${change}\` of its kustomization may change the chart's objects`);
}

/**
 * kustomize adds a hash to the name of what it generates, also where an object of the chart refers to it.
 * @param settings The text of the chart's values and patches.
 */
function demandOwnNames(repository: Repository, top: string, settings: string): void {
  const { files, folders } = reachOf(repository, top);
  const own = files.map((file) => repository.read(file)).join('\n');
  for (const folder of folders) {
    const { content = {} } = kustomizationIn(repository, folder) ?? {};
    if (isFilled(content.generators) && filesMentioning(repository, 'k8s.io/needs-hash', folder).length > 0)
      refuse("a plugin of its kustomization generates names that the chart's objects may refer to");
    for (const generator of GENERATORS.flatMap((key) => listAt(content, key))) {
      const name = textAt(generator, 'name');
      const options = [mapAt(content, 'generatorOptions'), mapAt(generator, 'options')];
      const isHashed = !options.some(({ disableNameSuffixHash }) => disableNameSuffixHash);
      const isChange = ['merge', 'replace'].includes(textAt(generator, 'behavior'));
      if (isChange || (isHashed && (settings.includes(name) || !own.includes(name))))
        refuse(`its kustomization generates ${name}, which the chart's objects may include or refer to`);
    }
  }
}

/** Reads the folder's first chart. Refuses unless an addon gives the objects that kustomize does. */
export function chartIn(repository: Repository, source: JsonMap, destination: string): ChartInFolder {
  const top = pathIn('.', textAt(source, 'path'));
  const way = wayFromChart(repository, top) ?? [top];
  const contentOf = (each: string): JsonMap => kustomizationIn(repository, each)?.content ?? {};
  const [folder = top] = way;
  const [entry = {}] = listAt(contentOf(folder), 'helmCharts');
  const { plugin, ...settings } = without(source, 'repoURL', 'path', 'targetRevision');
  const runsKustomize = !plugin || (/kustomize/.test(textAt(plugin, 'name')) && Object.keys(plugin).length === 1);
  if (!runsKustomize || Object.values(settings).some(isFilled))
    refuse('it builds its kustomization with settings of its own');
  const steps = [...new Set(way.flatMap((each) => withComponents(repository, each)))];
  steps.map(contentOf).forEach(demandHarmless);
  demandOnly(entry, CHART_FIELDS, 'helmCharts');
  const chart = mapAt(entry);
  if (!chart.repo || !chart.version) refuse('the chart of its kustomization has no `repo` or no `version`');
  if (chart.valuesInline && chart.additionalValuesFiles) refuse('its chart has values files above its inline values');
  if ((chart.valuesMerge ?? 'override') !== 'override') refuse('its chart has a `valuesMerge` of its own');
  const valueFiles = textsIn([chart.valuesFile ?? null, chart.additionalValuesFiles ?? null]).map((file) =>
    pathIn(folder, file),
  );

  const changes = changesOf(repository, steps);
  const isChanged = isFilled(changes);
  const texts = [JSON.stringify([chart.valuesInline, changes]), ...valueFiles.map((file) => repository.read(file))];
  demandOwnNames(repository, top, texts.join('\n'));
  const all = reachOf(repository, top).folders.map(contentOf);
  const hasOtherCharts = all.flatMap((content) => listAt(content, 'helmCharts')).length > 1;
  if (hasOtherCharts && changes.patches)
    refuse('its kustomization has patches, and several charts that they may be for');

  const imposed = steps.map((each) => textAt(contentOf(each), 'namespace')).findLast(Boolean);
  const namespace = textAt(chart, 'namespace') || imposed || destination;
  // The Application's namespace is that of every object that names none, so it stays if one may rely on it.
  const stays = !imposed && destination !== '' && namespace !== destination && !namesAllNamespaces(repository, top);
  if (imposed ? namespace !== imposed : stays && isChanged)
    refuse('its chart is rendered for another namespace than that of its other objects');
  const { kubeVersion, apiVersions } = chart;
  const capabilities = {
    ...(kubeVersion && { kubeVersion: textAt(kubeVersion) }),
    ...(apiVersions && { apiVersions }),
  };
  const helm = {
    // Without a name, kustomize has Helm generate one.
    releaseName: chart.releaseName ?? 'release-name',
    ...(chart.includeCRDs !== true && { skipCrds: true }),
    ...(stays && { namespace }),
    ...(!isChanged && capabilities),
    // kustomize drops a null, and with it only what a values file has at that place.
    ...(chart.valuesInline && {
      valuesObject: chart.valuesFile ? chart.valuesInline : (mergePatch({}, mapAt(chart, 'valuesInline')) as JsonMap),
    }),
  };
  return {
    source: {
      repoURL: textAt(chart, 'repo').replace(/^oci:\/\//, ''),
      chart: chart.name ?? '',
      targetRevision: textAt(chart, 'version'),
      helm,
      ...(isChanged && { kustomize: { ...changes, ...capabilities } }),
    },
    valueFiles,
    namespace: stays ? destination : namespace,
    file: kustomizationIn(repository, folder)?.file ?? folder,
    hasMore:
      hasOtherCharts ||
      reachOf(repository, top).folders.some((each) =>
        SOURCES.flatMap((key) => listAt(contentOf(each), key)).some(
          (item) => !way.includes(pathIn(each, textAt(item) || '?')),
        ),
      ),
  };
}
