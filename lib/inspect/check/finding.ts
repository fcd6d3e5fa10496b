import type { CheckName } from '../../core/validation/checks';
import { severityOf } from '../../core/validation/findings';
import type { JsonMap } from '../../values/json';
import type { KeyPath } from '../../values/yaml/reader';

/** Something that a cluster would reject or silently ignore. */
export interface CheckFinding {
  readonly severity: 'error' | 'warning';
  readonly check: CheckName;
  readonly object: JsonMap;
  /** The path of the field that causes the finding. */
  readonly path?: KeyPath;
  /** A line of the text at `path`, counted from 1. */
  readonly textLine?: number;
  /** Another object that is involved in the finding. */
  readonly other?: JsonMap;
  readonly message: string;
  readonly fix: string;
}

/** An object, or a key in it. */
export interface Place extends Pick<CheckFinding, 'path' | 'textLine' | 'other'> {
  readonly object: object;
}

/** @param severity Give it only for a check that can be either an error or a warning. */
export function finding(
  check: CheckName,
  { object, path, textLine, other }: Place,
  message: string,
  fix: string,
  severity?: CheckFinding['severity'],
): CheckFinding {
  const place = { object: object as JsonMap, path, textLine, other };
  return { severity: severityOf({ check, severity }), check, ...place, message, fix };
}

export function inside({ object, path = [] }: Place, ...steps: KeyPath): Place {
  return { object, path: [...path, ...steps] };
}
