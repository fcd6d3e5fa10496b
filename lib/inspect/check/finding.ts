import type { JsonMap } from '../../values/json';
import type { KeyPath } from '../../values/yaml/reader';

/** Something that a cluster would reject or silently ignore. */
export interface CheckFinding {
  readonly severity: 'error' | 'warning';
  /** Its name in docs/reference/checks.md. */
  readonly check: string;
  readonly object: JsonMap;
  /** The key of the object that is to blame. */
  readonly path?: KeyPath;
  /** A line of the text at `path`, counted from 1. */
  readonly textLine?: number;
  /** Another object that has a part in it. */
  readonly other?: JsonMap;
  readonly message: string;
  readonly fix: string;
}

/** An object, or a key in it. */
export interface Place extends Pick<CheckFinding, 'path' | 'textLine' | 'other'> {
  readonly object: object;
}

export function warning(check: string, at: Place, message: string, fix: string): CheckFinding {
  const { object, path, textLine, other } = at;
  return { severity: 'warning', check, object: object as JsonMap, path, textLine, other, message, fix };
}

export function error(check: string, at: Place, message: string, fix: string): CheckFinding {
  return { ...warning(check, at, message, fix), severity: 'error' };
}

export function inside({ object, path = [] }: Place, ...steps: KeyPath): Place {
  return { object, path: [...path, ...steps] };
}
