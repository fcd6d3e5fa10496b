import type { TreeMap } from '../../../values/json';
import type { ObjectViolation } from '../../violation';

export const customValidator: (
  objects: readonly TreeMap[],
  crds: readonly TreeMap[] | undefined,
) => (object: TreeMap) => ObjectViolation[] = () => () => [];
