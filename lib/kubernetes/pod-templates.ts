import { getPath } from '../values/json';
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

/** Whether a workload starts a pod as soon as it is applied. Returns `undefined` for any other kind. */
export function startsPods(object: KubeObject): boolean | undefined {
  if (!POD_TEMPLATES.has(qualifiedKind(object))) return undefined;
  const spec = (key: string): unknown => getPath(object, 'spec', key);
  const isIdle =
    spec('replicas') === 0 || spec('parallelism') === 0 || spec('suspend') === true || spec('paused') === true;
  return object.kind !== 'CronJob' && !isIdle;
}
