import { TerraformElement, TerraformResource, TerraformStack, type TerraformProvider } from 'cdktf';
import { Construct } from 'constructs';
import type { Lowered, NamedResource } from './lower';
import { addValidation, findVariable, requiredVariable } from './variables';

const GENERATED = '@terraform';

export interface Providers {
  readonly helmProvider?: TerraformProvider;
  readonly kubernetesProvider?: TerraformProvider;
}

/** A resource whose attributes are in Terraform's own form already. The providers' classes take seconds to load. */
class RawResource extends TerraformResource {
  constructor(
    scope: Construct,
    private readonly resource: NamedResource,
    providers: Providers,
  ) {
    const isHelm = resource.type === 'helm_release';
    super(scope, resource.address, {
      terraformResourceType: resource.type,
      terraformGeneratorMetadata: { providerName: isHelm ? 'helm' : 'kubernetes' },
      provider: isHelm ? providers.helmProvider : providers.kubernetesProvider,
    });
    this.overrideLogicalId(resource.name);
    if (resource.dependsOn.size > 0) this.dependsOn = [...resource.dependsOn].sort();
    // As attributes these would be lost: CDKTF merges its own empty `lifecycle` over them.
    if (resource.keep) this.addOverride('lifecycle.prevent_destroy', true);
    if (resource.preconditions.length > 0) this.addOverride('lifecycle.precondition', resource.preconditions);
  }

  protected override synthesizeAttributes(): Record<string, unknown> {
    return this.resource.attributes;
  }

  override toHclTerraform(): never {
    throw new Error(`${this.node.path}: keelson writes Terraform JSON only.\n  Synthesize without --hcl.`);
  }
}

/** Top-level blocks for which CDKTF has no construct. */
class Blocks extends TerraformElement {
  constructor(
    scope: Construct,
    private readonly blocks: object,
  ) {
    super(scope, 'blocks');
  }

  override toTerraform(): object {
    return this.blocks;
  }
}

/** Removes what an earlier synthesis added to the target. */
export function clear(target: Construct): void {
  target.node.tryRemoveChild(GENERATED);
}

/** Adds a target's resources to its stack. */
export function emit(target: Construct, lowered: Lowered, providers: Providers, blocks: object): void {
  const stack = TerraformStack.of(target);
  const scope = new Construct(target, GENERATED);
  for (const resource of lowered.resources) new RawResource(scope, resource, providers);
  new Blocks(scope, blocks);

  for (const name of lowered.secrets) {
    if (findVariable(stack, name)) continue;
    requiredVariable(scope, name, { description: 'A secret. It is kept out of plans and state.', sensitive: true });
  }
  for (const { variable, condition, message } of lowered.validations) {
    const found = findVariable(stack, variable);
    if (found) addValidation(found, condition, message);
  }
  for (const [resource, addresses] of lowered.dependents) {
    resource.dependsOn = [...new Set([...(resource.dependsOn ?? []), ...addresses])];
  }
  for (const [later, earlier] of lowered.stackOrder) later.addDependency(earlier);
}
