// Turns the entry of a kustomization's `helmCharts` into a chart source of the Application that syncs the folder.
import { isClusterScoped, isCustom, type KubeObject } from '../../../kubernetes/kinds';
import { isFilled } from '../../../kubernetes/secret-fields';
import { getPath, listAt, mapAt, textAt, textsIn, without, type JsonMap } from '../../../values/json';
import { demandOnly, refuse } from '../refusal';
import { kustomizationIn, pathIn, reachOf, RESOURCE_LISTS, type Repository } from './repository';

const GENERATORS = ['configMapGenerator', 'secretGenerator'];
/** The fields that leave a chart's objects as they are. */
const HARMLESS = [
  'apiVersion',
  'kind',
  'metadata',
  'helmCharts',
  'namespace',
  'generatorOptions',
  'resources',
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
  /** Whether the kustomization has objects besides the chart's. */
  readonly hasMore: boolean;
}

/** Refuses unless Argo CD's own Helm gives the objects that kustomize does. */
export function chartIn(repository: Repository, source: JsonMap, destination: string): ChartInFolder {
  const folder = pathIn('.', textAt(source, 'path'));
  const { content = {} } = kustomizationIn(repository, folder) ?? {};
  const [entry, ...others] = listAt(content, 'helmCharts');
  if (!entry || others.length > 0) refuse('its kustomization has several charts, or one in a base');
  const { plugin, ...settings } = without(source, 'repoURL', 'path', 'targetRevision');
  const runsKustomize = !plugin || (/kustomize/.test(textAt(plugin, 'name')) && Object.keys(plugin).length === 1);
  if (!runsKustomize || Object.values(settings).some(isFilled))
    refuse('it builds its kustomization with settings of its own');
  const change = Object.keys(content).find((key) => !HARMLESS.includes(key) && isFilled(content[key]));
  if (change) refuse(`the \`${change}\` of its kustomization may change the chart's objects`);
  const isHashed = (generator: JsonMap): boolean =>
    ![mapAt(content, 'generatorOptions'), mapAt(generator, 'options')].some((each) => each.disableNameSuffixHash);
  if (GENERATORS.some((key) => listAt(content, key).some((each) => isHashed(mapAt(each)))))
    refuse("its kustomization generates names that the chart's objects may refer to");
  demandOnly(entry, CHART_FIELDS, 'helmCharts');
  const chart = mapAt(entry);
  if (!chart.repo || !chart.version) refuse('the chart of its kustomization has no `repo` or no `version`');
  if (chart.valuesInline && chart.additionalValuesFiles) refuse('its chart has values files above its inline values');

  const namespace = textAt(chart, 'namespace') || textAt(content, 'namespace') || destination;
  const moves = content.namespace
    ? namespace !== content.namespace
    : namespace !== destination && !namesAllNamespaces(repository, folder);
  if (moves) refuse('its chart is rendered for another namespace than that of its other objects');
  const helm = {
    // Without a name, kustomize has Helm generate one.
    releaseName: chart.releaseName ?? 'release-name',
    ...(chart.includeCRDs !== true && { skipCrds: true }),
    ...(chart.valuesInline && { valuesObject: chart.valuesInline }),
  };
  return {
    source: {
      repoURL: textAt(chart, 'repo').replace(/^oci:\/\//, ''),
      chart: chart.name ?? '',
      targetRevision: chart.version,
      helm,
    },
    valueFiles: textsIn([chart.valuesFile ?? null, chart.additionalValuesFiles ?? null]).map((file) =>
      pathIn(folder, file),
    ),
    namespace,
    hasMore: [...RESOURCE_LISTS, ...GENERATORS].some((key) => isFilled(content[key])),
  };
}
