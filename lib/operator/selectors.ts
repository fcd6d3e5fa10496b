import { compareText } from '../values/json';
import { LABEL_PREFIX, type Labels } from './types';

/** The same for a selector and a value exactly when the one matches the other. */
export function labelKey(labels: Labels | undefined): string {
  const counted = Object.entries(labels ?? {}).filter(([name]) => name.startsWith(LABEL_PREFIX));
  // Labels are indexed before they are checked, and `String` throws on some maps.
  const text = (value: unknown): unknown => (typeof value === 'object' ? value : String(value));
  return JSON.stringify(counted.sort(([a], [b]) => compareText(a, b)).map(([name, value]) => [name, text(value)]));
}
