// Applies the user's merge patches to the objects that are made for Flux.
import type { Report } from '../../core/validation/findings';
import type { KubeObject } from '../../kubernetes/kinds';
import { getPath, listAt, type TreeMap } from '../../values/json';
import { withOverrides } from '../overrides';

const RELEASE_PROPS = {
  'metadata.name': 'metadata.name',
  'metadata.namespace': 'fluxNamespace',
  'spec.releaseName': 'releaseName',
  'spec.targetNamespace': 'namespace',
  'spec.chartRef': 'repoUrl',
  'spec.chart.spec.sourceRef': 'repoUrl',
  'spec.chart.spec.chart': 'chart',
  'spec.chart.spec.version': 'version',
  'spec.values': 'values',
  'spec.sourceRef': 'repoUrl',
  'spec.path': 'path',
};
const SOURCE_PROPS = { 'metadata.name': 'metadata.name', 'spec.url': 'repoUrl', 'spec.ref': 'version' };

/** A merge patch would replace these lists, and so drop the order, the secrets or the patches without a word. */
const ADDED_TO = ['dependsOn', 'valuesFrom', 'postRenderers', 'patches'];

function keepingLists({ spec: own }: KubeObject): (patched: TreeMap) => TreeMap {
  return (patched) => {
    const spec = { ...(patched.spec as TreeMap) };
    for (const key of ADDED_TO) {
      const [given, made] = [spec[key], listAt(own, key)];
      if (Array.isArray(given) && JSON.stringify(given) !== JSON.stringify(made))
        spec[key] = given.concat(made as TreeMap[]);
    }
    return { ...patched, spec };
  };
}

export function patchRelease(object: KubeObject, patches: readonly TreeMap[], report: Report): KubeObject {
  return withOverrides(
    object,
    patches,
    { at: 'overrides.flux', props: RELEASE_PROPS, finish: keepingLists(object) },
    report,
  );
}

export function patchSource(object: KubeObject, patches: readonly TreeMap[], report: Report): KubeObject {
  return withOverrides(object, patches, { at: 'overrides.fluxSource', props: SOURCE_PROPS }, report);
}

/** A patch on these would break the order, or let a stage delete what moves to another. */
const STAGE_FIELDS = [
  'metadata.name',
  'metadata.namespace',
  ...['prune', 'deletionPolicy', 'path', 'dependsOn', 'healthChecks', 'targetNamespace'].map((key) => `spec.${key}`),
];

export function patchStage(object: KubeObject, patch: TreeMap, report: Report): KubeObject {
  const field = STAGE_FIELDS.find((path) => getPath(patch, ...path.split('.')) !== undefined);
  if (!field) return withOverrides(object, [patch], { at: 'stageOverrides', props: {} }, report);
  report({
    message: `\`stageOverrides\` sets \`${field}\`, on which the order and the pruning rest.`,
    fix: 'Remove it.',
  });
  return object;
}
