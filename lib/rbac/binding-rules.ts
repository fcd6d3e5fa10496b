// How grants relate to the roles and the other bindings of their target.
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

const [ROLE, CLUSTER_ROLE] = [`Role.${RBAC_GROUP}`, `ClusterRole.${RBAC_GROUP}`];

/**
 * These put each grant in a wave after its role. Kubernetes refuses a binding whose role does not exist yet, unless the
 * deployer has the `bind` permission. The controller makes a binding from each of its ConfigMaps.
 */
export const ROLE_REFERENCES: readonly Reference[] = [
  { kind: `RoleBinding.${RBAC_GROUP}`, field: 'roleRef.name', names: [ROLE, CLUSTER_ROLE], ifMissing: 'degraded' },
  { kind: `ClusterRoleBinding.${RBAC_GROUP}`, field: 'roleRef.name', names: CLUSTER_ROLE, ifMissing: 'degraded' },
  { kind: 'ConfigMap', field: 'data.roleName', names: CLUSTER_ROLE, ifMissing: 'degraded', when: isAuthConfigMap },
];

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
