// Go measures, cuts and orders strings by byte. So the interpreter's strings hold UTF-8, one byte per character.

const NOT_ASCII = /[\u0080-\uffff]/;
const RUNE =
  /[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|\xf4[\x80-\x8f]|[\xf1-\xf3][\x80-\xbf])[\x80-\xbf]{2}|[^]/g;

export function toBytes(text: string): string {
  return NOT_ASCII.test(text) ? Buffer.from(text, 'utf8').toString('latin1') : text;
}

export function fromBytes(bytes: string): string {
  return NOT_ASCII.test(bytes) ? Buffer.from(bytes, 'latin1').toString('utf8') : bytes;
}

/** The bytes of each character. A byte that is not valid UTF-8 stands alone. */
export function runes(bytes: string): string[] {
  return NOT_ASCII.test(bytes) ? (bytes.match(RUNE) ?? []) : bytes.split('');
}

export function isStrayByte(rune: string): boolean {
  return rune.length === 1 && rune >= '\x80';
}

export function runeBytes(code: number): string {
  return toBytes(code >= 0 && code <= 0x10ffff ? String.fromCodePoint(code) : '\ufffd');
}

export function codeOf(rune: string): number {
  return fromBytes(rune).codePointAt(0) ?? 0;
}

export function hex(code: number, digits: number): string {
  return code.toString(16).padStart(digits, '0');
}

/** One byte as a URL spells it. */
export function percentEscape(byte: string): string {
  return `%${hex(byte.charCodeAt(0), 2).toUpperCase()}`;
}

/** Go's `unicode.IsPrint`. */
export function isPrintable(rune: string): boolean {
  return /^[\p{L}\p{M}\p{N}\p{P}\p{S} ]$/u.test(fromBytes(rune));
}

/** The letters of Go's escapes for the character codes 7 to 13. */
export const ESCAPE_LETTERS = 'abtnvfr';

/** Go's `strconv.Quote`. */
export function quote(bytes: string, mark = '"', asciiOnly = false): string {
  if (!/[^ !#-&(-[\]-~]/.test(bytes)) return mark + bytes + mark;
  const escaped = runes(bytes).map((rune) => {
    if (rune === mark || rune === '\\') return `\\${rune}`;
    if (rune >= ' ' && rune <= '~') return rune;
    if (rune.length === 1) {
      const code = rune.charCodeAt(0);
      return `\\${ESCAPE_LETTERS[code - 7] ?? `x${hex(code, 2)}`}`;
    }
    if (!asciiOnly && isPrintable(rune)) return rune;
    const code = codeOf(rune);
    return code > 0xffff ? `\\U${hex(code, 8)}` : `\\u${hex(code, 4)}`;
  });
  return mark + escaped.join('') + mark;
}

/** Trims the parts that pass a test from both ends. A regular expression would take quadratic time. */
export function trimWhere(parts: readonly string[], test: (part: string) => boolean): string {
  const first = parts.findIndex((part) => !test(part));
  return first < 0 ? '' : parts.slice(first, parts.findLastIndex((part) => !test(part)) + 1).join('');
}
