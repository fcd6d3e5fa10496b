export const HOSTNAME = '{{ v1.local_hostname }}';

export const CLOUD = {
  folderId: 'b1gexample',
  networkId: 'enpexample',
  imageId: 'fd8first',
  version: 'v1.31.4',
  subnet: { id: 'e9bexample', zone: 'ru-central1-a' },
} as const;

/** A cluster as `clusterctl generate cluster` lays it out, written here so that it does not depend on the construct. */
export function runningCluster(name: string): object[] {
  const infrastructure = 'infrastructure.cluster.x-k8s.io/v1alpha1';
  const ref = (apiVersion: string, kind: string, suffix = '') => ({ apiVersion, kind, name: name + suffix });
  const object = ({ name, ...type }: ReturnType<typeof ref>, spec: object) => ({ ...type, metadata: { name }, spec });
  const cloud = ref(infrastructure, 'YandexCluster');
  const plane = ref('controlplane.cluster.x-k8s.io/v1beta1', 'KubeadmControlPlane', '-control-plane');
  const planeMachine = ref(infrastructure, 'YandexMachineTemplate', '-control-plane');
  const workerMachine = ref(infrastructure, 'YandexMachineTemplate', '-worker');
  const bootstrap = ref('bootstrap.cluster.x-k8s.io/v1beta1', 'KubeadmConfigTemplate', '-worker');

  const { version, subnet } = CLOUD;
  const localAPIEndpoint = { bindPort: 8443 };
  const nodeRegistration = { name: HOSTNAME, kubeletExtraArgs: { 'cloud-provider': 'external' } };
  const preKubeadmCommands = [
    `hostname "${HOSTNAME}"`,
    'echo "::1         ipv6-localhost ipv6-loopback" >/etc/hosts',
    ...['localhost', HOSTNAME].map((host) => `echo "127.0.0.1   ${host}" >>/etc/hosts`),
    `echo "${HOSTNAME}" >/etc/hostname`,
  ];
  const machine = {
    zoneID: subnet.zone,
    platformID: 'standard-v3',
    resources: { cores: 2, memory: '4Gi' },
    bootDisk: { size: '100Gi', imageID: CLOUD.imageId, typeID: 'network-ssd' },
    networkInterfaces: [{ subnetID: subnet.id }],
  };
  return [
    object(cloud, {
      folderID: CLOUD.folderId,
      network: { id: CLOUD.networkId },
      loadBalancer: { type: 'ALB', listener: { subnet: { id: subnet.id, zoneID: subnet.zone } } },
    }),
    object(ref('cluster.x-k8s.io/v1beta1', 'Cluster'), {
      clusterNetwork: { pods: { cidrBlocks: ['172.25.0.0/16'] }, services: { cidrBlocks: ['172.26.0.0/16'] } },
      infrastructureRef: cloud,
      controlPlaneRef: plane,
    }),
    object(plane, {
      version,
      replicas: 3,
      machineTemplate: { infrastructureRef: planeMachine },
      kubeadmConfigSpec: {
        initConfiguration: { localAPIEndpoint, nodeRegistration },
        joinConfiguration: { controlPlane: { localAPIEndpoint }, nodeRegistration },
        preKubeadmCommands,
      },
    }),
    object(ref('cluster.x-k8s.io/v1beta1', 'MachineDeployment', '-worker'), {
      clusterName: name,
      replicas: 2,
      selector: { matchLabels: { role: 'worker' } },
      template: {
        metadata: { labels: { role: 'worker', 'cluster.x-k8s.io/cluster-name': name } },
        spec: { clusterName: name, version, bootstrap: { configRef: bootstrap }, infrastructureRef: workerMachine },
      },
    }),
    ...[planeMachine, workerMachine].map((template) => object(template, { template: { spec: machine } })),
    object(bootstrap, { template: { spec: { joinConfiguration: { nodeRegistration }, preKubeadmCommands } } }),
  ];
}
