// The engine's results, with all that a Secret could have decided replaced by a mask.
import { isSecret } from '../conditions/objects';
import type { ClusterState, ObjectRef } from '../conditions/types';
import { phaseSelectors } from '../operator/controllers';
import { OperatorError, type Manifests } from '../operator/manifests';
import { mergeValues, pass, type Merged, type Pass } from '../operator/pass';
import { activeSelectors } from '../operator/rules';
import { extractSources } from '../operator/sources';
import type { AddonObject, Selector, ValuesSource } from '../operator/types';
import type { JsonMap } from '../values/json';
import { mergeAll } from '../values/merge';
import { maskedValues, STAND_INS, type Contexts } from './masking-template';

export { MASK } from '../values/secret-heuristics';

export function secretSources({ spec }: AddonObject): ValuesSource[] {
  return (spec.valuesSources ?? []).filter(({ sourceRef }) => isSecret(sourceRef));
}

/** Throws an `OperatorError` unless each Secret that the addon reads has its data, or is supposed to. */
export function requireSecrets(
  addon: AddonObject,
  state: ClusterState,
  supposed?: (secret: ObjectRef) => boolean,
): void {
  const needed = secretSources(addon).filter(({ sourceRef }) => !supposed?.(sourceRef));
  blaming('sources', addon, () => extractSources(needed, state));
}

/** As `pass`, also where a Secret is not in the input. Neither the result nor an error holds anything of a Secret. */
export function maskedPass(manifests: Manifests, addon: AddonObject): Pass {
  if (secretSources(addon).length === 0) return pass(manifests, addon);
  // With no AddonValue and no source, `pass` evaluates the criteria alone.
  const withoutValues = Object.assign(Object.create(manifests) as Manifests, { values: () => [] });
  const { rules, waitsFor } = pass(withoutValues, { ...addon, spec: { ...addon.spec, valuesSources: [] } });
  const phase = manifests.phase(addon.metadata.name);
  const active = phase && rules ? activeSelectors(phase, rules) : phaseSelectors(addon.status);
  const selectors = [...(addon.spec.valuesSelectors ?? []), ...active];
  return { addon, rules, waitsFor, ...maskedMerge(manifests, addon, selectors) };
}

/** As `mergeValues`, on the same terms as `maskedPass`. */
export function maskedMerge(
  manifests: Manifests,
  addon: AddonObject,
  selectors: readonly Selector[],
  state: ClusterState = manifests.state,
): Merged {
  if (secretSources(addon).length === 0) return mergeValues(manifests, addon, selectors, state);
  const contexts = blaming('sources', addon, () => contextsOf(addon, state));
  const groups = selectors
    .toSorted((a, b) => (a.priority ?? 0) - (b.priority ?? 0))
    .map((selector) =>
      manifests.values(selector).map((value) => ({
        selector,
        value,
        values: blaming('values', value, () => maskedValues(value.spec.values, contexts)),
      })),
    );
  return {
    layers: groups.flat(),
    values: mergeAll(groups.map((group) => mergeAll(group.map(({ values }) => values)))),
  };
}

function contextsOf(addon: AddonObject, state: ClusterState): Contexts {
  const sources = addon.spec.valuesSources ?? [];
  const secrets = secretSources(addon);
  const context = (from: ClusterState): JsonMap => ({
    Variables: addon.spec.variables ?? null,
    Values: extractSources(sources, from),
  });
  // A state file has null for a Secret's data. A field that a known Secret lacks stays an error.
  let known = true;
  const standIns = STAND_INS.map((text) =>
    context({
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
    real: known ? context(state) : undefined,
    standIns,
    names: secrets.flatMap(({ extract }) => extract.map(({ as }) => as.slice(as.lastIndexOf('.') + 1))),
  };
}

function blaming<T>(stage: 'sources' | 'values', object: object, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new OperatorError(stage, object as JsonMap, (error as Error).message);
  }
}
