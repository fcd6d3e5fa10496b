// examples/yandex-cloud with the real Terraform, from the first deploy to an empty folder. See stand-in-cloud.ts.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { YandexCluster } from 'keelson';
import { ArgoCdTarget, GitOpsApp } from 'keelson/gitops';
import { ChartRepository, CHECKOUT, eventually, printed, Rig, variableEnv } from './support';
import type { Loose } from './support/argo-cd';
import { serveProviders } from './support/provider-repositories';
import { standInForCloud, standInForYc } from './support/stand-in-cloud';
import { projectIn, type ChartProject } from './support/workbench';
import { CLOUD } from './yandex-fixtures';
import { references, stored } from './yandex-management';

const KEY = '{"private_key":"canary-of-the-key"}';
const EXAMPLE = join(CHECKOUT, 'build/examples/yandex-cloud/app.js');

let rig: Rig;
let project: ChartProject;
let computed: Record<string, object>;

beforeAll(async () => {
  rig = await Rig.start();
  await serveProviders(rig);
  computed = {
    yandex_kubernetes_cluster: await standInForYc(rig),
    yandex_compute_instance: { network_interface: [{ nat_ip_address: '192.0.2.7' }] },
  };
  Object.assign(rig.env, variableEnv({ yandex_provider_key: KEY, yandex_cloud_controller_key: KEY }), {
    CHART_MIRROR: (await ChartRepository.start(rig)).url,
    KEELSON_CACHE: await rig.tempDir(),
    SSH_PUBLIC_KEY: 'ssh-ed25519 AAAA ${me}',
    TF_CLI_ARGS: '-no-color',
  });
  project = await projectIn(rig, '');
  await project.write({ 'main.js': `require(${JSON.stringify(EXAMPLE)});` });
});
afterAll(() => rig.stop());

const folderOf = (stack: string) => join(project.dir, 'cdktf.out/stacks', stack);
const terraform = (stack: string, ...args: string[]) => rig.spawn('terraform', args, { cwd: folderOf(stack) });
const unattended = (stack: string, command: string) => terraform(stack, command, '-input=false', '-auto-approve');
const inClusters = (kinds: string) => stored(rig, 'clusters', kinds) as Promise<Loose[]>;

async function deploy(env: object = {}, changed: Record<string, object> = {}): Promise<void> {
  await rig.run('node', ['main.js'], { cwd: project.dir, env: { ...env } });
  await standInForCloud(folderOf('cloud'), { ...computed, ...changed });
  for (const stack of ['cloud', 'management']) {
    await terraform(stack, 'init', '-input=false').result();
    await unattended(stack, 'apply').result();
  }
}

