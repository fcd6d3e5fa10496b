import { TerraformDataSource, TerraformModule, TerraformResource, TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { LOCAL, type OutsideEdge, type Plan, type Unit } from '../core/plan';
import { append } from '../values/collections';
import { resourceName } from './addresses';
import { conditionOf, messageOf } from './conditions';
import { Expressions } from './expressions';
import { escapeTemplate, interpolate } from './hcl';
import { toResource, type Resource } from './resources';
import type { Guarded } from './retention';
import { findVariable, variableNamesIn } from './variables';

export interface NamedResource extends Resource, Guarded {
  readonly construct: IConstruct;
  readonly name: string;
  readonly dependsOn: Set<string>;
  readonly preconditions: object[];
}

type TeamResource = TerraformResource | TerraformDataSource | TerraformModule;

/** All that a target adds to its stack. */
export interface Lowered {
  readonly resources: readonly NamedResource[];
  readonly secrets: Set<string>;
  readonly validations: { variable: string; condition: string; message: string }[];
  /** The team's own resources that wait for ours. */
  readonly dependents: Map<TeamResource, string[]>;
  readonly stackOrder: [later: TerraformStack, earlier: TerraformStack][];
  readonly talosFiles: Plan['talosFiles'];
}

export function lower(plan: Plan, stack: TerraformStack, prefix: string | undefined): Lowered {
  const awaited = new Set(plan.units.flatMap((unit) => unit.after));
  const byUnit = new Map<Unit, NamedResource>();
  const lowered: Lowered = {
    resources: [],
    secrets: new Set(),
    validations: [],
    dependents: new Map(),
    stackOrder: [],
    talosFiles: plan.talosFiles,
  };
  const using = <T>(construct: IConstruct, use: (expressions: Expressions) => T): T => {
    const expressions = new Expressions(stack, (problem) => plan.report(construct, problem));
    const value = use(expressions);
    for (const name of expressions.secrets) {
      lowered.secrets.add(name);
      const variable = findVariable(stack, name);
      if (!variable || variable.sensitive) continue;
      plan.report(construct, {
        message: `the secret "${name}" is also a Terraform variable that is not sensitive, so plans could show it.`,
        fix: 'Declare the variable with `sensitive: true`, or remove it and let the target declare it.',
      });
    }
    return value;
  };

  for (const unit of plan.units) {
    if (unit.destination !== LOCAL && unit.type === 'release') {
      plan.report(unit.construct, {
        message: `its destination is "${unit.destination}", but Terraform deploys only to the cluster of its providers.`,
        fix: 'Remove `destination`, and put the addon in a stack for that cluster.',
      });
    }
    const resource = using(unit.construct, (expressions) =>
      toResource(unit, { plan, expressions, awaited: awaited.has(unit) }),
    );
    const name = resourceName(prefix, ...resource.nameParts);
    const dependsOn = new Set(unit.after.flatMap((other) => byUnit.get(other)?.address ?? []));
    byUnit.set(unit, {
      ...resource,
      guarded: isGuarded(unit, resource),
      construct: unit.construct,
      name,
      address: `${resource.type}.${name}`,
      dependsOn,
      preconditions: [],
    });
  }

  for (const { construct, requirement } of plan.requirements) {
    if (requirement.severity === 'warning') continue;
    using(construct, (expressions) => {
      const condition = conditionOf(requirement, expressions);
      const message = messageOf(requirement, construct.node.path, expressions);
      const operands = [requirement.value, ...('others' in requirement ? requirement.others : [])];
      const variable = soleVariable(operands.map((operand) => expressions.text(operand)).join(' '));
      if (variable) return void lowered.validations.push({ variable, condition, message });
      // A variable's validation may look only at that variable, so this one guards the resources instead.
      const own = plan.units.filter((unit) => unit.construct.node.scopes.includes(construct));
      const precondition = { condition: interpolate(condition), error_message: escapeTemplate(message) };
      for (const unit of own.length > 0 ? own : plan.units) byUnit.get(unit)?.preconditions.push(precondition);
    });
  }

  for (const edge of plan.outsideEdges)
    connect(
      edge,
      edge.units.flatMap((unit) => byUnit.get(unit) ?? []),
      stack,
      lowered,
    );
  return { ...lowered, resources: [...byUnit.values()] };
}

/** A carried object needs no guard, since Helm's `keep` policy stays with it in the cluster. */
function isGuarded(unit: Unit, { type, keep }: Resource): boolean | undefined {
  return unit.type === 'release' || type === 'kubernetes_namespace' ? keep : undefined;
}

/** The one variable that the code refers to, if it refers to nothing else. */
function soleVariable(code: string): string | undefined {
  const bare = code.replace(/"(?:[^"\\$]|\\.|\$(?!\{))*"/g, '');
  const [name, ...others] = variableNamesIn(bare);
  return others.length === 0 && !/[A-Za-z_]\w*\./.test(bare.replaceAll('var.', '')) ? name : undefined;
}

export function isTeamResource(construct: IConstruct): construct is TeamResource {
  return (
    TerraformResource.isTerraformResource(construct) ||
    TerraformDataSource.isTerraformDataSource(construct) ||
    construct instanceof TerraformModule
  );
}

export function addressOf(resource: TeamResource): string {
  if (resource instanceof TerraformModule) return `module.${resource.friendlyUniqueId}`;
  const prefix = TerraformDataSource.isTerraformDataSource(resource) ? 'data.' : '';
  return `${prefix}${resource.terraformResourceType}.${resource.friendlyUniqueId}`;
}

function connect(
  { outside, first }: OutsideEdge,
  ours: readonly NamedResource[],
  stack: TerraformStack,
  lowered: Lowered,
): void {
  for (const theirs of outside.node.findAll().filter(isTeamResource)) {
    if (theirs.cdktfStack !== stack) {
      lowered.stackOrder.push(first === 'outside' ? [stack, theirs.cdktfStack] : [theirs.cdktfStack, stack]);
      continue;
    }
    for (const resource of ours) {
      if (first === 'outside') resource.dependsOn.add(addressOf(theirs));
      else append(lowered.dependents, theirs, resource.address);
    }
  }
}
