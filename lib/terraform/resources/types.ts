import type { IConstruct } from 'constructs';

/** What one unit becomes. */
export interface Resource {
  readonly type: string;
  readonly nameParts: readonly (string | undefined)[];
  readonly attributes: Record<string, unknown>;
  /** What it is in the cluster, unless several resources may share that. */
  readonly title?: string;
  /** The same, in a form that tells it from everything else in the cluster. */
  readonly identity?: string;
  /** Of an addon. */
  readonly releaseName?: string;
  /** An expression for the version of an addon's chart. */
  readonly version?: string;
  /** The shell commands that give the object to this resource, if one of another type has had it. */
  readonly adoption?: (address: string) => string;
  /** Whether it has `prevent_destroy`. */
  readonly keep?: boolean;
  /** Whether the target's guard refuses its removal: false once the user has opted in, and absent if it needs none. */
  readonly guarded?: boolean;
}

/** A resource in its stack. */
export interface NamedResource extends Resource {
  readonly construct: IConstruct;
  readonly name: string;
  readonly address: string;
  readonly dependsOn: Set<string>;
  /** The expressions of the tokens in its attributes. */
  readonly tokens: readonly string[];
  readonly preconditions: { readonly condition: string; readonly message: string }[];
}
