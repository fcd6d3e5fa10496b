import {
  TerraformDataSource,
  TerraformElement,
  TerraformLocal,
  TerraformModule,
  TerraformProvider,
  TerraformResource,
  TerraformStack,
  type TerraformVariable,
} from 'cdktf';
import type { IConstruct } from 'constructs';
import { remember } from '../../values/collections';

/** The id of the construct, under each target, that holds what the target adds to its stack. */
export const GENERATED = '@terraform';

/** A resource, data source or module that the user declared directly in CDKTF. */
export type TeamResource = TerraformResource | TerraformDataSource | TerraformModule;

export function isTeamResource(construct: IConstruct): construct is TeamResource {
  if (TerraformResource.isTerraformResource(construct)) return construct.node.scope?.node.id !== GENERATED;
  return TerraformDataSource.isTerraformDataSource(construct) || construct instanceof TerraformModule;
}

export function addressOf(resource: TeamResource): string {
  if (resource instanceof TerraformModule) return `module.${resource.friendlyUniqueId}`;
  const prefix = TerraformDataSource.isTerraformDataSource(resource) ? 'data.' : '';
  return `${prefix}${resource.terraformResourceType}.${resource.friendlyUniqueId}`;
}

/** The elements of a stack, collected in one walk, because searching for each token would take quadratic time. */
export class StackContents {
  readonly providers: TerraformProvider[] = [];
  readonly resources: TeamResource[] = [];
  readonly variables = new Map<string, TerraformVariable>();
  readonly locals = new Map<string, TerraformLocal>();
  private readonly others = new Map<TerraformStack, StackContents>();

  constructor(readonly stack: TerraformStack) {
    this.addChildrenOf(stack);
  }

  of(other: TerraformStack): StackContents {
    return remember(this.others, other, () => new StackContents(other));
  }

  private addChildrenOf(scope: IConstruct): void {
    for (const child of scope.node.children) {
      if (TerraformElement.isTerraformElement(child)) this.add(child);
      if (!TerraformStack.isStack(child)) this.addChildrenOf(child);
    }
  }

  private add(element: TerraformElement): void {
    if (TerraformProvider.isTerraformProvider(element)) this.providers.push(element);
    else if (element instanceof TerraformLocal) this.locals.set(element.friendlyUniqueId, element);
    else if ('addValidation' in element) this.variables.set(element.friendlyUniqueId, element as TerraformVariable);
    else if (isTeamResource(element)) this.resources.push(element);
  }
}
