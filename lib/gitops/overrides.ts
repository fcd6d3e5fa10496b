// Applies the user's merge patches to an object that a target has made.
import { overriddenProps } from '../core/constructs/delivery-rules';
import type { Report } from '../core/validation/findings';
import { titleOf, type KubeObject } from '../kubernetes/kinds';
import { objectValidator } from '../kubernetes/validate';
import { describeViolation } from '../kubernetes/violation';
import type { TreeMap } from '../values/json';
import { mergePatch } from '../values/merge';

export interface Overridable {
  /** The prop that the patches come from. */
  readonly at: string;
  /** The fields that keelson's checks read from a prop, and that prop. */
  readonly props: Record<string, string>;
  readonly finish?: (patched: TreeMap) => TreeMap;
}

export function withOverrides(
  object: KubeObject,
  patches: readonly TreeMap[],
  { at, props, finish = (same) => same }: Overridable,
  report: Report,
): KubeObject {
  // This also turns embedded values into text.
  const plain = JSON.parse(JSON.stringify(object)) as TreeMap;
  const patched = finish(patches.reduce(mergePatch, plain));
  overriddenProps(patches, at, props).forEach(report);
  const isSame = patched.apiVersion === plain.apiVersion && patched.kind === plain.kind;
  if (!isSame) report({ message: `\`${at}\` changes the kind of the ${object.kind}.`, fix: 'Remove that.' });
  const violations = isSame ? objectValidator({ objects: [] })(patched) : [];
  for (const violation of violations) {
    const { check, severity = 'error', fix } = violation;
    const message = `with its \`${at.split('.')[0]}\`, ${titleOf(object)}: ${describeViolation(violation)}`;
    report({ check, severity, message, fix });
  }
  // Later steps need at least a name, and the errors keep the result from being written.
  const isBroken = !isSame || violations.some(({ path }) => path[0] === 'metadata' || path.length === 0);
  return isBroken ? object : (patched as unknown as KubeObject);
}
