/** What runs the chart: Argo CD, with the operator or without it, or Helm itself under Terraform and Flux. */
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
  /** Whether an addon's values may hold a `SecretRef`. */
  readonly takesSecretValues: boolean;
  /** Gives a token for the start of a text's SHA-256, as it will be once the tokens in the text have their values. */
  readonly hashTokens?: (text: string, length: number) => string;
  /** Whether the output is the addon operator's objects, whose conditions and references the cluster evaluates. */
  readonly evaluatesConditions: boolean;
  /** Whether the output is a folder of manifests, which `keelson synth` can write into a checkout. */
  readonly writesManifests: boolean;
  /** Whether a chart's `lookup` reads the cluster. Otherwise it finds nothing. */
  readonly canLookUp: boolean;
  /** Whether a chart is rendered again and again, and not only when its version or its values change. */
  readonly rendersAtEachSync: boolean;
  /** Whether a chart's `crds/` are applied like its other objects. Otherwise a CRD that exists is left as it is. */
  readonly upgradesCrds: boolean;
  /** Whether a chart is installed as a Helm release, which fails at once for a missing kind. */
  readonly installsReleases: boolean;
  /** Whether it takes over an object that exists already. Otherwise the install fails, unless the model adopts that. */
  readonly takesOver: boolean;
  /** Whether it can create an addon's namespace. Otherwise the namespace is an object of the target. */
  readonly createsNamespaces: boolean;
  /** Set if it decrypts SOPS by itself, and ignores the MAC. */
  readonly decryptsSops?: boolean;
  /** The `helm` settings of an addon that gives none. */
  readonly helmDefaults?: { readonly wait: boolean };
  /** Its name in server-side apply, if a dry run under that name shows what its next sync would do. */
  readonly fieldManager?: string;
  /** Whether Argo CD's sync options, such as `Validate=false`, decide how an object is applied. */
  readonly takesSyncOptions: boolean;
  /** Whether the installer waits without end for a paused Deployment or a suspended Job. */
  readonly waitsForSuspended: boolean;
  /** The key of `overrides` whose patch it applies. */
  readonly overridesKey?: 'argoCd' | 'flux' | 'terraform';
  /** The props of an addon that it cannot honour, as paths such as `overrides.argoCd`. Each has a clause that says why. */
  readonly ignoredProps: Readonly<Record<string, string>>;
  /** The API groups of the installer's own CRDs, which its cluster has before the first sync. */
  readonly servedGroups?: readonly string[];
  /** The program that rewrites the values on their way to Helm, if there is one. */
  readonly valuesWriter?: ValuesWriter;
}
