import type { Json } from '../values/json';
import { suggest } from '../values/suggest';
import { maskCredentials } from '../values/url-credentials';
import { equal, matcher, numberIn } from './compare';
import { describeRef, isSecret } from './objects';
import { pathProblem } from './paths';
import { OPERATORS, type ClusterState, type Criterion, type ObjectRef, type Reading } from './types';

/** The operator treats `Exists` and `NotExists` differently in a rule and in a dependency. */
export type CriterionUse = 'rule' | 'dependency';

const ORDERINGS = new Map<string, (a: number, b: number) => boolean>([
  ['GreaterThan', (a, b) => a > b],
  ['GreaterOrEqual', (a, b) => a >= b],
  ['LessThan', (a, b) => a < b],
  ['LessOrEqual', (a, b) => a <= b],
]);

const NO_SELECTORS = 'The operator accepts a `labelSelector` source but cannot evaluate it. Give the object a `name`.';
const NO_NAME = 'The source needs a `name`.';
const MAX_SHOWN = 80;

/** The readings that came from a Secret and must not be shown. A reading itself does not name its source. */
const secretReadings = new WeakSet<Reading>();

/** The object that a criterion reads. Without a source, that is the Addon `addon`. */
export function subjectOf({ source }: Criterion, addon: string): ObjectRef {
  if (!source) return { apiVersion: 'addons.in-cloud.io/v1alpha1', kind: 'Addon', name: addon };
  const { apiVersion, kind, name, namespace } = source;
  return { apiVersion, kind, name: name ?? '', ...(namespace && { namespace }) };
}

/** Reads the field that a criterion tests. Throws where the operator would fail. */
export function observe(criterion: Criterion, addon: string, state: ClusterState): Reading {
  const ref = subjectOf(criterion, addon);
  if (criterion.source && !ref.name) {
    throw new Error(criterion.source.labelSelector ? NO_SELECTORS : NO_NAME);
  }
  const problem = pathProblem(criterion.jsonPath, 'criterion');
  // The operator fetches the object before it parses the path.
  const reading = state.read(ref, problem ? '$.metadata.name' : criterion.jsonPath || '$');
  if (problem && reading.is !== 'no object') throw new Error(problem);
  if (!isSecret(ref)) return reading;
  const secret = { ...reading };
  secretReadings.add(secret);
  return secret;
}

/** Whether a criterion holds for what it saw. Throws where the operator would fail. */
export function holds(criterion: Criterion, saw: Reading, use: CriterionUse = 'rule'): boolean {
  const { operator } = criterion;
  if (saw.is !== 'found') return saw.is === 'no field' && operator === 'NotExists' && use === 'rule';
  const actual = saw.value;
  const expected = criterion.value ?? null;
  const equals = (value: Json): boolean => equal(actual, value, Boolean(criterion.source));
  switch (operator) {
    case 'Exists':
    case 'NotExists':
      return (use === 'rule' || actual !== null) === (operator === 'Exists');
    case 'Equal':
    case 'NotEqual':
      return equals(expected) === (operator === 'Equal');
    case 'In':
    case 'NotIn':
      if (expected !== null && !Array.isArray(expected)) throw new Error(needs(criterion, 'a list'));
      return (expected ?? []).some(equals) === (operator === 'In');
    case 'Matches':
      return typeof actual === 'string' && matcher(expected)(actual);
  }
  const ordered = ORDERINGS.get(operator);
  if (!ordered) throw new Error(unknownOperator(operator));
  const [left, right] = [numberIn(actual), numberIn(expected)];
  if (left === undefined) return false;
  if (right === undefined) throw new Error(needs(criterion, 'a number'));
  return ordered(left, right);
}

/** One sentence for each mistake that the operator's webhooks reject, or that makes every evaluation fail. */
export function criterionProblems(criterion: Criterion): string[] {
  const problems = [pathProblem(criterion.jsonPath, 'criterion'), valueProblem(criterion), sourceProblem(criterion)];
  return problems.filter((problem) => problem !== undefined);
}

