import { subjectOf } from '../../conditions/criteria';
import type { ClusterState, ObjectRef } from '../../conditions/types';
import { findBlocked, type Blocked } from '../../operator/blocked';
import { converge } from '../../operator/converge';
import { OperatorError } from '../../operator/manifests';
import type { RuleRef, Step, Unmet } from '../../operator/rollout-types';
import { ownKey } from '../../operator/stored';
import type { JsonMap } from '../../values/json';
import type { FailedCriterion } from '../explain/types';
import { maskedMerge, requireSecrets } from '../masking';
import { indexManifests } from '../operator-objects';
import { describeFailure, type Locate } from '../render';
import { describeUnmet } from '../unmet-criteria';

export interface RolloutOptions {
  /** Answers for the objects that are not in the input. */
  readonly state?: ClusterState;
  readonly locate?: Locate;
  /** Whether to assume that a Secret exists although the state has no data for it. By default, none is assumed. */
  readonly supposed?: (secret: ObjectRef) => boolean;
}

/** An addon that never installs. */
export interface Stuck {
  readonly addon: string;
  /** `addon` is set if the criterion reads one. */
  readonly waitsFor?: FailedCriterion & { readonly addon?: string };
  readonly error?: string;
  /** The end of the chain of waiting. `reason` continues a sentence that starts with the addon. */
  readonly rootCause: { readonly addon: string; readonly reason: string };
}

export interface RolloutReport {
  readonly alreadyInstalled: readonly string[];
  readonly steps: readonly Step[];
  readonly stuck: readonly Stuck[];
  /** Cycles of addons that wait for each other. Each list repeats its first addon at the end. */
  readonly cycles: readonly (readonly string[])[];
  /** The errors of the addons that are installed. */
  readonly errors: readonly { readonly addon: string; readonly error: string }[];
  readonly flipping: readonly RuleRef[];
  /** The rules that are off at the end. */
  readonly off: readonly (RuleRef & FailedCriterion)[];
}

export function rollout(objects: readonly JsonMap[], options: RolloutOptions = {}): RolloutReport {
  const manifests = indexManifests(objects, options.state);
  const { rollout: played, passes } = converge(manifests, (_, addon, selectors, state = manifests.state) => {
    requireSecrets(addon, state, options.supposed);
    return maskedMerge(manifests, addon, selectors, state);
  });
  const { steps, addons, flipping } = played;
  const errorOf = (name: string): string | undefined => {
    const outcome = addons.get(name);
    // The values of an addon that is still waiting do not count yet.
    if (outcome && outcome.error === undefined) return undefined;
    const isPaused = outcome && !outcome.failedAt;
    const result = passes.get(name);
    if (result instanceof OperatorError && !isPaused) return describeFailure(result, options.locate);
    const object = manifests.addon(name) as unknown as JsonMap;
    return describeFailure(new OperatorError('manifest', object, outcome?.error ?? ''), options.locate);
  };

  const names = manifests.addonNames;
  const installed = names.filter((name) => addons.get(name)?.installed);
  const fresh = new Set(steps.flatMap((step) => step.installed));
  const flippingRules = new Set(flipping.map(({ addon, rule }) => `${addon}/${rule}`));
  const blocked = new Map(findBlocked(played, names).map((each) => [each.addon, each]));
  const causeAt = ({ addon, waitsFor: unmet, cycle }: Blocked): Stuck['rootCause'] => {
    const [waitsFor, error] = [describeWait(unmet), errorOf(addon)];
    if (cycle) return { addon, reason: 'is in a cycle' };
    if (!waitsFor) return { addon, reason: error === undefined ? 'does not settle' : `fails: ${error}` };
    if (waitsFor.addon !== undefined && !addons.has(waitsFor.addon) && unmet?.saw.is === 'no object')
      return { addon: waitsFor.addon, reason: 'does not exist' };
    return { addon, reason: `needs ${waitsFor.criterion}, but ${waitsFor.saw}` };
  };
  return {
    alreadyInstalled: installed.filter((name) => !fresh.has(name)),
    steps,
    stuck: Array.from(blocked.values(), ({ addon, waitsFor, rootCause }) => ({
      addon,
      waitsFor: describeWait(waitsFor),
      error: errorOf(addon),
      rootCause: causeAt(blocked.get(rootCause) as Blocked),
    })),
    cycles: [...blocked.values()].flatMap(({ cycle }) => (cycle ? [cycle] : [])),
    errors: installed.flatMap((addon) => {
      const error = errorOf(addon);
      return error === undefined ? [] : { addon, error };
    }),
    flipping,
    off: [...addons].flatMap(([addon, { rules }]) =>
      rules.flatMap(({ name: rule, unmet }) =>
        unmet && !flippingRules.has(`${addon}/${rule}`) ? { addon, rule, ...describeUnmet(unmet) } : [],
      ),
    ),
  };
}

function describeWait(unmet: Unmet | undefined): Stuck['waitsFor'] {
  if (!unmet) return undefined;
  const subject = subjectOf(unmet.criterion, unmet.addon);
  return { ...(ownKey(subject)?.startsWith('Addon/') && { addon: subject.name }), ...describeUnmet(unmet) };
}
