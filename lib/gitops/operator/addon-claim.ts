import { Construct, type IConstruct } from 'constructs';
import type { PartialValues, Values } from '../../core/constructs/addon';
import { capture } from '../../core/validation/capture';
import { isDeferred } from '../../core/tokens/deferred';
import type { Draft } from '../../core/model/draft';
import { isKind } from '../../kubernetes/kinds';
import { lostText } from '../../core/model/unwritable-values';
import { Manifest } from '../../core/constructs/manifest';
import { constructs, dependsOn, Member } from '../../core/constructs/component';
import { dnsLabel, labelName, objectName } from '../../kubernetes/names';
import { checkReference, isField, toAction } from '../../core/validation/references';
import { anyMap, either, flag, matching, object, required, text, textOrToken } from '../../core/validation/shapes';
import { targetOf } from '../../core/constructs/target';
import { ValueRef } from '../../core/tokens/value-ref';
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

interface ClaimFields<Variables extends object, V> {
  /** @default the construct's id */
  readonly name?: string;
  /** A name refers to a template that someone else made. */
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
  /** Creates the claim after all of each. It follows its template and its cluster without being told. */
  readonly dependsOn?: readonly IConstruct[];
}

/** `variables` is required if the template has a variable that is. */
export type AddonClaimProps<Variables extends object = Values, V = Values> = ClaimFields<Variables, V> &
  NoInfer<
    Partial<Variables> extends Variables ? { readonly variables?: Variables } : { readonly variables: Variables }
  >;

const isText = (value: unknown): boolean => typeof value === 'string';

const PROPS = object<AddonClaimProps>({
  name: objectName,
  template: required(
    either(
      (value) => !isText(value),
      matching('an AddonTemplate', (value) => value instanceof AddonTemplate),
      objectName,
    ),
  ),
  cluster: required(
    either(
      (value) => !isText(value),
      matching('an object with `kubeconfigSecretName` and `namespace`', isCluster),
      objectName,
    ),
  ),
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
export class AddonClaim<Variables extends object = Values, V = Values> extends Member {
  readonly name: string;
  readonly namespace: string;
  readonly addonName: string;

  constructor(scope: Construct, id: string, props: AddonClaimProps<Variables, V>) {
    super(scope, id);
    const given = this._read(PROPS, props as AddonClaimProps);
    const { template, cluster, variables, controlPlane } = given;
    const templateName = typeof template === 'string' ? template : template.name;
    const compiled = typeof template === 'string' ? undefined : template._compiled;
    const secret = this.locateSecret(given);
    this.name = given.name ?? this._read(objectName, id, 'id');
    this.namespace = secret.namespace;
    // The name becomes a label value, and that of the Helm release unless the template gives one.
    const longest = compiled?.namesRelease ? 53 : 63;
    this.addonName = this._read(text(dnsLabel(longest)), given.addonName ?? templateName, 'addonName');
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
    new Manifest(this, 'claim', { apiVersion: OPERATOR_API, kind: 'AddonClaim', name, namespace, body: () => body });

    const isNear = (other: unknown): other is IConstruct =>
      Construct.isConstruct(other) && targetOf(other) === targetOf(this);
    dependsOn(this, ...[template as unknown, cluster].filter(isNear), ...(given.dependsOn ?? []));
    this._atSynthesis((draft) => draft.checks.add(refuseRivalClaims));
  }

  private locateSecret({ cluster, namespace }: AddonClaimProps): { name: string; namespace: string } {
    if (typeof cluster === 'string') {
      if (namespace === undefined) {
        this._report({
          message: '`cluster` names a Secret, and `namespace` is missing.',
          fix: "Give the Secret's namespace: the claim has to be in it too.",
        });
      }
      return { name: cluster, namespace: namespace ?? 'default' };
    }
    const own = this._read(labelName, cluster.namespace, 'cluster.namespace');
    if (namespace !== undefined && namespace !== own) {
      this._report({
        message: `\`namespace\` is "${namespace}", but the cluster's kubeconfig is in "${own}", where the claim could not read it.`,
        fix: 'Leave `namespace` out.',
      });
    }
    return {
      name: this._read(objectName, cluster.kubeconfigSecretName, 'cluster.kubeconfigSecretName'),
      namespace: own,
    };
  }

  /** Tokens stay as they came, for the target to find in the manifest. */
  private copyVariables(variables: Values): Values {
    const { tree, placeholders } = capture(variables, 'variables', this._report);
    return placeholders.length === 0 ? tree : { ...variables };
  }

  private checkVariables(template: AddonTemplate, variables: Values): void {
    for (const { variable, field, shape } of template._compiled.uses) {
      const value = getKey(variables, variable);
      if (value === undefined) {
        this._report({
          message: `it lacks the variable "${variable}", which ${template.node.path} uses for \`${field}\`.`,
          fix: `Add it to \`variables\`. It must be ${shape.expected}.`,
        });
      } else if (!isDeferred(value)) {
        this._read(shape, value, `variables.${variable}`);
      }
    }
  }

  /** The operator in the other cluster runs the values as a Go template. */
  private valuesTemplate(values: object, defined: readonly string[] | undefined): string {
    const { tree, placeholders } = capture(values, 'values', this._report);
    const sound = placeholders.map(([path, value]) => this.checkPlaceholder(value, `values: ${path}`, defined));
    if (sound.includes(false)) return '';
    const lost = lostText(tree, '`values`', 'operator');
    if (lost) this._report(lost);
    return toYamlTemplate(tree, { escape: escapeGoTemplate, placeholder: (ref) => toAction(ref as ValueRef) });
  }

  private checkPlaceholder(value: Placeholder, at: string, defined: readonly string[] | undefined): boolean {
    if (!(value instanceof ValueRef) || value._uses.some(isField)) {
      this._report({
        message: `${at} is a Terraform token or a field of a cluster object, which a claim's values cannot hold.`,
        fix: "Give a plain value, or use ValueRef.variable with one of the templated addon's `variables`.",
      });
      return false;
    }
    for (const use of value._uses) {
      if (isField(use) || !defined || defined.includes(use.variable)) continue;
      this._report({
        message: `${at} uses the variable "${use.variable}", which the template does not give to its addon.`,
        fix: "Add it to `variables` in the template's `addon`.",
      });
    }
    return checkReference(value, at, this._report);
  }
}

/** Each would overwrite the other's Addon without end. */
function refuseRivalClaims(draft: Draft): void {
  const claims = draft.units.flatMap((unit) => {
    if (unit.type !== 'object' || !isKind(unit.object, OPERATOR_GROUP, 'AddonClaim')) return [];
    const [addon, secret] = ['addon', 'credentialRef'].map((field) => getPath(unit.object, 'spec', field, 'name'));
    return { construct: unit.construct, addon, key: JSON.stringify([unit.object.metadata.namespace, secret, addon]) };
  });
  for (const [{ construct, addon }, first] of repeats(claims, ({ key }) => key)) {
    draft.report(construct, {
      message: `${first.construct.node.path} claims the addon ${JSON.stringify(addon)} in the same cluster.`,
      fix: 'Remove one of the claims, or give one another `addonName`.',
    });
  }
}
