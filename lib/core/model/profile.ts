/** What runs the chart: Argo CD, with the operator or without it, or Helm itself under Terraform. */
export type Installer = 'argocd' | 'helm';

/** A program that rewrites an addon's values as YAML, and that refuses some characters and keys. */
export interface ValuesWriter {
  readonly name: string;
  readonly refusedCharacters: RegExp;
  readonly refusedKey?: string;
}

/** What a target's installer does. Code outside a target's folder reads this, and never asks which target it is. */
export interface TargetProfile {
  readonly installer: Installer;
  /** Whether the output may hold Terraform tokens. */
  readonly takesTokens: boolean;
  /** Whether the output is the addon operator's objects, whose conditions and references the cluster evaluates. */
  readonly evaluatesConditions: boolean;
  /** Whether the output is a folder of manifests, which `keelson synth` can write into a checkout. */
  readonly writesManifests: boolean;
  /** The API groups of the installer's own CRDs, which its cluster has before the first sync. */
  readonly servedGroups?: readonly string[];
  /** The program that rewrites the values on their way to Helm, if there is one. */
  readonly valuesWriter?: ValuesWriter;
}
