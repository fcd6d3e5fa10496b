// What Helm waits for when another resource depends on an object of the carrier chart.
import type { Problem } from '../../core/validation/findings';
import { isKind, titleOf, type KubeObject } from '../../kubernetes/kinds';
import { getPath } from '../../values/json';

export function isWorkload(object: KubeObject): boolean {
  const inApps = ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet'].some((kind) => isKind(object, 'apps', kind));
  return inApps || isKind(object, '', 'ReplicationController');
}

export function isJob(object: KubeObject): boolean {
  return isKind(object, 'batch', 'Job');
}

/** Whether Helm considers the object ready as soon as it is created. */
export function isReadyAtOnce(object: KubeObject): boolean {
  if (isKind(object, '', 'Service')) {
    const type = getPath(object, 'spec', 'type');
    return type === undefined || type === 'ClusterIP' || type === 'NodePort' || type === 'ExternalName';
  }
  return !isWorkload(object) && !['Pod', 'PersistentVolumeClaim'].some((kind) => isKind(object, '', kind));
}

/** Warns of the settings that make Helm consider a workload ready before it is available. */
export function earlyReadinessWarnings(object: KubeObject): Problem[] {
  if (!isWorkload(object)) return [];
  const problems: Problem[] = [];
  const warn = (why: string, fix: string): void => {
    const message = `${why}, so what depends on ${titleOf(object)} may be deployed before it is available.`;
    problems.push({ severity: 'warning', check: 'helm-wait', message, fix });
  };
  const setting = (...path: string[]): unknown => getPath(object, 'spec', ...path);
  const replicas = isKind(object, 'apps', 'DaemonSet') ? Infinity : (setting('replicas') ?? 1);
  const strategy = object.kind === 'Deployment' ? 'strategy' : 'updateStrategy';
  const unavailable = setting(strategy, 'rollingUpdate', 'maxUnavailable');
  const coversAll = unavailable === '100%' || (typeof unavailable === 'number' && unavailable >= Number(replicas));
  if (Number(setting('minReadySeconds')) > 0)
    warn(
      'Helm does not wait for `minReadySeconds`',
      'Put that delay in the readiness probe, as `initialDelaySeconds`.',
    );
  if (coversAll && object.kind !== 'StatefulSet')
    warn('Helm waits for no pod where `maxUnavailable` covers them all', 'Lower `maxUnavailable`.');
  if (setting('updateStrategy', 'type') === 'OnDelete')
    warn('Helm does not wait under the strategy `OnDelete`', 'Use the strategy `RollingUpdate`.');
  return problems;
}
