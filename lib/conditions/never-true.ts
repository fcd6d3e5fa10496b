// Criteria that the operator accepts, and that no object can meet.
import type { Json } from '../values/json';
import { suggest } from '../values/suggest';
import type { Criterion, ObjectRef } from './types';

interface Reason {
  readonly why: string;
  readonly fix: string;
}

const ADDON_FIELDS = ['apiVersion', 'kind', 'metadata', 'spec', 'status'];
const STATUSES = ['True', 'False', 'Unknown'];
const KEY = String.raw`(\.\w+|\[['"][^\]]*\])$`;
const TEXT_FIELD = new RegExp(String.raw`^\$\.metadata\.(labels|annotations)${KEY}`);
const DATA_FIELD = new RegExp(String.raw`^\$\.data${KEY}`);
const VARIABLE = new RegExp(String.raw`^\$\.spec\.variables${KEY}`);

/** @param object The object that the criterion reads. Leave it out for an Addon. */
export function whyNeverTrue(criterion: Omit<Criterion, 'source'>, object?: ObjectRef): Reason | undefined {
  const { jsonPath, operator, value = null } = criterion;
  const [, top] = /^\$\.(\w+)/.exec(jsonPath) ?? [];
  if (!object && top && operator !== 'NotExists' && !ADDON_FIELDS.includes(top)) {
    return { why: `an Addon has no field "${top}"`, fix: suggest(top, ADDON_FIELDS) };
  }
  if (operator !== 'Equal' && operator !== 'In') return undefined;
  const wanted = operator === 'In' && Array.isArray(value) ? value : [value];
  if (wanted.length === 0) return { why: 'the list is empty', fix: 'List the values that it may have.' };
  const reasons = wanted.map((each) => mismatch(jsonPath, each, object));
  return reasons.includes(undefined) ? undefined : reasons[0];
}

function mismatch(path: string, value: Json, object: ObjectRef | undefined): Reason | undefined {
  if (/^\$\.status\.conditions\[[^\]]*\]\.status$/.test(path) && !STATUSES.includes(value as string)) {
    return { why: 'the status of a condition is the text "True", "False" or "Unknown"', fix: 'Give one of those.' };
  }
  if (!object && path === '$.status.deployed' && typeof value !== 'boolean') {
    return { why: 'the field is a boolean', fix: 'Use Condition.addonDeployed.' };
  }
  const holdsData = object?.apiVersion === 'v1' && ['ConfigMap', 'Secret'].includes(object.kind);
  const isText = TEXT_FIELD.test(path) || (object ? holdsData && DATA_FIELD.test(path) : VARIABLE.test(path));
  // A number can match, because the operator compares it with numeric text as a number.
  if (!isText || typeof value === 'string' || typeof value === 'number') return undefined;
  return {
    why: 'the field is always text',
    fix: Array.isArray(value) ? 'For one of several values, use the operator In.' : 'Give the value in quotes.',
  };
}
