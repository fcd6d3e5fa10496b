// The Yandex provider and its resources as plain Terraform JSON. Its generated bindings would be a large dependency.
import { TerraformDataSource, TerraformProvider, TerraformResource, type TerraformStack } from 'cdktf';

type Attributes = Record<string, unknown>;

const METADATA = { providerName: 'yandex', providerVersionConstraint: '~> 0.222' };

export class Provider extends TerraformProvider {
  constructor(
    stack: TerraformStack,
    private readonly folderId: string,
  ) {
    super(stack, 'yandex', {
      terraformResourceType: 'yandex',
      terraformGeneratorMetadata: METADATA,
      terraformProviderSource: 'yandex-cloud/yandex',
    });
  }

  protected override synthesizeAttributes(): Attributes {
    return { folder_id: this.folderId };
  }
}

/** Its address is `yandex_<type>.<name>`. Addresses are stored in users' state, so they must never change. */
export class Resource extends TerraformResource {
  readonly id: string;

  constructor(
    stack: TerraformStack,
    type: string,
    name: string,
    private readonly attributes: Attributes,
    options: Pick<TerraformResource, 'lifecycle'> & { readonly dependsOn?: Resource[] } = {},
  ) {
    const config = { terraformResourceType: `yandex_${type}`, terraformGeneratorMetadata: METADATA, ...options };
    super(stack, `${type}.${name}`, config);
    this.overrideLogicalId(name);
    this.id = this.getStringAttribute('id');
  }

  protected override synthesizeAttributes(): Attributes {
    return this.attributes;
  }
}

export class Lookup extends TerraformDataSource {
  constructor(
    stack: TerraformStack,
    type: string,
    name: string,
    private readonly attributes: Attributes,
  ) {
    super(stack, `data.${type}.${name}`, {
      terraformResourceType: `yandex_${type}`,
      terraformGeneratorMetadata: METADATA,
    });
    this.overrideLogicalId(name);
  }

  protected override synthesizeAttributes(): Attributes {
    return this.attributes;
  }
}

/** The options of a resource that running clusters cannot do without. */
export function guarded({ allowDeletion }: { readonly allowDeletion?: boolean }): Pick<TerraformResource, 'lifecycle'> {
  return allowDeletion ? {} : { lifecycle: { preventDestroy: true } };
}
