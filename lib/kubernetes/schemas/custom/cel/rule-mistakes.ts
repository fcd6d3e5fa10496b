// Finds the mistakes for which the API server refuses a CRD's CEL rule. Types and the limit on cost are not checked.
import type { TreeMap } from '../../../../values/json';
import { fieldOf, OBJECT_FIELDS, textOf, type Schema } from '../schema';
import { offer } from '../unknown-names';
import { compile, fieldPathOf } from './rules';
import { escapedNames } from './values';

type Mistake = readonly [key: string, problem: string, fix: string];

const REASONS = ['FieldValueInvalid', 'FieldValueForbidden', 'FieldValueRequired', 'FieldValueDuplicate'];

/** @param hasOldSelf Whether an update can tell which old value belongs to the schema. */
export function ruleMistakes(rule: TreeMap, schema: Schema, hasOldSelf: boolean, isRoot: boolean): Mistake[] {
  const found = ['rule', 'messageExpression'].flatMap((key): Mistake[] => {
    const { syntaxError, unknownVariable, selections = [] } = compile(textOf(rule[key]) ?? 'true');
    if (syntaxError !== undefined) return [[key, `is not valid CEL: ${syntaxError}`, 'Correct it.']];
    if (unknownVariable !== undefined)
      return [[key, `has no variable \`${unknownVariable}\``, 'Start each path with `self`.']];
    return selections.flatMap((fields) => unknownSelection(key, fields, schema, isRoot)).slice(0, 1);
  });
  const [source, message, reason] = [rule.rule, rule.message, rule.reason].map(textOf);
  const readsOldSelf = source === undefined ? undefined : compile(source).readsOldSelf;
  if (readsOldSelf && !hasOldSelf) {
    const fix = 'Give the list `x-kubernetes-list-type: map`, or move the rule to the list.';
    found.push(['rule', 'cannot read `oldSelf` within a list whose items have no keys', fix]);
  }
  if (readsOldSelf === false && typeof rule.optionalOldSelf === 'boolean') {
    found.push(['optionalOldSelf', 'is given for a rule that does not read `oldSelf`', 'Remove it.']);
  }
  if (/[\r\n]/.test((rule.message ? message : source)?.trim() ?? '')) {
    found.push([
      'message',
      rule.message ? 'must be one line' : 'is required for a rule of several lines',
      'Give one line of text.',
    ]);
  }
  if (reason && !REASONS.includes(reason))
    found.push(['reason', 'is not one of the allowed values', offer(reason, REASONS)]);
  const target = fieldPathOf(rule).reduce<Schema | undefined>(
    (outer, step) => outer && fieldOf(outer, String(step)),
    schema,
  );
  if (!target || /^[^.[]/.test(textOf(rule.fieldPath) ?? '')) {
    found.push([
      'fieldPath',
      'does not lead to a field of the schema',
      'Give a path from the rule, such as `.limits.max`.',
    ]);
  }
  return found;
}

function unknownSelection(key: string, [first, ...rest]: readonly string[], schema: Schema, isRoot = false): Mistake[] {
  if (first === undefined || schema.type !== 'object') return [];
  if ((isRoot || schema.embedded) && OBJECT_FIELDS.includes(first)) return [];
  const names = Object.keys(schema.properties);
  const field = fieldOf(schema, names.find((name) => escapedNames(name).includes(first)) ?? first);
  if (field) return unknownSelection(key, rest, field);
  const fix = names.length > 0 ? offer(first, names.flatMap(escapedNames)) : 'Add it to `properties`.';
  return [[key, `reads \`${first}\`, which the schema does not have`, fix]];
}
