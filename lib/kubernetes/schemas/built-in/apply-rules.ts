// Runs the rules of each type on a decoded object, from the leaves up.
import { getKey } from '../../../values/json';
import { lazy } from '../../../values/lazy';
import type { ObjectViolation } from '../../violation';
import { attempt, type Field } from './field';
import { CONFIG_RULES } from './rules/config';
import { oneOf, type Rules } from './rules/makers';
import { METADATA_RULES, ownMetadata } from './rules/metadata';

// Most apps have only Namespaces, Secrets and ConfigMaps, and do not load the other rules.
const COMMON_RULES: Rules = { ...METADATA_RULES, ...CONFIG_RULES };
const otherRules = lazy(() => (require('./rules/all') as typeof import('./rules/all')).RULES);

/** Returns what the decoder has found in a whole object, and what the rules find. */
export function judge(object: Field): ObjectViolation[] {
  attempt(ownMetadata, object);
  applyRules(object);
  return object.review.violations;
}

function applyRules(field: Field): void {
  // The API server discards the status of a new object.
  if (field.open || (field.key === 'status' && field.type !== undefined)) return;
  const { review, type, allowed } = field;
  const rules = type === undefined ? undefined : (getKey(COMMON_RULES, type) ?? getKey(otherRules(), type));
  const wasLenient = review.lenient;
  for (const rule of rules ?? []) if ('early' in rule) attempt(rule, field);
  review.lenient ||= field.unenforced;
  field.children.forEach(applyRules);
  // The empty text stands for the default.
  if (allowed && (field.raw !== '' || typeof field.key === 'number')) oneOf(...allowed)(field);
  for (const rule of rules ?? []) if (!('early' in rule)) attempt(rule, field);
  review.lenient = wasLenient;
}
