import {
  LABEL_PREFIX,
  type IgnoredDifference,
  type Labels,
  type SyncPolicy,
  type SyncRetry,
} from '../../operator/types';
import type { Test } from '../constructs/condition';
import type { Content } from '../constructs/layer-content';
import {
  annotations,
  DNS_SUBDOMAIN,
  dnsLabel,
  LABEL_KEY,
  LABEL_VALUE,
  labels,
  objectName,
} from '../../kubernetes/names';
import {
  either,
  flag,
  integer,
  listOf,
  mapOf,
  matching,
  object,
  required,
  text,
  textOrToken,
  type Fields,
  type Format,
  type Shape,
} from '../validation/shapes';
import type { ValueLayer } from '../constructs/value-layer';
import type { FieldUse } from '../tokens/value-ref';

/** What runs the chart: Argo CD, with the operator or without it, or Helm itself under Terraform. */
export type Installer = 'argocd' | 'helm';

/** How Argo CD delivers an addon. A GitOps target sets the defaults, and an addon may override each. */
export interface Delivery {
  /**
   * The cluster to deploy to: its name in Argo CD, or its API server's URL.
   * @default 'in-cluster', where Argo CD runs
   */
  readonly destination?: string;
  /** @default 'default' */
  readonly project?: string;
  /** @default automated, with pruning and self-healing, server-side apply and 5 retries */
  readonly syncPolicy?: SyncPolicy;
  /** An addon's entries are added to the target's. */
  readonly ignoreDifferences?: readonly IgnoredDifference[];
  /**
   * Whether deleting the Application deletes what it installed.
   * @default true, except for an addon that holds data
   */
  readonly finalizer?: boolean;
}

export interface Metadata {
  readonly labels?: Labels;
  readonly annotations?: Labels;
}

export interface Layer {
  readonly name: string;
  readonly priority: number;
  readonly content: Content;
  readonly when?: readonly Test[];
  /** The name of its rule. Set exactly when `when` is. */
  readonly rule?: string;
  /** The construct that the content comes from. */
  readonly shared?: ValueLayer<unknown>;
  /** The labels of values that someone else supplies. The content is then empty. */
  readonly select?: Labels;
  readonly installer?: Installer;
}

/** An addon with its defaults filled in, as targets see it. */
export interface Release extends Delivery {
  readonly name: string;
  readonly releaseName: string;
  /** Whether the release's name is left out of what Argo CD gets. */
  readonly unnamed?: boolean;
  readonly metadata?: Metadata & { readonly name?: string };
  readonly phaseMetadata?: Metadata;
  readonly namespace: string;
  readonly repoUrl: string;
  /** The repository that the target takes every chart from instead. */
  readonly mirror?: string;
  readonly chart?: string;
  readonly path?: string;
  readonly plugin?: string;
  readonly variables?: Labels;
  readonly sources?: ReadonlyMap<string, FieldUse>;
  readonly waitFor?: readonly Test[];
  readonly version: string;
  readonly apiGroups: readonly string[];
  readonly holdsData?: boolean;
  readonly upgradeCrds?: boolean;
  readonly layers: readonly Layer[];
}

export const REPO_URL: Format = {
  // No "@" before the path: credentials in a URL would be written to the output.
  pattern: /^(https?|oci):\/\/[^\s/@]+(\/\S*)?$/,
  maxLength: 2048,
  expected: 'a URL that starts with https://, http:// or oci://, without credentials',
};

export const VERSION: Format = {
  pattern: /^\S(.*\S)?$/,
  maxLength: 64,
  expected: 'a version as text, such as "1.2.3", of at most 64 characters',
};

export const repoUrl = textOrToken(REPO_URL);

const ANY_LABELS = mapOf(LABEL_KEY, text(LABEL_VALUE));

/** Labels that the operator can select by. */
export const SELECTOR_LABELS: Shape = {
  ...ANY_LABELS,
  read(value, at, report) {
    const labels = ANY_LABELS.read(value, at, report) as Labels | undefined;
    if (!labels || Object.keys(labels).some((key) => key.startsWith(LABEL_PREFIX))) return labels;
    report({
      message: `\`${at}\` has no label that starts with ${LABEL_PREFIX}, and the operator ignores all others.`,
      fix: `Add one, such as ${LABEL_PREFIX}values.`,
    });
    return undefined;
  },
};

export const METADATA_FIELDS: Fields<Metadata> = {
  labels: ANY_LABELS,
  annotations: mapOf(LABEL_KEY, text({ pattern: /^/, expected: 'text' })),
};

export const RELEASE_NAME = text(dnsLabel(53));

export const SOURCE_NAME: Format = { pattern: /^[^.]+(\.[^.]+)*$/, expected: 'a name, or names joined by dots' };

export const ADDON_NAME = text({
  ...DNS_SUBDOMAIN,
  maxLength: 63,
  expected: 'an addon\'s name, of at most 63 lower-case letters, digits, "-" and "."',
});

/** Apart from `Addon`, so that `keelson import` can check props without loading cdk8s. */
export const RELEASE_FIELDS = {
  chart: text({ pattern: /^\w[\w.-]*$/, maxLength: 253, expected: 'the name of a chart, without its repository' }),
  path: text({
    pattern: /^(?!\/)(?!(.*\/)?\.\.(\/|$))\S.*$/,
    maxLength: 253,
    expected: 'a folder inside the repository',
  }),
  plugin: text({ pattern: /^\S+$/, maxLength: 253, expected: "a plugin's name" }),
  variables: mapOf({ pattern: /./, expected: 'not empty' }, text({ pattern: /^/, expected: 'text' })),
  releaseName: either(
    (value) => value !== null,
    RELEASE_NAME,
    matching('null', () => true),
  ),
  metadata: object<NonNullable<Release['metadata']>>({ ...METADATA_FIELDS, name: ADDON_NAME }),
  phaseMetadata: object<Metadata>(METADATA_FIELDS),
};

const texts = listOf(text());

const duration = text({
  pattern: /^(\d+|(\d+(\.\d+)?(ms|[hms]))+)$/,
  expected: 'a duration as text, such as "30s" or "2m"',
});

export const DELIVERY_FIELDS: Fields<Delivery> = {
  destination: text({
    // The destination goes into names, so `skipChecks` cannot allow credentials here.
    pattern: /^(?!\w+:\/\/.*[@?]|[^:@]+:[^@]+@[\w.-]+:\d+$)\S+$/,
    maxLength: 253,
    expected: "a cluster's name in Argo CD, or its URL without credentials",
  }),
  project: objectName,
  syncPolicy: object<SyncPolicy>({
    automated: object<NonNullable<SyncPolicy['automated']>>({ prune: flag, selfHeal: flag, allowEmpty: flag }),
    syncOptions: listOf(text({ pattern: /^\w+=\S+$/, expected: 'an option such as CreateNamespace=true' })),
    managedNamespaceMetadata: object<NonNullable<SyncPolicy['managedNamespaceMetadata']>>({ labels, annotations }),
    retry: object<SyncRetry>({
      limit: required(integer(-1)),
      backoff: object<NonNullable<SyncRetry['backoff']>>({ duration, factor: integer(1), maxDuration: duration }),
      refresh: flag,
    }),
  }),
  ignoreDifferences: listOf(
    object<IgnoredDifference>({
      group: text({ pattern: /^\S*$/, expected: 'an API group' }),
      kind: required(text()),
      name: text(),
      namespace: text(),
      jsonPointers: texts,
      jqPathExpressions: texts,
      managedFieldsManagers: texts,
    }),
  ),
  finalizer: flag,
};
