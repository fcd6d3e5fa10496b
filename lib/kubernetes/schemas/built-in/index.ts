// Judges an object of a built-in kind as the API server does when it creates the object with strict validation.
import type { TreeMap } from '../../../values/json';
import { isUnknown } from '../../../values/unknown';
import type { ObjectViolation } from '../../violation';
import { metadataViolations } from '../metadata';
import { judge } from './apply-rules';
import { decode } from './decode';
import type { Review } from './field';
import { isMeantAsBuiltIn, typeOfKind } from './served-kinds';
import { versionsOf } from './versions';

/** Returns `undefined` if the object's API group is not one of Kubernetes's own. */
export function builtInViolations(object: TreeMap, minor: number | undefined): ObjectViolation[] | undefined {
  const { apiVersion, kind } = object;
  if (typeof apiVersion !== 'string' || typeof kind !== 'string' || isUnknown(apiVersion + kind)) return undefined;
  if (!isMeantAsBuiltIn(apiVersion, kind)) return undefined;
  const cluster = versionsOf(minor);
  const type = typeOfKind(apiVersion, kind, cluster);
  if (typeof type !== 'string') return [type, ...metadataViolations(object)];
  if (type === 'any') return metadataViolations(object);
  const review: Review = { cluster, violations: [], lenient: false };
  return judge(decode(review, undefined, '', object, type));
}
