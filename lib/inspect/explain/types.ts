import type { Json } from '../../values/json';

export interface SourceLocation {
  readonly file?: string;
  readonly line?: number;
}

export interface ExplainedLayer extends SourceLocation {
  readonly layer: string;
  readonly priority: number;
  /** The name of the AddonValue. One layer may select several. */
  readonly addonValue: string;
}

/** The value that one layer gives to one key. */
export interface LayerSetting extends ExplainedLayer {
  /** Such as `a.b[0]["c.d"]`. */
  readonly key: string;
  readonly value: Json;
}

export interface ExplainedValue extends LayerSetting {
  /** The highest layer comes first. A key differs from this one if a map replaced another type, or the reverse. */
  readonly overrode: readonly LayerSetting[];
}

export interface FailedCriterion {
  readonly criterion: string;
  /** A clause, such as: `the value is "False"`. */
  readonly saw: string;
}

export interface OffLayer extends SourceLocation, FailedCriterion {
  readonly layer: string;
  readonly priority: number;
  /** Whether it would set the key that was asked for. Absent without a key. */
  readonly setsKey?: boolean;
}

export interface Explanation {
  readonly addon: string;
  /** `converged` is after every possible install. `now` uses the status in the input. */
  readonly view: 'converged' | 'now';
  /** The leaves, sorted by key. A list is one leaf. A value that may depend on a Secret is `(secret)`. */
  readonly values: readonly ExplainedValue[];
  /** The layers that are on, lowest first. */
  readonly layers: readonly ExplainedLayer[];
  readonly off: readonly OffLayer[];
  /** The dependency that blocks the first install. */
  readonly waitsFor?: FailedCriterion;
  /** Set if the state file lacks something that the addon reads. The other fields are then a guess. */
  readonly undecided?: string;
}
