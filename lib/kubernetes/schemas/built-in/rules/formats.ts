// Formats that several types share.
import { isIP } from 'node:net';
import { parseCidr, type AddressRange } from '../../../ip-addresses';
import { SUBDOMAIN, type Format } from '../../../names';
import type { Field, Rule } from '../field';
import { amountOf } from '../scalars';
import { all, between, must, toRule } from './makers';

export const PORT = between(1, 65535);

/** For a field in which 0 means that it is not set. */
export const PORT_OR_ZERO: Rule = (field) => {
  if (field.number !== 0) PORT(field);
};

export const PORT_NAME: Format = {
  pattern: /^(?=.*[a-z])[a-z0-9]+(-[a-z0-9]+)*$/,
  maxLength: 15,
  expected: 'a port name: at most 15 lower-case letters, digits and single "-" between them, with at least one letter',
};

export const PORT_OR_NAME: Rule = (field) => {
  if (typeof field.value === 'number') PORT(field);
  else if (/^\d+$/.test(field.text))
    field.refuse('is a number in quotes, which is read as a name', 'Remove the quotes.');
  else toRule(PORT_NAME)(field);
};

export const LETTER_FIRST_LABEL: Format = {
  pattern: /^[a-z]([-a-z0-9]*[a-z0-9])?$/,
  maxLength: 63,
  expected:
    'a name of at most 63 lower-case letters, digits and "-", which starts with a letter and does not end in "-"',
};

export const WILDCARD_HOST: Format = {
  pattern: new RegExp(`^(\\*\\.)?${SUBDOMAIN}$`),
  maxLength: 253,
  expected: 'a lower-case DNS name such as app.example.com or *.example.com, without a scheme, port or path',
};

export const DOMAIN_PATH: Format = {
  pattern: new RegExp(`^${SUBDOMAIN}/[-\\w/.~%!$&'()*+,;=:]+$`),
  expected: 'a path after a domain, such as example.com/controller',
};

export const NO_PARENT: Format = { pattern: /^(?!(.*\/)?\.\.(\/|$))/s, expected: 'a path without ".." in it' };

export const RELATIVE_PATH = all({ pattern: /^(?!\/)/, expected: 'a relative path' }, NO_PARENT);

export const ABSOLUTE_PATH: Format = { pattern: /^\//, expected: 'a path that starts with "/"' };

/** Kubernetes takes leading zeros in an IPv4 address, which Node does not. */
function withoutLeadingZeros(address: string): string {
  return address.includes(':') ? address : address.replace(/\b0+(?=\d)/g, '');
}

export function ipVersion(text: string): number {
  return text.includes('%') ? 0 : isIP(withoutLeadingZeros(text));
}

export const IP_ADDRESS = must(({ text }) => ipVersion(text) !== 0, 'must be an IP address such as 192.0.2.1');

export function rangeOf({ text }: Field): AddressRange | undefined {
  return parseCidr(withoutLeadingZeros(text.trim()));
}

export const CIDR = must((field) => rangeOf(field) !== undefined, 'must be a CIDR such as 192.0.2.0/24');

export const NOT_NEGATIVE_AMOUNT = must(({ value }) => amountOf(value) >= 0, 'must not be negative');

export const POSITIVE_AMOUNT = must(({ value }) => amountOf(value) > 0, 'must be more than 0');

/** The number in a field that holds a count or a percentage. */
export function countOf(field: Field): number {
  return typeof field.value === 'string' ? parseInt(field.value, 10) : field.number;
}

export const COUNT_OR_PERCENT = must(
  (field) => (typeof field.value === 'string' ? /^\d+%$/.test(field.value) : field.number >= 0),
  'must be a number of 0 or more, or a percentage such as "25%"',
);

export const COUNT_OR_SHARE = all(
  COUNT_OR_PERCENT,
  must((field) => typeof field.value === 'number' || countOf(field) <= 100, 'must be at most 100%'),
);

export function maxLength(max: number): Rule {
  return must(({ text }) => text.length <= max, `must have at most ${max} characters`, 'Shorten it.');
}
