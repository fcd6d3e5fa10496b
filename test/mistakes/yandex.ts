import { SecretRef, YandexCluster, YandexProviderCredentials } from '../../lib';
import { untyped, type Mistake } from './mistake';
import { sweepCalls, type Call } from './sweep-calls';

const subnet = { id: 'e9bexample', zone: 'ru-central1-a' };
export const SHOP = {
  folderId: 'b1gexample',
  networkId: 'enpexample',
  imageId: 'fd8example',
  version: 'v1.31.4',
  subnet,
};
const PRIVATE_KEY = '-----BEGIN OPENSSH PRIVATE KEY-----\nmadeUp\n';
const ENV = {
  YANDEX_FOLDER_ID: 'b1g',
  YANDEX_NETWORK_ID: 'enp',
  YANDEX_SUBNET_ID: 'e9b',
  YANDEX_ZONE_ID: 'ru-central1-a',
  YANDEX_CONTROL_PLANE_MACHINE_IMAGE_ID: 'fd8',
};

const shop = (name: string, props: object, says: Mistake['says']): Mistake => ({
  name,
  says,
  make: (cluster) => new YandexCluster(cluster, 'shop', { ...SHOP, ...props }),
});
const kubeadm = (name: string, props: object, says: Mistake['says']): Mistake =>
  shop(name, { controlPlane: { kubeadm: props } }, says);
const pool = (name: string, props: object, says: Mistake['says']): Mistake => ({
  name,
  says,
  make: (cluster) => new YandexCluster(cluster, 'shop', SHOP).addWorkerPool('general', untyped(props)),
});

export const calls: Call[] = [
  {
    name: 'YandexCluster',
    args: [
      {
        ...SHOP,
        name: 'shop',
        namespace: 'shop',
        port: 6443,
        podCidr: '10.1.0.0/16',
        serviceCidr: '10.2.0.0/16',
        labels: { team: 'shop' },
        sshKeys: ['ssh-ed25519 AAAA me'],
        sshUser: 'me',
        allowDeletion: true,
        loadBalancer: { type: 'ALB', address: '10.0.0.5' },
        controlPlane: { replicas: 1, kubeadm: { apiServerArgs: { v: '2' }, certSans: ['api.example.com'] } },
        cloudController: { key: SecretRef.named('key'), image: 'a/b:1', routeTableId: 'a', internalNetworkIds: ['a'] },
        cni: { type: 'cilium', version: '1.18.2', repoUrl: 'https://charts.example.com', values: {} },
      },
    ],
    make: (cluster, props) => new YandexCluster(cluster, 'shop', props),
  },
  {
    name: 'addWorkerPool',
    args: [
      'general',
      {
        subnet,
        version: 'v1.28.1',
        publicIp: true,
        autoscaling: { min: 0, max: 2 },
        machine: { platform: 'standard-v3', cores: 2, coreFraction: 100, memory: '4Gi', disk: { size: '50Gi' } },
        nodeLabels: { a: 'b' },
        taints: [{ key: 'a', value: 'b', effect: 'NoSchedule' }],
        kubeadm: { preCommands: ['true'], files: [{ path: '/a', fromSecret: { name: 'a', key: 'a' }, owner: 'root' }] },
      },
    ],
    make: (cluster, name, props) => new YandexCluster(cluster, 'shop', SHOP).addWorkerPool(name, props),
  },
  {
    name: 'fromClusterctlEnv',
    args: [{ adopt: true, workers: { replicas: 2 }, controlPlane: { machine: { cores: 2 } } }],
    make: (cluster, options) => YandexCluster.fromClusterctlEnv(cluster, 'shop', ENV, options),
  },
  {
    name: "the CNI's addLayer",
    args: ['extra', { priority: 5, values: {} }],
    make: (cluster, name, props) => new YandexCluster(cluster, 'shop', SHOP).cni?.addLayer(name, props),
  },
  {
    name: 'YandexProviderCredentials',
    args: [{ key: SecretRef.named('key') }],
    make: (cluster, props) => new YandexProviderCredentials(cluster, 'key', props),
  },
];

export const mistakes: Mistake[] = [
  shop('a version without its "v"', { version: '1.31.4' }, 'starts with "v"'),
  shop('a network balancer', { loadBalancer: { type: 'NLB' } }, 'webhook rejects'),
  shop('`internal`', { loadBalancer: { internal: false } }, 'always has a private address'),
  shop('`securityGroups`', { loadBalancer: { securityGroups: ['a'] } }, 'never uses them'),
  shop('`controlPlaneEndpoint`', { controlPlaneEndpoint: { host: 'a' } }, 'unrecoverable'),
  shop('`backendPort`', { loadBalancer: { backendPort: 6443 } }, "cluster's `port`"),
  shop('a control plane in several zones', { controlPlane: { zones: [] } }, 'no failure domains'),
  shop('a public listener', { loadBalancer: { address: '192.0.2.1' } }, 'not a private address'),
  shop('a listener among the pods', { loadBalancer: { address: '172.25.0.9' } }, 'overlaps'),
  shop('a pod range too small for a node', { podCidr: '10.1.0.0/26' }, 'smaller than a /24'),
  shop('an even control plane', { controlPlane: { replicas: 2 } }, 'odd number'),
  shop('a private SSH key', { sshKeys: [PRIVATE_KEY] }, /^(?![^]*madeUp)[^]*is a private key/),
  kubeadm('`bindPort`', { bindPort: 6443 }, 'must be equal'),
  kubeadm('a port among the arguments', { apiServerArgs: { 'bind-port': '6443' } }, 'balancer would not follow'),
  kubeadm('a second pod range', { controllerManagerArgs: { 'cluster-cidr': '10.1.0.0/16' } }, 'another range'),
  kubeadm('a role as a kubelet label', { kubeletArgs: { 'node-labels': 'node-role.kubernetes.io/a=' } }, 'reserved'),
  kubeadm('a private key in a file', { files: [{ path: '/key', content: PRIVATE_KEY }] }, '`fromSecret`'),
  pool('memory as a number', { machine: { memory: 8 } }, '"8Gi"'),
  pool('memory in GB', { machine: { memory: '8GB' } }, '"8Gi"'),
  pool('memory in G', { machine: { memory: '8G' } }, '8G is not 8Gi'),
  pool('a reserved node label', { nodeLabels: { 'kubernetes.io/role': 'a' } }, 'does not start'),
  pool('workers ahead of the control plane', { version: 'v1.32.0' }, 'newer'),
  pool('workers far behind the control plane', { version: 'v1.27.0' }, 'more than 3 minor versions'),
  {
    name: 'no variables for clusterctl',
    make: (cluster) => YandexCluster.fromClusterctlEnv(cluster, 'shop', untyped(null)),
    says: 'YANDEX_FOLDER_ID',
  },
  ...sweepCalls(calls),
];
