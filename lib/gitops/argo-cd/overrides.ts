// Applies the user's merge patches to an addon's Application.
import type { Report } from '../../core/validation/findings';
import type { KubeObject } from '../../kubernetes/kinds';
import { getPath, isMap, type TreeMap } from '../../values/json';
import { withOverrides as patched } from '../overrides';

const PROPS = {
  'metadata.name': 'metadata.name',
  'spec.destination.name': 'destination',
  'spec.destination.server': 'destination',
  'spec.source.repoURL': 'repoUrl',
  'spec.source.chart': 'chart',
  'spec.source.path': 'path',
  'spec.source.targetRevision': 'version',
  'spec.source.helm.releaseName': 'releaseName',
};

/** The entry of a patch's `sources` that stands for the addon's own source. */
export const OWN_SOURCE = 'self';

/** Argo CD ignores `source` once there are `sources`. */
function withOwnSource(application: TreeMap): TreeMap {
  const { source, sources, ...spec } = isMap(application.spec) ? application.spec : {};
  if (!source || !Array.isArray(sources)) return application;
  const all = sources.includes(OWN_SOURCE) ? sources : [OWN_SOURCE, ...sources];
  return { ...application, spec: { ...spec, sources: all.map((each) => (each === OWN_SOURCE ? source : each)) } };
}

export function withOverrides(
  application: KubeObject,
  patches: readonly TreeMap[],
  isKustomized: boolean,
  report: Report,
): KubeObject {
  const sets = (...path: string[]): boolean => patches.some((patch) => getPath(patch, 'spec', ...path));
  // The Application's namespace may differ from the addon's, as long as the chart is rendered for the addon's.
  const isRenderedForOwn = sets('source', 'helm', 'namespace') || isKustomized;
  const hidesNamespace = sets('destination', 'namespace') && !isRenderedForOwn;
  const props = hidesNamespace ? { ...PROPS, 'spec.destination.namespace': 'namespace' } : PROPS;
  // Empty text or a null discards the layers too.
  const replaces = (key: string): boolean =>
    patches.some((patch) => getPath(patch, 'spec', 'source', 'helm', key) !== undefined);
  for (const key of ['values', 'valuesObject'].filter(replaces))
    report({
      check: 'overridden-prop',
      message: `\`overrides.argoCd\` sets \`spec.source.helm.${key}\`, so Argo CD uses none of the addon's layers, and keelson's checks do not see the values.`,
      fix: "Use the addon's `values`, or `addLayer`.",
    });
  return patched(application, patches, { at: 'overrides.argoCd', props, finish: withOwnSource }, report);
}
