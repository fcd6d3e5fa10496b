import { overlap, parseAddress, parseRange } from '../../kubernetes/ip-addresses';
import { fits, type Format } from '../../kubernetes/names';
import { isDeferred } from './deferred';
import { holdsSecretRef } from './secret-ref';

/** A rule as data, so that it can be checked now on a known value, or by Terraform on a deferred one. */
export type Constraint = { readonly value: string } & (
  | { readonly is: 'formatted'; readonly format: Format }
  | { readonly is: 'an address' }
  | { readonly is: 'a range' }
  | { readonly is: 'an address within'; readonly others: readonly string[] }
  | { readonly is: 'an address other than'; readonly others: readonly string[] }
  | { readonly is: 'a range apart from'; readonly others: readonly string[] }
);

export function isDecidable(constraint: Constraint): boolean {
  const operands = [constraint.value, ...('others' in constraint ? constraint.others : [])];
  return !operands.some((operand) => isDeferred(operand) || holdsSecretRef(operand));
}

/** A comparison with a malformed operand passes, because that operand's own constraint reports the mistake. */
export function holds(constraint: Constraint): boolean {
  if (constraint.is === 'formatted') return fits(constraint.value, constraint.format);
  if (constraint.is === 'an address') return parseAddress(constraint.value) !== undefined;
  if (constraint.is === 'a range') return parseRange(constraint.value) !== undefined;

  const value = (constraint.is === 'a range apart from' ? parseRange : parseAddress)(constraint.value);
  const others = constraint.others.map(constraint.is === 'an address other than' ? parseAddress : parseRange);
  if (!value || others.includes(undefined)) return true;
  const touches = others.some((other) => other && overlap(value, other));
  return constraint.is === 'an address within' ? touches : !touches;
}
