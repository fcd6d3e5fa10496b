// How the operator compares what it read with a criterion's value.
import { remember } from '../values/collections';
import { parseFloat64 } from '../values/go-float';
import { same, type Json } from '../values/json';
import { lazy } from '../values/lazy';

const re2 = lazy(() => (require('re2js') as typeof import('re2js')).RE2JS);

/** The value as a number, if it is one or if Go's `ParseFloat` accepts its text. */
export function numberIn(value: Json | undefined): number | undefined {
  if (typeof value === 'number') return value;
  return typeof value === 'string' ? parseFloat64(value) : undefined;
}

/**
 * Two values that both look like numbers are compared as numbers. That does not apply inside a list or a map.
 * @param fromSource Go reads a source's whole numbers as integers and a criterion's as floats, so inside a list or a
 * map they never equal each other.
 */
export function equal(actual: Json, expected: Json, fromSource: boolean): boolean {
  if (actual === expected) return true;
  const number = numberIn(actual);
  if (number !== undefined) return number === numberIn(expected);
  return same(actual, expected) && !(fromSource && holdsInteger(actual));
}

function holdsInteger(value: Json): boolean {
  if (typeof value === 'number') return Number.isInteger(value) && Math.abs(value) < 2 ** 63;
  return typeof value === 'object' && value !== null && Object.values(value).some(holdsInteger);
}

const patterns = new Map<string, (text: string) => boolean>();

/** An unanchored RE2 search. A value that is not text is used as its JSON. Throws if the pattern is invalid. */
export function matcher(value: Json): (text: string) => boolean {
  const pattern = typeof value === 'string' ? value : value === null ? '' : JSON.stringify(value);
  return remember(patterns, pattern, () => {
    try {
      const compiled = re2().compile(pattern);
      return (text) => compiled.matcher(text).find();
    } catch (cause) {
      const why = (cause as Error).message;
      throw new Error(`${JSON.stringify(pattern)} is not a valid RE2 pattern (${why}).`, { cause });
    }
  });
}
