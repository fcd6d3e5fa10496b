import { SecretRef, YandexCluster, YandexProvider, YandexProviderCredentials } from '../../lib';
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
export const ENV = {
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

const cni = (name: string, props: object, says: Mistake['says']): Mistake => shop(name, { cni: props }, says);
const clusterctl = (name: string, env: object, options: object, says: Mistake['says']): Mistake => ({
  name,
  says,
  make: (cluster) => YandexCluster.fromClusterctlEnv(cluster, 'shop', { ...ENV, ...env }, options),
});
const inZone = (zone: string): object => ({ subnet: { ...subnet, zone } });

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
        jumpHost: 'me@192.0.2.1',
        allowDeletion: true,
        loadBalancer: { type: 'ALB', address: '10.0.0.5' },
        controlPlane: { replicas: 1, kubeadm: { apiServerArgs: { v: '2' }, certSans: ['api.example.com'] } },
        cloudController: {
          key: SecretRef.named('key'),
          image: 'a/b:1',
          routeTableId: 'a',
          internalNetworkIds: ['enpexample'],
        },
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
    name: 'YandexProvider',
    args: [
      {
        key: SecretRef.named('key'),
        image: 'registry.example.com/capy:1',
        imageRegistry: 'registry.example.com',
        repoUrls: { clusterApi: 'https://git.example.com/a.git' },
        allowDeletion: true,
      },
    ],
    make: (cluster, props) => new YandexProvider(cluster, 'capi', props),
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
  shop('a private SSH key outside a list', { sshKeys: PRIVATE_KEY }, /^(?![^]*madeUp)[^]*must be a list/),
  shop('a version without its major', { version: 'v31.4.0' }, 'such as v1.31.4'),
  shop('a version that Cluster API cannot bootstrap', { version: 'v1.13.4' }, '1.15 or later'),
  shop('a retired zone', inZone('ru-central1-c'), 'has been retired'),
  shop('a region as the zone', inZone('ru-central1'), 'The known zones are'),
  shop('a misspelt zone', inZone('ru-centrall1-a'), 'The known zones are'),
  shop("the subnet's id as the network's", { networkId: subnet.id }, 'are both e9bexample'),
  shop("etcd's port", { port: 2379 }, 'where etcd listens'),
  shop('a pod range too large for kubeadm', { podCidr: '10.0.0.0/7' }, 'larger than a /8'),
  shop('a service range too large for kubeadm', { serviceCidr: '10.0.0.0/11' }, 'larger than a /12'),
  shop('a service range too small for kubeadm', { serviceCidr: '10.0.0.0/29' }, 'smaller than a /28'),
  shop('a pod range for fewer nodes than there are', { podCidr: '10.1.0.0/23' }, "2 of the cluster's 3 nodes"),
  shop(
    'a node prefix in the flag that kubeadm does not read',
    { podCidr: '10.1.0.0/25', controlPlane: { kubeadm: { controllerManagerArgs: { 'node-cidr-mask-size': '27' } } } },
    'smaller than a /24',
  ),
  shop(
    'a control plane too small for kubeadm',
    { controlPlane: { machine: { coreFraction: 20, memory: '1Gi' } } },
    'less than 1700Mi',
  ),
  shop('a literal key', { cloudController: { key: 'madeUp' } }, /^(?![^]*madeUp)[^]*is not a SecretRef/),
  shop('a URL as an image', { cloudController: { image: 'https://example.com/a:1' } }, 'an image such as'),
  shop('a tag as an image', { cloudController: { image: 'v0.33.2' } }, 'an image such as'),
  shop('internal networks without its own', { cloudController: { internalNetworkIds: ['enpother'] } }, 'InternalIP'),
  cni('the latest CNI', { version: 'latest' }, 'neither a version nor a range'),
  cni("Calico's version for Cilium", { version: 'v3.30.4' }, 'cilium has no version'),
  cni("Cilium's version for Calico", { type: 'calico', version: '1.18.2' }, 'calico has no version'),
  cni('a dotted key for the CNI', { values: { 'hubble.enabled': true } }, 'Nest it'),
  cni("values under the chart's name", { values: { cilium: { debug: {} } } }, 'up one level'),
  cni(
    "a pod range in Cilium's values alone",
    { values: { ipam: { operator: { clusterPoolIPv4PodCIDRList: ['10.0.0.0/8'] } } } },
    "Set the cluster's `podCidr`",
  ),
  cni(
    "a pod range in Calico's values alone",
    { type: 'calico', values: { installation: { calicoNetwork: { ipPools: [{ cidr: '192.168.0.0/16' }] } } } },
    "Set the cluster's `podCidr`",
  ),
  kubeadm('a flag in camel case', { kubeletArgs: { maxPods: '50' } }, 'such as max-pods'),
  kubeadm('one provider id for all nodes', { kubeletArgs: { 'provider-id': 'yandex://a' } }, 'every node one'),
  kubeadm('a port in a certificate name', { certSans: ['api.example.com:8443'] }, 'without a scheme or a port'),
  kubeadm('a folder as a file', { files: [{ path: '/etc/a/', content: '' }] }, "a file's absolute path"),
  kubeadm('a SecretRef in a file', { files: [{ path: '/a', content: SecretRef.named('a') }] }, 'in a ManagedSecret'),
  kubeadm('a SecretRef as `fromSecret`', { files: [{ path: '/a', fromSecret: SecretRef.named('a') }] }, 'name, key'),
  kubeadm('a private key in a command', { preCommands: [`echo '${PRIVATE_KEY}'`] }, 'holds a private key'),
  kubeadm('a Go template in a command', { postCommands: ['crictl ps -o go-template={{.id}}'] }, 'is not Jinja'),
  kubeadm("the shell's length in a file", { files: [{ path: '/a', content: 'echo ${#1}' }] }, "write {{ '{#' }}"),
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
  pool('more workers than the pod range has room for', { replicas: 254 }, "256 of the cluster's 257 nodes"),
  pool('a misspelt platform', { machine: { platform: 'standart-v3' } }, 'Did you mean "standard-v3"?'),
  pool('a GPU platform without a GPU', { machine: { platform: 'gpu-standard-v3' } }, 'Set `gpus`'),
  {
    name: 'one subnet in the zones of two pools',
    make(cluster) {
      const shop = new YandexCluster(cluster, 'shop', SHOP);
      for (const zone of ['b', 'd']) shop.addWorkerPool(zone, { subnet: { id: 'e2l', zone: `ru-central1-${zone}` } });
    },
    says: 'A subnet is in one zone',
  },
  clusterctl('a misspelt variable', { YANDEX_NODE_MACHINE_MEMORY: '8Gi' }, {}, 'YANDEX_NODE_MACHINE_MEMORY_SIZE?'),
  clusterctl("another provider's range", { SERVICE_CIDR: '10.96.0.0/12' }, {}, 'Did you mean SERVICES_CIDR?'),
  clusterctl("clusterctl's own count", { CONTROL_PLANE_MACHINE_COUNT: '1' }, {}, 'YANDEX_CONTROL_PLANE_MACHINE_COUNT?'),
  clusterctl('a new pod range in a takeover', {}, { adopt: true, podCidr: '10.1.0.0/16' }, 'cannot be changed'),
  {
    name: 'no variables for clusterctl',
    make: (cluster) => YandexCluster.fromClusterctlEnv(cluster, 'shop', untyped(null)),
    says: 'YANDEX_FOLDER_ID',
  },
  ...sweepCalls(calls),
];
