import { TerraformVariable } from 'cdktf';
import { AddonOperatorTarget, AddonClaim, ArgoCdTarget, GitOpsApp } from '../../lib/gitops';
import { YandexCluster, type WorkerPoolProps, type YandexClusterProps } from '../../lib';
import { errors, messages, outputOf, synth, terraform, underOperator, type Loose } from '../support';

const PROPS: YandexClusterProps = {
  folderId: 'b1gexample',
  networkId: 'enpexample',
  imageId: 'fd8example',
  version: 'v1.31.4',
  subnet: { id: 'e9bexample', zone: 'ru-central1-a' },
};
const KEY = 'ssh-ed25519 AAAAC3Nz ops@example.com';

function shop(props: Partial<YandexClusterProps> = {}, pool?: WorkerPoolProps) {
  const output = synth((scope) => {
    const cluster = new YandexCluster(scope, 'shop', { ...PROPS, ...props });
    if (pool) cluster.addWorkerPool('general', pool);
  });
  return { ...output, follow: (ref: Loose): Loose => output.find(ref.kind, ref.name) };
}

describe('YandexCluster', () => {
  test('has three control-plane nodes and no workers by default', () => {
    const { find, objects } = shop();
    expect(find('KubeadmControlPlane', 'shop-control-plane').spec).toMatchObject({ replicas: 3, version: 'v1.31.4' });
    expect(objects.map(({ kind }) => kind)).not.toContain('MachineDeployment');
    expect(find('YandexCluster', 'shop').spec.controlPlaneEndpoint).toBeUndefined();
  });

  test('refers only to objects that it emits', () => {
    const { find, follow } = shop({ namespace: 'clusters' }, {});
    const cluster = find('Cluster', 'shop');
    const workers = find('MachineDeployment', 'shop-general').spec.template.spec;
    const { infrastructureRef, controlPlaneRef } = cluster.spec;
    const refs = [
      infrastructureRef,
      controlPlaneRef,
      follow(controlPlaneRef).spec.machineTemplate.infrastructureRef,
      workers.infrastructureRef,
      workers.bootstrap.configRef,
    ];
    for (const ref of refs)
      expect(follow(ref)).toMatchObject({ apiVersion: ref.apiVersion, metadata: { namespace: 'clusters' } });
    expect(cluster.metadata.labels).toEqual(find('HelmChartProxy', 'shop-cni').spec.clusterSelector.matchLabels);
  });

  test('keeps the balancer, kubeadm and the firewall on one port', () => {
    let cluster!: YandexCluster;
    const { find } = synth(
      (scope) =>
        (cluster = new YandexCluster(scope, 'shop', { ...PROPS, port: 6443, loadBalancer: { address: '10.0.0.5' } })),
    );
    expect(find('YandexCluster', 'shop').spec.loadBalancer).toMatchObject({
      backendPort: 6443,
      listener: { port: 6443, address: '10.0.0.5' },
    });
    const endpoint = { localAPIEndpoint: { bindPort: 6443 } };
    expect(find('KubeadmControlPlane', 'shop-control-plane').spec.kubeadmConfigSpec).toMatchObject({
      initConfiguration: endpoint,
      joinConfiguration: { controlPlane: endpoint },
    });
    expect(cluster.prerequisites.securityGroupRules).toContainEqual(
      expect.objectContaining({ fromPort: 6443, toPort: 6443 }),
    );
  });

  test('adds keys, arguments, files and commands to kubeadm', () => {
    const files = [{ path: '/etc/audit.yaml', fromSecret: { name: 'audit', key: 'policy' } }];
    const { find } = shop({
      sshKeys: [`${KEY}\n`],
      controlPlane: { kubeadm: { apiServerArgs: { v: '2' }, files, preCommands: ['swapoff -a'] } },
    });
    const config = find('KubeadmControlPlane', 'shop-control-plane').spec.kubeadmConfigSpec;
    expect(config.clusterConfiguration).toEqual({ apiServer: { extraArgs: { v: '2' } } });
    expect(config.files).toEqual([
      { path: '/etc/audit.yaml', contentFrom: { secret: { name: 'audit', key: 'policy' } } },
    ]);
    expect(config.users).toMatchObject([{ name: 'capi', sshAuthorizedKeys: [KEY] }]);
    expect(config.preKubeadmCommands.at(-1)).toBe('swapoff -a');
  });

  test('gives a pool its own zone, labels and taints', () => {
    const taints = [{ key: 'gpu', effect: 'NoSchedule' }] as const;
    const nodeLabels = { tier: 'web', 'node-role.kubernetes.io/web': '' };
    const { find, follow } = shop({}, { subnet: { id: 'e2lother', zone: 'ru-central1-b' }, nodeLabels, taints });
    const { metadata, spec } = find('MachineDeployment', 'shop-general').spec.template;
    expect(follow(spec.infrastructureRef).spec.template.spec).toMatchObject({
      zoneID: 'ru-central1-b',
      networkInterfaces: [{ subnetID: 'e2lother' }],
    });
    expect(follow(spec.bootstrap.configRef).spec.template.spec.joinConfiguration.nodeRegistration).toMatchObject({
      taints,
      kubeletExtraArgs: { 'node-labels': 'tier=web' },
    });
    expect(metadata.labels['node-role.kubernetes.io/web']).toBe('');
  });

  test('leaves the count to an autoscaler, and tells it what an empty pool offers', () => {
    const { metadata, spec } = shop({}, { autoscaling: { min: 0, max: 5 } }).find('MachineDeployment', 'shop-general');
    expect(spec).not.toHaveProperty('replicas');
    expect(metadata.annotations).toMatchObject({
      'cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size': '5',
      'capacity.cluster-autoscaler.kubernetes.io/memory': '4Gi',
    });
  });

  test("checks the health of a pool's own machines", () => {
    const { find } = shop({}, { healthCheck: { startupMinutes: 90 } });
    expect(find('MachineHealthCheck', 'shop-general').spec).toMatchObject({
      selector: find('MachineDeployment', 'shop-general').spec.selector,
      nodeStartupTimeout: '1h30m0s',
    });
  });

  test.each([undefined, { name: 'vault' }])(
    'puts all that becomes healthy together in one wave (secret store: %j)',
    (secretStore) => {
      const { objects, wave } = synth(
        (scope) =>
          new YandexCluster(scope, 'shop', { ...PROPS, controlPlane: { healthCheck: true } }).addWorkerPool('general'),
        { secretStore },
      );
      const wavesOf = (kinds: RegExp): number[] =>
        objects.filter(({ kind }) => kinds.test(kind)).map(({ kind, metadata }) => wave(kind, metadata.name));
      const together = wave('Cluster', 'shop');
      expect(wavesOf(/^(KubeadmControlPlane|Machine\w+|ClusterResourceSet|HelmChartProxy)$/)).toEqual(
        Array(5).fill(together),
      );
      expect(Math.max(...wavesOf(/Template$|YandexCluster|ConfigMap|ExternalSecret/))).toBeLessThan(together);
    },
  );

  test('delivers the host name placeholder as it is through the operator target', () => {
    const { find } = outputOf(underOperator((scope) => new YandexCluster(scope, 'shop', PROPS)));
    expect(
      find('KubeadmControlPlane', 'shop-control-plane').spec.kubeadmConfigSpec.initConfiguration.nodeRegistration.name,
    ).toBe('{{ v1.local_hostname }}');
  });

  test("serves as an AddonClaim's cluster", () => {
    const { find } = synth((scope) => {
      const cluster = new YandexCluster(scope, 'shop', { ...PROPS, namespace: 'clusters' });
      new AddonClaim(scope, 'echo', { template: 'echo', cluster });
    });
    expect(find('AddonClaim', 'echo')).toMatchObject({
      metadata: { namespace: 'clusters' },
      spec: { credentialRef: { name: 'shop-kubeconfig' } },
    });
  });
});

