import type { IConstruct } from 'constructs';
import type { LocalChart } from '../../core/synthesis/files/local-chart';

/** One `--set` of Helm. */
export interface Setting {
  readonly name: string;
  readonly type: 'string' | 'auto';
  /** An expression for the value, as `--set` reads it. */
  readonly expression: string;
  readonly isSecret: boolean;
}

/** The Terraform resource for one unit of the plan. */
export interface Resource {
  readonly type: string;
  readonly nameParts: readonly (string | undefined)[];
  readonly attributes: Record<string, unknown>;
  /** Names the release or object for messages. It is not set if several resources may share that release or object. */
  readonly title?: string;
  /** Like `title`, but unique within the cluster. */
  readonly identity?: string;
  /** Set only for an addon. */
  readonly releaseName?: string;
  /** An expression for the version of an addon's chart. */
  readonly version?: string;
  readonly localChart?: LocalChart;
  /** The values that reach Helm through `set_wo`. */
  readonly secretSettings?: readonly Setting[];
  /** The shell commands that move the object to this resource from a resource of another type. */
  readonly adoption?: (address: string) => string;
  /** Whether the resource has `prevent_destroy`. */
  readonly keep?: boolean;
  /** Whether the target's guard refuses its removal. False if the user allows that, and absent if it needs no guard. */
  readonly guarded?: boolean;
}

/** A resource with its name and its dependencies in the stack. */
export interface NamedResource extends Resource {
  readonly construct: IConstruct;
  readonly name: string;
  readonly address: string;
  readonly dependsOn: Set<string>;
  /** The expressions of the tokens in its attributes. */
  readonly tokens: readonly string[];
  readonly preconditions: { readonly condition: string; readonly message: string }[];
}
