import { isMap } from './json';
import { quoteText } from './quoting';

/** A value for a message. `field` is the key or the path that held it. */
export function describe(value: unknown, field?: string): string {
  if (typeof value === 'string') return quoteText(value, field);
  if (typeof value === 'function' || typeof value === 'symbol' || typeof value === 'bigint') return `a ${typeof value}`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return 'a list';
  return isMap(value) ? 'an object' : `an instance of ${value.constructor?.name}`;
}

export function messageOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'message' in error ? String(error.message) : String(error);
}
