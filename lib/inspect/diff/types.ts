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
  /** Set if `before` or `after` is one line of a text. It is the line that this one stands under, or empty. */
  readonly section?: string;
  /** Words in place of `before` and `after`. */
  readonly summary?: string;
}

export type Status = 'added' | 'changed' | 'removed';

export interface Danger {
  readonly kind:
    | 'removed-addon'
    | 'moved'
    | 'unprotected'
    | 'removed-data'
    | 'rollout'
    | 'immutable'
    | 'access'
    | 'removed-api'
    | 'unread-value'
    | 'upgrade-path'
    | 'old-side'
    | 'new-side'
    | 'unknown-side';
  /** The message never holds text from the input. Such text belongs in `detail`. */
  readonly message: string;
  readonly detail?: string;
}

export interface Callout extends Danger {
  readonly cluster: string;
  readonly subject: string;
}

export interface AddonDiff {
  readonly name: string;
  readonly status: Status;
  readonly settings: readonly Change[];
  readonly values: readonly Change[];
  readonly offLayers: readonly { readonly name: string; readonly values: readonly Change[] }[];
  /** Set if its chart was rendered on each side that has the addon. */
  readonly rendered?: RenderedDiff;
}

export interface RenderedDiff {
  readonly objects: ObjectDiff[];
  /** The sorts of difference that `objects` leaves out. */
  readonly hidden: string[];
  /** The workloads whose pods are replaced, whether the reason is shown or hidden. */
  readonly restarts: string[];
}

export interface ObjectDiff {
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
  readonly status: Status;
  readonly changes: readonly Change[];
  /** Set if it had another owner, or gets one: the name of an addon, or empty for the plain objects. */
  readonly movedFrom?: string;
  readonly movedTo?: string;
}

export interface ClusterDiff {
  readonly name: string;
  readonly addons: AddonDiff[];
  readonly objects: ObjectDiff[];
}

export interface Diff {
  readonly different: boolean;
  readonly clusters: readonly ClusterDiff[];
  readonly destructive: Callout[];
  /** What a reviewer should know of the charts, though it destroys nothing. Only a rendered diff has it. */
  readonly cautions?: Callout[];
  /** The addons whose objects could not be compared. Only a rendered diff has it. */
  readonly notRendered?: Callout[];
  /** One sentence for each thing that could not be compared. */
  readonly warnings: readonly string[];
}
