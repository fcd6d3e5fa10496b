// Finds a cluster and its objects on a management cluster.
import type { ClusterObjects } from '../inspect/cluster/status';
import { DNS_LABEL, DNS_SUBDOMAIN } from '../kubernetes/names';
import { mapAt, textAt, type JsonMap } from '../values/json';
import { CliError } from './errors';
import { Kubectl } from './kubectl';
import { checkOption } from './options';

export interface ClusterOptions {
  readonly namespace?: string;
  readonly kubeconfig?: string;
  readonly context?: string;
}

const CORE = 'cluster.x-k8s.io/v1beta1';
const HELM = 'addons.cluster.x-k8s.io/v1alpha1';
const CLUSTER = { apiVersion: CORE, kind: 'Cluster' };

/** It remembers its answers, so each reading needs a new one. */
export function connect(options: ClusterOptions): Kubectl {
  return new Kubectl({ ...options, timeoutSeconds: 30 });
}

export async function findCluster(kubectl: Kubectl, name: string, namespace?: string): Promise<JsonMap | undefined> {
  checkOption("The cluster's name", name, DNS_SUBDOMAIN);
  checkOption('--namespace', namespace, DNS_LABEL);
  if (!(await kubectl.serves(CLUSTER))) {
    throw new CliError(
      'Cluster API is not installed in the cluster that kubectl talks to.\n  Choose the management cluster with --kubeconfig or --context.',
    );
  }
  const found = await kubectl.list(CLUSTER, { fieldSelector: `metadata.name=${name}` }, namespace);
  if (found.length < 2) return found[0];
  const namespaces = found.map((each) => textAt(each, 'metadata', 'namespace'));
  throw new CliError(
    `There is a cluster "${name}" in each of ${namespaces.join(', ')}.\n  Choose one with --namespace.`,
  );
}

export async function noSuchCluster(kubectl: Kubectl, name: string, namespace?: string): Promise<CliError> {
  const names = (await kubectl.list(CLUSTER, {}, namespace)).map((each) => textAt(each, 'metadata', 'name'));
  const others = names.length > 0 ? `It has ${names.join(', ')}.` : 'Deploy it first, or check --context.';
  return new CliError(
    `The management cluster has no cluster "${name}"${namespace ? ` in ${namespace}` : ''}.\n  ${others}`,
  );
}

export async function readObjects(kubectl: Kubectl, cluster: JsonMap): Promise<ClusterObjects> {
  const [name, namespace] = [textAt(cluster, 'metadata', 'name'), textAt(cluster, 'metadata', 'namespace')];
  const get = (apiVersion: string, kind: string, name: string): Promise<JsonMap | undefined> =>
    kubectl.get({ apiVersion, kind, name, namespace });
  const referred = async (field: string): Promise<JsonMap | undefined> => {
    const ref = mapAt(cluster, 'spec', field);
    return ref.name ? get(textAt(ref.apiVersion), textAt(ref.kind), textAt(ref.name)) : undefined;
  };
  const list = (apiVersion: string, kind: string, ...more: string[]): Promise<JsonMap[]> =>
    kubectl.list(
      { apiVersion, kind },
      { labelSelector: [`cluster.x-k8s.io/cluster-name=${name}`, ...more].join() },
      namespace,
    );
  const [infrastructure, controlPlane, pools, machines, resourceSet, chartProxy, releases] = await Promise.all([
    referred('infrastructureRef'),
    referred('controlPlaneRef'),
    // A new MachineDeployment gets the cluster's label only from a webhook.
    kubectl.list({ apiVersion: CORE, kind: 'MachineDeployment' }, {}, namespace),
    list(CORE, 'Machine'),
    get('addons.cluster.x-k8s.io/v1beta1', 'ClusterResourceSet', `${name}-cloud-controller`),
    get(HELM, 'HelmChartProxy', `${name}-cni`),
    list(HELM, 'HelmReleaseProxy', `helmreleaseproxy.addons.cluster.x-k8s.io/helmchartproxy-name=${name}-cni`),
  ]);
  const own = pools.filter((pool) => textAt(pool, 'spec', 'clusterName') === name);
  return { cluster, infrastructure, controlPlane, pools: own, machines, resourceSet, chartProxy, releases };
}
