import type { IConstruct } from 'constructs';
import type { Plan } from '../../core/fleet/plan';
import { isAdopted } from '../../core/model/construct-state';
import type { Unit } from '../../core/model/units';
import { severityOf } from '../../core/validation/findings';
import { Blocks } from '../hcl/blocks';
import { inputsOf, type Check } from '../hcl/checks';
import { checkOf } from '../hcl/conditions';
import { Expressions } from '../hcl/expressions';
import { secretVariableProblem } from '../hcl/sensitive';
import type { StackContents } from '../stack/contents';
import { providerTypeOf, type Providers } from '../stack/providers';
import { followTeamNamespaces, orderWithTeam, type TeamOrder } from '../stack/team-order';
import { resourceName } from './addresses';
import { adoptNamespace, adoptObject } from './adoption';
import { ClusterReader, type ReadProps } from './cluster-reader';
import { upgradeCrds, type Installation } from './crds';
import { Dependencies } from './dependencies';
import { isRegistry, registryOf, type Registry } from './logins';
import { toResource } from './resources';
import { addRevision } from './secret-values';
import type { NamedResource } from './types';
import { awaitedAmong } from './waits';

export interface Lowered extends TeamOrder {
  readonly contents: StackContents;
  readonly resources: readonly NamedResource[];
  readonly blocks: Blocks;
  /** The namespaces that hold any release or object of the target. */
  readonly namespaces: ReadonlySet<string>;
  /** The names of the secrets, each of which is a variable. */
  readonly secrets: ReadonlySet<string>;
  readonly registries: readonly Registry[];
  readonly validations: readonly { variable: string; condition: string; message: string }[];
  readonly talosFiles: Plan['talosFiles'];
}

interface Settings extends Providers, ReadProps {
  readonly addressPrefix?: string;
}

export function lower(plan: Plan, contents: StackContents, settings: Settings): Lowered {
  const byUnit = new Map<Unit, NamedResource>();
  const secrets = new Set<string>();
  const validations: Lowered['validations'][number][] = [];

  const expressionsFor = (construct: IConstruct): Expressions =>
    new Expressions(contents, (problem) => plan.report(construct, problem));

  const addSecrets = (construct: IConstruct, names: readonly string[]): void => {
    for (const name of names) {
      secrets.add(name);
      const problem = secretVariableProblem(name, contents);
      if (problem) plan.report(construct, problem);
    }
  };

  // A variable's validation may read only that variable, so any other check becomes a precondition of resources.
  const addCheck = (construct: IConstruct, check: Check, guarded: () => readonly Unit[]): void => {
    const rule = { condition: check.condition, message: `${construct.node.path}: ${check.message} ${check.fix}` };
    const [input, ...others] = inputsOf(check);
    // Terraform refuses a condition that reads nothing.
    if (input === undefined) return;
    if (input.startsWith('var.') && others.length === 0)
      validations.push({ variable: input.slice('var.'.length), ...rule });
    else for (const unit of guarded()) byUnit.get(unit)?.preconditions.push(rule);
  };

  const blocks = new Blocks();
  const reader = ClusterReader.of(plan, contents, settings, blocks);
  const dependencies = new Dependencies(plan.units, byUnit, blocks);
  const awaited = awaitedAmong(plan.units);
  for (const unit of plan.units) {
    const { construct } = unit;
    // What the provider would say of an object that is refused already only repeats that.
    const isRefused = unit.type === 'object' && plan.hasError(construct);
    const expressions = isRefused ? new Expressions(contents, () => undefined) : expressionsFor(construct);
    const resource = toResource(unit, { plan, expressions, awaited: awaited.has(unit), reader });
    const name = resourceName(settings.addressPrefix, ...resource.nameParts);
    byUnit.set(unit, {
      ...resource,
      construct,
      name,
      address: `${resource.type}.${name}`,
      // The identity includes the provider's alias, because another provider means another cluster.
      identity:
        resource.identity && `${settings[`${providerTypeOf(resource)}Provider`]?.alias ?? ''} ${resource.identity}`,
      dependsOn: dependencies.of(unit),
      tokens: expressions.tokens,
      preconditions: [],
    });
    addSecrets(construct, expressions.secrets);
    for (const check of expressions.checks) addCheck(construct, check, () => [unit]);
  }

  for (const { construct, requirement } of plan.requirements) {
    if (severityOf(requirement) === 'warning') continue;
    const expressions = expressionsFor(construct);
    addCheck(construct, checkOf(requirement, expressions), () => unitsGuardedBy(construct, plan));
    addSecrets(construct, expressions.secrets);
  }

  const registries = plan.logins.filter(isRegistry).map((login) => {
    const expressions = expressionsFor(login.construct);
    const registry = registryOf(login, expressions);
    addSecrets(login.construct, expressions.secrets);
    return registry;
  });
  for (const [unit, resource] of byUnit) {
    if (resource.secretSettings) addRevision(resource, blocks);
    const isImported = resource.type !== 'helm_release' && resource.type !== 'kubernetes_namespace';
    const problem =
      unit.type !== 'release' && isImported && isAdopted(unit.construct) && adoptObject(unit, resource.address, reader);
    if (problem) plan.report(unit.construct, problem);
  }

  followTeamNamespaces(byUnit, contents, settings.kubernetesProvider?.alias, plan.report);
  const order = orderWithTeam(plan, byUnit, contents, dependencies.groups);
  if (reader) addReads(byUnit, reader, settings);
  const namespaces = new Set(
    plan.units.flatMap((unit) => (unit.type === 'release' ? unit.release : unit.object.metadata).namespace ?? []),
  );
  const resources = [...byUnit.values()];
  return {
    ...order,
    contents,
    resources,
    blocks,
    namespaces,
    secrets,
    registries,
    validations,
    talosFiles: plan.talosFiles,
  };
}

function addReads(byUnit: ReadonlyMap<Unit, NamedResource>, reader: ClusterReader, { helmProvider }: Settings): void {
  const provider = helmProvider?.alias ? { provider: `helm.${helmProvider.alias}` } : {};
  const installations: Installation[] = [];
  for (const [unit, resource] of byUnit) {
    if (unit.type === 'release') installations.push({ release: unit.release, resource, provider });
    else if (resource.type === 'kubernetes_namespace')
      adoptNamespace(unit.object.metadata.name, resource.address, reader);
  }
  upgradeCrds(installations, reader);
}

function unitsGuardedBy(construct: IConstruct, { units }: Plan): readonly Unit[] {
  const own = units.filter((unit) => unit.construct.node.scopes.includes(construct));
  return own.length > 0 ? own : units;
}
