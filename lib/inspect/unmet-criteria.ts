// Describes an unmet criterion and the value that it read, without revealing a Secret's data.
import { describeCriterion, describeReading, subjectOf } from '../conditions/criteria';
import type { Unmet } from '../operator/rollout-types';
import type { FailedCriterion } from './explain/types';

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
