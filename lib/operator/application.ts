import { share } from '../values/shared-trees';
import type { EmbeddedYaml } from '../values/yaml/writer';
import type { AddonSpec, Backend } from './types';

/** The cluster in which Argo CD runs. */
export const IN_CLUSTER = 'in-cluster';
export const IN_CLUSTER_SERVER = 'https://kubernetes.default.svc';

const FINALIZERS = share(['resources-finalizer.argocd.argoproj.io']);

export interface ApplicationParts {
  readonly name: string;
  readonly source: object;
  readonly destination: string;
  readonly namespace?: string;
  readonly backend: Backend;
}

export type Application = {
  readonly apiVersion: string;
  readonly kind: 'Application';
  readonly metadata: { readonly name: string; readonly namespace: string; readonly finalizers?: readonly string[] };
  readonly spec: object;
};

export function application({ name, source, destination, namespace, backend }: ApplicationParts): Application {
  const server = destination === IN_CLUSTER ? IN_CLUSTER_SERVER : destination;
  const { project, syncPolicy, ignoreDifferences, finalizer } = backend;
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, namespace: backend.namespace, ...(finalizer && { finalizers: FINALIZERS }) },
    spec: {
      project: project || 'default',
      source,
      destination: { [/^https?:\/\//.test(server) ? 'server' : 'name']: server, ...(namespace && { namespace }) },
      ...(syncPolicy && { syncPolicy }),
      ...(ignoreDifferences?.length && { ignoreDifferences }),
    },
  };
}

/** The Application that installs an addon with these values. */
export function addonApplication(name: string, spec: AddonSpec, valuesYaml: string | EmbeddedYaml): Application {
  const { repoURL, chart, path, version, releaseName, pluginName } = spec;
  // A string, not valuesObject: Argo CD drops nulls from the object, and Helm needs them to delete a default.
  const tool = pluginName
    ? { plugin: { name: pluginName, env: pluginEnvironment(String(valuesYaml), releaseName) } }
    : { helm: { ...(releaseName && { releaseName }), values: valuesYaml } };
  const source = { repoURL, ...(chart && { chart }), ...(path && { path }), targetRevision: version, ...tool };
  const { targetCluster: destination, targetNamespace: namespace, backend } = spec;
  return application({ name, source, destination, namespace, backend });
}

function pluginEnvironment(valuesYaml: string, releaseName: string | undefined): object[] {
  const values = { name: 'HELM_VALUES', value: Buffer.from(valuesYaml).toString('base64') };
  return releaseName ? [values, { name: 'RELEASE_NAME', value: releaseName }] : [values];
}
