// Finds criteria that the operator accepts, but evaluates differently from what their author expects.
import { equal, numberIn } from '../../conditions/compare';
import { criterionProblems, subjectOf } from '../../conditions/criteria';
import type { Criterion, Reading } from '../../conditions/types';
import type { CheckName } from '../../core/validation/checks';
import type { Json } from '../../values/json';
import { describeUnmet } from '../unmet-criteria';
import { finding, type CheckFinding } from './finding';
import type { CheckedFleet, CriterionUse } from './fleet';

type Surprise = readonly [check: CheckName, why: string, fix: string];

const ALWAYS_TEXT = /^\$\.(spec\.variables|metadata\.(labels|annotations))[.[]|\.conditions\[.*\]\.status$/;
const ALWAYS_THERE = /^(\$(\.kind|\.metadata(\.name|\.uid)?)?)?$/;
const SWITCHED = /^\$\.status\.(ruleStatuses|phaseValuesSelector)/;

export function checkCriteria(fleet: CheckedFleet): CheckFinding[] {
  return fleet.criteria.flatMap((use) => {
    const { criterion, about } = use;
    if (criterionProblems(criterion).length > 0) return [];
    const { saw, met } = fleet.settled(use) ?? { saw: { is: 'no object' } as const, met: false };
    const surprise =
      surpriseInCriterion(criterion) ??
      (saw.is === 'found' ? surpriseInValue(criterion, saw.value, met) : undefined) ??
      surpriseInAbsence(fleet, use, saw);
    if (!surprise) return [];
    const [check, why, fix] = surprise;
    const words = describeUnmet({ criterion, addon: about, saw });
    return finding(check, use, `${words.criterion}: ${why}.${saw.is === 'found' ? ` Here ${words.saw}.` : ''}`, fix);
  });
}

function expectedBy({ operator, value = null }: Criterion): Json[] {
  if (/Exists|Matches/.test(operator)) return [];
  return operator.endsWith('In') && Array.isArray(value) ? value : [value];
}

const AS_NUMBER: Surprise = [
  'compared-as-number',
  'text that looks like a number is compared as one, so "1.10" equals "1.1" and is less than "1.9"',
  'Use Matches with an anchored pattern to compare text, or write a number without quotes.',
];

function changesAsNumber(value: Json): boolean {
  return typeof value === 'string' && numberIn(value) !== undefined && !/^(0|-?[1-9]\d{0,14})$/.test(value);
}

function surpriseInCriterion(criterion: Criterion): Surprise | undefined {
  const { jsonPath, source } = criterion;
  const expected = expectedBy(criterion);
  const isText = ALWAYS_TEXT.test(jsonPath) || (source?.kind === 'ConfigMap' && /^\$\.data[.[]/.test(jsonPath));
  if (expected.some(changesAsNumber)) return AS_NUMBER;
  if (isText && expected.some((value) => typeof value === 'boolean')) {
    return ['type-mismatch', 'the field is text, which never equals a boolean', 'Put the value in quotes.'];
  }
  // The value is cloned, because `equal` returns true at once for two references to the same object.
  if (source && expected.some((value) => !equal(structuredClone(value), value, true))) {
    const why = "a list or a map with a whole number in it never equals a source's";
    return ['type-mismatch', why, 'Compare one item at a time.'];
  }
  if (/\.(deployed|latched)$/.test(jsonPath) && source?.kind.startsWith('Addon') !== false && expected[0] === false) {
    return ['absent-field', 'the operator leaves this field out while it is false', 'Test for true, or use NotExists.'];
  }
  if (expected.length > 0 && /\[\*\]|\.\*|\.\./.test(jsonPath.replace(/'[^']*'|"[^"]*"/g, ''))) {
    return ['first-match', 'only the first match of the path is compared', "Pick one, as in [?(@.type=='Ready')]."];
  }
  return undefined;
}

function surpriseInValue(criterion: Criterion, actual: Json, met: boolean): Surprise | undefined {
  const { operator } = criterion;
  const expected = expectedBy(criterion);
  if (operator.endsWith('Exists')) {
    if (actual !== null) return undefined;
    return ['null-field', 'a null field exists for a rule, and not for a dependency', 'Test the value itself.'];
  }
  if (operator === 'Matches') {
    return typeof actual === 'string' ? undefined : ['type-mismatch', 'only text can match', 'Use Equal or In.'];
  }
  if (changesAsNumber(actual) && expected.some((value) => numberIn(value) !== undefined)) return AS_NUMBER;
  if (/^(Greater|Less)/.test(operator)) {
    return met || numberIn(actual) !== undefined
      ? undefined
      : ['type-mismatch', 'only numbers have an order', 'Read a field that holds a number, or use Matches.'];
  }
  const spelt = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value)).toLowerCase();
  if (expected.some((value) => equal(actual, value, false))) return undefined;
  if (!expected.some((value) => spelt(value) === spelt(actual))) return undefined;
  return ['type-mismatch', 'the two differ only in case or in type', 'Write the value exactly as the field has it.'];
}

function surpriseInAbsence(
  fleet: CheckedFleet,
  { criterion, about, use }: CriterionUse,
  saw: Reading,
): Surprise | undefined {
  const { operator, jsonPath } = criterion;
  if (operator === 'NotExists') {
    const missing = saw.is === 'no object' && criterion.source && !fleet.input.target;
    if (use === 'dependency' || !(missing || ALWAYS_THERE.test(jsonPath))) return undefined;
    const fix = 'Test a field of an object that is always there.';
    return ['missing-object', 'NotExists does not hold while the object itself is missing', fix];
  }
  if (saw.is !== 'no field' || use === 'dependency' || SWITCHED.test(jsonPath)) return undefined;
  if (operator.startsWith('Not')) {
    const why = `the field is not set, and then ${operator} does not hold`;
    return ['absent-field', why, 'Set the field, or add a rule with NotExists.'];
  }
  const installed = fleet.bestCase.addons.get(subjectOf(criterion, about).name)?.installed;
  if (!installed || !fleet.simulates(criterion, about) || !jsonPath.startsWith('$.status')) return undefined;
  const fix = "Correct the path, as in $.status.deployed or $.status.conditions[?(@.type=='Ready')].status.";
  return ['absent-field', 'the operator never writes this field', fix];
}
