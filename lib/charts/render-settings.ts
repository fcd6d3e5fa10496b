// The settings of an installer that change what a release renders. They are given as one map: the arguments of a
// `helm_release`, the spec of a HelmRelease, or the source of an Application, with its `otherSources`.
import { unlessEmpty } from '../values/collections';
import { getPath, listAt, mapAt, textAt, type Json, type JsonMap } from '../values/json';
import { kustomizeFields, type ObjectPatch } from './object-patches';
import type { Installation } from './rendering';

/** The lists that give values from somewhere that keelson does not read. */
const UNREAD_VALUES = [
  ['helm', 'valueFiles'],
  ['helm', 'fileParameters'],
  ['valuesFrom'],
  ['chart', 'valuesFiles'],
  ['set_list'],
  ['set_sensitive'],
];

/** The name in `ignored` for further sources. They add objects, and leave the chart's own as they are. */
export const OTHER_SOURCES = 'sources';

type Cluster = Pick<Installation, 'kubernetesVersion' | 'apiVersions'>;

/** The settings in an addon's merged `overrides`, whichever target they are for. */
export function settingsIn(overrides: JsonMap): JsonMap {
  const spec = mapAt(overrides, 'spec');
  const [chart, otherSources] = [mapAt(spec, 'chart', 'spec'), listAt(spec, 'sources')];
  return { ...overrides, ...spec, ...mapAt(spec, 'source'), chart, otherSources };
}

/**
 * @param cluster What the settings say of the cluster wins over this, as it does in Argo CD.
 * @param own The addon's patches, if they are not among the settings.
 */
export function renderSettings(
  settings: JsonMap,
  cluster: Cluster,
  own: readonly ObjectPatch[] = [],
): Cluster & Pick<Installation, 'flags' | 'kustomization' | 'ignored'> {
  const apiVersions = listAt(settings, 'helm', 'apiVersions').map((version) => textAt(version));
  return {
    kubernetesVersion: textAt(settings, 'helm', 'kubeVersion') || cluster.kubernetesVersion,
    apiVersions: apiVersions.length > 0 ? apiVersions : cluster.apiVersions,
    flags: helmFlags(settings),
    kustomization: kustomizationIn(settings, own),
    ignored: unlessEmpty(ignoredSettings(settings)),
  };
}

/** Whether the release gets more values than its layers have. */
export function addsValues(settings: JsonMap): boolean {
  return setFlags(settings).length + unreadValues(settings).length > 0;
}

/** Whether Helm takes values that the chart's schema refuses. */
export function skipsSchema(settings: JsonMap): boolean {
  const isOff = (action: string): boolean => getPath(settings, action, 'disableSchemaValidation') === true;
  return getPath(settings, 'helm', 'skipSchemaValidation') === true || (isOff('install') && isOff('upgrade'));
}

export function helmFlags(settings: JsonMap): string[] {
  const namespace = textAt(settings, 'helm', 'namespace');
  return [
    ...setFlags(settings),
    ...(namespace ? [`--namespace=${namespace}`] : []),
    ...(skipsSchema(settings) ? ['--skip-schema-validation'] : []),
    ...(settings.disable_webhooks === true ? ['--no-hooks'] : []),
  ];
}

function setFlags(settings: JsonMap): string[] {
  return [
    ...listAt(settings, 'helm', 'parameters').map((parameter) => flagFor(parameter, true)),
    ...[...listAt(settings, 'set'), ...listAt(settings, 'set_wo')].map((parameter) => flagFor(parameter, false)),
  ];
}

function flagFor(parameter: Json, escapesCommas: boolean): string {
  const { forceString, type } = mapAt(parameter);
  const value = textAt(parameter, 'value');
  // Argo CD escapes each comma, except in a list such as {a,b}.
  const escaped = !escapesCommas || /^\{.*\}$/s.test(value) ? value : value.replace(/(?<!\\),/g, '\\,');
  const flag = type === 'literal' ? 'set-literal' : forceString === true || type === 'string' ? 'set-string' : 'set';
  return `--${flag}=${textAt(parameter, 'name')}=${escaped}`;
}

/** The post-renderers of an override run before the addon's own patches, and the patches of a source after them. */
function kustomizationIn(settings: JsonMap, own: readonly ObjectPatch[]): JsonMap | undefined {
  const ofPostRenderers = (key: string): Json[] =>
    listAt(settings, 'postRenderers').flatMap((each) => listAt(each, 'kustomize', key));
  const before = ofPostRenderers('patches');
  const after = listAt(settings, 'kustomize', 'patches').filter((patch) => !isInFile(patch));
  const images = ofPostRenderers('images');
  return unlessEmpty({
    ...kustomizeFields(mapAt(settings, 'kustomize')),
    ...(images.length > 0 && { images }),
    ...(before.length + after.length > 0 && { patches: [...before, ...(own as unknown as Json[]), ...after] }),
  });
}

function isInFile(patch: Json): boolean {
  return textAt(patch, 'path') !== '';
}

function unreadValues(settings: JsonMap): string[] {
  return UNREAD_VALUES.flatMap((path) => (listAt(settings, ...path).length > 0 ? path.slice(-1) : []));
}

function ignoredSettings(settings: JsonMap): string[] {
  const isSet = {
    [OTHER_SOURCES]: listAt(settings, 'otherSources').some((each) => textAt(each, 'chart') || textAt(each, 'path')),
    'kustomize.components': listAt(settings, 'kustomize', 'components').length > 0,
    'kustomize.patches[].path': listAt(settings, 'kustomize', 'patches').some(isInFile),
    'directory.include': textAt(settings, 'directory', 'include'),
    'directory.exclude': textAt(settings, 'directory', 'exclude'),
    plugin: textAt(settings, 'plugin', 'name') || textAt(settings, 'pluginName'),
    postrender: settings.postrender,
  };
  return [...unreadValues(settings), ...Object.entries(isSet).flatMap(([name, value]) => (value ? name : []))];
}
