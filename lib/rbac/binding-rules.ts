// Orders bindings after their roles, and checks them against the other objects of their target.
import { duplicate, type PlannedObject, type RuleContext, type SynthesisContext } from '../extend';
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
  /** The name of the ClusterRoleBinding, if the object is one or the controller makes one from it. */
  readonly clusterName?: string;
  readonly role: string;
}

function roleKey({ metadata }: KubeObject, kind: unknown, name: unknown): string {
  return JSON.stringify([kind, kind === 'Role' && metadata.namespace, name]);
}

function asBinding(object: PlannedObject): Binding | [] {
  const { manifest } = object;
  if (isAuthConfigMap(manifest)) {
    const clusterName = JSON.stringify(getPath(manifest, 'data', 'bindingName'));
    const role = roleKey(manifest, 'ClusterRole', getPath(manifest, 'data', 'roleName'));
    return { ...object, viaController: true, clusterName, role };
  }
  const clusterWide = isKind(manifest, RBAC_GROUP, 'ClusterRoleBinding');
  if (!clusterWide && !isKind(manifest, RBAC_GROUP, 'RoleBinding')) return [];
  const clusterName = clusterWide ? JSON.stringify(manifest.metadata.name) : undefined;
  const role = roleKey(manifest, getPath(manifest, 'roleRef', 'kind'), getPath(manifest, 'roleRef', 'name'));
  return { ...object, viaController: false, clusterName, role };
}

/** Kubernetes refuses a binding whose role does not exist yet, unless the deployer has the `bind` permission. */
export function deployBindingsAfterRoles({ objects, deployAfter }: SynthesisContext): void {
  const roles = new Map(
    objects
      .filter(({ manifest }) => isKind(manifest, RBAC_GROUP, 'Role') || isKind(manifest, RBAC_GROUP, 'ClusterRole'))
      .map(({ construct, manifest }) => [roleKey(manifest, manifest.kind, manifest.metadata.name), [construct]]),
  );
  for (const { construct, role } of objects.flatMap(asBinding)) deployAfter([construct], roles.get(role) ?? []);
}

/** Finds the ClusterRoleBindings that one of the controller's ConfigMaps defines a second time. */
export function checkBindings({ objects, report }: RuleContext): void {
  const byName = new Map<string, Binding[]>();
  for (const binding of objects.flatMap(asBinding))
    if (binding.clusterName) append(byName, binding.clusterName, binding);
  for (const [name, same] of byName) {
    const served = same.find(({ viaController }) => viaController);
    for (const other of same)
      if (served && other !== served) report(other, duplicate(`ClusterRoleBinding ${name}`, served.path));
  }
}
