// An object's metadata, less what the cluster adds or ignores.
import { refOf } from '../conditions/objects';
import { isClusterScoped } from '../core/kinds';
import { isMap, type JsonMap } from '../values/json';
import { mapAt, without } from './json';

const SERVER_FIELDS = ['creationTimestamp', 'generation', 'managedFields', 'resourceVersion', 'selfLink', 'uid'];
/** kubectl's copy of the whole object, with a Secret's data too. */
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

export function appliedMetadata(object: JsonMap): JsonMap {
  const metadata = without(mapAt(object, 'metadata'), ...SERVER_FIELDS);
  if (isMap(metadata.annotations)) metadata.annotations = without(metadata.annotations, LAST_APPLIED);
  if (isClusterScoped(refOf(object))) delete metadata.namespace;
  return metadata;
}
