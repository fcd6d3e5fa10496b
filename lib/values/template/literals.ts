import { parseFloat64 } from '../go-float';
import { ESCAPE_LETTERS, codeOf, runeBytes, runes, toBytes } from './bytes';
import { fail } from './errors';
import { Complex, int, type Value } from './model';

const INTEGER = /^[+-]?(?:0x(?:_?[\da-f])+|0b(?:_?[01])+|0o(?:_?[0-7])+|0(?:_?[0-7])*|[1-9](?:_?\d)*)$/i;
const ESCAPE = /\\(?:x([\da-fA-F]{2})|([0-3][0-7]{2})|u([\da-fA-F]{4})|U([\da-fA-F]{8})|([^]))/g;

/** Go's `strconv.ParseInt` with the base taken from the prefix. */
export function parseInteger(text: string): bigint | undefined {
  if (text.length > 200 || !INTEGER.test(text)) return undefined;
  const magnitude = BigInt(text.replace(/[+_-]/g, '').replace(/^0(?=\d)/, '0o'));
  const value = text.startsWith('-') ? -magnitude : magnitude;
  return BigInt.asIntN(64, value) === value ? value : undefined;
}

export function numberLiteral(text: string): Value {
  const illegal = (): never => fail(`illegal number syntax: ${text}`);
  if (text.endsWith('i')) {
    const split = Math.max(0, text.search(/(?<=[^eEpP])[+-]/));
    const real = split ? parseFloat64(text.slice(0, split)) : 0;
    return new Complex(real ?? illegal(), parseFloat64(text.slice(split, -1)) ?? illegal());
  }
  const whole = parseInteger(text);
  if (whole !== undefined) return /^[+-]0x.*e/i.test(text) ? Number(whole) : int(whole);
  const value = parseFloat64(text) ?? illegal();
  return /[.ep]/i.test(text) ? value : fail(`integer overflow: ${text}`);
}

export function stringLiteral(text: string): string {
  const body = toBytes(text.slice(1, -1));
  if (text.startsWith('`')) return body.replaceAll('\r', '');
  return body.replace(ESCAPE, (escape, byte?: string, octal?: string, short?: string, long?: string, letter = '') => {
    if (byte ?? octal) return String.fromCharCode(byte ? parseInt(byte, 16) : parseInt(octal ?? '', 8));
    const code = parseInt(short ?? long ?? '', 16);
    if (code < 0xd800 || (code > 0xdfff && code <= 0x10ffff)) return runeBytes(code);
    if (letter === '\\' || letter === text[0]) return letter;
    if (letter && ESCAPE_LETTERS.includes(letter)) return String.fromCharCode(7 + ESCAPE_LETTERS.indexOf(letter));
    return fail(`invalid escape ${escape} in a string. Double the backslash, or use backquotes`);
  });
}

export function characterLiteral(text: string): Value {
  const [rune, ...rest] = runes(stringLiteral(text));
  if (rune === undefined || rest.length > 0) fail(`malformed character constant ${text}. Strings take double quotes`);
  return int(rune.length === 1 ? rune.charCodeAt(0) : codeOf(rune));
}
