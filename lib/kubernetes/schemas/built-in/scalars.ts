// The scalar types of the tables, as Go's JSON decoder reads them.
import { remember } from '../../../values/collections';
import type { Tree } from '../../../values/json';

export interface Scalar {
  readonly fits: (value: Tree) => boolean;
  /** Completes "it must be ...". */
  readonly expected: string;
  /** What to do about a value of the right JSON type that does not fit. */
  readonly fix?: string;
}

const QUANTITY = /^([+-]?\d*\.?\d*)([numkMGTPE]|[KMGTPE]i|[eE][+-]?\d+)?$/;
const TIME =
  /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]?\d|2[0-3]):[0-5]\d:[0-5]\d([.,]\d+)?(Z|[-+]\d\d:\d\d)$/;

const isText = (value: Tree): value is string => typeof value === 'string';
const isInteger = (value: Tree, bits: number): boolean =>
  typeof value === 'number' && Number.isInteger(value) && value >= -(2 ** (bits - 1)) && value < 2 ** (bits - 1);

function isBase64(text: string): boolean {
  const joined = text.replace(/[\r\n]/g, '');
  return joined.length % 4 === 0 && !/[^A-Za-z0-9+/]/.test(joined.replace(/==?$/, ''));
}

export const SCALARS: Readonly<Record<string, Scalar>> = {
  any: { fits: () => true, expected: 'anything' },
  text: { fits: isText, expected: 'text' },
  flag: { fits: (value) => typeof value === 'boolean', expected: 'true or false' },
  number: { fits: (value) => typeof value === 'number', expected: 'a number' },
  int32: { fits: (value) => isInteger(value, 32), expected: 'a whole number of 32 bits' },
  int64: { fits: (value) => isInteger(value, 64), expected: 'a whole number' },
  intOrText: { fits: (value) => isText(value) || isInteger(value, 32), expected: 'a whole number or text' },
  quantity: {
    fits: (value) => typeof value === 'number' || (isText(value) && value !== '' && QUANTITY.test(value.trim())),
    expected: 'a quantity such as 500m, 2, 512Mi or 1G',
    fix: 'Use one of the units m, k, M, G, T, Ki, Mi, Gi and Ti, with no space before it and no B after it.',
  },
  time: {
    fits: (value) => isText(value) && TIME.test(value),
    expected: 'a time',
    fix: 'Write it as 2025-01-31T12:00:00Z.',
  },
  base64: {
    fits: (value) =>
      Array.isArray(value) ? value.every((byte) => isInteger(byte, 9)) : isText(value) && isBase64(value),
    expected: 'base64',
    fix: "Encode it, as Buffer.from(text).toString('base64') does.",
  },
};

// A model has few different quantities, and several rules read each.
const amounts = new Map<string, number>();

/** The size of a valid quantity. The API server rounds it up to a thousandth. */
export function amountOf(quantity: Tree | undefined): number {
  const text = String(quantity ?? 0);
  return amounts.get(text) ?? remember(amounts, text, () => parseAmount(text));
}

function parseAmount(text: string): number {
  const [, digits = '', unit = ''] = QUANTITY.exec(text.trim()) ?? [];
  const power = unit === '' ? 0 : 'num kMGTPE'.indexOf(unit.replace('K', 'k').charAt(0)) - 3;
  const scale = /\d/.test(unit) ? Number(`1${unit}`) : (unit.endsWith('i') ? 1024 : 1000) ** power;
  const thousandths = Number(((Number(digits) || 0) * scale * 1000).toPrecision(14));
  return (Math.sign(thousandths) * Math.ceil(Math.abs(thousandths))) / 1000;
}
