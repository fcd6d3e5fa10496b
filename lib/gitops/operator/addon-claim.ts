import { Construct, type IConstruct } from 'constructs';
import { addRule, Component, constructs, dependsOn, readProps } from '../../core/constructs/component';
import type { PartialValues } from '../../core/constructs/layer-content';
import { PlainObject } from '../../core/constructs/plain-object';
import { targetOf } from '../../core/constructs/target';
import { toAction } from '../../core/fleet/sources';
import { reporter } from '../../core/model/construct-state';
import type { Values } from '../../core/model/release';
import type { RuleContext } from '../../core/model/rules';
import { OPERATOR_WRITER, unwritableText } from '../../core/model/unwritable-values';
import { isDeferred } from '../../core/tokens/deferred';
import { isField, ValueRef } from '../../core/tokens/value-ref';
import { capture } from '../../core/validation/capture';
import { checkReference } from '../../core/validation/references';
import {
  anyMap,
  either,
  flag,
  labelName,
  matching,
  object,
  objectName,
  required,
  text,
  textOrToken,
  type Shape,
} from '../../core/validation/shapes';
import { isKind } from '../../kubernetes/kinds';
import { dnsLabel } from '../../kubernetes/names';
import { OPERATOR_API, OPERATOR_GROUP } from '../../operator/types';
import { repeats } from '../../values/collections';
import { escapeGoTemplate } from '../../values/go-text';
import { getKey, getPath, type Placeholder } from '../../values/json';
import { toYamlTemplate } from '../../values/yaml/writer';
import { AddonTemplate } from './addon-template';

/** A cluster whose kubeconfig is in a Secret, under the key `value`, as Cluster API writes it. */
export interface ClaimedCluster {
  readonly kubeconfigSecretName: string;
  readonly namespace: string;
}

export interface AddonClaimFields<Variables extends object, V> {
  /** @default the construct's id */
  readonly name?: string;
  /** The template, or the name of a template that someone else created. */
  readonly template: AddonTemplate<Variables> | string;
  /** The cluster to install into, or the name of its kubeconfig Secret. */
  readonly cluster: ClaimedCluster | string;
  /**
   * The claim's namespace, which is where the Secret is looked for.
   * @default the cluster's
   */
  readonly namespace?: string;
  /**
   * The Addon's name in that cluster. It cannot change once the claim exists.
   * @default the template's name
   */
  readonly addonName?: string;
  /** Helm values. Any `{{` in them stays text, and `ValueRef.variable` reads the templated addon's `variables`. */
  readonly values?: PartialValues<V>;
  /**
   * The label `addons.in-cloud.io/values` that the values get, for a raw template's selector.
   * @default 'claim'
   */
  readonly valuesLabel?: string;
  /**
   * Makes the claim report its status as a Cluster API control plane.
   * @default false
   */
  readonly controlPlane?: boolean;
  /** The Kubernetes version that a control plane reports. */
  readonly version?: string;
  /** Creates the claim after these constructs. It always follows its template and its cluster. */
  readonly dependsOn?: readonly IConstruct[];
}

/** `variables` is required if the template has a variable that is. */
export type AddonClaimProps<Variables extends object = Values, V = Values> = AddonClaimFields<Variables, V> &
  NoInfer<
    Partial<Variables> extends Variables ? { readonly variables?: Variables } : { readonly variables: Variables }
  >;

const nameOr = (shape: Shape): Shape => either((value) => typeof value !== 'string', shape, objectName);

const PROPS = object<AddonClaimProps>({
  name: objectName,
  template: required(nameOr(matching('an AddonTemplate', (value) => value instanceof AddonTemplate))),
  cluster: required(nameOr(matching('an object with `kubeconfigSecretName` and `namespace`', isCluster))),
  namespace: labelName,
  addonName: labelName,
  variables: anyMap,
  values: anyMap,
  valuesLabel: labelName,
  controlPlane: flag,
  version: textOrToken(),
  dependsOn: constructs,
});

function isCluster(value: unknown): boolean {
  return typeof value === 'object' && value !== null && 'kubeconfigSecretName' in value && 'namespace' in value;
}

/** Installs a template's Addon into another cluster, which runs the addon operator. */
export class AddonClaim<Variables extends object = Values, V = Values> extends Component {
  readonly name: string;
  readonly namespace: string;
  readonly addonName: string;

