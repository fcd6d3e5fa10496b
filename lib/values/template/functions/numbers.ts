import { parseFloat64 } from '../../go-float';
import { fail } from '../errors';
import { shortestDecimal } from '../floats';
import { show } from '../format';
import { spend } from '../limits';
import { parseInteger } from '../literals';
import { Int, List, func, int, type Func, type Funcs, type Value } from '../model';

/** `units` times ten to the power of `exponent`. sprig calculates in decimal, so that 0.1 + 0.2 is 0.3. */
type Decimal = readonly [units: bigint, exponent: number];

const QUOTIENT_PLACES = 16;

/** A value that cannot be read as a number counts as zero. */
export function toInteger(value: Value): bigint {
  if (value instanceof Int) return BigInt.asIntN(64, value.value);
  if (typeof value === 'string') return parseInteger(value) ?? 0n;
  if (typeof value === 'number') return Math.abs(value) < 2 ** 63 ? BigInt(Math.trunc(value)) : -(2n ** 63n);
  return value === true ? 1n : 0n;
}

function toFloat(value: Value): number {
  if (typeof value === 'number') return value;
  return typeof value === 'string' ? (parseFloat64(value) ?? 0) : Number(toInteger(value));
}

function int64(value: bigint): Int {
  return new Int(BigInt.asIntN(64, value), 'int64');
}

function divisor(value: bigint): bigint {
  return value === 0n ? fail('division by zero') : value;
}

function foldIntegers(step: (a: bigint, b: bigint) => bigint): Func {
  return func('aa*', (first, rest) =>
    rest.reduce<Int>((a, b) => int64(step(a.value, toInteger(b))), int64(toInteger(first))),
  );
}

function toDecimal(value: Value): Decimal {
  const number = toFloat(value);
  if (!Number.isFinite(number)) fail('the number is not finite');
  const { digits, point } = shortestDecimal(Math.abs(number));
  return [BigInt(digits) * (number < 0 ? -1n : 1n), point - digits.length];
}

function scale(units: bigint, places: number): bigint {
  spend(Math.abs(places));
  return units * 10n ** BigInt(Math.max(places, 0));
}

function add([a, x]: Decimal, [b, y]: Decimal): Decimal {
  return [scale(a, x - y) + scale(b, y - x), Math.min(x, y)];
}

function divide([a, x]: Decimal, [b, y]: Decimal): Decimal {
  const shift = x - y + QUOTIENT_PLACES;
  const doubled = (2n * scale(a, shift)) / scale(divisor(b), -shift);
  return [(doubled + (doubled < 0n ? -1n : 1n)) / 2n, -QUOTIENT_PLACES];
}

function foldDecimals(first: Value, rest: readonly Value[], step: (a: Decimal, b: Decimal) => Decimal): number {
  spend(rest.length ** 2);
  return Number(rest.map(toDecimal).reduce(step, toDecimal(first)).join('e'));
}

function round(value: Value, places: number, [threshold = 0.5]: number[]): number {
  const power = Number(`1e${places}`);
  const scaled = power * toFloat(value);
  return (scaled % 1 >= threshold ? Math.ceil(scaled) : Math.floor(scaled)) / power;
}

function steps(start: number, stop: number, step: number): number[] {
  const length = step === 0 ? 0 : Math.max(0, Math.ceil((stop - start) / step));
  spend(2 * length);
  return Array.from({ length }, (_, index) => start + index * step);
}

function untilStep(start: number, stop: number, step: number): List {
  return new List(steps(start, stop, step).map(int), '[]int');
}

function sequence(bounds: number[]): string {
  const end = bounds.at(-1);
  if (end === undefined || bounds.length > 3) return '';
  const [start = 1, step] = bounds.slice(0, -1);
  const direction = end < start ? -1 : 1;
  return steps(start, end + direction, step ?? direction).join(' ');
}

function atoi(text: string): Int {
  const [, sign, digits] = /^([+-]?)(\d+)$/.exec(text) ?? [];
  if (digits === undefined) return int(0);
  return int(parseInteger(sign + digits.replace(/^0+(?=\d)/, '')) ?? (sign === '-' ? -(2n ** 63n) : 2n ** 63n - 1n));
}

function fromOctal(text: string): Int {
  return int64(/^[+-]?[0-7]+$/.test(text) ? (parseInteger(text.replace(/\d/, '0$&')) ?? 0n) : 0n);
}

function duration(value: Value): string {
  const readable =
    typeof value === 'string' ? atoi(value) : value instanceof Int && value.type === 'int64' ? value : int(0);
  const seconds = readable.value < 0n ? -readable.value : readable.value;
  const hours = seconds >= 3600n ? `${seconds / 3600n}h` : '';
  const minutes = seconds >= 60n ? `${(seconds / 60n) % 60n}m` : '';
  return `${readable.value < 0n ? '-' : ''}${hours}${minutes}${seconds % 60n}s`;
}

export const NUMBERS: Funcs = {
  int: func('a', (value) => int(toInteger(value))),
  int64: func('a', (value) => int64(toInteger(value))),
  float64: func('a', toFloat),
  atoi: func('s', atoi),
  toDecimal: func('a', (value) => fromOctal(show(value))),
  duration: func('a', duration),
  add: func('a*', (values) => int64(values.reduce<bigint>((sum, value) => sum + toInteger(value), 0n))),
  add1: func('a', (value) => int64(toInteger(value) + 1n)),
  sub: func('aa', (a, b) => int64(toInteger(a) - toInteger(b))),
  div: func('aa', (a, b) => int64(toInteger(a) / divisor(toInteger(b)))),
  mod: func('aa', (a, b) => int64(toInteger(a) % divisor(toInteger(b)))),
  mul: foldIntegers((a, b) => a * b),
  max: foldIntegers((a, b) => (b > a ? b : a)),
  min: foldIntegers((a, b) => (b < a ? b : a)),
  addf: func('a*', (values) => foldDecimals(0, values, add)),
  add1f: func('a', (value) => foldDecimals(value, [1], add)),
  subf: func('aa*', (first, rest) => foldDecimals(first, rest, (a, [b, y]) => add(a, [-b, y]))),
  mulf: func('aa*', (first, rest) => foldDecimals(first, rest, ([a, x], [b, y]) => [a * b, x + y])),
  divf: func('aa*', (first, rest) => foldDecimals(first, rest, divide)),
  maxf: func('aa*', (first, rest) => rest.map(toFloat).reduce((a, b) => Math.max(a, b), toFloat(first))),
  minf: func('aa*', (first, rest) => rest.map(toFloat).reduce((a, b) => Math.min(a, b), toFloat(first))),
  ceil: func('a', (value) => Math.ceil(toFloat(value))),
  floor: func('a', (value) => Math.floor(toFloat(value))),
  round: func('aif*', round),
  until: func('i', (count) => untilStep(0, count, Math.sign(count))),
  untilStep: func('iii', untilStep),
  seq: func('i*', sequence),
};
