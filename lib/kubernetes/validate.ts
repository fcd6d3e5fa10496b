// Judges objects as one cluster's API server would. Synthesis and `keelson check` both call this.
import type { TreeMap } from '../values/json';
import { builtInViolations } from './schemas/built-in';
import { customValidator } from './schemas/custom';
import { podSecurityValidator } from './pod-security';
import type { ObjectViolation } from './violation';

export interface Cluster {
  /** The minor version of Kubernetes, such as 31. Without it, only what every current version refuses is an error. */
  readonly minor?: number;
  /** Everything that the cluster gets. Its CRDs and Namespaces apply to the other objects. */
  readonly objects: readonly TreeMap[];
  /** The CRDs that the cluster has already. */
  readonly crds?: readonly TreeMap[];
}

/** Returns a function that judges one object. A `Placeholder`, or text for which `isUnknown` holds, fits any field. */
export function objectValidator(cluster: Cluster): (object: TreeMap) => ObjectViolation[] {
  const customViolations = customValidator(cluster.objects, cluster.crds);
  const podSecurityViolations = podSecurityValidator(cluster.objects, cluster.minor);
  return (object) => [
    ...(builtInViolations(object, cluster.minor) ?? customViolations(object)),
    ...podSecurityViolations(object),
  ];
}
