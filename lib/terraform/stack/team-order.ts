// The order between a target's resources and the resources that the user declared directly in CDKTF.
import { TerraformResource, TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import type { Plan } from '../../core/fleet/plan';
import type { Unit } from '../../core/model/units';
import { isKind } from '../../kubernetes/kinds';
import { append } from '../../values/collections';
import { components, cycleIn } from '../../values/graph';
import { getPath } from '../../values/json';
import { addressIn, referencesIn } from '../hcl/templates';
import { resolve } from '../hcl/tokens';
import type { Groups } from '../resources/dependencies';
import type { NamedResource } from '../resources/types';
import { addressOf, isTeamResource, type StackContents, type TeamResource } from './contents';

export interface TeamOrder {
  /** The user's resources that wait for the target's, each with the addresses that it waits for. */
  readonly dependents: Map<TeamResource, string[]>;
  readonly stackOrder: [later: TerraformStack, earlier: TerraformStack][];
}

/** Adds the user's resources to the `dependsOn` of the target's resources, and returns the remaining dependencies. */
export function orderWithTeam(
  plan: Plan,
  ours: ReadonlyMap<Unit, NamedResource>,
  contents: StackContents,
  groups: Groups,
): TeamOrder {
  const { stack } = contents;
  const order: TeamOrder = { dependents: new Map(), stackOrder: [] };
  for (const { outside, first, units } of plan.outsideEdges) {
    const resources = units.flatMap((unit) => ours.get(unit) ?? []);
    for (const theirs of outside.node.findAll()) {
      if (!isTeamResource(theirs) && !TerraformStack.isStack(theirs)) continue;
      const home = TerraformStack.of(theirs);
      if (home !== stack) order.stackOrder.push(first === 'outside' ? [stack, home] : [home, stack]);
      else if (isTeamResource(theirs)) {
        for (const resource of resources) {
          if (first === 'outside') resource.dependsOn.add(addressOf(theirs));
          else append(order.dependents, theirs, resource.address);
        }
      }
    }
  }
  if (order.dependents.size > 0) reportCycles([...ours.values()], order.dependents, groups, plan.report);
  for (const resource of contents.resources) checkDependsOn(resource, plan.report);
  return order;
}

function reportCycles(
  ours: readonly NamedResource[],
  dependents: TeamOrder['dependents'],
  groups: Groups,
  report: Plan['report'],
): void {
  const nodes = new Map<string, { construct: IConstruct; after: readonly string[] }>();
  for (const [construct, after] of dependents) nodes.set(addressOf(construct), { construct, after });
  for (const { address, construct, dependsOn, tokens } of ours)
    nodes.set(address, { construct, after: [...dependsOn, ...tokens.flatMap(referencesIn).map(addressIn)] });

  const after = (address: string): readonly string[] => nodes.get(address)?.after ?? groups.get(address) ?? [];
  for (const component of components(nodes.keys(), after)) {
    const cycle = cycleIn(component, after)?.flatMap((address) => nodes.get(address)?.construct ?? []);
    if (!cycle?.[0]) continue;
    report(cycle[0], {
      message: `dependency cycle: ${cycle.map(({ node }) => node.path).join(' -> ')}.`,
      fix: "Remove one of these dependencies. Using a resource's attribute is one too.",
    });
  }
}

/** CDKTF silently drops a dependency that is not one of its own resources. */
function checkDependsOn(resource: TeamResource, report: Plan['report']): void {
  if (!resource.dependsOn?.some((dependency) => resolve(dependency, resource.cdktfStack) === null)) return;
  report(resource, {
    message: 'its `dependsOn` has something that is not a Terraform resource, so it would not wait for that.',
    fix: "To wait for one of keelson's constructs, call keelson's dependsOn(resource, construct).",
  });
}

/**
 * Makes whatever is in a namespace wait for the user's resource that creates it. Helm would race to create it.
 *
 * @param alias The alias of the target's Kubernetes provider. Another provider's namespaces are in another cluster.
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
