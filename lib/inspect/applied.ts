// An object that was read from a cluster, less what the cluster added to it.
import { isMap, type JsonMap } from '../values/json';
import { mapAt, without } from './json';

const SERVER_FIELDS = ['creationTimestamp', 'generation', 'managedFields', 'resourceVersion', 'selfLink', 'uid'];
/** kubectl's copy of the whole object, with a Secret's data too. */
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

export function appliedMetadata(object: JsonMap): JsonMap {
  const metadata = without(mapAt(object, 'metadata'), ...SERVER_FIELDS);
  if (isMap(metadata.annotations)) metadata.annotations = without(metadata.annotations, LAST_APPLIED);
  return metadata;
}
