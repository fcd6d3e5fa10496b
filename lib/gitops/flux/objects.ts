// What the objects that keelson makes for Flux have in common.
import { hubName } from '../../core/fleet/hub';
import { LOCAL, type ReleaseUnit } from '../../core/model/units';
import { FLUX_APIS, type FluxKind } from '../../kubernetes/flux';
import type { KubeObject, ObjectMeta } from '../../kubernetes/kinds';
import { fluxNamespaceOf, type FluxTargetProps } from './target-props';

export const INTERVAL = '10m';
export const RETRY_INTERVAL = '1m';

export interface ObjectName {
  readonly name: string;
  readonly namespace: string;
}

export function fluxObject(kind: FluxKind, metadata: ObjectMeta, spec: object): KubeObject {
  return { apiVersion: FLUX_APIS[kind], kind, metadata, spec };
}

/**
 * Deleting a HelmRelease uninstalls its release. So by default it has that release's name and namespace, and no other
 * rename reaches it.
 */
export function nameOf({ release, destination }: ReleaseUnit, settings: FluxTargetProps): ObjectName {
  const isBesideRelease = destination === LOCAL && !release.folder;
  return {
    name: release.metadata?.name ?? (isBesideRelease ? release.releaseName : hubName(destination, release.name)),
    namespace: release.fluxNamespace ?? (isBesideRelease ? release.namespace : fluxNamespaceOf(settings)),
  };
}

/** Cluster API names a cluster's Secret in the same way. */
export function kubeConfigFor(destination: string): object | undefined {
  return destination === LOCAL ? undefined : { secretRef: { name: `${destination}-kubeconfig` } };
}

/** The object's own annotations win. */
export function annotated(object: KubeObject, annotations: Record<string, string>): KubeObject {
  if (Object.keys(annotations).length === 0) return object;
  return {
    ...object,
    metadata: { ...object.metadata, annotations: { ...annotations, ...object.metadata.annotations } },
  };
}
