import { compareText } from '../values/json';
import { LABEL_PREFIX, type Labels } from './types';

/** A selector matches an AddonValue exactly when their labels give the same key. */
export function labelKey(labels: Labels | undefined): string {
  const counted = Object.entries(labels ?? {}).filter(([name]) => name.startsWith(LABEL_PREFIX));
  // Labels are indexed before they are checked, and `String` throws on some maps.
  const text = (value: unknown): unknown => (typeof value === 'object' ? value : String(value));
  return JSON.stringify(counted.sort(([a], [b]) => compareText(a, b)).map(([name, value]) => [name, text(value)]));
}
