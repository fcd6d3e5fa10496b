import { App } from 'cdktf';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { YandexCluster, type YandexClusterProps } from '../../lib';
import { YandexCloudStack, type YandexCloudStackProps } from '../../stacks';
import { tempDir, type Loose } from '../support';
import { A, B, CLOUDS } from './yandex-clouds';

function synthesize(props: Partial<YandexCloudStackProps> = {}, more?: (cloud: YandexCloudStack) => void): Loose {
  const app = new App({ outdir: tempDir() });
  const cloud = new YandexCloudStack(app, 'cloud', { folderId: 'b1g', zones: [A, B], ...props });
  more?.(cloud);
  app.synth();
  const read = (stack: string) => JSON.parse(readFileSync(join(app.outdir, 'stacks', stack, 'cdk.tf.json'), 'utf8'));
  return { ...read('cloud'), read, manifest: app.manifest.stacks };
}

const shop =
  (props: Partial<YandexClusterProps> = {}) =>
  (cloud: YandexCloudStack) =>
    new YandexCluster(cloud.managementStack('management').target, 'shop', {
      ...cloud.placement(A),
      imageId: 'fd8',
      version: 'v1.31.4',
      ...props,
    });

const addresses = ({ resource }: Loose): string[] =>
  Object.keys(resource).flatMap((type) => Object.keys(resource[type]).map((name) => `${type}.${name}`));

test("the addresses stay as they are between releases, since they are in users' state", () => {
  expect(addresses(synthesize(CLOUDS.new))).toEqual([
    'terraform_data.jump-host-keys',
    'yandex_compute_image.node',
    'yandex_compute_instance.jump-host',
    'yandex_iam_service_account.cloud-controller',
    'yandex_iam_service_account.management',
    'yandex_iam_service_account.management-nodes',
    'yandex_iam_service_account.provider',
    'yandex_kubernetes_cluster.management',
    'yandex_kubernetes_node_group.management',
    'yandex_resourcemanager_folder_iam_member.cloud-controller_compute-viewer',
    'yandex_resourcemanager_folder_iam_member.cloud-controller_load-balancer-admin',
    'yandex_resourcemanager_folder_iam_member.management-nodes_container-registry-images-puller',
    'yandex_resourcemanager_folder_iam_member.management_k8s-clusters-agent',
    'yandex_resourcemanager_folder_iam_member.management_vpc-publicAdmin',
    'yandex_resourcemanager_folder_iam_member.provider_alb-editor',
    'yandex_resourcemanager_folder_iam_member.provider_compute-editor',
    'yandex_vpc_default_security_group.clusters',
    'yandex_vpc_gateway.nat',
    'yandex_vpc_network.network',
    'yandex_vpc_route_table.nat',
    'yandex_vpc_security_group.jump-host',
    'yandex_vpc_security_group.management',
    'yandex_vpc_subnet.ru-central1-a',
    'yandex_vpc_subnet.ru-central1-b',
  ]);
});

test("in someone else's network it only adds: rules to the group, and members to roles", () => {
  const output = synthesize(CLOUDS.existing);
  expect(addresses(output)).toEqual([
    'yandex_iam_service_account.cloud-controller',
    'yandex_resourcemanager_folder_iam_member.cloud-controller_compute-viewer',
    'yandex_resourcemanager_folder_iam_member.cloud-controller_load-balancer-admin',
    'yandex_vpc_gateway.nat',
    'yandex_vpc_route_table.nat',
    'yandex_vpc_security_group_rule.api_8443',
    'yandex_vpc_security_group_rule.egress',
    'yandex_vpc_security_group_rule.loadbalancer_healthchecks',
    'yandex_vpc_security_group_rule.self_security_group',
    'yandex_vpc_subnet.ru-central1-b',
  ]);
  const rules = Object.values<Loose>(output.resource.yandex_vpc_security_group_rule);
  expect(rules.filter((rule) => rule.v4_cidr_blocks?.includes('0.0.0.0/0'))).toMatchObject([{ direction: 'egress' }]);
});

