import { YandexCluster, type ClusterctlOptions } from '../../lib';
import { errors, synth, terraform, type Loose } from '../support';

const ENV = {
  YANDEX_FOLDER_ID: 'b1gexample',
  YANDEX_NETWORK_ID: 'enpexample',
  YANDEX_SUBNET_ID: 'e9bexample',
  YANDEX_ZONE_ID: 'ru-central1-a',
  YANDEX_CONTROL_PLANE_MACHINE_IMAGE_ID: 'fd8example',
};

function generate(env: Record<string, string> = {}, options?: ClusterctlOptions) {
  const output = synth((scope) => YandexCluster.fromClusterctlEnv(scope, 'shop', { ...ENV, ...env }, options));
  const plane = output.find('KubeadmControlPlane', 'shop-control-plane').spec;
  const workers = output.find('MachineDeployment', 'shop-worker').spec;
  const { infrastructureRef, bootstrap } = workers.template.spec;
  const refs: Loose[] = [plane.machineTemplate.infrastructureRef, infrastructureRef, bootstrap.configRef];
  const templates = refs.map(({ kind, name }): Loose => output.find(kind, name).spec.template.spec);
  return { ...output, plane, workers, templates, names: refs.map(({ name }): string => name) };
}

test("has the template's defaults, also for an empty variable", () => {
  const { plane, workers, templates } = generate({ KUBERNETES_VERSION: '' });
  expect([plane.replicas, plane.version, workers.replicas]).toEqual([3, 'v1.31.4', 1]);
  expect(templates[1]).toMatchObject({
    platformID: 'standard-v3',
    resources: { cores: 2, memory: '4Gi' },
    bootDisk: { imageID: 'fd8example', size: '100Gi' },
  });
});

test('reads every variable', () => {
  const { find, plane, workers, templates } = generate({
    KUBERNETES_VERSION: 'v1.32.1',
    POD_CIDR: '10.1.0.0/16',
    SERVICES_CIDR: '10.2.0.0/16',
    WORKER_MACHINE_COUNT: '0',
    YANDEX_CONTROL_PLANE_ENDPOINT_PORT: '6443',
    YANDEX_CONTROL_PLANE_MACHINE_COUNT: '5',
    YANDEX_CONTROL_PLANE_PLATFORM_ID: 'standard-v2',
    YANDEX_CONTROL_PLANE_MACHINE_CORES: '4',
    YANDEX_CONTROL_PLANE_MACHINE_MEMORY_SIZE: '8Gi',
    YANDEX_CONTROL_PLANE_MACHINE_BOOT_DISK_SIZE: '50Gi',
    YANDEX_NODE_MACHINE_PLATFORM_ID: 'standard-v1',
    YANDEX_NODE_MACHINE_CORES: '8',
    YANDEX_NODE_MACHINE_MEMORY_SIZE: '16Gi',
    YANDEX_NODE_MACHINE_BOOT_DISK_SIZE: '60Gi',
    YANDEX_NODE_MACHINE_BOOT_DISK_TYPE: 'network-hdd',
    YANDEX_NODE_MACHINE_IMAGE_ID: 'fd8node',
  });
  expect([plane.replicas, workers.replicas, workers.template.spec.version]).toEqual([5, 0, 'v1.32.1']);
  expect(find('Cluster', 'shop').spec.clusterNetwork).toEqual({
    pods: { cidrBlocks: ['10.1.0.0/16'] },
    services: { cidrBlocks: ['10.2.0.0/16'] },
  });
  expect(find('YandexCluster', 'shop').spec.loadBalancer.backendPort).toBe(6443);
  expect(templates.slice(0, 2)).toMatchObject([
    {
      platformID: 'standard-v2',
      resources: { cores: 4, memory: '8Gi' },
      bootDisk: { size: '50Gi', typeID: 'network-hdd', imageID: 'fd8example' },
    },
    {
      platformID: 'standard-v1',
      resources: { cores: 8, memory: '16Gi' },
      bootDisk: { size: '60Gi', typeID: 'network-hdd', imageID: 'fd8node' },
    },
  ]);
});

