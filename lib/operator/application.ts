import { isMap, listAt, type JsonMap } from '../values/json';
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

/** A field that is left out is `undefined`. Spreading only the others in would be many times slower. */
export function application({ name, source, destination, namespace, backend }: ApplicationParts): Application {
  const { project, syncPolicy, ignoreDifferences, finalizer } = backend;
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, namespace: backend.namespace, finalizers: finalizer ? FINALIZERS : undefined },
    spec: {
      project: project || 'default',
      source,
      destination: destinationOf(destination, namespace || undefined),
      syncPolicy,
      ignoreDifferences: ignoreDifferences?.length ? ignoreDifferences : undefined,
    },
  };
}

function destinationOf(cluster: string, namespace: string | undefined): object {
  const server = cluster === IN_CLUSTER ? IN_CLUSTER_SERVER : cluster;
  return /^https?:\/\//.test(server) ? { server, namespace } : { name: cluster, namespace };
}

/** The Application that installs an addon with these values. */
export function addonApplication(name: string, spec: AddonSpec, valuesYaml: string | EmbeddedYaml): Application {
  const { targetCluster: destination, targetNamespace: namespace, backend } = spec;
  return application({ name, source: chartSource(spec, valuesYaml), destination, namespace, backend });
}

function chartSource(spec: AddonSpec, values: string | EmbeddedYaml): object {
  const { repoURL, chart, path, version, releaseName, pluginName } = spec;
  return {
    repoURL,
    chart: chart || undefined,
    path: path || undefined,
    targetRevision: version,
    // A string, not valuesObject: Argo CD drops nulls from the object, and Helm needs them to delete a default.
    helm: pluginName ? undefined : { releaseName: releaseName || undefined, values },
    plugin: pluginName ? { name: pluginName, env: pluginEnvironment(String(values), releaseName) } : undefined,
  };
}

function pluginEnvironment(valuesYaml: string, releaseName: string | undefined): object[] {
  const values = { name: 'HELM_VALUES', value: Buffer.from(valuesYaml).toString('base64') };
  return releaseName ? [values, { name: 'RELEASE_NAME', value: releaseName }] : [values];
}

/** Argo CD ignores `source` if there are `sources`. */
export function sourcesOf(spec: JsonMap): JsonMap[] {
  const listed = listAt(spec, 'sources');
  return (listed.length > 0 ? listed : [spec.source]).filter((each) => isMap(each));
}
