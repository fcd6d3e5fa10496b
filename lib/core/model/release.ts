import type { IConstruct } from 'constructs';
import type { ChartCrd, ValuesFacts } from '../../charts/facts';
import type { FolderOptions } from '../../charts/folder-build';
import type { ObjectPatch } from '../../charts/object-patches';
import type { IgnoredDifference, Labels, SyncPolicy } from '../../operator/types';
import type { TreeMap } from '../../values/json';
import type { FieldUse } from '../tokens/value-ref';
import type { Captured } from '../validation/capture';
import type { Test } from './conditions';
import type { Origin } from './dump-format';
import type { InstallerSettings } from './installer-settings';
import type { Installer } from './profile';

/** Any Helm values. */
export type Values = Readonly<Record<string, unknown>>;

/** How Argo CD delivers an addon. A GitOps target sets the defaults, and an addon may override each. */
export interface Delivery {
  /**
   * The cluster to deploy to: its name in Argo CD, or its API server's URL. Flux reads the Secret `<name>-kubeconfig`.
   * @default 'in-cluster', where Argo CD or Flux runs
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

/** The values of one layer. For a template, the tree is empty. */
export interface Content extends Captured {
  readonly template?: string;
  readonly origin?: Origin;
}

export const NO_CONTENT: Content = { tree: {}, placeholders: [] };

/** A ValueLayer, as synthesis sees it. */
export interface SharedLayer extends IConstruct {
  readonly name: string;
  readonly _labels?: Labels;
  readonly _annotations?: Labels;
  readonly _content: Content;
}

export interface Layer {
  readonly name: string;
  readonly priority: number;
  readonly content: Content;
  readonly when?: readonly Test[];
  /** The name of the layer's rule in the AddonPhase. It is set if and only if `when` is set. */
  readonly rule?: string;
  /** The construct that the content comes from. */
  readonly shared?: SharedLayer;
  /** The labels of values that someone else supplies. The content is then empty. */
  readonly select?: Labels;
  readonly installer?: Installer;
}

/** What the committed files say of a release's chart. */
export interface LockedRelease {
  /** Not set if its file cannot be read. */
  readonly values?: ValuesFacts;
  /** The CRDs that the chart installs with the release's values. */
  readonly crds: readonly ChartCrd[];
  /** Those CRDs, with their schemas. */
  definitions(): readonly TreeMap[];
}

/** An addon with its defaults filled in, as targets see it. */
export interface Release extends Delivery, InstallerSettings {
  readonly name: string;
  readonly releaseName: string;
  /** Whether the release's name is left out of what Argo CD gets. */
  readonly unnamed?: boolean;
  readonly metadata?: Metadata & { readonly name?: string };
  readonly phaseMetadata?: Metadata;
  /** The addon whose Application holds its chart too. It is set only under a target that can do that. */
  readonly syncsWith?: IConstruct;
  /** The namespace of its HelmRelease. */
  readonly fluxNamespace?: string;
  readonly namespace: string;
  readonly repoUrl: string;
  /** The target's `chartMirror`, which replaces `repoUrl`. */
  readonly mirror?: string;
  readonly chart?: string;
  readonly path?: string;
  readonly plugin?: string;
  /** Set if `path` holds plain YAML or a kustomization, and no chart. */
  readonly folder?: FolderOptions;
  readonly variables?: Labels;
  readonly sources?: ReadonlyMap<string, FieldUse>;
  readonly waitFor?: readonly Test[];
  /** The locked version, if there is one. */
  readonly version: string;
  readonly locked?: LockedRelease;
  readonly apiGroups: readonly string[];
  readonly holdsData?: boolean;
  /** Set for an addon that holds data, once the order shows that an object of the model needs one of its CRDs. */
  definesObjects?: boolean;
  /** Whether its release, or objects of its chart, may be in the cluster already. */
  readonly adopt?: boolean;
  readonly upgradeCrds?: boolean;
  readonly layers: readonly Layer[];
  /** The `overrides` for this installer: the target's, and then the addon's. It is not set if there are none. */
  readonly patches?: readonly TreeMap[];
  /** The patches on the objects that its chart renders. It is not set if there are none. */
  readonly objectPatches?: readonly ObjectPatch[];
}
