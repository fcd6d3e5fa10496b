// The three repositories that YandexProvider installs from, on loopback.
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFiles } from './files';
import { GitRepository } from './git';
import type { Workplace } from './workbench';

interface Controller {
  readonly path: string;
  readonly prefix: string;
  readonly image: string;
  /** Each as `Kind.group/version`. */
  readonly kinds: readonly string[];
}

const core = (...kinds: string[]) => kinds.map((kind) => `${kind}.cluster.x-k8s.io/v1beta1`);
const staged = (name: string) => `gcr.io/k8s-staging-cluster-api/${name}:main`;

const REPOSITORIES: Record<string, { name: string; tag: string; controllers: Controller[] }> = {
  clusterApi: {
    name: 'kubernetes-sigs/cluster-api',
    tag: 'v1.10.10',
    controllers: [
      {
        path: 'config/default',
        prefix: 'capi',
        image: staged('cluster-api-controller'),
        kinds: core('Cluster', 'Machine', 'MachineDeployment', 'MachineHealthCheck', 'ClusterResourceSet.addons'),
      },
      {
        path: 'bootstrap/kubeadm/config/default',
        prefix: 'capi-kubeadm-bootstrap',
        image: staged('kubeadm-bootstrap-controller'),
        kinds: core('KubeadmConfigTemplate.bootstrap'),
      },
      {
        path: 'controlplane/kubeadm/config/default',
        prefix: 'capi-kubeadm-control-plane',
        image: staged('kubeadm-control-plane-controller'),
        kinds: core('KubeadmControlPlane.controlplane'),
      },
    ],
  },
  helm: {
    name: 'kubernetes-sigs/cluster-api-addon-provider-helm',
    tag: 'v0.4.2',
    controllers: [
      {
        path: 'config/default',
        prefix: 'caaph',
        image: 'gcr.io/k8s-staging-cluster-api-helm/cluster-api-helm-controller:dev',
        kinds: ['HelmChartProxy', 'HelmReleaseProxy'].map((kind) => `${kind}.addons.cluster.x-k8s.io/v1alpha1`),
      },
    ],
  },
  yandex: {
    name: 'yandex-cloud/cluster-api-provider-yandex',
    tag: 'v0.1.2',
    controllers: [
      {
        path: 'bases',
        prefix: 'capy',
        image: 'controller:latest',
        kinds: ['Cluster', 'MachineTemplate'].map((kind) => `Yandex${kind}.infrastructure.cluster.x-k8s.io/v1alpha1`),
      },
    ],
  },
};

/** The CRDs of all the stand-ins. They take any fields. */
export const STAND_IN_CRDS = Object.values(REPOSITORIES).flatMap(({ controllers }) =>
  controllers.flatMap(({ kinds }) => kinds.map(crd)),
);

/**
 * Serves a small stand-in for each, or else the checkouts in the folder `KEELSON_PROVIDERS`. Git's own settings send
 * the repositories' real addresses there. Returns the loopback addresses.
 */
export async function serveProviders(rig: Workplace): Promise<Record<string, string>> {
  const urls: Record<string, string> = {};
  const { env } = rig.sandbox;
  for (const [index, [key, { name, tag, controllers }]] of Object.entries(REPOSITORIES).entries()) {
    const git = await GitRepository.start(rig);
    const real = process.env.KEELSON_PROVIDERS;
    if (real) {
      const filter = (path: string) => !path.endsWith('/.git');
      await cp(join(real, name.split('/')[1]!), git.folder, { recursive: true, filter, verbatimSymlinks: true });
    } else
      for (const controller of controllers) await writeFiles(join(git.folder, controller.path), filesOf(controller));
    await git.commit();
    await git.git('tag', tag);
    urls[key] = git.url;
    env[`GIT_CONFIG_KEY_${index}`] = `url.${git.url}.insteadOf`;
    env[`GIT_CONFIG_VALUE_${index}`] = `https://github.com/${name}.git`;
    env.GIT_CONFIG_COUNT = String(index + 1);
  }
  return urls;
}

function crd(qualified: string) {
  const [, kind = '', group, name] = /^(\w+)\.(.+)\/(\w+)$/.exec(qualified) ?? [];
  const plural = `${kind.toLowerCase().replace(/y$/, 'ie')}s`;
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const versions = [{ name, served: true, storage: true, subresources: { status: {} }, schema }];
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: { group, scope: 'Namespaced', names: { kind, plural }, versions },
  };
}

function filesOf({ prefix, image, kinds }: Controller) {
  const namespace = `${prefix}-system`;
  const labels = { app: prefix };
  const args = prefix === 'capy' ? [] : ['--diagnostics-address=${ADDRESS:=:8443}'];
  const objects = [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } },
    ...kinds.map(crd),
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: `${prefix}-controller-manager`, namespace },
      spec: {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers: [{ name: 'manager', image, args }] } },
      },
    },
  ];
  return {
    'kustomization.yaml': { resources: objects.map((_, index) => `${index}.yaml`) },
    ...Object.fromEntries(objects.map((object, index) => [`${index}.yaml`, object])),
  };
}
