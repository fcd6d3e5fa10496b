// What Helm waits for, when something is deployed after a carried object.
import type { Problem } from '../../core/validation/findings';
import { isKind, titleOf, type KubeObject } from '../../kubernetes/kinds';
import { getPath } from '../../values/json';

export function isWorkload(object: KubeObject): boolean {
  return (
    ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet'].some((kind) => isKind(object, 'apps', kind)) ||
    isKind(object, '', 'ReplicationController')
  );
}

export function isJob(object: KubeObject): boolean {
  return isKind(object, 'batch', 'Job');
}

/** Whether Helm's wait has nothing to wait for. */
export function isReadyAtOnce(object: KubeObject): boolean {
  if (isKind(object, '', 'Service')) {
    const type = getPath(object, 'spec', 'type');
    return type === undefined || type === 'ClusterIP' || type === 'NodePort' || type === 'ExternalName';
  }
  return !isWorkload(object) && !['Pod', 'PersistentVolumeClaim'].some((kind) => isKind(object, '', kind));
}

/** The settings with which Helm takes a workload for ready before it is available. */
export function earlyReadiness(object: KubeObject): Problem[] {
  if (!isWorkload(object)) return [];
  const early = (why: string, fix: string): Problem => ({
    check: 'helm-wait',
    message: `${why}, so what depends on ${titleOf(object)} may be deployed before it is available.`,
    fix,
  });
  const setting = (...path: string[]): unknown => getPath(object, 'spec', ...path);
  const replicas = isKind(object, 'apps', 'DaemonSet') ? Infinity : (setting('replicas') ?? 1);
  const unavailable = setting(
    object.kind === 'Deployment' ? 'strategy' : 'updateStrategy',
    'rollingUpdate',
    'maxUnavailable',
  );
  const coversAll = unavailable === '100%' || (typeof unavailable === 'number' && unavailable >= Number(replicas));
  return [
    Number(setting('minReadySeconds')) > 0 &&
      early(
        'Helm does not wait for `minReadySeconds`',
        'Put that delay in the readiness probe, as `initialDelaySeconds`.',
      ),
    coversAll &&
      object.kind !== 'StatefulSet' &&
      early('Helm waits for no pod where `maxUnavailable` covers them all', 'Lower `maxUnavailable`.'),
    setting('updateStrategy', 'type') === 'OnDelete' &&
      early('Helm does not wait under the strategy `OnDelete`', 'Use the strategy `RollingUpdate`.'),
  ].filter((problem) => problem !== false);
}
