// Finds the `overrides` with which each HelmRelease comes out as it was. What most have in common goes to the target.
import { behaviourOf } from '../../../gitops/flux/helm-release';
import { unlessEmpty } from '../../../values/collections';
import { getKey, isMap, same, type Json, type JsonMap } from '../../../values/json';
import { mostCommon } from '../settings';

/** The merge patch that turns `from` into `to`. */
function patchBetween(from: JsonMap, to: JsonMap): JsonMap {
  const keys = [...new Set([...Object.keys(from), ...Object.keys(to)])].filter(
    (key) => !same(getKey(from, key), getKey(to, key)),
  );
  return Object.fromEntries(
    keys.map((key): [string, Json] => {
      const [was, is = null] = [getKey(from, key), getKey(to, key)];
      return [key, isMap(was) && isMap(is) ? patchBetween(was, is) : is];
    }),
  );
}

const asOverride = (spec: JsonMap): object | undefined => unlessEmpty(spec) && { spec };

/** These differ in kind or in namespace from one addon to the next. */
const NEVER_SHARED = ['chart', 'dependsOn', 'postRenderers', 'storageNamespace', 'valuesFrom'];

/** @param specs What has no prop in each HelmRelease. */
export function overridesFor(specs: readonly JsonMap[]): { shared?: object; own(spec: JsonMap): object | undefined } {
  const defaults = JSON.parse(JSON.stringify(behaviourOf({}))) as JsonMap;
  const keys = [...new Set(specs.flatMap((spec) => Object.keys(spec)))].filter((key) => !NEVER_SHARED.includes(key));
  const usual = keys.map((key) => [key, mostCommon(specs.map((spec) => getKey(spec, key) ?? null))] as const);
  const common =
    specs.length > 0 ? (Object.fromEntries(usual.filter(([, value]) => value !== null)) as JsonMap) : defaults;
  return { shared: asOverride(patchBetween(defaults, common)), own: (spec) => asOverride(patchBetween(common, spec)) };
}