test.each<[Loose, Loose, string]>([
  [{}, {}, Object.keys(ENV).join(', ')],
  [undefined, {}, 'YANDEX_FOLDER_ID'],
  [{ ...ENV, WORKER_MACHINE_COUNT: 'two' }, {}, '`WORKER_MACHINE_COUNT` is'],
  [{ ...ENV, YANDEX_NODE_MACHINE_CORES: '2.5' }, {}, 'YANDEX_NODE_MACHINE_CORES'],
  [{ ...ENV, YANDEX_CONTROL_PLANE_LOADBALANCER_TYPE: 'NLB' }, {}, 'webhook rejects'],
  [{ ...ENV, CLUSTER_NAME: 'other' }, { adopt: true }, 'CLUSTER_NAME is "other"'],
  [ENV, { adopt: true, port: 6443 }, 'cannot be changed'],
  [ENV, { adpot: true }, 'adopt'],
])('reports bad input once (%#)', (env, options, message) => {
  expect(errors((scope) => YandexCluster.fromClusterctlEnv(scope, 'shop', env, options))).toEqual([
    expect.stringContaining(message),
  ]);
});

describe('a takeover', () => {
  test("keeps the template's seven objects, names and selectors", () => {
    const { objects, names, workers, find } = generate({}, { adopt: true });
    expect(objects).toHaveLength(7);
    expect(names).toEqual(['shop-control-plane', 'shop-worker', 'shop-worker']);
    expect(workers.selector).toEqual({ matchLabels: { role: 'worker' } });
    expect(workers.template.metadata.labels).toEqual({ 'cluster.x-k8s.io/cluster-name': 'shop', role: 'worker' });
    expect(find('Cluster', 'shop').metadata.labels.cni).toBe('cilium');
    expect(find('YandexCluster', 'shop').spec.loadBalancer).toEqual({
      type: 'ALB',
      listener: { subnet: { id: 'e9bexample', zoneID: 'ru-central1-a' } },
    });
  });

  test('adds only an empty clusterConfiguration to the kubeadm spec', () => {
    const { plane } = generate({}, { adopt: true });
    const nodeRegistration = { name: '{{ v1.local_hostname }}', kubeletExtraArgs: { 'cloud-provider': 'external' } };
    const localAPIEndpoint = { bindPort: 8443 };
    expect(plane.kubeadmConfigSpec).toEqual({
      clusterConfiguration: {},
      initConfiguration: { localAPIEndpoint, nodeRegistration },
      joinConfiguration: { controlPlane: { localAPIEndpoint }, nodeRegistration },
      preKubeadmCommands: Array(5).fill(expect.any(String)),
    });
  });

  test('renames only the templates that an option changes', () => {
    const hashed = expect.stringMatching(/-[0-9a-f]{8}$/);
    const names = (options: ClusterctlOptions): string[] => generate({}, { adopt: true, ...options }).names;
    expect(names({ imageId: 'fd8next' })).toEqual([hashed, hashed, 'shop-worker']);
    expect(names({ workers: { machine: { cores: 4 } } })).toEqual(['shop-control-plane', hashed, 'shop-worker']);
    expect(names({ workers: { nodeLabels: { a: 'b' }, replicas: 4 } })).toEqual([
      'shop-control-plane',
      'shop-worker',
      hashed,
    ]);
  });

  test('owns what exists under Terraform, and names a later pool as usual', () => {
    const { resource } = terraform((scope) =>
      YandexCluster.fromClusterctlEnv(scope, 'shop', ENV, { adopt: true }).addWorkerPool('extra'),
    );
    const releases = Object.entries<Loose>(resource.helm_release);
    const fresh = releases.filter(([, release]) => !release.take_ownership).map(([name]) => name);
    expect(fresh).toEqual(['machinedeployment_cluster-x-k8s-io_default_shop-extra']);
    expect(releases.filter(([name]) => /shop-extra-[0-9a-f]{8}$/.test(name))).toHaveLength(2);
  });
});
