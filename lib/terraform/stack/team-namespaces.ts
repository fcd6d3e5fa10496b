// A namespace that the team's own resource creates. Helm would race that resource to create it.
import { TerraformResource } from 'cdktf';
import { isKind } from '../../kubernetes/kinds';
import type { Plan, Unit } from '../../core/model/units';
import { getPath } from '../../values/json';
import { addressOf, type StackContents } from './contents';
import type { NamedResource } from '../resources/types';

/**
 * Deploys what is in such a namespace after it.
 *
 * @param alias That of the target's Kubernetes provider. Another provider's namespaces are in another cluster.
 */
export function followTeamNamespaces(
  ours: ReadonlyMap<Unit, NamedResource>,
  contents: StackContents,
  alias: string | undefined,
  report: Plan['report'],
): void {
  const theirs = new Map<unknown, TerraformResource>();
  for (const resource of contents.resources) {
    if (!TerraformResource.isTerraformResource(resource) || resource.provider?.alias !== alias) continue;
    if (!/^kubernetes_namespace(_v1)?$/.test(resource.terraformResourceType)) continue;
    theirs.set(getPath((resource as { metadataInput?: unknown }).metadataInput, 'name'), resource);
  }
  theirs.delete(undefined);
  if (theirs.size === 0) return;
  for (const [unit, resource] of ours) {
    const isNamespace = unit.type === 'object' && isKind(unit.object, '', 'Namespace');
    const name =
      unit.type === 'release' ? unit.release.namespace : unit.object.metadata[isNamespace ? 'name' : 'namespace'];
    const owner = theirs.get(name);
    if (!owner) continue;
    resource.dependsOn.add(addressOf(owner));
    if (!isNamespace || unit.implied) continue;
    report(unit.construct, {
      message: `the target declares the namespace "${name}", which ${owner.node.path} creates too.`,
      fix: "List it in the target's `existingNamespaces`, or remove that resource.",
    });
  }
}
