import { fromBytes } from '../bytes';
import { fail } from '../errors';
import { Dict, List, Struct, deepEqual, func, isTrue, typeOf, type Funcs, type Value } from '../model';

function kindOf(value: Value): string {
  if (value instanceof Struct) return value.type.startsWith('*') ? 'ptr' : 'struct';
  if (value instanceof List) return 'slice';
  if (value instanceof Dict) return 'map';
  return value === null ? 'invalid' : typeOf(value);
}

/** Defaults, and tests of types. */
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
