// Checks references to objects in the cluster, and ValueRefs.
import { pathProblem } from '../../conditions/paths';
import type { ObjectRef } from '../../conditions/types';
import { isClusterScoped, isCustom } from '../../kubernetes/kinds';
import { API_VERSION, KIND, PATH_SEGMENT } from '../../kubernetes/names';
import { isField, type FieldUse, type ValueRef, type VariableUse } from '../tokens/value-ref';
import { reportAll, type Report } from './findings';
import { labelName, object, oneOf, problemsOf, required, text, unsupported, type Shape } from './shapes';

const REF_FIELDS = object<ObjectRef & { labelSelector: never }>({
  apiVersion: required(text(API_VERSION)),
  kind: required(text(KIND)),
  name: required(text({ ...PATH_SEGMENT, expected: "the object's name" })),
  namespace: labelName,
  labelSelector: unsupported(
    ': the operator accepts a label selector here, and never evaluates it',
    'Give the object by `name`.',
  ),
});

export const OBJECT_REF: Shape = {
  ...REF_FIELDS,
  read(value, at, report) {
    const ref = REF_FIELDS.read(value, at, report) as ObjectRef | undefined;
    if (ref && ref.namespace === undefined && !isCustom(ref) && !isClusterScoped(ref)) {
      report({
        message: `\`${at}\` has no namespace, so ${ref.kind} ${ref.name} would never be found.`,
        fix: 'Add `namespace`.',
      });
    }
    return ref && isClusterScoped(ref) ? { apiVersion: ref.apiVersion, kind: ref.kind, name: ref.name } : ref;
  },
};

const VARIABLE = object<VariableUse>({ variable: required(text()) });
const FIELD = object<FieldUse>({ object: required(OBJECT_REF), path: required(text()), decode: oneOf('base64') });

/** Reports what is wrong with a reference, and returns whether it can still be used. */
export function checkReference(ref: ValueRef, at: string, report: Report): boolean {
  let usable = true;
  for (const use of ref._uses) {
    if (!reportAll(problemsOf(isField(use) ? FIELD : VARIABLE, use, at), report)) usable = false;
    const why = usable && isField(use) ? pathProblem(use.path, 'source') : undefined;
    if (!why) continue;
    report({ message: `\`${at}\`: ${why}`, fix: 'Write the path as .data.key, .data["a.b"] or .items[0].' });
    usable = false;
  }
  return usable;
}