function valueProblem(criterion: Criterion): string | undefined {
  const { operator, value = null } = criterion;
  if (!OPERATORS.includes(operator)) return unknownOperator(operator);
  if (operator === 'Exists' || operator === 'NotExists') {
    return value === null ? undefined : `${operator} takes no \`value\`. Leave it out.`;
  }
  if (value === null) return `${operator} needs a \`value\`, and null does not count as one.`;
  if ((operator === 'In' || operator === 'NotIn') && !Array.isArray(value)) return needs(criterion, 'a list');
  if (ORDERINGS.has(operator) && numberIn(value) === undefined) return needs(criterion, 'a number');
  try {
    if (operator === 'Matches') matcher(value);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

function sourceProblem({ source }: Criterion): string | undefined {
  if (!source) return undefined;
  if (!source.labelSelector) return source.name ? undefined : NO_NAME;
  return source.name ? 'The source has both `name` and `labelSelector`. Keep only `name`.' : NO_SELECTORS;
}

function needs(criterion: Criterion, what: string): string {
  return `${criterion.operator} needs ${what} as its \`value\`, not ${shownValue(criterion)}.`;
}

function unknownOperator(operator: string): string {
  return `${JSON.stringify(operator)} is not an operator. ${suggest(String(operator), OPERATORS)}`;
}

/** Text to follow "needs": `Addon "db" to be ready`, or `$.data.mode of ConfigMap "web/flags" Equal "on"`. */
export function describeCriterion(criterion: Criterion, addon: string): string {
  const subject = describeRef(subjectOf(criterion, addon));
  const layer = awaitedLayer(criterion);
  if (layer !== undefined) return `the layer "${layer}" of ${subject} to be on`;
  if (isExistence(criterion)) return `${subject} to exist`;
  if (isReady(criterion)) return `${subject} to be ready`;
  if (isDeployed(criterion)) return `${subject} to be deployed`;
  const value = (criterion.value ?? null) === null ? '' : ` ${shownValue(criterion)}`;
  return `${criterion.jsonPath || '$'} of ${subject} ${criterion.operator}${value}`;
}

/** A clause, such as: `the value is "off"`. Pass the criterion if the reading did not come from `observe`. */
export function describeReading(reading: Reading, criterion?: Criterion): string {
  if (reading.is === 'no object') return 'the object does not exist';
  if (reading.is === 'no field') return (criterion && describeAbsence(criterion)) ?? 'the field is not set';
  if (secretReadings.has(reading) || isSecret(criterion?.source)) return 'the field has a secret value';
  return `${criterion && isReady(criterion) ? 'its Ready condition' : 'the value'} is ${shown(reading.value)}`;
}

function describeAbsence(criterion: Criterion): string | undefined {
  if (awaitedLayer(criterion) !== undefined) return 'that layer is off';
  if (isReady(criterion)) return 'it has no Ready condition';
  return isDeployed(criterion) ? 'it has never been deployed' : undefined;
}

/** Hides a value that is compared with a Secret, because it equals the Secret's data when the criterion holds. */
function shownValue({ source, value }: Criterion): string {
  return isSecret(source) ? '(a hidden value)' : shown(value ?? null);
}

function shown(value: Json): string {
  const text = maskCredentials(JSON.stringify(value));
  return text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}...` : text;
}

const READY = /^\$\.status\.conditions\[\?(\()?@\.type ?== ?(['"])Ready\2\)?\]\.status$/;
const SELECTOR = /^\$\.status\.phaseValuesSelector\[\?\(@\.name ?== ?(['"])([^'"]+)\1\)\]$/;

export function isReady({ jsonPath, operator, value }: Criterion): boolean {
  return operator === 'Equal' && value === 'True' && READY.test(jsonPath);
}

export function isDeployed({ jsonPath, operator, value }: Criterion): boolean {
  return operator === 'Equal' && value === true && jsonPath === '$.status.deployed';
}

export function isExistence({ jsonPath, operator }: Criterion): boolean {
  return operator === 'Exists' && jsonPath === '$.metadata.name';
}

/** The name of the layer, if the criterion tests that a layer is on. */
export function awaitedLayer({ jsonPath, operator }: Criterion): string | undefined {
  return operator === 'Exists' ? SELECTOR.exec(jsonPath)?.[2] : undefined;
}
