import type { Construct, IConstruct } from 'constructs';
import { Component, constructs, dependsOn, readProps } from '../../core/constructs/component';
import { PlainObject } from '../../core/constructs/plain-object';
import { reporter } from '../../core/model/construct-state';
import type { Values } from '../../core/model/release';
import { matching, object, objectName, text } from '../../core/validation/shapes';
import { OPERATOR_API } from '../../operator/types';
import { catching } from '../../values/catch-error';
import { checkTemplate, TemplateError } from '../../values/template';
import { UNKNOWN } from '../../values/unknown';
import { compileTemplate } from './addon-template-spec';
import type { ClaimVariables, CompiledTemplate, TemplatedAddon } from './addon-template-spec';

export interface AddonTemplateProps<Variables = Values> {
  /** @default the construct's id */
  readonly name?: string;
  /** The Addon that each claim creates. Any of its fields may be one of the claim's variables. */
  readonly addon?: (variables: ClaimVariables<Variables>) => TemplatedAddon;
  /** In place of `addon`: a Go template for an Addon manifest, over `.Vars` and `.Values`, which is the claim. */
  readonly raw?: string;
  /** Creates the template after these constructs and everything in them. */
  readonly dependsOn?: readonly IConstruct[];
}

const PROPS = object<AddonTemplateProps>({
  name: objectName,
  addon: matching('a function from the variables to the addon', (value) => typeof value === 'function'),
  raw: text(),
  dependsOn: constructs,
});

/** An Addon with gaps, which each `AddonClaim` fills with its variables and creates in another cluster. */
export class AddonTemplate<Variables extends object = Values> extends Component {
  readonly name: string;
  /** This field is never set. It lets TypeScript check a claim's variables against this template's. */
  declare readonly variablesType?: Variables;
  /** @internal */
  readonly _compiled: CompiledTemplate;

  constructor(scope: Construct, id: string, props: AddonTemplateProps<Variables>) {
    super(scope, id);
    const { name, addon, raw, dependsOn: dependencies = [] } = readProps(this, PROPS, props);
    this.name = name ?? readProps(this, objectName, id, 'id');
    if (!addon === !raw) {
      reporter(this)({
        message: `it has ${addon ? 'both `addon` and' : 'neither `addon` nor'} \`raw\`.`,
        fix: 'Give one: `addon: (variables) => ({ ... })`, or Go template text as `raw`.',
      });
    }
    this._compiled = addon ? compileTemplate(addon, reporter(this)) : this.fromRaw(raw ?? '');
    new PlainObject(this, 'template', {
      apiVersion: OPERATOR_API,
      kind: 'AddonTemplate',
      name: this.name,
      // The text is empty only after a mistake that has been reported.
      body: () => ({ spec: { template: this._compiled.text || UNKNOWN } }),
    });
    dependsOn(this, ...dependencies);
  }

  private fromRaw(raw: string): CompiledTemplate {
    const error = catching(TemplateError)(() => checkTemplate(raw));
    if (error) {
      reporter(this)({
        message: `\`raw\`, line ${error.line}: ${error.message}.`,
        fix: 'It must be a valid Go template. Write a literal {{ as {{"{{"}}.',
      });
    }
    return { text: raw, uses: [], namesRelease: false };
  }
}
