// The limits on the size of a whole object.
import { isMap } from '../values/json';
import type { ObjectViolation } from './violation';

const ETCD_LIMIT = 1.5 * 2 ** 20;

/** However the object is encoded, it is no smaller than its texts. */
function textBytes(value: unknown): number {
  if (typeof value === 'string') return Buffer.byteLength(value);
  if (!isMap(value) && !Array.isArray(value)) return 0;
  return Object.values(value).reduce<number>((sum, item) => sum + textBytes(item), 0);
}

export function sizeViolations(object: object): ObjectViolation[] {
  const size = textBytes(object);
  if (size <= ETCD_LIMIT) return [];
  const problem = `holds ${size} bytes of text, and etcd stores no object of more than 1.5 MiB`;
  return [{ check: 'object-schema', path: [], problem, fix: 'Split it, or keep large data in a volume.' }];
}

/** A client-side apply keeps a copy of the object in an annotation, and annotations hold 256 KiB in all. */
export function needsServerSideApply(json: string): boolean {
  // Go writes each of these characters as an escape of six.
  return Buffer.byteLength(json) + 5 * (json.match(/[<>&]/g)?.length ?? 0) > 200_000;
}
