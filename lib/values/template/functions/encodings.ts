import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import { spend } from '../limits';
import { func, type Func, type Funcs } from '../model';

const BASE32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';

function digest(algorithm: string): Func {
  return func('s', (text) => createHash(algorithm).update(text, 'latin1').digest('hex'));
}

/** A zlib stream ends with the Adler-32 checksum of its content. */
function adler32(text: string): string {
  return String(deflateSync(Buffer.from(text, 'latin1'), { level: 0 }).subarray(-4).readUInt32BE());
}

/** Regroups the bits of numbers into numbers of another width. Leftover bits are dropped, or padded with zeros. */
function regroup(numbers: Iterable<number>, from: number, to: number, fill: boolean): number[] {
  const groups: number[] = [];
  let [buffer, bits] = [0, 0];
  for (const number of numbers) {
    buffer = ((buffer << from) | number) & 0xffff;
    for (bits += from; bits >= to; bits -= to) groups.push((buffer >> (bits - to)) & ((1 << to) - 1));
  }
  if (fill && bits > 0) groups.push((buffer << (to - bits)) & ((1 << to) - 1));
  spend(groups.length >> 1);
  return groups;
}

function encode32(text: string): string {
  const digits = regroup(Buffer.from(text, 'latin1'), 8, 5, true).map((digit) => BASE32.charAt(digit));
  return digits.join('').padEnd(Math.ceil(digits.length / 8) * 8, '=');
}

// For invalid input, sprig's decoders return Go's error message as their result.

function decode32(written: string): string {
  const text = written.replace(/[\r\n]/g, '');
  const illegal = (offset: number): string => `illegal base32 data at input byte ${offset}`;
  const end = text.search(/[^A-Z2-7]|$/);
  const used = end % 8;
  if (end === text.length) {
    if (used > 0) return illegal(end - used);
  } else {
    if (text[end] !== '=' || used < 2 || text.length - end > 8) return illegal(end);
    if (text.length - end < 8 - used) return illegal(text.length);
    const stray = text.slice(end, end + 8 - used).search(/[^=]/);
    if (stray >= 0) return illegal(end + stray - 1);
    if (used === 3 || used === 6) return illegal(end);
  }
  const digits = [...text.slice(0, end)].map((digit) => BASE32.indexOf(digit));
  return Buffer.from(regroup(digits, 5, 8, false)).toString('latin1');
}

function base64Mistake(text: string): number | undefined {
  const end = text.search(/[^A-Za-z\d+/\r\n]|$/);
  const used = text.slice(0, end).replace(/[\r\n]/g, '').length % 4;
  const skipBreaks = (from: number): number => from + text.slice(from).search(/[^\r\n]|$/);
  if (end === text.length) return used === 0 ? undefined : end - used;
  if (text[end] !== '=' || used < 2) return end;
  let next = skipBreaks(end + 1);
  if (used === 2) {
    if (text[next] !== '=') return next === text.length ? next : next - 1;
    next = skipBreaks(next + 1);
  }
  return next < text.length ? next : undefined;
}

function decode64(text: string): string {
  const offset = base64Mistake(text);
  return offset === undefined
    ? Buffer.from(text, 'base64').toString('latin1')
    : `illegal base64 data at input byte ${offset}`;
}

export const ENCODINGS: Funcs = {
  b64enc: func('s', (text) => Buffer.from(text, 'latin1').toString('base64')),
  b64dec: func('s', decode64),
  b32enc: func('s', encode32),
  b32dec: func('s', decode32),
  sha1sum: digest('sha1'),
  sha256sum: digest('sha256'),
  sha512sum: digest('sha512'),
  adler32sum: func('s', adler32),
};
