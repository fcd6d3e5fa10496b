// Puts references into words.
import { formatPath } from '../../values/json';
import { titleOf } from '../kinds';
import { HELM_VALUES, UNNAMED, type Link, type Slip } from './types';

/** Why one object follows another, as a clause about the first. */
export function describeLink({ from, through = from, path, kind, name }: Link<unknown>): string {
  if (from.object.kind === HELM_VALUES) return `its values name the ${kind} "${name}"`;
  const other = through === from ? from.outline && `its ${from.object.kind}` : titleOf(through.object);
  if (name === UNNAMED)
    return `${other || 'it'} needs ${kind === 'IPAddressPool' ? 'an address' : `the default ${kind}`}`;
  return `${other || `\`${formatPath(path)}\``} names the ${kind} "${name}"`;
}

export function describeSlip({ from, path, problem }: Slip<unknown>): string {
  return `${from.outline ? `its ${from.object.kind}` : `${titleOf(from.object)}: \`${formatPath(path)}\``} ${problem}.`;
}