  constructor(scope: Construct, id: string, props: AddonClaimProps<Variables, V>) {
    super(scope, id);
    const given = readProps(this, PROPS, props as AddonClaimProps);
    const { template, cluster, variables, controlPlane } = given;
    const templateName = typeof template === 'string' ? template : template.name;
    const compiled = typeof template === 'string' ? undefined : template._compiled;
    const secret = this.locateSecret(given);
    this.name = given.name ?? readProps(this, objectName, id, 'id');
    this.namespace = secret.namespace;
    // The name becomes a label value, and that of the Helm release unless the template gives one.
    const longest = compiled?.namesRelease ? 53 : 63;
    const addonName = given.addonName ?? templateName;
    this.addonName = addonName && readProps(this, text(dnsLabel(longest)), addonName, 'addonName');
    if (typeof template !== 'string') this.checkVariables(template, variables ?? {});

    const spec = {
      addon: { name: this.addonName },
      templateRef: { name: templateName },
      credentialRef: { name: secret.name },
      variables: variables && this.copyVariables(variables),
      // Written even when empty, or the controller would leave the last values in place.
      valuesString: this.valuesTemplate(given.values ?? {}, compiled?.addonVariables),
      valueLabels: given.valuesLabel,
      version: given.version,
    };
    const metadata = controlPlane ? { annotations: { 'external-status/type': 'controlplane' } } : {};
    const { name, namespace } = this;
    const body = { metadata, spec };
    new PlainObject(this, 'claim', { apiVersion: OPERATOR_API, kind: 'AddonClaim', name, namespace, body: () => body });

    const isInSameTarget = (other: unknown): other is IConstruct =>
      Construct.isConstruct(other) && targetOf(other) === targetOf(this);
    dependsOn(this, ...[template as unknown, cluster].filter(isInSameTarget), ...(given.dependsOn ?? []));
    addRule(this, checkDuplicateClaims);
  }

  private locateSecret({ cluster, namespace }: AddonClaimProps): { name: string; namespace: string } {
    if (typeof cluster === 'string') {
      if (namespace === undefined) {
        reporter(this)({
          message: '`cluster` names a Secret, and `namespace` is missing.',
          fix: "Give the Secret's namespace: the claim has to be in it too.",
        });
      }
      return { name: cluster, namespace: namespace ?? 'default' };
    }
    const own = readProps(this, labelName, cluster.namespace, 'cluster.namespace');
    if (namespace !== undefined && namespace !== own) {
      reporter(this)({
        message: `\`namespace\` is "${namespace}", but the cluster's kubeconfig is in "${own}", where the claim could not read it.`,
        fix: 'Leave `namespace` out.',
      });
    }
    const name = readProps(this, objectName, cluster.kubeconfigSecretName, 'cluster.kubeconfigSecretName');
    return { name, namespace: own };
  }

  /** Checks the variables. Terraform tokens are left unchanged, so that the target finds them in the manifest. */
  private copyVariables(variables: Values): Values {
    const { tree, placeholders } = capture(variables, 'variables', reporter(this));
    return placeholders.length === 0 ? tree : { ...variables };
  }

  private checkVariables(template: AddonTemplate, variables: Values): void {
    for (const { variable, field, shape } of template._compiled.uses) {
      const value = getKey(variables, variable);
      if (value === undefined) {
        reporter(this)({
          message: `it lacks the variable "${variable}", which ${template.node.path} uses for \`${field}\`.`,
          fix: `Add it to \`variables\`. It must be ${shape.expected}.`,
        });
      } else if (!isDeferred(value)) {
        readProps(this, shape, value, `variables.${variable}`);
      }
    }
  }

  /** The operator in the other cluster runs the values as a Go template. */
  private valuesTemplate(values: object, defined: readonly string[] | undefined): string {
    const { tree, placeholders } = capture(values, 'values', reporter(this));
    const usable = placeholders.map(([path, value]) => this.checkPlaceholder(value, `values: ${path}`, defined));
    if (usable.includes(false)) return '';
    const unwritable = unwritableText(tree, '`values`', OPERATOR_WRITER);
    if (unwritable) reporter(this)(unwritable);
    return toYamlTemplate(tree, { escape: escapeGoTemplate, placeholder: (ref) => toAction(ref as ValueRef) });
  }

  private checkPlaceholder(value: Placeholder, at: string, defined: readonly string[] | undefined): boolean {
    if (!(value instanceof ValueRef) || value._uses.some(isField)) {
      reporter(this)({
        message: `${at} is a Terraform token or a field of a cluster object, which a claim's values cannot hold.`,
        fix: "Give a plain value, or use ValueRef.variable with one of the templated addon's `variables`.",
      });
      return false;
    }
    for (const use of value._uses) {
      if (isField(use) || !defined || defined.includes(use.variable)) continue;
      reporter(this)({
        message: `${at} uses the variable "${use.variable}", which the template does not give to its addon.`,
        fix: "Add it to `variables` in the template's `addon`.",
      });
    }
    return checkReference(value, at, reporter(this));
  }
}

/** Two claims for one addon in one cluster would overwrite each other's Addon without end. */
function checkDuplicateClaims({ objects, report }: RuleContext): void {
  const claims = objects.flatMap(({ construct, manifest }) => {
    if (!isKind(manifest, OPERATOR_GROUP, 'AddonClaim')) return [];
    const [addon, secret] = ['addon', 'credentialRef'].map((field) => getPath(manifest, 'spec', field, 'name'));
    return { construct, addon, key: JSON.stringify([manifest.metadata.namespace, secret, addon]) };
  });
  for (const [{ construct, addon }, first] of repeats(claims, ({ key }) => key)) {
    report(construct, {
      message: `${first.construct.node.path} claims the addon ${JSON.stringify(addon)} in the same cluster.`,
      fix: 'Remove one of the claims, or give one another `addonName`.',
    });
  }
}