test('after `keelson lock`, it has no finding, and deploys to an empty cluster', async () => {
  expect(await project.keelson(['lock'])).toMatchObject({ status: 0 });
  expect(printed(await project.keelson(['check']))).toMatch(/^ ?No findings/);
  await deploy();

  const { items } = JSON.parse(await rig.kubectl('get', 'deployments', '--all-namespaces', '--output=json'));
  const managers = (items as Loose[]).filter(({ metadata }) => metadata.name.endsWith('-controller-manager'));
  const containers = managers.flatMap(({ spec }) => spec.template.spec.containers);
  expect(containers.filter(({ name }) => name === 'manager').map(({ image }) => image)).toEqual([
    'registry.k8s.io/cluster-api-helm/cluster-api-helm-controller:v0.4.2',
    'registry.k8s.io/cluster-api/kubeadm-bootstrap-controller:v1.10.10',
    'registry.k8s.io/cluster-api/kubeadm-control-plane-controller:v1.10.10',
    'registry.k8s.io/cluster-api/cluster-api-controller:v1.10.10',
    'cr.yandex/crpsjg1coh47p81vh2lc/capy/cluster-api-provider-yandex:v0.1.2',
  ]);
  expect(JSON.stringify(containers)).not.toMatch(/\$\{|gcr\.io/);

  expect(await inClusters('yandexclusters,clusters')).toMatchObject([
    {
      spec: {
        network: { id: 'vpcnetworknetwork' },
        loadBalancer: { listener: { subnet: { id: 'vpcsubnetrucentral1a' } } },
      },
    },
    { metadata: { annotations: { 'keelson/jump-host': 'ubuntu@192.0.2.7' } } },
  ]);
  expect(printed(await terraform('management', 'plan', '-input=false').result())).toContain('No changes.');
  const { stdout } = await terraform('cloud', 'output', '-raw', 'provider_key_command').result();
  expect(stdout).toBe('yc iam key create --service-account-id iamserviceaccountprovider --output provider-key.json');
  for (const stack of ['cloud', 'management'])
    expect((await terraform(stack, 'state', 'pull').result()).stdout).not.toContain('canary');
});

test('destroy is refused in both stacks', async () => {
  for (const stack of ['management', 'cloud'])
    expect(printed(await unattended(stack, 'destroy').done)).toContain('has lifecycle.prevent_destroy set');
});

test('a subnet with another id gives templates with new names, and the old ones stay', async () => {
  const before = await inClusters('yandexmachinetemplates');
  await deploy({ ALLOW_DELETION: 'true' }, { yandex_vpc_subnet: { id: 'e9bother' } });
  const inUse = references(await inClusters('kubeadmcontrolplanes,machinedeployments'));
  const templates = await inClusters('yandexmachinetemplates');
  const [used, unused] = [true, false].map((wanted) =>
    templates.filter(({ metadata }) => inUse.includes(`YandexMachineTemplate/${metadata.name}`) === wanted),
  );
  expect(used!.map(({ spec }) => spec.template.spec.networkInterfaces[0].subnetID)).toEqual(Array(3).fill('e9bother'));
  expect(unused!.map(({ metadata }) => metadata.uid)).toEqual(before.map(({ metadata }) => metadata.uid));

  const written = new ArgoCdTarget(new GitOpsApp(), 'written');
  const subnet = { id: 'e9bother', zone: 'ru-central1-a' };
  new YandexCluster(written, 'shop', { ...CLOUD, subnet, imageId: 'fd8a3kknu25826s8hbq3', cloudController: false });
  const same = written.toJson().find(({ kind }) => kind === 'YandexMachineTemplate');
  expect(used!.map(({ metadata }) => metadata.name)).toContain(same?.metadata.name);
});

test('with allowDeletion, destroy deletes the Cluster alone, and waits for it before all else', async () => {
  const setFinalizers = (finalizers: string[]) =>
    rig.api('PATCH', '/apis/cluster.x-k8s.io/v1beta1/namespaces/clusters/clusters/shop', { metadata: { finalizers } });
  await setFinalizers(['cluster.cluster.x-k8s.io']);
  const destroy = unattended('management', 'destroy');
  await eventually(
    async () => expect((await inClusters('clusters'))[0].metadata.deletionTimestamp).toBeDefined(),
    180_000,
  );
  await sleep(5000);

  const kinds = 'yandexclusters,kubeadmcontrolplanes,machinedeployments,helmchartproxies,clusterresourcesets';
  expect((await inClusters(kinds)).map(({ metadata }) => metadata.deletionTimestamp)).toEqual(Array(6).fill(undefined));
  expect((await inClusters('clusters'))[0].metadata.finalizers).toEqual(['cluster.cluster.x-k8s.io']);
  for (const [kind, name, namespace] of [
    ['secret', 'yc-sa-key', 'capy-system'],
    ['secret', 'shop-cloud-controller-key', 'clusters'],
    ['deployment', 'capy-controller-manager', 'capy-system'],
    ['deployment', 'capi-controller-manager', 'capi-system'],
  ] as const)
    expect((await rig.get(kind, name, namespace)).kind).toBeDefined();

  await setFinalizers([]);
  await destroy.result();
  expect(await rig.kubectl('get', 'crds,deployments', '--all-namespaces', '--output=name')).not.toMatch(
    /x-k8s|manager$/m,
  );

  const { stdout } = await unattended('cloud', 'destroy').result();
  const order = [...stdout.matchAll(/terraform_data\.yandex_(\S+): Destruction complete/g)].map(([, name]) => name);
  for (const needed of [
    'resourcemanager_folder_iam_member_management_k8s-clusters-agent',
    'vpc_gateway_nat',
    'vpc_network_network',
  ])
    expect(order.slice(order.indexOf('kubernetes_cluster_management'))).toContain(needed);
  expect((await terraform('cloud', 'state', 'list').result()).stdout).toBe('');
});
