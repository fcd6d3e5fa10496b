import type { TreeMap } from '../values/json';
import type { ObjectViolation } from './violation';

export const podSecurityValidator: (
  objects: readonly TreeMap[],
  minor: number | undefined,
) => (object: TreeMap) => ObjectViolation[] = () => () => [];
