import { TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import { escapeTemplate, interpolate } from '../hcl/syntax';
import type { Lowered } from '../resources/lower';
import type { NamedResource } from '../resources/types';
import { GENERATED, StackContents } from './contents';
import { addRegistries, providerTypeOf, type Providers } from './providers';
import { addValidation, declareVariable } from './variables';

/** A resource whose attributes are already Terraform JSON. It avoids the providers' classes, which load for seconds. */
class RawResource extends TerraformResource {
  constructor(
    scope: Construct,
    private readonly resource: NamedResource,
    providers: Providers,
  ) {
    const providerName = providerTypeOf(resource);
    super(scope, resource.address, {
      terraformResourceType: resource.type,
      terraformGeneratorMetadata: { providerName },
      provider: providers[`${providerName}Provider`],
    });
    this.overrideLogicalId(resource.name);
    if (resource.dependsOn.size > 0) this.dependsOn = [...resource.dependsOn].sort();
    // These are overrides, because CDKTF would overwrite a `lifecycle` attribute with its own empty one.
    if (resource.attributes.lifecycle) this.addOverride('lifecycle', resource.attributes.lifecycle);
    if (resource.keep) this.addOverride('lifecycle.prevent_destroy', true);
    const preconditions = resource.preconditions.map(({ condition, message }) => ({
      condition: interpolate(condition),
      error_message: escapeTemplate(message),
    }));
    if (preconditions.length > 0) this.addOverride('lifecycle.precondition', preconditions);
  }

  protected override synthesizeAttributes(): Record<string, unknown> {
    return this.resource.attributes;
  }
}

/** Removes what an earlier synthesis added to the target. */
export function clear(target: Construct): void {
  target.node.tryRemoveChild(GENERATED);
}

export function emit(target: Construct, lowered: Lowered, providers: Providers): void {
  const scope = new Construct(target, GENERATED);
  for (const resource of lowered.resources) new RawResource(scope, resource, providers);
  emitVariables(scope, lowered);
  addRegistries(lowered.registries, lowered.contents, providers);
  for (const [resource, addresses] of lowered.dependents) {
    resource.dependsOn = [...new Set([...(resource.dependsOn ?? []), ...addresses])];
  }
  for (const [later, earlier] of lowered.stackOrder) later.addDependency(earlier);
}

function emitVariables(scope: Construct, { contents, secrets, validations }: Lowered): void {
  if (secrets.size === 0 && validations.length === 0) return;
  // The variables are collected again, because another target may just have declared the same secret.
  const { variables } = new StackContents(contents.stack);
  const description = 'A secret. It is kept out of plans and state.';
  for (const name of secrets) {
    if (!variables.has(name)) variables.set(name, declareVariable(scope, name, { description, sensitive: true }));
  }
  for (const { variable, condition, message } of validations) {
    const found = variables.get(variable);
    if (found) addValidation(found, condition, message);
  }
}
