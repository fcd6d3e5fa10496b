// Judges objects as one cluster's API server would. Synthesis and `keelson check` both call this.
import type { TreeMap } from '../values/json';
import { lazy } from '../values/lazy';
import { asSubstituted } from './flux';
import { builtInViolations } from './schemas/built-in';
import { customValidator } from './schemas/custom';
import { isDefinition } from './schemas/custom/definitions';
import { metadataViolations } from './schemas/metadata';
import { podSecurityValidator } from './pod-security';
import { sizeViolations } from './sizes';
import { asDecrypted } from './sops';
import type { ObjectViolation } from './violation';

const crdRules = lazy(() => require('./schemas/custom/crd-rules') as typeof import('./schemas/custom/crd-rules'));

export interface Cluster {
  /** The minor version of Kubernetes, such as 31. Without it, only what every current version refuses is an error. */
  readonly minor?: number;
  /** Everything that the cluster gets. Its CRDs and Namespaces apply to the other objects. */
  readonly objects: readonly TreeMap[];
  /** The CRDs that the cluster has already. */
  readonly crds?: readonly TreeMap[];
}

/** Whether the object is a Namespace or a CRD. No other object has a part in how one is judged. */
export function isClusterSetting(object: TreeMap): boolean {
  return (object.kind === 'Namespace' && object.apiVersion === 'v1') || isDefinition(object);
}

/** Returns a function that judges one object. A `Placeholder`, or text for which `isUnknown` holds, fits any field. */
export function objectValidator(cluster: Cluster): (object: TreeMap) => ObjectViolation[] {
  const objects = cluster.objects.map(asDecrypted);
  const customViolations = customValidator(objects, cluster.crds);
  const podSecurityViolations = podSecurityValidator(objects, cluster.minor);
  return (given) => {
    const object = asSubstituted(asDecrypted(given));
    // SOPS can encrypt a whole file, and then not even the kind is known.
    if (object.kind !== given.kind || object.apiVersion !== given.apiVersion) return [];
    const found = builtInViolations(object, cluster.minor) ?? [
      ...metadataViolations(object),
      ...customViolations(object),
    ];
    if (isDefinition(object)) found.push(...crdRules().crdViolations(object));
    // A misspelt field may be the very one that Pod Security asks for.
    if (found.some(({ check, severity }) => check === 'unknown-field' && !severity)) return found;
    return found.concat(podSecurityViolations(object), found.length === 0 ? sizeViolations(object) : []);
  };
}
