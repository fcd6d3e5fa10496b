// Turns the entry of a kustomization's `helmCharts` into a chart source of the Application that syncs the folder.
import { isClusterScoped, isCustom, type KubeObject } from '../../../kubernetes/kinds';
import { isFilled } from '../../../kubernetes/secret-fields';
import { getPath, listAt, mapAt, textAt, textsIn, without, type JsonMap } from '../../../values/json';
import { mergePatch } from '../../../values/merge';
import { demandOnly, refuse } from '../refusal';
import { patchesIn } from './chart-patches';
import { kustomizationIn, pathIn, reachOf, RESOURCE_LISTS, type Repository } from './repository';

const GENERATORS = ['configMapGenerator', 'secretGenerator'];
/** The fields that leave a chart's objects as they are, or that become patches. */
const HARMLESS = [
  'apiVersion',
  'kind',
  'metadata',
  'helmCharts',
  'namespace',
  'generatorOptions',
  'resources',
  'bases',
  'patches',
  'labels',
  ...GENERATORS,
];
const CHART_FIELDS = [
  'name',
  'repo',
  'version',
  'releaseName',
  'namespace',
  'includeCRDs',
  'skipTests',
  'valuesFile',
  'valuesInline',
  'additionalValuesFiles',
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

function demandHarmless(content: JsonMap): void {
  const change = Object.keys(content).find((key) => !HARMLESS.includes(key) && isFilled(content[key]));
  if (change) refuse(`the \`${change}\` of its kustomization may change the chart's objects`);
  const isHashed = (generator: JsonMap): boolean =>
    ![mapAt(content, 'generatorOptions'), mapAt(generator, 'options')].some((each) => each.disableNameSuffixHash);
  if (GENERATORS.some((key) => listAt(content, key).some((each) => isHashed(mapAt(each)))))
    refuse("its kustomization generates names that the chart's objects may refer to");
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
  way.map(contentOf).forEach(demandHarmless);
  demandOnly(entry, CHART_FIELDS, 'helmCharts');
  const chart = mapAt(entry);
  if (!chart.repo || !chart.version) refuse('the chart of its kustomization has no `repo` or no `version`');
  if (chart.valuesInline && chart.additionalValuesFiles) refuse('its chart has values files above its inline values');

  const patches = way.flatMap((each) => patchesIn(repository, each)) as unknown as JsonMap[];
  const all = reachOf(repository, top).folders.map(contentOf);
  const hasOtherCharts = all.flatMap((content) => listAt(content, 'helmCharts')).length > 1;
  if (hasOtherCharts && patches.length > 0)
    refuse('its kustomization has patches, and several charts that they may be for');

  const imposed = way.map((each) => textAt(contentOf(each), 'namespace')).findLast(Boolean);
  const namespace = textAt(chart, 'namespace') || imposed || destination;
  const moves = imposed ? namespace !== imposed : namespace !== destination && !namesAllNamespaces(repository, top);
  if (moves) refuse('its chart is rendered for another namespace than that of its other objects');
  const helm = {
    // Without a name, kustomize has Helm generate one.
    releaseName: chart.releaseName ?? 'release-name',
    ...(chart.includeCRDs !== true && { skipCrds: true }),
    // kustomize drops a null, and with it only what a values file has at that place.
    ...(chart.valuesInline && {
      valuesObject: chart.valuesFile ? chart.valuesInline : (mergePatch({}, mapAt(chart, 'valuesInline')) as JsonMap),
    }),
  };
  return {
    source: {
      repoURL: textAt(chart, 'repo').replace(/^oci:\/\//, ''),
      chart: chart.name ?? '',
      targetRevision: chart.version,
      helm,
      ...(patches.length > 0 && { kustomize: { patches } }),
    },
    valueFiles: textsIn([chart.valuesFile ?? null, chart.additionalValuesFiles ?? null]).map((file) =>
      pathIn(folder, file),
    ),
    namespace,
    file: kustomizationIn(repository, folder)?.file ?? folder,
    // Each folder on the way, but for the first, lists the one before it.
    hasMore:
      hasOtherCharts ||
      all.flatMap((content) => [...RESOURCE_LISTS, ...GENERATORS].flatMap((key) => listAt(content, key))).length >=
        way.length,
  };
}
