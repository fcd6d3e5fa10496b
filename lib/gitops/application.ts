import type { KubeObject } from '../core/kinds';
import { LOCAL } from '../core/plan';
import type { Backend } from './delivery';

export interface ApplicationParts {
  readonly name: string;
  readonly source: object;
  readonly destination: string;
  readonly namespace?: string;
  readonly backend: Omit<Backend, 'type'>;
}

export function application({ name, source, destination, namespace, backend }: ApplicationParts): KubeObject {
  const server = destination === LOCAL ? 'https://kubernetes.default.svc' : destination;
  const { project, syncPolicy, ignoreDifferences, finalizer } = backend;
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: {
      name,
      namespace: backend.namespace,
      ...(finalizer && { finalizers: ['resources-finalizer.argocd.argoproj.io'] }),
    },
    spec: {
      project,
      source,
      destination: { [/^https?:\/\//.test(server) ? 'server' : 'name']: server, ...(namespace && { namespace }) },
      syncPolicy,
      ...(ignoreDifferences && { ignoreDifferences }),
    },
  };
}
