// The addon operator's resources, as far as its logic reads them.
import type { Criterion, ObjectRef } from '../conditions/types';
import type { JsonMap } from '../values/json';

export const OPERATOR_GROUP = 'addons.in-cloud.io';
export const OPERATOR_API = `${OPERATOR_GROUP}/v1alpha1`;
export const OPERATOR_KINDS = ['Addon', 'AddonValue', 'AddonPhase', 'AddonTemplate', 'AddonClaim'];

/** Only labels with this prefix count when a selector is matched against an AddonValue. */
export const LABEL_PREFIX = `${OPERATOR_GROUP}/`;

export type Labels = Readonly<Record<string, string>>;

export interface Selector {
  readonly name: string;
  readonly priority?: number;
  readonly matchLabels: Labels;
}

export interface ValuesSource {
  readonly name: string;
  readonly sourceRef: ObjectRef;
  readonly extract: readonly { readonly jsonPath: string; readonly as: string; readonly decode?: 'base64' }[];
}

export interface Dependency {
  readonly name: string;
  readonly criteria: readonly Criterion[];
}

export interface SyncPolicy {
  /** Leave it out to sync by hand. */
  readonly automated?: {
    /** With false, Argo CD syncs only by hand, and the other settings stay for later. */
    readonly enabled?: boolean;
    readonly prune?: boolean;
    readonly selfHeal?: boolean;
    readonly allowEmpty?: boolean;
  };
  readonly syncOptions?: readonly string[];
  readonly managedNamespaceMetadata?: { readonly labels?: Labels; readonly annotations?: Labels };
  /**
   * How a failed sync is tried again. The addon operator cannot pass it on.
   * @default 5 times for a chart; without end, each time from the newest commit, for a folder in Git
   */
  readonly retry?: SyncRetry;
}

export interface SyncRetry {
  /** How many times. -1 never gives up, and 0 never tries again. */
  readonly limit: number;
  /** The pause starts at `duration` and grows by `factor`, up to `maxDuration`. Durations are such as `30s` or `2m`. */
  readonly backoff?: { readonly duration?: string; readonly factor?: number; readonly maxDuration?: string };
  /** Whether each attempt takes the newest commit. It needs Argo CD 3.2. */
  readonly refresh?: boolean;
}

/** Fields that Argo CD does not compare. */
export interface IgnoredDifference {
  readonly group?: string;
  readonly kind: string;
  readonly name?: string;
  readonly namespace?: string;
  readonly jsonPointers?: readonly string[];
  readonly jqPathExpressions?: readonly string[];
  readonly managedFieldsManagers?: readonly string[];
}

export interface Backend {
  readonly type?: 'argocd';
  readonly namespace: string;
  readonly project?: string;
  readonly syncPolicy?: SyncPolicy;
  readonly ignoreDifferences?: readonly IgnoredDifference[];
  readonly finalizer?: boolean;
}

export interface AddonSpec {
  readonly chart?: string;
  readonly path?: string;
  readonly repoURL: string;
  readonly version: string;
  readonly targetCluster: string;
  readonly targetNamespace: string;
  readonly backend: Backend;
  readonly releaseName?: string;
  readonly pluginName?: string;
  readonly variables?: Labels;
  readonly valuesSelectors?: readonly Selector[];
  readonly valuesSources?: readonly ValuesSource[];
  readonly initDependencies?: readonly Dependency[];
}

export interface Rule {
  readonly name: string;
  readonly criteria?: readonly Criterion[];
  readonly selector: Selector;
}

export interface RuleStatus {
  readonly name: string;
  readonly matched: boolean;
  readonly latched?: boolean;
  readonly deployed?: boolean;
}

interface Resource<Kind extends string, Spec, Status = JsonMap> {
  readonly apiVersion: string;
  readonly kind: Kind;
  readonly metadata: { readonly name: string; readonly labels?: Labels; readonly annotations?: Labels };
  readonly spec: Spec;
  readonly status?: Status;
}

export type AddonObject = Resource<'Addon', AddonSpec>;
export type ValueObject = Resource<'AddonValue', { readonly values: string }>;
export type PhaseObject = Resource<
  'AddonPhase',
  { readonly rules: readonly Rule[] },
  { readonly ruleStatuses?: readonly RuleStatus[] }
>;

const OWN_KINDS = ['Addon', 'AddonPhase', 'AddonValue'] as const;

export type OwnKind = (typeof OWN_KINDS)[number];

/** The object's kind, if it is one that the operator's logic reads. */
export function ownKind({ apiVersion, kind }: JsonMap): OwnKind | undefined {
  return apiVersion === OPERATOR_API ? OWN_KINDS.find((own) => own === kind) : undefined;
}
