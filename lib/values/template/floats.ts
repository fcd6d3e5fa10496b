/** A number as `0.digits` times ten to the power of `point`. Zero has no digits. */
interface Decimal {
  readonly digits: string;
  readonly point: number;
}

const ZERO: Decimal = { digits: '', point: 0 };

export function shortestDecimal(magnitude: number): Decimal {
  if (magnitude === 0) return ZERO;
  const [mantissa = '', exponent] = magnitude.toExponential().split('e');
  return { digits: mantissa.replace('.', ''), point: Number(exponent) + 1 };
}

/** Rounds ties to the even digit, as Go does. JavaScript would round them up. */
function roundedDecimal(magnitude: number, keep: (point: number) => number): Decimal {
  if (magnitude === 0) return ZERO;
  let doublings = 0;
  for (; !Number.isInteger(magnitude); doublings++) magnitude *= 2;
  const exact = (BigInt(magnitude) * 5n ** BigInt(doublings)).toString();
  const point = exact.length - doublings;
  const count = Math.min(keep(point), exact.length);
  if (count < 0) return ZERO;
  let kept = BigInt(exact.slice(0, count));
  const dropped = exact.slice(count);
  if (/^50*$/.test(dropped) ? kept % 2n === 1n : dropped > '5') kept++;
  if (kept === 0n) return ZERO;
  const digits = kept.toString();
  return { digits: digits.replace(/0+$/, ''), point: point + digits.length - count };
}

function scientific({ digits, point }: Decimal, places: number): string {
  const exponent = digits ? point - 1 : 0;
  const fraction = places > 0 ? `.${digits.slice(1).padEnd(places, '0')}` : '';
  return `${digits[0] ?? '0'}${fraction}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

function positional({ digits, point }: Decimal, places: number): string {
  const whole = point > 0 ? digits.slice(0, point).padEnd(point, '0') : '0';
  const fraction = point < 0 ? '0'.repeat(-point) + digits : digits.slice(point);
  return places > 0 ? `${whole}.${fraction.padEnd(places, '0')}` : whole;
}

/** Go's `strconv.FormatFloat` for a finite number without a sign. `keepZeros` is the `#` flag of `%g`. */
export function formatFloat(magnitude: number, style: string, precision?: number, keepZeros = false): string {
  const places = precision ?? 6;
  if (style === 'e' || style === 'f') {
    const rounded = roundedDecimal(magnitude, (point) => places + (style === 'e' ? 1 : point));
    return style === 'e' ? scientific(rounded, places) : positional(rounded, places);
  }
  const significant = Math.max(places, 1);
  const decimal = precision === undefined ? shortestDecimal(magnitude) : roundedDecimal(magnitude, () => significant);
  const count = Math.max(decimal.digits.length, keepZeros ? significant : 0);
  if (decimal.point < -3 || decimal.point > significant) return scientific(decimal, count - 1);
  return positional(decimal, count - (decimal.digits ? decimal.point : 1));
}
