// What `explain` and `rollout` share: the operator played forward, and its failures in words, without any Secret's data.
import { describeCriterion, describeReading, subjectOf } from '../../conditions/criteria';
import type { ObjectRef } from '../../conditions/types';
import { OperatorError, type Manifests } from '../../operator/manifests';
import { play, type Played } from '../../operator/play';
import type { Unmet } from '../../operator/rollout-types';
import { extractSources } from '../../operator/sources';
import type { AddonObject, PhaseObject } from '../../operator/types';
import type { JsonMap } from '../../values/json';
import type { FailedCriterion } from '../explain/types';
import { maskedMerge, secretSources } from '../masking';

export interface PlayedFleet extends Played {
  /** By addon: what is malformed and so was left out, and the latest failure of values. */
  readonly failures: ReadonlyMap<string, OperatorError>;
}

/** @param supposed Whether to go on as if this Secret had the data that is asked of it. */
export function playMasked(manifests: Manifests, supposed: (secret: ObjectRef) => boolean): PlayedFleet {
  const failures = new Map<string, OperatorError>();
  const attempt = (name: string, work: () => unknown): string | undefined => {
    try {
      failures.delete(name);
      work();
      return undefined;
    } catch (error) {
      if (!(error instanceof OperatorError)) throw error;
      failures.set(name, error);
      return error.message;
    }
  };
  const addons: AddonObject[] = [];
  const phases: PhaseObject[] = [];
  for (const name of manifests.addonNames) {
    attempt(name, () => {
      const [addon, phase] = [manifests.addon(name), manifests.phase(name)];
      if (addon) addons.push(addon);
      if (phase) phases.push(phase);
    });
  }
  const created = new Set(addons.filter((addon) => manifests.created(addon)).map(({ metadata }) => metadata.name));
  const played = play({ addons, phases, created }, manifests.state, {
    valuesError: (addon, selectors, state) =>
      attempt(addon.metadata.name, () => {
        const needed = secretSources(addon).filter(({ sourceRef }) => !supposed(sourceRef));
        try {
          extractSources(needed, state);
        } catch (error) {
          throw new OperatorError('sources', addon as unknown as JsonMap, (error as Error).message);
        }
        maskedMerge(manifests, addon, selectors, state);
      }),
  });
  return { ...played, failures };
}

export function describeUnmet({ criterion, addon, saw }: Unmet): FailedCriterion {
  // The operator writes values into an Application in clear text, those from Secrets too.
  const mayHoldValues =
    saw.is === 'found' &&
    subjectOf(criterion, addon).kind === 'Application' &&
    /helm|plugin|values|\benv\b|annotations/.test(criterion.jsonPath + JSON.stringify(saw.value));
  return {
    criterion: describeCriterion(criterion, addon),
    saw: mayHoldValues ? 'the field may have a secret value' : describeReading(saw, criterion),
  };
}
