// Text that stands in for a value which cannot be known yet. Checks pass over it.

/** Stands in the dump for a Terraform token. */
export const UNKNOWN = '(known to Terraform)';

const DECODED_STAND_IN = 'keelsonunknown1';
/** Encoded, so that it also passes `decode: base64`. */
export const STAND_IN = Buffer.from(DECODED_STAND_IN).toString('base64');

/** Whether this is text with a stand-in in it: for a source, or for a value that only Terraform knows. */
export function isUnknown(value: unknown): boolean {
  return typeof value === 'string' && [STAND_IN, DECODED_STAND_IN, UNKNOWN].some((mark) => value.includes(mark));
}
