import { refOf } from '../conditions/objects';
import { groupOf, isClusterScoped } from '../kubernetes/kinds';
import type { JsonMap } from '../values/json';

/** Equal for two manifests of one object, whatever their API version. A missing namespace means `default`. */
export function identityKey(object: JsonMap): string {
  const ref = refOf(object);
  return [ref.kind, isClusterScoped(ref) ? '' : (ref.namespace ?? 'default'), ref.name, groupOf(ref)].join('\0');
}
