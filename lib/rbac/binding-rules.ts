// What bindings need from the rest of their target.
import type { Draft } from '../core/model/draft';
import { duplicate } from '../core/validation/findings';
import { isKind, RBAC_GROUP, type KubeObject } from '../kubernetes/kinds';
import type { ObjectUnit } from '../core/model/units';
import { append } from '../values/collections';
import { getPath, type JsonMap } from '../values/json';

/** What makes a ConfigMap one of tke-auth-controller's. */
export const BINDING_ANNOTATION = 'tke-auth/binding';

export function isAuthConfigMap(object: KubeObject | JsonMap): boolean {
  const annotation = getPath(object, 'metadata', 'annotations', BINDING_ANNOTATION);
  return object.apiVersion === 'v1' && object.kind === 'ConfigMap' && annotation !== undefined;
}

interface Binding {
  readonly unit: ObjectUnit;
  readonly viaController: boolean;
  /** Set if it is, or becomes, a ClusterRoleBinding. */
  readonly clusterName?: string;
  readonly role: string;
}

function keyOf({ destination, object }: ObjectUnit, kind: unknown, name: unknown): string {
  return JSON.stringify([destination, kind, kind === 'Role' && object.metadata.namespace, name]);
}

function asBinding(unit: ObjectUnit): Binding | [] {
  const { object } = unit;
  if (isAuthConfigMap(object)) {
    const clusterName = keyOf(unit, 'ClusterRoleBinding', getPath(object, 'data', 'bindingName'));
    const role = keyOf(unit, 'ClusterRole', getPath(object, 'data', 'roleName'));
    return { unit, viaController: true, clusterName, role };
  }
  const clusterWide = isKind(object, RBAC_GROUP, 'ClusterRoleBinding');
  if (!clusterWide && !isKind(object, RBAC_GROUP, 'RoleBinding')) return [];
  return {
    unit,
    viaController: false,
    clusterName: clusterWide ? keyOf(unit, object.kind, object.metadata.name) : undefined,
    role: keyOf(unit, getPath(object, 'roleRef', 'kind'), getPath(object, 'roleRef', 'name')),
  };
}

/** Orders each binding after its role, and finds the duplicates that hide in the controller's ConfigMaps. */
export function checkBindings(draft: Draft): void {
  const objects = draft.units.filter((unit) => unit.type === 'object');
  const roles = new Map(
    objects
      .filter(({ object }) => isKind(object, RBAC_GROUP, 'Role') || isKind(object, RBAC_GROUP, 'ClusterRole'))
      .map((unit) => [keyOf(unit, unit.object.kind, unit.object.metadata.name), unit]),
  );
  const byName = new Map<string, Binding[]>();
  for (const binding of objects.flatMap(asBinding)) {
    // A deployer without `bind` is refused a binding whose role does not exist yet.
    const role = roles.get(binding.role);
    if (role) binding.unit.after.push(role);
    if (binding.clusterName) append(byName, binding.clusterName, binding);
  }
  for (const same of byName.values()) {
    const served = same.find(({ viaController }) => viaController);
    if (!served) continue;
    const name = JSON.stringify(getPath(served.unit.object, 'data', 'bindingName'));
    for (const { unit } of same.filter((other) => other !== served)) {
      draft.report(unit.construct, duplicate(`ClusterRoleBinding ${name}`, served.unit.construct.node.path));
    }
  }
}
