// Runs the operator over a set of manifests, either for one pass or until nothing changes.
import { append } from '../values/collections';
import type { JsonMap } from '../values/json';
import { attempt, OperatorError, type Manifests } from './manifests';
import { mergeValues, pass, type Merged, type Pass } from './pass';
import { play, type Played } from './play';
import type { AddonOutcome } from './rollout-types';
import type { AddonObject } from './types';

/** The result for each addon, sorted by the addon's name. */
export type Passes = ReadonlyMap<string, Pass | OperatorError>;

export function passAll(manifests: Manifests): Passes {
  return eachAddon(manifests, (addon) => pass(manifests, addon));
}

/**
 * A malformed addon or phase is left out of the rollout, so the addons that wait for it never install.
 * @param merge Computes an addon's values, or throws an `OperatorError`.
 */
export function converge(manifests: Manifests, merge = mergeValues): { rollout: Played; passes: Passes } {
  const members = eachAddon(manifests, (addon) => ({ addon, phase: manifests.phase(addon.metadata.name) }));
  const wellFormed = [...members.values()].flatMap((member) => (member instanceof OperatorError ? [] : [member]));
  const addons = wellFormed.map(({ addon }) => addon);
  const phases = wellFormed.flatMap(({ phase }) => phase ?? []);
  const created = new Set(addons.filter((addon) => manifests.created(addon)).map(({ metadata }) => metadata.name));
  const latest = new Map<AddonObject, Merged>();
  const rollout = play({ addons, phases, created }, manifests.state, {
    valuesError(addon, selectors, state) {
      const merged = attempt(() => merge(manifests, addon, selectors, state));
      if (merged instanceof OperatorError) return merged.message;
      latest.set(addon, merged);
      return undefined;
    },
  });

  const flipping = new Map<string, string[]>();
  for (const { addon, rule } of rollout.flipping) append(flipping, addon, `"${rule}"`);
  const passes = eachAddon(manifests, (addon): Pass => {
    const { name } = addon.metadata;
    const phase = manifests.phase(name);
    const { rules, selectors, waitsFor, error, failedAt } = rollout.addons.get(name) as AddonOutcome;
    const failure = (stage: 'rules' | 'dependencies', why: string): Error =>
      new OperatorError(stage, (stage === 'rules' ? phase : addon) as unknown as JsonMap, why);
    if (failedAt === 'rules' || failedAt === 'dependencies') throw failure(failedAt, error ?? '');
    const merged = (error === undefined && latest.get(addon)) || merge(manifests, addon, selectors, rollout.state);
    const flippingRules = flipping.get(name)?.join(', ');
    if (flippingRules) {
      const fix = 'Let a criterion latch (`keep: true`), or break the circle.';
      throw failure('rules', `These rules switch on and off without end: ${flippingRules}. ${fix}`);
    }
    return { addon, rules: phase && rules, waitsFor, ...merged };
  });
  return { rollout, passes };
}

function eachAddon<T>(manifests: Manifests, work: (addon: AddonObject) => T): Map<string, T | OperatorError> {
  return new Map(manifests.addonNames.map((name) => [name, attempt(() => work(manifests.addon(name) as AddonObject))]));
}
