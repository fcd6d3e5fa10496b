// Turns a typed addon, whose fields may be a claim's variables, into the text of an AddonTemplate.
import { retryIsIgnored } from '../../core/constructs/delivery-rules';
import { creatingNamespace, DEFAULT_POLICY, hubNamespace, ociSource, operatorPolicy } from '../../core/fleet/hub';
import type { Delivery } from '../../core/model/release';
import {
  CHART_VERSION,
  DELIVERY_FIELDS,
  RELEASE_FIELDS,
  RELEASE_NAME,
  REPO_URL,
} from '../../core/model/release-shapes';
import { capture } from '../../core/validation/capture';
import type { Report } from '../../core/validation/findings';
import { anyText, labelName, mapOf, object, read, required, screened, text } from '../../core/validation/shapes';
import type { Shape } from '../../core/validation/shapes';
import { IN_CLUSTER } from '../../operator/application';
import { LABEL_PREFIX, OPERATOR_API } from '../../operator/types';
import { messageOf } from '../../values/describe';
import { escapeGoTemplate } from '../../values/go-text';
import { Placeholder } from '../../values/json';
import { toYamlTemplate } from '../../values/yaml/writer';

/** Stands for a variable that each claim supplies. */
export interface ClaimVariable<T> {
  readonly name: string;
  /** This field is never set. It only tells TypeScript the variable's type. */
  readonly type: T | undefined;
}

export type ClaimVariables<Variables> = { readonly [K in keyof Variables]-?: ClaimVariable<NonNullable<Variables[K]>> };

export type OrVariables<T> = { readonly [K in keyof T]: T[K] | ClaimVariable<NonNullable<T[K]>> };

export interface TemplatedAddonFields extends Delivery {
  /** Give either this or `path`. */
  readonly chart?: string;
  /** The chart's folder, where `repoUrl` is a Git repository. */
  readonly path?: string;
  readonly repoUrl: string;
  readonly version: string;
  readonly namespace: string;
  /** @default the addon's name, which each claim gives */
  readonly releaseName?: string;
  /** The Argo CD plugin that renders the chart in place of Helm. */
  readonly plugin?: string;
  /** @default 'argocd' */
  readonly argoCdNamespace?: string;
}

/** The Addon that a claim creates in its cluster. */
export type TemplatedAddon = OrVariables<TemplatedAddonFields> & {
  /** The Addon's own variables, which values and conditions in that cluster can read. */
  readonly variables?: Readonly<Record<string, string | ClaimVariable<string>>>;
};

/** A field that a variable fills, and what the field must be. */
export interface VariableUse {
  readonly variable: string;
  readonly field: string;
  readonly shape: Shape;
}

export interface CompiledTemplate {
  readonly text: string;
  readonly uses: readonly VariableUse[];
  /** Whether the Helm release is named after the addon. */
  readonly namesRelease: boolean;
  /** The names of the Addon's own variables, unless the template is raw text. */
  readonly addonVariables?: readonly string[];
}

const IDENTIFIER = /^[A-Za-z_]\w*$/;

/** A template action that prints one YAML value. */
class Action extends Placeholder {
  readonly mayBeMap = false;

  constructor(readonly pipeline: string) {
    super();
  }
}

class Reference implements ClaimVariable<never> {
  readonly type = undefined;

  constructor(
    readonly name: string,
    private readonly report: Report,
  ) {}

  toString(): string {
    this.report({
      message: `the variable "${this.name}" is used inside text, and a variable can only be a whole field.`,
      fix: 'Let the claim give the whole text as a variable, or write the template as `raw` text.',
    });
    return this.name;
  }
}

// The operator puts these two labels on the AddonValue that it makes from a claim.
const CLAIM_SELECTOR = {
  name: 'claim',
  priority: 50,
  matchLabels: {
    [`${LABEL_PREFIX}addon`]: new Action('.Values.spec.addon.name | quote'),
    [`${LABEL_PREFIX}values`]: new Action('index .Values.spec "valueLabels" | default "claim" | quote'),
  },
};

