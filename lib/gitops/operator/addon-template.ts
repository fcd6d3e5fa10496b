import type { Construct, IConstruct } from 'constructs';
import type { Values } from '../../core/constructs/addon';
import { Manifest } from '../../core/constructs/manifest';
import { constructs, dependsOn, Member } from '../../core/constructs/component';
import { objectName } from '../../kubernetes/names';
import { matching, object, text } from '../../core/validation/shapes';
import { OPERATOR_API } from '../../operator/types';
import { checkTemplate, TemplateError } from '../../values/template';
import {
  compileTemplate,
  type ClaimVariables,
  type CompiledTemplate,
  type TemplatedAddon,
} from './addon-template-spec';

export interface AddonTemplateProps<Variables = Values> {
  /** @default the construct's id */
  readonly name?: string;
  /** The Addon that each claim creates. Any of its fields may be one of the claim's variables. */
  readonly addon?: (variables: ClaimVariables<Variables>) => TemplatedAddon;
  /** In place of `addon`: a Go template for an Addon manifest, over `.Vars` and `.Values`, which is the claim. */
  readonly raw?: string;
  /** Creates the template after all of each. */
  readonly dependsOn?: readonly IConstruct[];
}

const PROPS = object<AddonTemplateProps>({
  name: objectName,
  addon: matching('a function from the variables to the addon', (value) => typeof value === 'function'),
  raw: text(),
  dependsOn: constructs,
});

/** An Addon with gaps, which each `AddonClaim` fills with its variables and creates in another cluster. */
export class AddonTemplate<Variables extends object = Values> extends Member {
  readonly name: string;
  /** Never set. It ties a claim's variables to this template's. */
  declare readonly variablesType?: Variables;
  /** @internal */
  readonly _compiled: CompiledTemplate;

  constructor(scope: Construct, id: string, props: AddonTemplateProps<Variables>) {
    super(scope, id);
    const { name, addon, raw, dependsOn: dependencies = [] } = this._read(PROPS, props);
    this.name = name ?? this._read(objectName, id, 'id');
    if (!addon === !raw) {
      this._report({
        message: `it has ${addon ? 'both `addon` and' : 'neither `addon` nor'} \`raw\`.`,
        fix: 'Give one: `addon: (variables) => ({ ... })`, or Go template text as `raw`.',
      });
    }
    this._compiled = addon ? compileTemplate(addon, this._report) : this.fromRaw(raw ?? '');
    new Manifest(this, 'template', {
      apiVersion: OPERATOR_API,
      kind: 'AddonTemplate',
      name: this.name,
      body: () => ({ spec: { template: this._compiled.text } }),
    });
    dependsOn(this, ...dependencies);
  }

  private fromRaw(raw: string): CompiledTemplate {
    try {
      checkTemplate(raw);
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
      this._report({
        message: `\`raw\`, line ${error.line}: ${error.message}.`,
        fix: 'It must be a valid Go template. Write a literal {{ as {{"{{"}}.',
      });
    }
    return { text: raw, uses: [], namesRelease: false };
  }
}
