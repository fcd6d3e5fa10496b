// Text that stands in for a value which cannot be known yet. Checks pass over it.
import { Placeholder } from './json';

/** Stands in the dump for a Terraform token. */
export const UNKNOWN = '(known to Terraform)';

const DECODED_STAND_IN = 'keelsonunknown1';
/** A stand-in that is valid as the name of a release or a namespace. */
export const UNKNOWN_NAME = DECODED_STAND_IN;
/** Encoded, so that it also passes `decode: base64`. */
export const STAND_IN = Buffer.from(DECODED_STAND_IN).toString('base64');

const MARKS = [STAND_IN, DECODED_STAND_IN, UNKNOWN];
const SHORTEST_MARK = Math.min(...MARKS.map(({ length }) => length));

/** Whether this is text with a stand-in in it: for a source, or for a value that only Terraform knows. */
export function isUnknown(value: unknown): boolean {
  return typeof value === 'string' && value.length >= SHORTEST_MARK && MARKS.some((mark) => value.includes(mark));
}

/** Whether the value is a token, or text with a stand-in. Either could turn out to be anything. */
export function isUndecided(value: unknown): boolean {
  return value instanceof Placeholder || isUnknown(value);
}
