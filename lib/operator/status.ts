// The status that the operator's controllers write, without the timestamps and the hash of the values.
import { getPath, isMap, listAt, type JsonMap } from '../values/json';
import type { AddonObject, RuleStatus } from './types';

type Condition = { type: string; status: 'True' | 'False'; reason: string; message: string };

function condition(type: string, holds: boolean, reason: string, message = ''): Condition {
  return { type, status: holds ? 'True' : 'False', reason, message };
}

const COMPLETE = condition('Progressing', false, 'Complete');
const NOT_DEGRADED = condition('Degraded', false, 'Healthy');
const DEPENDENCIES_MET = condition('DependenciesMet', true, 'AllDependenciesMet', 'All dependencies are satisfied');

function ready(message: string): Condition[] {
  return [condition('Ready', true, 'FullyReconciled', message), COMPLETE, NOT_DEGRADED];
}

function progressing(readyReason: string, reason: string, message: string): Condition[] {
  return [
    condition('Ready', false, readyReason, message),
    condition('Progressing', true, reason, message),
    NOT_DEGRADED,
  ];
}

const INITIAL = progressing('Initializing', 'Reconciling', 'Reconciliation in progress');

const INSTALLED = [
  ...ready('Addon is fully reconciled and healthy'),
  DEPENDENCIES_MET,
  condition('ValuesResolved', true, 'ValuesResolved', 'All values successfully resolved'),
  condition('ApplicationCreated', true, 'ApplicationCreated', 'Argo CD Application created/updated'),
  condition('Synced', true, 'Synced', 'Application is synced with the target revision'),
  condition('Healthy', true, 'Healthy', 'All resources are healthy'),
  condition('Deployed', true, 'Deployed', 'Addon has been successfully deployed'),
];

/** Each condition replaces the existing one of its type, or else is appended. */
function withConditions(status: JsonMap, changes: readonly Condition[]): JsonMap {
  const byType = new Map(listAt(status, 'conditions').map((each) => [getPath(each, 'type'), each]));
  for (const change of changes) byType.set(change.type, change);
  return { ...status, conditions: [...byType.values()] };
}

export function isTrue(status: JsonMap, type: string): boolean {
  return listAt(status, 'conditions').some((each) => isMap(each) && each.type === type && each.status === 'True');
}

/** The status when the operator first sees an object. A status that the object already has is kept. */
export function initialStatus(object: JsonMap): JsonMap {
  const given = isMap(object.status) ? object.status : {};
  const status = { observedGeneration: getPath(object, 'metadata', 'generation') ?? 1, ...given };
  return listAt(status, 'conditions').length > 0 ? status : withConditions(status, INITIAL);
}

export function pausedStatus(status: JsonMap): JsonMap {
  const paused = ['Ready', 'Progressing'].map((type) => condition(type, false, 'Paused', 'Reconciliation is paused'));
  return withConditions(status, paused);
}

export function waitingStatus(status: JsonMap, error?: string): JsonMap {
  const reason = 'WaitingForDependency';
  return withConditions(status, [
    ...progressing('DependenciesNotMet', reason, error ? 'Failed to check dependencies' : 'Waiting for dependencies'),
    error
      ? condition('DependenciesMet', false, 'DependencyCheckFailed', error)
      : condition('DependenciesMet', false, reason, 'One or more dependencies are not ready'),
  ]);
}

export function degradedStatus(status: JsonMap, reason: 'ValueSourceError' | 'TemplateError', error: string): JsonMap {
  return withConditions(status, [
    condition('Ready', false, 'ValuesNotResolved', error),
    COMPLETE,
    condition('Degraded', true, reason, error),
    DEPENDENCIES_MET,
    condition('ValuesResolved', false, reason, error),
  ]);
}

export function installedStatus(status: JsonMap, { metadata, spec }: AddonObject): JsonMap {
  const applicationRef = { name: metadata.name, namespace: spec.backend.namespace };
  return { ...withConditions(status, INSTALLED), applicationRef, deployed: true };
}

export function evaluatedStatus(status: JsonMap, rules: readonly RuleStatus[]): JsonMap {
  const ruleStatuses = rules.map(({ name, matched, latched, deployed }) => ({
    name,
    matched,
    ...(latched && { latched }),
    ...(deployed && { deployed }),
  }));
  const active = rules.filter(({ matched }) => matched).length;
  return { ...withConditions(status, ready(`${active} of ${rules.length} rules active`)), ruleStatuses };
}

export function stalledStatus(
  status: JsonMap,
  reason: 'EvaluationFailed' | 'TargetAddonNotFound',
  message: string,
): JsonMap {
  return withConditions(status, progressing(reason, reason, message));
}
