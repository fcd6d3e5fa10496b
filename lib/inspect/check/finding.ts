import type { JsonMap } from '../../values/json';
import type { KeyPath } from '../../values/yaml-reader';

/** Something that a cluster would reject or silently ignore. */
export interface CheckFinding {
  readonly severity: 'error' | 'warning';
  /** Its name in docs/check.md. */
  readonly check: string;
  readonly object: JsonMap;
  /** The key of the object that is to blame. */
  readonly path?: KeyPath;
  readonly message: string;
  readonly fix: string;
}
