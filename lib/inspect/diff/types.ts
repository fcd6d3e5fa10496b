import type { ChartRef } from '../../charts/lock-file';
import type { Json, JsonMap } from '../../values/json';

/** What the tool that deploys an output does. Each reader describes its own installer, and the diff asks only this. */
export interface Installer {
  readonly name: string;
  /** The kind of output. Between two kinds, the diff leaves out whatever only one of them can express. */
  readonly format: string;
  /** What happens when a protected item is removed. It completes the sentence "It is protected, so". */
  readonly onProtectedRemoval: string;
  /** Whether a Helm release survives when its addon gets another name. */
  readonly keepsRenamedRelease?: boolean;
  /** Whether protection is set outside the object, so that comparing the objects does not show a change to it. */
  readonly protectsOutsideObject?: boolean;
  /** For an installer that tracks addons by `delivery.address`: its term for that, and the result of changing it. */
  readonly address?: readonly [term: string, consequence: string];
}

/** The data to compare, and the same data with its secrets hidden. Only `shown` may appear in a report. */
export interface Content {
  readonly real: JsonMap;
  readonly shown: JsonMap;
}

export interface Placed {
  /** The target's id or the stack's name. It is empty if the input does not name its only target. */
  readonly target: string;
  /** Empty for the target's own cluster. */
  readonly destination: string;
  readonly installer: Installer;
  /** Whether removing it from the output leaves it in the cluster. */
  readonly protected: boolean;
  /** Its resource, if it is in a Terraform stack. */
  readonly address?: string;
}

/** A Helm release, in the same terms whichever target wrote it. */
export interface AddonItem extends Placed {
  readonly name: string;
  readonly release: Readonly<Record<'chart' | 'repository' | 'version' | 'namespace' | 'releaseName', Json>>;
  /** Where its chart is pulled from. */
  readonly chart: ChartRef;
  /** The settings that only its own installer understands. */
  readonly delivery: Content;
  /** Absent if there is a `problem`. */
  readonly values?: Content;
  readonly problem?: string;
  /** The values of each layer that is off, by the name of its rule. */
  readonly offLayers?: ReadonlyMap<string, Content>;
  /** Why each of those rules is off, as a sentence. */
  readonly whyOff?: ReadonlyMap<string, string>;
  /** The AddonValues that it selects, including those of layers that are off. */
  readonly uses?: readonly JsonMap[];
  readonly phase?: JsonMap;
}

export interface ObjectItem extends Placed {
  readonly object: JsonMap;
  /** Set for a part of a Terraform stack that is not a Kubernetes object. */
  readonly foreign?: boolean;
}

export interface Side {
  readonly addons: readonly AddonItem[];
  readonly objects: readonly ObjectItem[];
}

export interface Change {
  readonly path: string;
  /** Absent if the key is new. */
  readonly before?: Json;
  /** Absent if the key is gone. */
  readonly after?: Json;
}

export type Status = 'added' | 'changed' | 'removed';

export interface Danger {
  readonly kind: 'removed-addon' | 'moved' | 'unprotected' | 'removed-data' | 'rollout' | 'immutable' | 'access';
  /** The message never holds text from the input. Such text belongs in `detail`. */
  readonly message: string;
  readonly detail?: string;
}

export interface AddonDiff {
  readonly name: string;
  readonly status: Status;
  readonly settings: readonly Change[];
  readonly values: readonly Change[];
  readonly offLayers: readonly { readonly name: string; readonly values: readonly Change[] }[];
}

export interface ObjectDiff {
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
  readonly status: Status;
  readonly changes: readonly Change[];
}

export interface ClusterDiff {
  readonly name: string;
  readonly addons: AddonDiff[];
  readonly objects: ObjectDiff[];
}

export interface Diff {
  readonly different: boolean;
  readonly clusters: readonly ClusterDiff[];
  readonly destructive: (Danger & { readonly cluster: string; readonly subject: string })[];
  /** One sentence for each thing that could not be compared. */
  readonly warnings: readonly string[];
}
