// The operator's own objects as criteria see them, which is after they have passed through its Go types.
import { stateFrom } from '../conditions/objects';
import type { ClusterState, ObjectRef } from '../conditions/types';
import { getKey, isMap, setKey, type Json, type JsonMap } from '../values/json';
import { OPERATOR_API, type PhaseObject } from './types';

const KEPT_WHEN_EMPTY = new Set(['value', 'values', 'keep', 'finalizer', 'matched', 'matchLabels']);
const USER_MAPS = new Set(['variables', 'labels', 'annotations']);

/** Drops what Go's `omitempty` drops, so that `deployed: false` is an absent field, and fills in priorities. */
export function omitEmpty(object: object): JsonMap {
  const result: JsonMap = 'matchLabels' in object && 'name' in object ? { priority: 0 } : {};
  for (const [key, value] of Object.entries(object as Record<string, Json | undefined>)) {
    if (value === null || value === undefined) continue;
    if (KEPT_WHEN_EMPTY.has(key)) {
      setKey(result, key, value);
    } else if (Array.isArray(value) || USER_MAPS.has(key)) {
      if (Object.keys(value).length === 0) continue;
      setKey(result, key, Array.isArray(value) ? value.map((item) => (isMap(item) ? omitEmpty(item) : item)) : value);
    } else if (value !== false && value !== '') {
      setKey(result, key, isMap(value) ? omitEmpty(value) : value);
    }
  }
  return result;
}

export function asStored(object: object): JsonMap {
  return { status: {}, ...omitEmpty(object) };
}

/** A key for one of the operator's cluster-scoped objects. The reference's namespace is ignored. */
export function ownKey({ apiVersion, kind, name }: ObjectRef): string | undefined {
  return apiVersion === OPERATOR_API && kind !== 'AddonClaim' ? `${kind}/${name}` : undefined;
}

/** A state that first looks an object up with `find`, by its `ownKey`, and otherwise asks `rest`. */
export function withOwnObjects(find: (key: string) => JsonMap | undefined, rest: ClusterState): ClusterState {
  return stateFrom((ref) => {
    const key = ownKey(ref);
    return key === undefined ? undefined : find(key);
  }, rest);
}

/** Gives the phases the status that the operator keeps for latched rules. `latched` lists the rules by addon. */
export function withLatches(
  phases: readonly PhaseObject[],
  latched: Readonly<Record<string, readonly string[]>>,
): PhaseObject[] {
  return phases.map((phase) => {
    const ruleStatuses = getKey(latched, phase.metadata.name)?.map((name) => ({ name, matched: true, latched: true }));
    return ruleStatuses ? { ...phase, status: { ruleStatuses } } : phase;
  });
}
