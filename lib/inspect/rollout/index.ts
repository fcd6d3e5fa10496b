import { subjectOf } from '../../conditions/criteria';
import type { ClusterState, ObjectRef } from '../../conditions/types';
import { converge } from '../../operator/converge';
import { Manifests, OperatorError } from '../../operator/manifests';
import type { AddonOutcome, RuleRef, Step } from '../../operator/rollout-types';
import { ownKey } from '../../operator/stored';
import { components, cycleIn } from '../../values/graph';
import type { JsonMap } from '../../values/json';
import type { FailedCriterion } from '../explain/types';
import { maskedMerge, requireSecrets } from '../masking';
import { describeFailure, type Locate } from '../render';
import { describeUnmet } from '../unmet-criteria';

export interface RolloutOptions {
  /** Answers for the objects that are not in the input. */
  readonly state?: ClusterState;
  readonly locate?: Locate;
  /** Whether a Secret that the state has no data of is supposed to be there. By default, none is. */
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
  /** Addons that wait for each other. Each ends with its first. */
  readonly cycles: readonly (readonly string[])[];
  /** Of addons that are installed. */
  readonly errors: readonly { readonly addon: string; readonly error: string }[];
  readonly flipping: readonly RuleRef[];
  /** The rules that are off at the end. */
  readonly off: readonly (RuleRef & FailedCriterion)[];
}

export function rollout(objects: readonly JsonMap[], options: RolloutOptions = {}): RolloutReport {
  const manifests = new Manifests(objects, options.state);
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
  const restless = new Set(flipping.map(({ addon, rule }) => `${addon}/${rule}`));
  const blocked = names
    .filter((name) => !addons.get(name)?.installed)
    .map((addon) => ({ addon, waitsFor: waitOf(addons.get(addon)), error: errorOf(addon) }));
  return {
    alreadyInstalled: installed.filter((name) => !fresh.has(name)),
    steps,
    ...withRootCauses(blocked, new Set(names)),
    errors: installed.flatMap((addon) => {
      const error = errorOf(addon);
      return error === undefined ? [] : { addon, error };
    }),
    flipping,
    off: [...addons].flatMap(([addon, { rules }]) =>
      rules.flatMap(({ name: rule, unmet }) =>
        unmet && !restless.has(`${addon}/${rule}`) ? { addon, rule, ...describeUnmet(unmet) } : [],
      ),
    ),
  };
}

function waitOf(outcome: AddonOutcome | undefined): Stuck['waitsFor'] {
  if (!outcome?.waitsFor) return undefined;
  const subject = subjectOf(outcome.waitsFor.criterion, outcome.waitsFor.addon);
  const isAddon = ownKey(subject)?.startsWith('Addon/');
  return { ...(isAddon && { addon: subject.name }), ...describeUnmet(outcome.waitsFor) };
}

type Blocked = Omit<Stuck, 'rootCause'>;

function withRootCauses(
  blocked: readonly Blocked[],
  known: ReadonlySet<string>,
): Pick<RolloutReport, 'stuck' | 'cycles'> {
  const byName = new Map<string | undefined, Blocked>(blocked.map((each) => [each.addon, each]));
  const edgesOf = ({ waitsFor }: Blocked): Blocked[] => {
    const awaited = byName.get(waitsFor?.addon);
    return awaited ? [awaited] : [];
  };
  const ownCause = ({ addon, waitsFor, error }: Blocked): Stuck['rootCause'] => {
    if (!waitsFor) return { addon, reason: error === undefined ? 'does not settle' : `fails: ${error}` };
    if (waitsFor.addon !== undefined && !known.has(waitsFor.addon) && waitsFor.saw === 'the object does not exist') {
      return { addon: waitsFor.addon, reason: 'does not exist' };
    }
    return { addon, reason: `needs ${waitsFor.criterion}, but ${waitsFor.saw}` };
  };
  const causes = new Map<Blocked, Stuck['rootCause']>();
  const cycles: string[][] = [];
  for (const component of components(blocked, edgesOf)) {
    const first = component[0] as Blocked;
    const cycle = cycleIn(component, edgesOf);
    if (cycle) cycles.push(cycle.map(({ addon }) => addon));
    const [next] = edgesOf(first);
    const cause = cycle ? { addon: first.addon, reason: 'is in a cycle' } : next && causes.get(next);
    for (const member of component) causes.set(member, cause ?? ownCause(first));
  }
  return { stuck: blocked.map((each) => ({ ...each, rootCause: causes.get(each) ?? ownCause(each) })), cycles };
}
