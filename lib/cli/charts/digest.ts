import { createHash } from 'node:crypto';
import { compareText, isMap } from '../../values/json';

/** The SHA-256, in hex. */
export function digestOf(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('hex');
}

/** The same text for the same data, whatever the order of its keys. */
export function sortedJson(data: unknown): string {
  return JSON.stringify(data, (_, value: unknown) =>
    isMap(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b))) : value,
  );
}
