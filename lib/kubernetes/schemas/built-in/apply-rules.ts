// Runs the rules of each type on a decoded object, from the leaves up.
import { remember } from '../../../values/collections';
import { getKey } from '../../../values/json';
import { lazy } from '../../../values/lazy';
import type { ObjectViolation } from '../../violation';
import { attempt, type Field, type Rule } from './field';
import { CONFIG_RULES } from './rules/config';
import { oneOf, type Rules } from './rules/makers';
import { METADATA_RULES, ownMetadata } from './rules/metadata';

// Most apps have only Namespaces, Secrets and ConfigMaps, and do not load the other rules.
const COMMON_RULES: Rules = { ...METADATA_RULES, ...CONFIG_RULES };
const otherRules = lazy(() => (require('./rules/all') as typeof import('./rules/all')).RULES);

type Stages = readonly [early: readonly Rule[], late: readonly Rule[]];

const NO_RULES: Stages = [[], []];
const stages = new Map<string, Stages>();

/** Returns what the decoder has found in a whole object, and what the rules find. */
export function judge(object: Field): ObjectViolation[] {
  attempt(ownMetadata, object);
  applyRules(object);
  return object.review.violations;
}

/** The rules of a type that run before those of its fields, and the others. */
function stagesOf(type: string): Stages {
  const rules = getKey(COMMON_RULES, type) ?? getKey(otherRules(), type) ?? [];
  return [rules.filter((rule) => 'early' in rule), rules.filter((rule) => !('early' in rule))];
}

function applyRules(field: Field): void {
  const { review, type, allowed, raw } = field;
  if (field.open || (typeof raw !== 'object' && !allowed)) return;
  // The API server discards the status of a new object.
  if (field.key === 'status' && type !== undefined) return;
  const [early, late] =
    type === undefined ? NO_RULES : (stages.get(type) ?? remember(stages, type, () => stagesOf(type)));
  const wasLenient = review.lenient;
  for (const rule of early) attempt(rule, field);
  review.lenient ||= field.unenforced;
  for (const child of field.children) applyRules(child);
  // Outside a list, the empty text stands for the default.
  if (allowed && !allowed.includes(field.text) && (raw !== '' || typeof field.key === 'number'))
    oneOf(...allowed)(field);
  for (const rule of late) attempt(rule, field);
  review.lenient = wasLenient;
}
