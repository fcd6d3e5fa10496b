const DIGITS = String.raw`\d+(?:_\d+)*`;
const DECIMAL = new RegExp(String.raw`^[+-]?(?:${DIGITS}(?:\.(?:${DIGITS})?)?|\.${DIGITS})(?:e[+-]?${DIGITS})?$`, 'i');
const HEXADECIMAL = /^([+-]?)0x((?:_?[\da-f])*)(?:\.((?:[\da-f](?:_?[\da-f])*)?))?p([+-]?\d+(?:_\d+)*)$/i;

/** Go's `strconv.ParseFloat`, with `undefined` where it fails. */
export function parseFloat64(text: string): number | undefined {
  if (/^nan$/i.test(text)) return NaN;
  if (/^[+-]?inf(inity)?$/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  const number = DECIMAL.test(text) ? Number(text.replaceAll('_', '')) : hexadecimal(text);
  return Number.isFinite(number) ? number : undefined;
}

function hexadecimal(text: string): number {
  if (!HEXADECIMAL.test(text)) return NaN;
  const [, sign, whole = '', fraction = '', exponent] = HEXADECIMAL.exec(text.replaceAll('_', '')) ?? [];
  return (sign === '-' ? -1 : 1) * parseInt(whole + fraction, 16) * 2 ** (Number(exponent) - 4 * fraction.length);
}
