// `Manifests` in Git as a Kustomization.
import { posix } from 'node:path';
import type { ObjectPatch } from '../../charts/object-patches';
import type { ReleaseUnit } from '../../core/model/units';
import { PRUNE } from '../../kubernetes/flux';
import type { KubeObject } from '../../kubernetes/kinds';
import { unlessEmpty } from '../../values/collections';
import { fluxObject, INTERVAL, kubeConfigFor, nameOf, RETRY_INTERVAL } from './objects';
import type { Source } from './sources';
import type { FluxTargetProps } from './target-props';

// Deleting a CRD deletes every object of its kind, whoever made it.
const KEEP_CRDS: ObjectPatch = {
  target: { kind: 'CustomResourceDefinition' },
  patch: JSON.stringify({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'any', annotations: { [PRUNE]: 'disabled' } },
  }),
};

/** Flux's `targetNamespace` would also move the objects that name a namespace. To kustomize, the others are in "default". */
function defaultNamespace(value: string): ObjectPatch {
  return {
    target: { namespace: 'default' },
    patch: JSON.stringify([{ op: 'add', path: '/metadata/namespace', value }]),
  };
}

export function folderKustomization(
  unit: ReleaseUnit,
  { ref, path = '' }: Source,
  settings: FluxTargetProps,
): KubeObject {
  const { metadata, folder, namespace, holdsData } = unit.release;
  return fluxObject(
    'Kustomization',
    { ...metadata, ...nameOf(unit, settings) },
    {
      interval: INTERVAL,
      retryInterval: RETRY_INTERVAL,
      sourceRef: ref,
      path: `./${posix.normalize(path)}`,
      kubeConfig: kubeConfigFor(unit.destination),
      prune: true,
      deletionPolicy: holdsData ? 'Orphan' : undefined,
      wait: true,
      images: unlessEmpty(folder?.images),
      patches: [...(folder?.patches ?? []), defaultNamespace(namespace), KEEP_CRDS],
    },
  );
}