test('with every part given, it creates nothing', () => {
  const existing = {
    ...CLOUDS.existing!.existing,
    subnetIds: { [A]: 'e9b', [B]: 'e2l' },
    securityGroupRules: true,
    serviceAccountIds: { provider: 'aje', cloudController: 'ajf' },
  };
  expect(synthesize({ existing }).resource).toBeUndefined();
});

test('the order of the zones moves no subnet', () => {
  const subnets = (zones: string[]) => synthesize({ zones }).resource.yandex_vpc_subnet;
  expect(subnets([B, 'ru-central1-d', A])).toMatchObject(subnets([A, B]));
  expect(subnets([B])[B].v4_cidr_blocks).toEqual(['10.129.0.0/20']);
});

test('what clusters need is guarded, unless deletion is allowed', () => {
  const guarded = (allowDeletion: boolean) => JSON.stringify(synthesize({ allowDeletion })).match(/prevent_destroy/g);
  expect(guarded(false)).toHaveLength(8);
  expect(guarded(true)).toBeNull();
});

test('the management stack follows the cloud, and logs in through yc', () => {
  const { read, manifest } = synthesize(CLOUDS.new, (cloud) => shop({ imageId: cloud.imageId('node') })(cloud));
  expect(manifest.management.dependencies).toEqual(['cloud']);
  const [provider] = read('management').provider.kubernetes;
  expect(provider).toMatchObject({
    exec: [{ command: 'yc' }],
    host: expect.stringContaining('terraform_remote_state'),
  });
  expect(provider.token).toBeUndefined();
});

test.each<[Partial<YandexCloudStackProps>, string, ((cloud: YandexCloudStack) => unknown)?]>([
  [{ zones: ['ru-central1-c'] }, 'has been retired'],
  [{ subnetCidrs: { [A]: '10.129.0.0/24' } }, `the subnet of ${A} (10.129.0.0/24) overlaps the subnet of ${B}`],
  [{ subnetCidrs: { [A]: '10.96.0.0/24' } }, 'overlaps `management.serviceCidr`'],
  [{ subnetCidrs: { [A]: '192.0.2.0/24' } }, 'which the cloud refuses'],
  [{ subnetCidrs: { 'ru-central1-d': '10.0.0.0/24' } }, 'which is not in `zones`'],
  [{ management: { machine: { cores: 3 } } }, 'does not offer 3 cores'],
  [{ existing: { networkId: 'enp' } }, 'cannot know which ranges are free'],
  [{ existing: { subnetIds: { [A]: 'e9b' } } }, 'Add `existing.networkId`'],
  [
    { management: {}, existing: { managementClusterId: 'cat' } },
    'both `management` and `existing.managementClusterId`',
  ],
  [{ images: { a: 'https://storage.yandexcloud.net/a/b?X-Amz-Signature=0a' } }, 'holds a signature'],
  [{ jumpHost: { sshKeys: [] } }, 'nobody could log in'],
  [{ management: false }, 'no cluster for `managementStack`', shop()],
  [{}, '`placement` names "ru-central1-d"', (cloud) => cloud.placement('ru-central1-d')],
  [CLOUDS.new!, 'Did you mean "node"?', (cloud) => cloud.imageId('nod')],
  [{}, `shop: \`podCidr\` (10.129.0.0/16) overlaps the subnet of ${B}`, shop({ podCidr: '10.129.0.0/16' })],
  [{}, `10.129.0.5 is outside the subnet of ${A}`, shop({ loadBalancer: { address: '10.129.0.5' } })],
  [{}, "Add 6443 to the cloud's `apiPorts`", shop({ port: 6443 })],
])('%j is refused: %s', (props, message, ...[more]) => {
  expect(() => synthesize(props, more)).toThrow(message);
});