describe('bad input', () => {
  test.each<[Loose, string]>([
    [{ controlPlane: { replicas: 2 } }, 'Use 1 or 3'],
    [{ podCidr: '172.26.8.0/22' }, 'overlaps `serviceCidr`'],
    [{ podCidr: '10.0.0.1/16' }, 'no host bits'],
    [{ loadBalancer: { address: '172.25.0.9' } }, 'overlaps `loadBalancer.address`'],
    [{ loadBalancer: { type: 'NLB' } }, 'webhook rejects'],
    [{ name: 'a'.repeat(35) }, "Shorten the cluster's name by 1"],
    [{ name: '1shop' }, 'starting with a letter'],
    [{ labels: { Team: 'shop' } }, 'the key "Team"'],
    [{ labels: Object.fromEntries(Array.from({ length: 65 }, (_, i) => [`k${i}`, ''])) }, 'at most 64'],
    [{ version: '1.31' }, 'such as v1.31.4'],
    [{ sshKeys: ['hunter2'] }, '`sshKeys[0]` is not an SSH public key'],
    [{ controlPlane: { kubeadm: { apiServerArgs: { 'secure-port': '443' } } } }, "the cluster's `port`"],
    [{ controlPlane: { kubeadm: { files: [{ path: '/etc/a' }] } } }, 'no content'],
    [{ controlPlane: { machine: { cores: 3 } } }, '3 cores'],
    [{ subnet: null }, '`subnet` is null'],
    [{ cni: true }, 'left out to have it on'],
  ])('refuses the cluster %#', (props, message) => {
    expect(errors((scope) => new YandexCluster(scope, 'shop', { ...PROPS, ...props }))).toEqual([
      expect.stringContaining(message),
    ]);
  });

  test.each<[Loose, Loose, string]>([
    ['general', { version: 'v1.32.0' }, 'Use v1.31.4'],
    ['general', { replicas: 2, autoscaling: { min: 1, max: 3 } }, 'both `replicas` and `autoscaling`'],
    ['general', { autoscaling: { min: 4, max: 3 } }, 'at least 4'],
    ['general', { nodeLabels: { 'kubernetes.io/role': 'web' } }, 'reserved'],
    ['general', { subnet: { id: 'e9bexample', zone: 'ru-central1-b' } }, 'A subnet is in one zone'],
    ['general', null, 'is null'],
    ['p'.repeat(44), {}, 'name by 1'],
    ['control-plane', {}, 'is taken'],
    [undefined, {}, '`name` is'],
  ])('refuses the pool %s %j', (name, props, message) => {
    expect(errors((scope) => new YandexCluster(scope, 'shop', PROPS).addWorkerPool(name, props))).toEqual([
      expect.stringContaining(message),
    ]);
  });

  test('lists every missing prop', () => {
    expect(errors((scope) => new YandexCluster(scope, 'shop', undefined as Loose))).toHaveLength(5);
  });

  test('refuses two clusters of one name and folder, also under different targets', () => {
    const app = new GitOpsApp();
    const first = new ArgoCdTarget(app, 'a');
    const second = new AddonOperatorTarget(app, 'b');
    new YandexCluster(first, 'shop', PROPS);
    new YandexCluster(second, 'shop', PROPS);
    new YandexCluster(second, 'elsewhere', { ...PROPS, name: 'shop', namespace: 'other', folderId: 'b1gother' });
    expect(messages(second, 'error')).toEqual([expect.stringContaining('b/shop: a/shop has the same name and folder')]);
    first.node.tryRemoveChild('shop');
    expect(messages(second, 'error')).toEqual([]);
  });

  test('has Terraform check each prop that is a token, also without a cloud controller', () => {
    const { variable } = terraform((scope, stack) => {
      const token = (id: string): string => new TerraformVariable(stack, id, { type: 'string' }).stringValue;
      new YandexCluster(scope, 'shop', {
        ...PROPS,
        folderId: token('folder'),
        networkId: token('network'),
        labels: { team: token('team') },
        loadBalancer: { address: token('address') },
        cloudController: false,
      });
    });
    for (const id of ['folder', 'network', 'team', 'address']) {
      const said: string[] = variable[id].validation.map((rule: Loose) => rule.error_message);
      // Every token that passes through Helm has that check besides.
      expect(said.filter((message) => !message.includes('Helm provider cannot pass on'))).toEqual([
        expect.stringMatching(/^prod\/cluster\/shop: /),
      ]);
    }
  });

  test('takes a token as the folder, and says why not as the SSH user', () => {
    const withToken = (prop: string): Loose =>
      terraform(
        (scope, stack) =>
          new YandexCluster(scope, 'shop', { ...PROPS, [prop]: new TerraformVariable(stack, 'id', {}).stringValue }),
      );
    expect(JSON.stringify(withToken('folderId').resource.helm_release)).toContain('var.id');
    expect(() => withToken('sshUser')).toThrow('a hash of its content');
  });
});
