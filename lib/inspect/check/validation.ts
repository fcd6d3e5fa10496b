// Judges objects as the API server would: all of a set of manifests, and of an app what synthesis has left.
import { refOf } from '../../conditions/objects';
import type { TargetDump } from '../../core/model/dump-format';
import { isCustom, isKind } from '../../kubernetes/kinds';
import { missingName } from '../../kubernetes/schemas/custom/object-fields';
import { isClusterSetting, objectValidator, type Cluster } from '../../kubernetes/validate';
import { describeViolation, type ObjectViolation } from '../../kubernetes/violation';
import { append } from '../../values/collections';
import { isMap, mapAt, same, type JsonMap } from '../../values/json';
import { asApplied, isToolSetting } from './as-applied';
import type { CheckFinding } from './finding';
import { Patches, type Overlays } from './patches';

function toFinding(object: JsonMap, violation: ObjectViolation): CheckFinding {
  const { check, severity = 'error', path, fix } = violation;
  return { severity, check, object, path, message: describeViolation(violation), fix };
}

export function validateManifests(
  written: readonly JsonMap[],
  overlays: Overlays,
  cluster: Omit<Cluster, 'objects'>,
): CheckFinding[] {
  const objects = written.filter((object) => !isToolSetting(object));
  const patches = new Patches(objects, overlays);
  const applied = new Map(objects.map((object) => [object, asApplied(object)]));
  const context = withoutConflictingNamespaces(objects)
    .filter((object) => !isClusterSetting(object) || patches.isWhole(object))
    .map((object) => applied.get(object) ?? object);
  const violationsOf = objectValidator({ ...cluster, objects: context });
  return [...applied].flatMap(([object, sent]) =>
    (isMap(sent) ? [...violationsOf(sent), ...(isCustom(refOf(object)) ? [] : missingName(sent))] : [])
      // kustomize, Flux or `kubectl --namespace` gives a manifest its namespace.
      .filter((violation) => violation.check !== 'crd-scope' && patches.leaves(object, violation))
      .map((violation) => toFinding(object, violation)),
  );
}

/** If the folders of several clusters give one namespace different labels, it is not known which a pod will meet. */
function withoutConflictingNamespaces(objects: readonly JsonMap[]): JsonMap[] {
  const isNamespace = (object: JsonMap): boolean => isKind(refOf(object), '', 'Namespace');
  const labels = new Map<string, JsonMap[]>();
  for (const object of objects.filter(isNamespace))
    append(labels, refOf(object).name, mapAt(object, 'metadata', 'labels'));
  return objects.filter(
    (object) => !isNamespace(object) || labels.get(refOf(object).name)?.every((each, _, all) => same(each, all[0])),
  );
}

/** What the CRDs of `--crds` add to the findings of synthesis. */
export function validateTarget(target: TargetDump, crds: readonly JsonMap[]): CheckFinding[] {
  const { objects, profile, addons, phases, values } = target;
  const [withCrds, inSynthesis] = [objectValidator({ objects, crds }), objectValidator({ objects })];
  const plain = objects.flatMap((object) => {
    const known = inSynthesis(object);
    return withCrds(object)
      .filter((violation) => !known.some((other) => same(other, violation)))
      .map((violation) => toFinding(object, violation));
  });
  // Addons reach an API server only if the target writes the operator's objects.
  const model = (profile.evaluatesConditions ? [...addons, ...phases, ...values] : []) as unknown as JsonMap[];
  return [...model.flatMap((object) => withCrds(object).map((violation) => toFinding(object, violation))), ...plain];
}
