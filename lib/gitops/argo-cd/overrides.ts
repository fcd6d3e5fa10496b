// Applies the user's merge patches to an addon's Application.
import type { Report } from '../../core/validation/findings';
import type { KubeObject } from '../../kubernetes/kinds';
import { isMap, type TreeMap } from '../../values/json';
import { withOverrides as patched } from '../overrides';

const PROPS = {
  'metadata.name': 'metadata.name',
  'spec.destination': 'destination` or `namespace',
  'spec.source.repoURL': 'repoUrl',
  'spec.source.chart': 'chart',
  'spec.source.path': 'path',
  'spec.source.targetRevision': 'version',
  'spec.source.helm.releaseName': 'releaseName',
  'spec.source.helm.values': 'values',
  'spec.source.helm.valuesObject': 'values',
};

/** Argo CD ignores `source` once there are `sources`. */
function withOwnSourceFirst(application: TreeMap): TreeMap {
  const { source, sources, ...spec } = isMap(application.spec) ? application.spec : {};
  return source && Array.isArray(sources)
    ? { ...application, spec: { ...spec, sources: [source, ...sources] } }
    : application;
}

export function withOverrides(application: KubeObject, patches: readonly TreeMap[], report: Report): KubeObject {
  return patched(application, patches, { at: 'overrides.argoCd', props: PROPS, finish: withOwnSourceFirst }, report);
}