export function compileTemplate(define: (variables: never) => TemplatedAddon, report: Report): CompiledTemplate {
  const uses: VariableUse[] = [];
  const variables = new Proxy({}, { get: (_, name) => new Reference(String(name), report) });
  let given: TemplatedAddon;
  try {
    given = define(variables as never);
  } catch (error) {
    const cause = messageOf(error).replace(/ is not a function$/, ' cannot be called');
    report({
      message: `\`addon\` failed: ${cause}.`,
      fix: 'A variable has no value until a claim is applied. Use it as a whole field, and compute in the claim.',
    });
    return { text: '', uses, namesRelease: false };
  }
  const addon = read(addonShape(uses), given, 'addon', report);
  if ((addon.chart === undefined) === (addon.path === undefined)) {
    report({
      message: `\`addon\` has ${addon.chart === undefined ? 'neither `chart` nor' : 'both `chart` and'} \`path\`.`,
      fix: 'Give `chart` for a Helm repository, or `path` for a folder in Git.',
    });
  }
  const manifest = { apiVersion: OPERATOR_API, kind: 'Addon', spec: toSpec(addon, report) };
  const template = toYamlTemplate(capture(manifest, 'addon', report).tree, {
    escape: escapeGoTemplate,
    placeholder(value) {
      if (value instanceof Action) return `{{ ${value.pipeline} }}`;
      report({
        message: '`addon` holds a Terraform token or a ValueRef.',
        fix: "Give plain text, or one of the claim's variables.",
      });
      return 'null';
    },
  });
  const addonVariables = Object.keys(addon.variables ?? {});
  return { text: template, uses, namesRelease: addon.releaseName === undefined, addonVariables };
}

function toSpec(addon: TemplatedAddon, report: Report): object {
  return {
    ...toSource(addon, report),
    version: addon.version,
    releaseName: addon.releaseName,
    pluginName: addon.plugin,
    targetCluster: addon.destination ?? IN_CLUSTER,
    targetNamespace: addon.namespace,
    backend: {
      type: 'argocd',
      namespace: addon.argoCdNamespace ?? hubNamespace({}),
      project: addon.project ?? 'default',
      syncPolicy: addon.syncPolicy ?? operatorPolicy(creatingNamespace(DEFAULT_POLICY)),
      ignoreDifferences: addon.ignoreDifferences,
      finalizer: addon.finalizer ?? true,
    },
    variables: addon.variables,
    valuesSelectors: [CLAIM_SELECTOR],
  };
}

function toSource({ repoUrl, chart, path }: TemplatedAddon, report: Report): object {
  if (chart === undefined || typeof repoUrl !== 'string' || !repoUrl.startsWith('oci://')) {
    return { repoURL: repoUrl, chart, path };
  }
  if (typeof chart === 'string') return ociSource(repoUrl, chart);
  report({
    message: '`addon.chart` is a variable, and Argo CD reads the name of an OCI chart from its URL.',
    fix: "Make `repoUrl` the variable, ending in the chart's name, and give `path: '.'`.",
  });
  return {};
}

const WITHOUT_RETRY = screened(DELIVERY_FIELDS.syncPolicy, (name, value, at, report) => {
  if (name === 'retry' && value !== undefined) report(retryIsIgnored(at));
  return name === 'retry';
});

const OPERATOR_POLICY: Shape = {
  ...WITHOUT_RETRY,
  read(value, at, report) {
    const policy = WITHOUT_RETRY.read(value, at, report) as Delivery['syncPolicy'];
    return policy && (operatorPolicy(policy) ?? {});
  },
};

function addonShape(uses: VariableUse[]): Shape {
  const orVariable = (shape: Shape, print = 'quote'): Shape => ({
    ...shape,
    read(value, at, report) {
      if (!(value instanceof Reference)) return shape.read(value, at, report);
      uses.push({ variable: value.name, field: at, shape });
      const lookUp = IDENTIFIER.test(value.name) ? `.Vars.${value.name}` : `index .Vars ${JSON.stringify(value.name)}`;
      // Text is quoted, since toJson leaves some control characters bare that YAML refuses or folds.
      return new Action(`${lookUp} | ${print}`);
    },
  });
  return object<TemplatedAddon>({
    chart: orVariable(RELEASE_FIELDS.chart),
    path: orVariable(RELEASE_FIELDS.path),
    repoUrl: required(orVariable(text(REPO_URL))),
    version: required(orVariable(text(CHART_VERSION))),
    namespace: required(orVariable(labelName)),
    releaseName: orVariable(RELEASE_NAME),
    plugin: orVariable(RELEASE_FIELDS.plugin),
    argoCdNamespace: orVariable(labelName),
    destination: orVariable(DELIVERY_FIELDS.destination),
    project: orVariable(DELIVERY_FIELDS.project),
    syncPolicy: orVariable(OPERATOR_POLICY, 'toJson'),
    ignoreDifferences: orVariable(DELIVERY_FIELDS.ignoreDifferences, 'toJson'),
    finalizer: orVariable(DELIVERY_FIELDS.finalizer, 'toJson'),
    variables: mapOf({ pattern: /\S/, expected: 'text that is not empty' }, orVariable(anyText)),
  });
}
