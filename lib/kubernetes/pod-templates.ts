import { getPath } from '../values/json';
import { isUndecided } from '../values/unknown';
import { qualifiedKind, type KubeObject } from './kinds';

const TEMPLATE = ['spec', 'template'];

/** Where each built-in kind that makes pods describes them. The map at that path has the pod's `metadata` and `spec`. */
export const POD_TEMPLATES: ReadonlyMap<string, readonly string[]> = new Map([
  ['Pod', []],
  ['ReplicationController', TEMPLATE],
  ['DaemonSet.apps', TEMPLATE],
  ['Deployment.apps', TEMPLATE],
  ['ReplicaSet.apps', TEMPLATE],
  ['StatefulSet.apps', TEMPLATE],
  ['Job.batch', TEMPLATE],
  ['CronJob.batch', ['spec', 'jobTemplate', ...TEMPLATE]],
]);

/** The values with which a workload makes no pods. */
const IDLE = Object.entries({ replicas: 0, parallelism: 0, completions: 0, suspend: true, paused: true });

/** Whether a workload is sure to start a pod as soon as it is applied. Returns `undefined` for any other kind. */
export function startsPods(object: KubeObject): boolean | undefined {
  if (!POD_TEMPLATES.has(qualifiedKind(object))) return undefined;
  const mayBeIdle = IDLE.some(([key, idle]) => {
    const value = getPath(object, 'spec', key);
    return value === idle || isUndecided(value);
  });
  return object.kind !== 'CronJob' && !mayBeIdle;
}
