import { fail } from './errors';
import { ANY_MAP, Dict, Int, typeOf, type Func, type Value } from './model';
import type { Operand } from './syntax';

const TYPES: Readonly<Record<string, string>> = { b: 'bool', d: ANY_MAP, f: 'float64', i: 'int', s: 'string' };

export function checkArity(name: string, { fixed, variadic }: Func, count: number): void {
  if (variadic ? count >= fixed.length : count === fixed.length) return;
  fail(`wrong number of args for ${name}: want ${variadic ? 'at least ' : ''}${fixed.length} got ${count}`);
}

/** Fits a value to a parameter. Go converts number constants and nothing else, not even an int64 to an int. */
export function toArgument(name: string, parameter: string, value: Value, source: Operand | undefined): unknown {
  const wanted = TYPES[parameter];
  if (wanted === undefined) return value;
  if (typeOf(value) === wanted) return value instanceof Int ? Number(value.value) : value;
  if (source?.kind === 'constant') {
    if (parameter === 'i' && Number.isSafeInteger(value)) return value;
    if (parameter === 'f' && value instanceof Int) return Number(value.value);
  }
  // A null read straight from a map is still wrapped in an interface, which Go does not take for a nil map.
  if (parameter === 'd' && value === null && source?.kind !== 'chain') return new Dict(new Map(), ANY_MAP, true);
  const hint = parameter === 'i' ? '. Convert it with int' : parameter === 's' ? '. Convert it with toString' : '';
  return fail(`wrong type for an argument of ${name}: expected ${wanted}; got ${typeOf(value)}${hint}`);
}
