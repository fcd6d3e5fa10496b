// The rules of JSON Schema that look at one value alone: its size, its range and the form of its text.
import type { RE2JS } from 're2js';
import { remember } from '../../values/collections';
import { isMap, same, type Tree } from '../../values/json';
import { lazy } from '../../values/lazy';
import type { Keywords } from './json-schema-types';

/** Each pattern takes at least what Helm takes. Other formats are not checked. */
export const FORMATS = new Map<string, RegExp>([
  ['date', /^\d{4}-\d\d-\d\d$/],
  ['date-time', /^\d{4}-\d\d-\d\dt\d\d:\d\d:\d\d(\.\d+)?(z|[+-]\d\d:\d\d)$/i],
  ['duration', /^P[\dYMWDTHS]+$/],
  ['email', /^.*@.+$/],
  ['hostname', /^[a-z\d]([a-z\d.-]*[a-z\d.])?$/i],
  ['ipv4', /^((25[0-5]|2[0-4]\d|1?\d?\d)(\.(?!$)|$)){4}$/],
  ['ipv6', /^[\da-f]*:[\da-f:.]+$/i],
  ['uri', /^[a-z][a-z\d+.-]*:/i],
  ['uuid', /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i],
]);

const re2 = lazy(() => (require('re2js') as typeof import('re2js')).RE2JS);
const compiled = new Map<string, RE2JS>();

/** Helm matches with Go's engine. Throws if that cannot read the pattern. */
export function goRegExp(pattern: string): RE2JS {
  return remember(compiled, pattern, () => re2().compile(pattern));
}

export function matches(pattern: string, text: string): boolean {
  return goRegExp(pattern).matcher(text).find();
}

/** The first such rule that the value breaks, in words that follow its path. */
export function brokenLimit(schema: Keywords, value: Tree): string | undefined {
  if (typeof value === 'number') {
    const { minimum, maximum, exclusiveMinimum = -Infinity, exclusiveMaximum = Infinity, multipleOf } = schema;
    if (value <= exclusiveMinimum) return `must be more than ${exclusiveMinimum}`;
    if (value >= exclusiveMaximum) return `must be less than ${exclusiveMaximum}`;
    // Helm divides decimals exactly, so 0.3 is a multiple of 0.1.
    if (multipleOf && Number((value / multipleOf).toPrecision(15)) % 1) return `must be a multiple of ${multipleOf}`;
    return outside(value, minimum, maximum);
  }
  if (typeof value === 'string') {
    const { pattern, format = '', minLength, maxLength } = schema;
    if (pattern && !matches(pattern, value)) return `must match the pattern ${pattern}`;
    if (FORMATS.get(format)?.test(value) === false) return `must have the format "${format}"`;
    return (minLength ?? maxLength) === undefined
      ? undefined
      : outside([...value].length, minLength, maxLength, 'character');
  }
  if (Array.isArray(value)) {
    const repeats = schema.uniqueItems && value.some((item, at) => value.findIndex((it) => same(it, item)) < at);
    return repeats ? 'must not repeat an item' : outside(value.length, schema.minItems, schema.maxItems, 'item');
  }
  return isMap(value)
    ? outside(Object.keys(value).length, schema.minProperties, schema.maxProperties, 'key')
    : undefined;
}

export function outside(count: number, least = -Infinity, most = Infinity, noun?: string): string | undefined {
  if (count >= least && count <= most) return undefined;
  const [side, limit] = count < least ? ['least', least] : ['most', most];
  return noun ? `must have at ${side} ${limit} ${noun}${limit === 1 ? '' : 's'}` : `must be at ${side} ${limit}`;
}
