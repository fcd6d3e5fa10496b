// Applies the user's merge patches to an addon's Application.
import { overriddenProps } from '../../core/constructs/delivery-rules';
import type { Report } from '../../core/validation/findings';
import { titleOf, type KubeObject } from '../../kubernetes/kinds';
import { objectValidator } from '../../kubernetes/validate';
import { describeViolation } from '../../kubernetes/violation';
import { isMap, type TreeMap } from '../../values/json';
import { mergePatch } from '../../values/merge';

/** The fields that keelson's checks read from a prop, and that prop. */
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
  // This also turns the values into text.
  const plain = JSON.parse(JSON.stringify(application)) as TreeMap;
  const patched = withOwnSourceFirst(patches.reduce(mergePatch, plain));
  overriddenProps(patches, 'overrides.argoCd', PROPS).forEach(report);
  const isSame = patched.apiVersion === plain.apiVersion && patched.kind === plain.kind;
  if (!isSame) report({ message: '`overrides.argoCd` changes the kind of the Application.', fix: 'Remove that.' });
  const violations = isSame ? objectValidator({ objects: [] })(patched) : [];
  for (const violation of violations) {
    const { check, severity = 'error', fix } = violation;
    report({
      check,
      severity,
      message: `with its \`overrides\`, ${titleOf(application)}: ${describeViolation(violation)}`,
      fix,
    });
  }
  // Later steps need at least a name, and the errors keep the result from being written.
  const isBroken = !isSame || violations.some(({ path }) => path[0] === 'metadata' || path.length === 0);
  return isBroken ? application : (patched as unknown as KubeObject);
}
