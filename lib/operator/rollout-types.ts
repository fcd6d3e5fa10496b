import type { Criterion, Reading } from '../conditions/types';
import type { AddonObject, PhaseObject, RuleStatus, Selector } from './types';

/** Addons and their phases. A rollout starts from the status that they have. */
export interface Fleet {
  readonly addons: readonly AddonObject[];
  readonly phases: readonly PhaseObject[];
  /** The addons whose Application exists already. Their dependencies no longer block them. */
  readonly created?: ReadonlySet<string>;
}

export interface Unmet {
  readonly criterion: Criterion;
  /** The addon that a criterion without a source is about. */
  readonly addon: string;
  readonly saw: Reading;
}

export interface RuleOutcome extends RuleStatus {
  readonly unmet?: Unmet;
}

export interface RuleRef {
  readonly addon: string;
  readonly rule: string;
}

export interface Step {
  readonly installed: readonly string[];
  /** Addons that were installed already, and whose active rules changed. */
  readonly upgraded: readonly string[];
  readonly switchedOn: readonly RuleRef[];
  readonly switchedOff: readonly RuleRef[];
}

export interface AddonOutcome {
  readonly installed: boolean;
  readonly rules: readonly RuleOutcome[];
  /** The static selectors, then those of the matched rules. */
  readonly selectors: readonly Selector[];
  /** The dependency that blocks the install. */
  readonly waitsFor?: Unmet;
  /** Why its rules or dependencies cannot be evaluated, or its values computed. */
  readonly error?: string;
  /** The stage that `error` comes from. A paused addon has an error and no stage. */
  readonly failedAt?: 'rules' | 'dependencies' | 'values';
}

export interface Rollout {
  readonly steps: readonly Step[];
  /** The outcome of each addon when nothing changes any more. */
  readonly addons: ReadonlyMap<string, AddonOutcome>;
  /** The rules that switch on and off without end. If there are any, there is no fixed point. */
  readonly flipping: readonly RuleRef[];
}
