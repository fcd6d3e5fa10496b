import { isIP } from 'node:net';
import { lazy } from '../values/lazy';

const ipaddr = lazy(() => require('ipaddr.js') as typeof import('ipaddr.js'));

/** Consecutive IP addresses, with both ends included. */
export interface AddressRange {
  readonly bits: 32 | 128;
  readonly first: bigint;
  readonly last: bigint;
}

export function parseAddress(text: string): AddressRange | undefined {
  // ipaddr.js alone would accept 10.1, 010.0.0.1 and a zone, all of which Go refuses.
  const version = text.includes('%') ? 0 : isIP(text);
  if (version === 0) return undefined;
  const bytes = ipaddr().parse(text).toByteArray();
  const value = bytes.reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  return { bits: version === 4 ? 32 : 128, first: value, last: value };
}

export function parseCidr(text: string): AddressRange | undefined {
  const [, base = '', prefix] = /^(.+)\/(0|[1-9]\d{0,2})$/.exec(text) ?? [];
  const address = parseAddress(base);
  if (!address || Number(prefix) > address.bits) return undefined;
  const hostMask = (1n << BigInt(address.bits - Number(prefix))) - 1n;
  return { bits: address.bits, first: address.first & ~hostMask, last: address.first | hostMask };
}

/** A CIDR, or `first-last`. */
export function parseRange(text: string): AddressRange | undefined {
  const ends = text.split('-');
  if (ends.length !== 2) return parseCidr(text);
  const [from, to] = ends.map((end) => parseAddress(end.trim()));
  if (!from || from.bits !== to?.bits || from.first > to.first) return undefined;
  return { ...from, last: to.last };
}

export function overlap(a: AddressRange, b: AddressRange): boolean {
  return a.bits === b.bits && a.first <= b.last && b.first <= a.last;
}

/** The fewest CIDRs that cover exactly the range. */
export function toCidrs({ bits, first, last }: AddressRange): string[] {
  const cidrs: string[] = [];
  for (let start = first; start <= last;) {
    let hostBits = 0n;
    while (start % (2n << hostBits) === 0n && start + (2n << hostBits) - 1n <= last) hostBits++;
    const bytes = Array.from({ length: bits / 8 }, (_, i) => Number((start >> BigInt(bits - 8 * (i + 1))) & 255n));
    cidrs.push(`${ipaddr().fromByteArray(bytes).toString()}/${bits - Number(hostBits)}`);
    start += 1n << hostBits;
  }
  return cidrs;
}
