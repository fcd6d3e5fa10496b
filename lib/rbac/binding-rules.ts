// How the ConfigMaps of tke-auth-controller relate to the roles and bindings of their target.
import { duplicate, type PlannedObject, type Reference, type RuleContext } from '../extend';
import { isKind, RBAC_GROUP, type KubeObject } from '../kubernetes/kinds';
import { append } from '../values/collections';
import { getPath, type JsonMap } from '../values/json';

/** The annotation by which tke-auth-controller recognizes its ConfigMaps. */
export const BINDING_ANNOTATION = 'tke-auth/binding';

export function isAuthConfigMap(object: KubeObject | JsonMap): boolean {
  const annotation = getPath(object, 'metadata', 'annotations', BINDING_ANNOTATION);
  return object.apiVersion === 'v1' && object.kind === 'ConfigMap' && annotation !== undefined;
}

interface Binding extends PlannedObject {
  readonly viaController: boolean;
  /** The name of the ClusterRoleBinding that the object is, or that the controller makes from it. */
  readonly name: string;
}

function asBinding(object: PlannedObject): Binding | [] {
  const { manifest } = object;
  if (isAuthConfigMap(manifest))
    return { ...object, viaController: true, name: JSON.stringify(getPath(manifest, 'data', 'bindingName')) };
  if (!isKind(manifest, RBAC_GROUP, 'ClusterRoleBinding')) return [];
  return { ...object, viaController: false, name: JSON.stringify(manifest.metadata.name) };
}

/** The controller makes a binding from each of its ConfigMaps, so the role has to exist first. */
export const ROLE_REFERENCE: Reference = {
  kind: 'ConfigMap',
  field: 'data.roleName',
  names: `ClusterRole.${RBAC_GROUP}`,
  ifMissing: 'degraded',
  when: isAuthConfigMap,
};

/** Finds the ClusterRoleBindings that one of the controller's ConfigMaps defines a second time. */
export function checkBindings({ objects, report }: RuleContext): void {
  const byName = new Map<string, Binding[]>();
  for (const binding of objects.flatMap(asBinding)) append(byName, binding.name, binding);
  for (const [name, same] of byName) {
    const served = same.find(({ viaController }) => viaController);
    for (const other of same)
      if (served && other !== served) report(other, duplicate(`ClusterRoleBinding ${name}`, served.path));
  }
}
