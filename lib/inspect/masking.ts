// Merges an addon's values as the operator does, but masks everything that may depend on a Secret.
import { isSecret } from '../conditions/objects';
import type { ClusterState, ObjectRef } from '../conditions/types';
import type { Manifests } from '../operator/manifests';
import { during, mergeLayers, mergeValues, templateContext, type Merged } from '../operator/pass';
import { extractSources } from '../operator/sources';
import type { AddonObject, Selector, ValuesSource } from '../operator/types';
import { maskedValues, STAND_INS, type Contexts } from './masking-template';

export function secretSources({ spec }: AddonObject): ValuesSource[] {
  return (spec.valuesSources ?? []).filter(({ sourceRef }) => isSecret(sourceRef));
}

/** Throws an `OperatorError` if a Secret that the addon reads has no data, unless `supposed` accepts the Secret. */
export function requireSecrets(
  addon: AddonObject,
  state: ClusterState,
  supposed?: (secret: ObjectRef) => boolean,
): void {
  const needed = secretSources(addon).filter(({ sourceRef }) => !supposed?.(sourceRef));
  during('sources', addon, () => extractSources(needed, state));
}

/** Like `mergeValues`, but it works without the Secrets, and neither its result nor its errors reveal their data. */
export function maskedMerge(
  manifests: Manifests,
  addon: AddonObject,
  selectors: readonly Selector[],
  state: ClusterState = manifests.state,
): Merged {
  if (secretSources(addon).length === 0) return mergeValues(manifests, addon, selectors, state);
  const contexts = during('sources', addon, () => contextsOf(addon, state));
  return mergeLayers(manifests, selectors, (text) => maskedValues(text, contexts));
}

function contextsOf(addon: AddonObject, state: ClusterState): Contexts {
  // A state file records null for a Secret's data. A field that a known Secret lacks is still an error.
  let known = true;
  const standIns = STAND_INS.map((text) =>
    templateContext(addon, {
      read(ref, path) {
        const reading = state.read(ref, path);
        if (!isSecret(ref) || reading.is === 'no field') return reading;
        if (reading.is === 'no object' || reading.value === null) known = false;
        const value = Buffer.from(text).toString('base64');
        return { is: 'found', value: path === '.data' ? { [text]: value } : value };
      },
    }),
  );
  return {
    real: known ? templateContext(addon, state) : undefined,
    standIns,
    names: secretSources(addon).flatMap(({ extract }) => extract.map(({ as }) => as.slice(as.lastIndexOf('.') + 1))),
  };
}
