import type { TreeMap } from '../../../values/json';
import type { ObjectViolation } from '../../violation';

/** Returns `undefined` if the object's API group is not one of Kubernetes's own. */
export const builtInViolations: (object: TreeMap, minor: number | undefined) => ObjectViolation[] | undefined = () =>
  undefined;
