import type { TreeMap } from '../../values/json';
import type { ObjectViolation } from '../violation';
import { judge } from './built-in/apply-rules';
import { decode } from './built-in/decode';
import { Field, type Review } from './built-in/field';
import { versionsOf } from './built-in/versions';

/** Judges the `metadata` of an object of any kind: its fields, formats and sizes. A missing name is no violation. */
export function metadataViolations(object: TreeMap): ObjectViolation[] {
  const review: Review = { cluster: versionsOf(undefined), violations: [], lenient: false };
  const root = new Field(review, undefined, '', object);
  decode(review, root, 'metadata', object.metadata ?? null, 'ObjectMeta');
  return judge(root);
}
