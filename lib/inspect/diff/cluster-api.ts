// The edits that the webhooks of Cluster API 1.10 and of the Yandex provider refuse, beyond a field that never changes.
import { getPath, mapAt, same, textAt, without, type Json, type JsonMap } from '../../values/json';
import { minorOf } from '../../yandex/versions';
import type { Danger } from './types';

export const CLUSTER_CONFIGURATION = 'spec.kubeadmConfigSpec.clusterConfiguration';

const at = (object: JsonMap, path: string): Json | undefined => getPath(object, ...path.split('.')) as Json | undefined;

/** Cluster API reads an empty `clusterConfiguration` as none, and replaces no machine for it. */
export function withoutEmptyConfiguration(object: JsonMap): JsonMap {
  if (!same(at(object, CLUSTER_CONFIGURATION), {})) return object;
  const kubeadmConfigSpec = without(mapAt(object, 'spec', 'kubeadmConfigSpec'), 'clusterConfiguration');
  return { ...object, spec: { ...mapAt(object, 'spec'), kubeadmConfigSpec } };
}

/** Returns the paths of the fields. */
export function refusedByClusterApi(was: JsonMap, is: JsonMap): string[] {
  const has = (path: string): [boolean, boolean] => [at(was, path) !== undefined, at(is, path) !== undefined];
  const isDropped = (path: string): boolean => has(path)[0] && !has(path)[1];
  switch (is.kind) {
    case 'KubeadmControlPlane': {
      const external = `${CLUSTER_CONFIGURATION}.etcd.external`;
      if (isDropped(CLUSTER_CONFIGURATION)) return [CLUSTER_CONFIGURATION];
      return has(external)[0] === has(external)[1] ? [] : [external];
    }
    case 'Cluster':
      return ['spec.infrastructureRef', 'spec.controlPlaneRef'].filter(isDropped);
    case 'YandexCluster':
      return ['spec.controlPlaneEndpoint'].filter((path) => has(path)[0] && !same(at(was, path), at(is, path)));
    default:
      return [];
  }
}

export function versionDangers(was: JsonMap, is: JsonMap): Danger[] {
  const [from, to] = [textAt(was, 'spec', 'version'), textAt(is, 'spec', 'version')];
  const step = minorOf(to, 1) - minorOf(from, 1);
  if (!(step > 1 || step < 0)) return [];
  const message =
    step > 1
      ? 'It skips a minor version of Kubernetes, which the cluster refuses'
      : 'It goes back to an earlier minor version of Kubernetes, which kubeadm does not support';
  return [{ kind: 'upgrade-path', message, detail: `${from} -> ${to}` }];
}
