// An object's metadata without the fields that the cluster adds or ignores.
import { refOf } from '../conditions/objects';
import { isClusterScoped } from '../kubernetes/kinds';
import { isCopyOf } from '../kubernetes/last-applied-copies';
import { isMap, mapAt, without, type JsonMap } from '../values/json';

const SERVER_FIELDS = ['creationTimestamp', 'generation', 'managedFields', 'resourceVersion', 'selfLink', 'uid'];
/** kubectl keeps a copy of the whole object here. Other tools' copies are recognized by their content. */
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

export function appliedMetadata(object: JsonMap): JsonMap {
  const metadata = without(mapAt(object, 'metadata'), ...SERVER_FIELDS);
  const { annotations } = metadata;
  if (isMap(annotations)) {
    const copies = Object.keys(annotations).filter((key) => isCopyOf(object, annotations[key]));
    metadata.annotations = without(annotations, LAST_APPLIED, ...copies);
  }
  if (isClusterScoped(refOf(object))) delete metadata.namespace;
  return metadata;
}
