import { codeOf, fromBytes, hex, isPrintable, percentEscape, runes } from '../bytes';
import { fail } from '../errors';
import { show, sprint, sprintf } from '../format';
import { joinText } from '../limits';
import { Complex, Dict, Int, List, STRING_MAP, Struct, deepEqual, func, int, isTrue, typeOf } from '../model';
import type { Func, Funcs, Value } from '../model';

const HTML: Readonly<Record<string, string>> = {
  '\0': '\xef\xbf\xbd',
  '"': '&#34;',
  "'": '&#39;',
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
};

function incompatible(a: Value, b: Value): never {
  fail(`incompatible types for comparison: ${typeOf(a)} and ${typeOf(b)}`);
}

function isNil(value: Value): boolean {
  return value === null || ((value instanceof List || value instanceof Dict) && value.isNil);
}

function equal(a: Value, b: Value): boolean {
  if (a instanceof Int && b instanceof Int) return a.value === b.value;
  if (a === null || b === null) return isNil(a) && isNil(b);
  if (a.constructor !== b.constructor) incompatible(a, b);
  if (a instanceof Complex) return deepEqual(a, b);
  if (isNil(a) || isNil(b)) return isNil(a) && isNil(b);
  if (a instanceof List || a instanceof Dict || (a instanceof Struct && a.text === undefined)) {
    fail(`non-comparable type ${typeOf(a)}. Use deepEqual`);
  }
  return a === b;
}

function less(a: Value, b: Value): boolean {
  if (a instanceof Int && b instanceof Int) return a.value < b.value;
  if (typeof a === 'number' && typeof b === 'number') return a < b;
  if (typeof a === 'string' && typeof b === 'string') return a < b;
  return typeOf(a) === typeOf(b) ? fail(`invalid type for comparison: ${typeOf(a)}`) : incompatible(a, b);
}

function index(item: Value, key: Value): Value {
  if (item instanceof Dict) {
    if (typeof key !== 'string') fail(`the key has type ${typeOf(key)}; should be string`);
    return item.entries.get(key) ?? (item.type === STRING_MAP ? '' : null);
  }
  if (typeof item !== 'string' && !(item instanceof List)) fail(`can't index item of type ${typeOf(item)}`);
  if (!(key instanceof Int)) fail(`cannot index slice/array with type ${typeOf(key)}`);
  const position = Number(key.value);
  if (position < 0 || position >= length(item)) fail(`index out of range: ${position}`);
  return item instanceof List ? (item.items[position] ?? null) : new Int(BigInt(item.charCodeAt(position)), 'uint8');
}

function length(item: Value): number {
  if (typeof item === 'string') return item.length;
  if (item instanceof List) return item.items.length;
  return item instanceof Dict ? item.entries.size : fail(`len of type ${typeOf(item)}`);
}

function escapeScript(rune: string): string {
  if ('\\\'"'.includes(rune)) return `\\${rune}`;
  const safe = rune.length === 1 ? rune >= ' ' && !'<>&='.includes(rune) : isPrintable(rune);
  return safe ? rune : `\\u${hex(codeOf(rune), 4).toUpperCase()}`;
}

function escapeQuery(rune: string): string {
  return rune === ' ' ? '+' : rune.replace(/[^\w.~-]/g, percentEscape);
}

function escaper(escape: (rune: string) => string): Func {
  return func('a*', (args) => joinText(runes(sprint(args.map((arg) => arg ?? '<no value>'))), '', escape));
}

/** The interpreter evaluates `and` and `or` itself, because it must skip the arguments after the deciding one. */
const SHORT_CIRCUIT = func('aa*', (first) => first);

/** The functions of `text/template`, except `slice`, which sprig replaces. */
export const BUILTINS: Funcs = {
  and: SHORT_CIRCUIT,
  or: SHORT_CIRCUIT,
  not: func('a', (value) => !isTrue(value)),
  eq: func('aa*', (a, others) =>
    others.length ? others.some((b) => equal(a, b)) : fail('missing argument for comparison'),
  ),
  ne: func('aa', (a, b) => !equal(a, b)),
  lt: func('aa', less),
  le: func('aa', (a, b) => less(a, b) || equal(a, b)),
  gt: func('aa', (a, b) => !less(a, b) && !equal(a, b)),
  ge: func('aa', (a, b) => !less(a, b)),
  len: func('a', (item) => int(length(item))),
  index: func('aa*', (item, keys) => keys.reduce(index, item ?? fail('index of untyped nil'))),
  call: func('aa*', (callee) => fail(`non-function of type ${typeOf(callee)}`)),
  print: func('a*', sprint),
  println: func('a*', (args) => `${joinText(args, ' ', show)}\n`),
  printf: func('sa*', sprintf),
  html: escaper((rune) => HTML[rune] ?? rune),
  js: escaper(escapeScript),
  urlquery: escaper(escapeQuery),
};

function kindOf(value: Value): string {
  if (value instanceof Struct) return value.type.startsWith('*') ? 'ptr' : 'struct';
  if (value instanceof List) return 'slice';
  if (value instanceof Dict) return 'map';
  return value === null ? 'invalid' : typeOf(value);
}

/** Sprig's functions for default values and for testing types. */
export const LOGIC: Funcs = {
  default: func('aa*', (fallback, [given = null]) => (isTrue(given) ? given : fallback)),
  empty: func('a', (value) => !isTrue(value)),
  coalesce: func('a*', (values) => values.find(isTrue) ?? null),
  all: func('a*', (values) => values.every(isTrue)),
  any: func('a*', (values) => values.some(isTrue)),
  ternary: func('aab', (yes, no, test) => (test ? yes : no)),
  fail: func('s', (message) => fail(fromBytes(message))),
  typeOf: func('a', typeOf),
  typeIs: func('sa', (type, value) => typeOf(value) === type),
  typeIsLike: func('sa', (type, value) => [type, `*${type}`].includes(typeOf(value))),
  kindOf: func('a', kindOf),
  kindIs: func('sa', (kind, value) => kindOf(value) === kind),
  deepEqual: func('aa', deepEqual),
};
