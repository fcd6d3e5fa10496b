// The settings of an installer that change what a release renders. They are given as one map: the arguments of a
// `helm_release`, the spec of a HelmRelease, or the source of an Application, with its `otherSources`.
import { mapValues, unlessEmpty } from '../../values/collections';
import { isMap, listAt, mapAt, textAt, textsIn, type Json, type JsonMap } from '../../values/json';
import { merge } from '../../values/merge';
import { isUnknown, UNKNOWN_NAME } from '../../values/unknown';
import type { ObjectPatch } from '../object-patches';
import type { Installation } from '../rendering';
import { helmFlags } from './helm-flags';
import { isInFile, kustomizationIn } from './kustomization';
import { unreadValues } from './values';

/** Further sources add objects, and leave the chart's own as they are. */
const OTHER_SOURCES = 'sources';

/** What Go's `os.Expand` takes for a variable. */
const VARIABLE = /\$(?:\{([^}]*)\}|([*#$@!?\d-]|\w+))/g;

type Cluster = Pick<Installation, 'kubernetesVersion' | 'apiVersions'>;

/**
 * @param cluster What the settings say of the cluster wins over this, as it does in Argo CD.
 * @param own The addon's patches, if they are not among the settings.
 */
export function renderSettings(
  settings: JsonMap,
  cluster: Cluster,
  own: readonly ObjectPatch[] = [],
): Cluster & Pick<Installation, 'flags' | 'kustomization' | 'ignored'> {
  const expanded = withBuildVariables(settings);
  const apiVersions = listAt(settings, 'helm', 'apiVersions').map((version) => textAt(version));
  return {
    kubernetesVersion: textAt(settings, 'helm', 'kubeVersion') || cluster.kubernetesVersion,
    apiVersions: apiVersions.length > 0 ? apiVersions : cluster.apiVersions,
    flags: helmFlags(expanded),
    kustomization: kustomizationIn(expanded, own),
    ignored: unlessEmpty(ignoredSettings(settings)),
  };
}

/** The first setting that may change the chart's own objects, and that a rendering cannot follow. */
export function unfollowedSetting({ ignored }: Pick<Installation, 'ignored'>): string | undefined {
  return ignored?.find((setting) => setting !== OTHER_SOURCES);
}

export function hasStandIns({ values, releaseName, namespace, flags, kustomization }: Installation): boolean {
  return isUnknown(JSON.stringify([values, releaseName, namespace, flags, kustomization]));
}

/** Argo CD expands variables in some settings. Its own get a stand-in here, and any other is empty, as it is there. */
function withBuildVariables(settings: JsonMap): JsonMap {
  const expand = (text: Json): string =>
    textAt(text).replace(VARIABLE, (_, braced: string | undefined, bare: string) => {
      const name = braced ?? bare;
      return name === '$' ? '$' : name.startsWith('ARGOCD_APP_') ? UNKNOWN_NAME : '';
    });
  const parameters = listAt(settings, 'helm', 'parameters').map((each) => ({
    ...mapAt(each),
    value: expand(textAt(each, 'value')),
  }));
  const { commonLabels, commonAnnotations, commonAnnotationsEnvsubst } = mapAt(settings, 'kustomize');
  const kustomize = {
    images: listAt(settings, 'kustomize', 'images').map(expand),
    ...(isMap(commonLabels) && { commonLabels: mapValues(commonLabels, expand) }),
    ...(isMap(commonAnnotations) &&
      commonAnnotationsEnvsubst === true && { commonAnnotations: mapValues(commonAnnotations, expand) }),
  };
  return merge(settings, { helm: { parameters }, kustomize });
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
  return [
    ...textsIn(settings.overridden),
    ...unreadValues(settings),
    ...Object.entries(isSet).flatMap(([name, value]) => (value ? name : [])),
  ];
}
