// Simulates the operator's two controllers for one addon. Each reads the cluster and returns what it would write.
import type { ClusterState } from '../conditions/types';
import { unlessThrows } from '../values/catch-error';
import { getPath, type JsonMap } from '../values/json';
import type { AddonOutcome, RuleOutcome } from './rollout-types';
import { activeSelectors, evaluateRules, firstUnmetDependency } from './rules';
import { extractSources } from './sources';
import {
  degradedStatus,
  evaluatedStatus,
  initialStatus,
  installedStatus,
  isTrue,
  pausedStatus,
  stalledStatus,
  waitingStatus,
} from './status';
import { asStored, omitEmpty } from './stored';
import { LABEL_PREFIX, type AddonObject, type PhaseObject, type Selector } from './types';

const PAUSED = `${LABEL_PREFIX}paused`;

export interface PlayOptions {
  /** Why an addon's values cannot be computed from these selectors. `state` is the cluster at that step. */
  valuesError?(addon: AddonObject, selectors: readonly Selector[], state: ClusterState): string | undefined;
}

/** The selectors that a phase has left in an addon's status. */
export function phaseSelectors(status: JsonMap | undefined): readonly Selector[] {
  return (status?.phaseValuesSelector ?? []) as unknown as Selector[];
}

export class Simulated {
  object: JsonMap;
  status: JsonMap;
  /** The status as text, to detect changes. */
  signature: string;

  constructor(given: AddonObject | PhaseObject) {
    const stored = asStored(given);
    this.status = initialStatus(stored);
    this.object = { ...stored, status: this.status };
    this.signature = JSON.stringify(this.status);
  }

  write(status: JsonMap, signature = JSON.stringify(status)): void {
    this.status = status;
    this.object = { ...this.object, status };
    this.signature = signature;
  }
}

export class AddonController {
  readonly stored: Simulated;
  /** Whether the Application exists. From then on, dependencies are not checked. */
  created: boolean;
  installed: boolean;
  private failure?: Pick<AddonOutcome, 'error' | 'failedAt'>;
  private blockedAt = 0;

  constructor(
    readonly addon: AddonObject,
    created: boolean,
  ) {
    this.stored = new Simulated(addon);
    const { status } = this.stored;
    this.created = created || status.deployed === true || status.applicationRef !== undefined;
    this.installed = status.deployed === true || (this.created && isTrue(status, 'Ready'));
  }

  get selectors(): Selector[] {
    return [...(this.addon.spec.valuesSelectors ?? []), ...phaseSelectors(this.stored.status)];
  }

  private get paused(): boolean {
    return getPath(this.addon.metadata, 'annotations', PAUSED) === 'true';
  }

  /** The next status, and whether the values reached the cluster. */
  reconcile(state: ClusterState, options: PlayOptions): { status: JsonMap; applied?: true } {
    const { status } = this.stored;
    if (this.paused) {
      if (!this.installed) this.failure = { error: `It is paused. Remove the annotation ${PAUSED} to install it.` };
      return { status: pausedStatus(status) };
    }
    if (!this.created && this.blocked(state)) return { status: waitingStatus(status, this.failure?.error) };
    const error = options.valuesError?.(this.addon, this.selectors, state);
    if (error !== undefined) {
      this.failure = { error, failedAt: 'values' };
      return { status: degradedStatus(status, this.degradedReason(state), error) };
    }
    this.failure = undefined;
    this.created = this.installed = true;
    return { status: installedStatus(status, this.addon), applied: true };
  }

  outcome(state: ClusterState): Omit<AddonOutcome, 'rules'> {
    const waiting = !this.created && !this.paused;
    // `blocked` skips dependencies that were met before. One may have changed since, so check again from the first.
    if (waiting && this.failure?.failedAt === 'dependencies') this.failure = undefined;
    const waitsFor = waiting ? this.unmetFrom(0, state)?.unmet : undefined;
    const { installed, selectors, failure } = this;
    return { installed, selectors, ...(waitsFor && { waitsFor }), ...failure };
  }

  /** Starts at the dependency that blocked last time, so that waiting for many addons in turn is not quadratic. */
  private blocked(state: ClusterState): boolean {
    this.failure = undefined;
    const first = this.unmetFrom(this.blockedAt, state) ?? (this.blockedAt > 0 ? this.unmetFrom(0, state) : undefined);
    this.blockedAt = first?.index ?? 0;
    return first !== undefined;
  }

  private unmetFrom(start: number, state: ClusterState): Partial<ReturnType<typeof firstUnmetDependency>> {
    try {
      return firstUnmetDependency(this.addon.spec.initDependencies ?? [], state, start);
    } catch (error) {
      this.failure = { error: (error as Error).message, failedAt: 'dependencies' };
      return {};
    }
  }

  private degradedReason(state: ClusterState): 'ValueSourceError' | 'TemplateError' {
    const sources = unlessThrows(() => extractSources(this.addon.spec.valuesSources ?? [], state));
    return sources ? 'TemplateError' : 'ValueSourceError';
  }
}

export class PhaseController {
  readonly stored: Simulated;
  rules: readonly RuleOutcome[];
  error?: string;

  constructor(readonly phase: PhaseObject) {
    this.stored = new Simulated(phase);
    const given = new Map(phase.status?.ruleStatuses?.map((status) => [status.name, status]));
    this.rules = phase.spec.rules.map(({ name }) => {
      const { matched, latched, deployed } = given.get(name) ?? {};
      return { name, matched: matched ?? false, latched: latched ?? false, deployed: deployed ?? false };
    });
  }

  /** Returns the phase's next status, and the addon's if the active selectors change. A failure changes no rule. */
  reconcile(state: ClusterState, addonStatus: JsonMap): { status: JsonMap; addonStatus?: JsonMap } {
    try {
      this.rules = evaluateRules(this.phase, state, this.rules);
      this.error = undefined;
    } catch (error) {
      this.error = (error as Error).message;
      return { status: stalledStatus(this.stored.status, 'EvaluationFailed', this.error) };
    }
    const active = activeSelectors(this.phase, this.rules).map(omitEmpty);
    const { phaseValuesSelector = [], ...rest } = addonStatus;
    const settled = JSON.stringify(active) === JSON.stringify(phaseValuesSelector);
    if (settled && isTrue(addonStatus, 'Synced') && isTrue(addonStatus, 'Healthy')) {
      this.rules = this.rules.map((rule) => (rule.matched ? { ...rule, deployed: true } : rule));
    }
    const status = evaluatedStatus(this.stored.status, this.rules);
    if (settled) return { status };
    return { status, addonStatus: active.length > 0 ? { ...rest, phaseValuesSelector: active } : rest };
  }
}
