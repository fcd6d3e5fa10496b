// The five controllers of a management cluster, at versions that fit each other. Each is a kustomization in its makers'
// repository, which their release process would complete. The images and patches here do that instead.

export interface ProviderRepositories {
  /** Has the tag v1.10.10. @default https://github.com/kubernetes-sigs/cluster-api.git */
  readonly clusterApi?: string;
  /** Has the tag v0.4.2. @default https://github.com/kubernetes-sigs/cluster-api-addon-provider-helm.git */
  readonly helm?: string;
  /** Has the tag v0.1.2. @default https://github.com/yandex-cloud/cluster-api-provider-yandex.git */
  readonly yandex?: string;
}

export interface PartOptions {
  readonly repoUrls?: ProviderRepositories;
  readonly imageRegistry?: string;
  readonly image?: string;
}

interface Part {
  readonly name: string;
  readonly repoUrl: string;
  readonly version: string;
  readonly path: string;
  readonly namespace: string;
  readonly images: readonly { name: string; newName?: string; newTag?: string; digest?: string }[];
  readonly patches: readonly { target: { kind: string; name?: string }; patch: object }[];
}

const CLUSTER_API = 'v1.10.10';
// Later versions need a newer Cluster API.
const HELM = 'v0.4.2';
const YANDEX = 'v0.1.2';
const YANDEX_IMAGE = `cr.yandex/crpsjg1coh47p81vh2lc/capy/cluster-api-provider-yandex:${YANDEX}`;

// The target creates the namespaces, so that removing a controller never deletes one.
const NO_NAMESPACE = {
  target: { kind: 'Namespace' },
  patch: { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'any' }, $patch: 'delete' },
};

// The other flags hold variables for clusterctl, whose defaults are those of the programs themselves.
const NO_VARIABLES = {
  target: { kind: 'Deployment' },
  patch: [
    { op: 'replace', path: '/spec/template/spec/containers/0/args', value: ['--leader-elect'] },
    { op: 'add', path: '/spec/template/spec/containers/0/imagePullPolicy', value: 'IfNotPresent' },
  ],
};

// Kubernetes fills in the rules of an aggregated role, and an installer would empty them again.
const NO_EMPTY_RULES = {
  target: { kind: 'ClusterRole', name: '.*-aggregated-manager-role' },
  patch: [{ op: 'remove', path: '/rules' }],
};

export function partsOf({
  repoUrls = {},
  imageRegistry = 'registry.k8s.io',
  image = YANDEX_IMAGE,
}: PartOptions): Part[] {
  const released = (project: string, name: string, newTag: string): Part['images'] => [
    { name: `gcr.io/k8s-staging-${project}/${name}`, newName: `${imageRegistry}/${project}/${name}`, newTag },
  ];
  const ofClusterApi = (name: string, path: string, controller: string): Part => ({
    name,
    repoUrl: repoUrls.clusterApi ?? 'https://github.com/kubernetes-sigs/cluster-api.git',
    version: CLUSTER_API,
    path,
    namespace: `${name}-system`,
    images: released('cluster-api', controller, CLUSTER_API),
    patches: [NO_NAMESPACE, NO_VARIABLES, NO_EMPTY_RULES],
  });
  const [, newName, newTag, digest] = /^(.*?)(?::([^:/@]+))?(?:@(.+))?$/.exec(image) ?? [];
  return [
    ofClusterApi('capi', 'config/default', 'cluster-api-controller'),
    ofClusterApi('capi-kubeadm-bootstrap', 'bootstrap/kubeadm/config/default', 'kubeadm-bootstrap-controller'),
    ofClusterApi(
      'capi-kubeadm-control-plane',
      'controlplane/kubeadm/config/default',
      'kubeadm-control-plane-controller',
    ),
    {
      name: 'caaph',
      repoUrl: repoUrls.helm ?? 'https://github.com/kubernetes-sigs/cluster-api-addon-provider-helm.git',
      version: HELM,
      path: 'config/default',
      namespace: 'caaph-system',
      images: released('cluster-api-helm', 'cluster-api-helm-controller', HELM),
      patches: [NO_NAMESPACE, NO_VARIABLES],
    },
    {
      name: 'capy',
      repoUrl: repoUrls.yandex ?? 'https://github.com/yandex-cloud/cluster-api-provider-yandex.git',
      version: YANDEX,
      // Its config/default does not give the controller its key.
      path: 'bases',
      namespace: 'capy-system',
      images: [
        { name: 'controller', newName, ...(digest ? { digest } : { newTag }) },
        // That registry has been closed.
        { name: 'gcr.io/kubebuilder/kube-rbac-proxy', newName: `${imageRegistry}/kubebuilder/kube-rbac-proxy` },
      ],
      patches: [NO_NAMESPACE],
    },
  ];
}
