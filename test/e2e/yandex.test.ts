import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { App } from 'cdktf';
import { YandexCluster, type YandexClusterProps } from 'keelson';
import { AddonOperatorTarget, ArgoCdTarget } from 'keelson/gitops';
import { ClusterStack } from 'keelson/terraform';
import { addShop } from '../../examples/yandex-cluster/shop';
import { mapValues } from '../../lib/values/collections';
import { renderTemplate } from '../../lib/values/template';
import {
  applyFolder,
  CHECKOUT,
  encodings,
  GitOpsProject,
  printed,
  Rig,
  TerraformProject,
  variableEnv,
  type KubeObject,
} from './support';

const HOSTNAME = '{{ v1.local_hostname }}';
const PRIVATE_PART = 'not-a-real-private-key';
const KEY = `${JSON.stringify(
  {
    id: 'ajeexample',
    description: `it's "quoted": \${x} %{ y } {{ .z }} # \\ é`,
    private_key: `${PRIVATE_PART}\n---\n`,
  },
  null,
  2,
)}\n`;
const VARIABLES: Readonly<Record<string, string>> = { yandex_provider_key: KEY, yandex_cloud_controller_key: KEY };

/** Where the example puts its cluster. */
const SHOP = 'clusters';
const ZONE = 'ru-central1-a';
const CLOUD = {
  folderId: 'b1gexample',
  networkId: 'enpexample',
  imageId: 'fd8first',
  version: 'v1.31.4',
  subnet: { id: 'e9bexample', zone: ZONE },
} as const;

const CLUSTER_KINDS = [
  'clusters.cluster.x-k8s.io',
  'yandexclusters',
  'kubeadmcontrolplanes',
  'machinedeployments',
  'machinehealthchecks',
  'yandexmachinetemplates',
  'kubeadmconfigtemplates',
  'clusterresourcesets',
  'helmchartproxies',
].join(',');

type Stored = KubeObject & { readonly metadata: { readonly generation: number }; readonly type?: string };

interface Reference {
  readonly kind: string;
  readonly name: string;
}

let rig: Rig;

function useManagementCluster(): void {
  beforeAll(async () => {
    rig = await Rig.start({ controllers: false });
    await rig.installCrds('cluster-api', 'cluster-api-addon-helm', 'cluster-api-yandex', 'external-secrets');
  });
  afterAll(() => rig.stop());
}

async function create(objects: readonly object[]): Promise<void> {
  const folder = await rig.tempDir();
  await writeFile(join(folder, 'list.json'), JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }));
  await applyFolder(rig, folder);
}

async function stored(namespace: string, kinds = CLUSTER_KINDS): Promise<Stored[]> {
  const list = await rig.kubectl('get', kinds, '--namespace', namespace, '--output=json');
  return (JSON.parse(list) as { items: Stored[] }).items;
}

function ofKind(objects: readonly Stored[], ...kinds: string[]): Stored[] {
  return objects.filter(({ kind }) => kinds.includes(kind));
}

function titles(objects: readonly Stored[]): string[] {
  return objects.map(({ kind, metadata }) => `${kind}/${metadata.name}`).sort();
}

/** Differs as soon as an object is created again, or its spec changes. */
function revisions(objects: readonly Stored[]): Record<string, string> {
  return Object.fromEntries(
    objects.map(({ kind, metadata }) => [`${kind}/${metadata.name}`, `${metadata.uid} ${String(metadata.generation)}`]),
  );
}

/** What the specs refer to by kind and name, at any depth. */
function references(objects: readonly Stored[]): string[] {
  const within = (value: unknown): string[] => {
    if (typeof value !== 'object' || value === null) return [];
    const { kind, name } = value as Partial<Reference>;
    return kind && name ? [`${kind}/${name}`] : Object.values(value).flatMap(within);
  };
  return objects.flatMap(({ spec }) => within(spec)).sort();
}

function decoded({ data = {} }: KubeObject): Record<string, string> {
  return Object.fromEntries(Object.entries(data).map(([key, text]) => [key, Buffer.from(text, 'base64').toString()]));
}

/** The API server also stands in for the new cluster, and this for the ClusterResourceSet controller. */
async function applyResourceSet(namespace: string): Promise<string[]> {
  const [set] = await stored(namespace, 'clusterresourcesets');
  const folder = await rig.tempDir();
  for (const { kind, name } of set?.spec?.resources as Reference[]) {
    const source = await rig.get<Stored>(kind, name, namespace);
    if (kind === 'Secret') expect(source.type).toBe('addons.cluster.x-k8s.io/resource-set');
    for (const [key, text] of Object.entries(kind === 'Secret' ? decoded(source) : (source.data ?? {}))) {
      await writeFile(join(folder, `${name}.${key}.yaml`), text);
    }
  }
  return (await applyFolder(rig, folder, '--output=name')).stdout.trim().split('\n');
}

function testTheExample(): void {
  test('the API server holds every object, and every reference resolves', async () => {
    const objects = await stored(SHOP, `${CLUSTER_KINDS},secrets,configmaps`);
    expect(titles(ofKind(objects, 'Cluster', 'MachineDeployment', 'MachineHealthCheck'))).toEqual([
      'Cluster/shop',
      'MachineDeployment/shop-batch',
      'MachineDeployment/shop-general',
      'MachineHealthCheck/shop-control-plane',
      'MachineHealthCheck/shop-general',
    ]);
    expect(titles(objects)).toEqual(expect.arrayContaining(references(objects)));
    const parts = ofKind(
      objects,
      'YandexCluster',
      'KubeadmControlPlane',
      'YandexMachineTemplate',
      'KubeadmConfigTemplate',
    );
    expect(references(objects)).toEqual(expect.arrayContaining(titles(parts)));
  });

  test('the cloud controller and the CNI select the Cluster', async () => {
    const selecting = await stored(SHOP, 'clusterresourcesets,helmchartproxies');
    expect(selecting).toHaveLength(2);
    for (const { spec } of selecting) {
      const { matchLabels } = spec?.clusterSelector as { matchLabels: Record<string, string> };
      expect(matchLabels).not.toEqual({});
      expect((await rig.get('clusters.cluster.x-k8s.io', 'shop', SHOP)).metadata.labels).toMatchObject(matchLabels);
    }
  });

  test("cloud-init's variable for the host name arrives intact", async () => {
    const named = { nodeRegistration: { name: HOSTNAME } };
    const joining = {
      joinConfiguration: named,
      preKubeadmCommands: expect.arrayContaining([expect.stringContaining(HOSTNAME)]) as unknown,
    };
    expect(await stored(SHOP, 'kubeadmcontrolplanes,kubeadmconfigtemplates')).toMatchObject([
      { spec: { kubeadmConfigSpec: { initConfiguration: named, ...joining } } },
      { spec: { template: { spec: joining } } },
      { spec: { template: { spec: joining } } },
    ]);
  });

  test('the manifests in the ClusterResourceSet are accepted, and deliver the key byte for byte', async () => {
    expect(await applyResourceSet(SHOP)).toContain('daemonset.apps/yandex-cloud-controller-manager');
    expect(decoded(await rig.get('secret', 'yandex-cloud', 'kube-system'))).toEqual({ 'service-account-json': KEY });
    const { spec } = await rig.get('daemonset', 'yandex-cloud-controller-manager', 'kube-system');
    const env = expect.arrayContaining([{ name: 'YANDEX_CLUSTER_NAME', value: 'shop' }]) as unknown;
    expect(spec).toMatchObject({ template: { spec: { hostNetwork: true, containers: [{ env }] } } });
  });

  test('the provider gets its key', async () => {
    expect(decoded(await rig.get('secret', 'yc-sa-key', 'capy-system'))).toEqual({ key: KEY });
  });
}

interface ExternalSecretSpec {
  readonly data: readonly { readonly secretKey: string; readonly remoteRef: { readonly key: string } }[];
  readonly target: {
    readonly name: string;
    readonly template: { readonly type: string; readonly data: Record<string, string> };
  };
}

/** Stands in for External Secrets, with VARIABLES as its store. */
async function fulfilExternalSecrets(namespace: string): Promise<void> {
  const secrets = (await stored(namespace, 'externalsecrets')).map(({ spec }) => {
    const { data, target } = spec as unknown as ExternalSecretSpec;
    const fetched = Object.fromEntries(
      data.map(({ secretKey, remoteRef }) => [secretKey, VARIABLES[remoteRef.key] ?? '']),
    );
    const stringData = mapValues(target.template.data, (text) => renderTemplate(text, fetched));
    return {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: target.name, namespace },
      type: target.template.type,
      stringData,
    };
  });
  await create(secrets);
}

describe.each([
  ['ArgoCdTarget', ArgoCdTarget],
  ['AddonOperatorTarget', AddonOperatorTarget],
])('the example as the YAML of an %s, under strict validation', (_name, Target) => {
  useManagementCluster();

  beforeAll(async () => {
    const project = await GitOpsProject.create(rig, (app) => {
      addShop(new Target(app, 'management', { secretStore: { name: 'vault' } }));
    });
    await project.apply('management');
    await Promise.all([SHOP, 'capy-system'].map(fulfilExternalSecrets));
  });

  testTheExample();
});

describe('under Terraform', () => {
  useManagementCluster();

  function stackFor(app: App, id: string): ClusterStack {
    return new ClusterStack(app, id, { kubeconfigPath: rig.kubeconfig, consul: { path: id } });
  }

  describe('the example, through cdktf deploy', () => {
    let outdir: string;
    let env: NodeJS.ProcessEnv;
    let output: string;

    beforeAll(async () => {
      outdir = await rig.tempDir();
      env = variableEnv({ ...VARIABLES, kubeconfig_path: rig.kubeconfig });
      const app = 'node scripts/build.mjs && node build/examples/yandex-cluster/terraform.js';
      const args = ['cdktf', 'deploy', '--app', app, '--skip-provider-lock', '--output', outdir, '--auto-approve'];
      output = printed(await rig.run('npx', args, { cwd: CHECKOUT, env }));
    });

    testTheExample();

    // Helm lets the API server drop a field that it does not know, with only a warning.
    test('what Helm sent passes strict validation too', async () => {
      const releases = (await rig.run('helm', ['list', '--short', '--namespace', SHOP])).stdout.trim().split('\n');
      const folder = await rig.tempDir();
      for (const release of releases) {
        const { stdout } = await rig.run('helm', ['get', 'manifest', release, '--namespace', SHOP]);
        await writeFile(join(folder, `${release}.yaml`), stdout);
      }
      const { stdout } = await applyFolder(rig, folder, '--dry-run=server', '--output=name');
      expect(stdout.trim().split('\n').length).toBeGreaterThanOrEqual((await stored(SHOP)).length);
    });

    test('has nothing to do in a second plan', async () => {
      const options = { cwd: join(outdir, 'stacks/management'), env };
      expect(printed(await rig.run('terraform', ['plan', '-input=false', '-no-color'], options))).toContain(
        'No changes.',
      );
    });

    test('keeps the key out of state and output', async () => {
      const state = await rig.consulState('terraform/states/yandex_clusters');
      expect(state).toContain('yc-sa-key');
      for (const secret of [PRIVATE_PART, ...encodings(KEY)]) {
        expect(state).not.toContain(secret);
        expect(output).not.toContain(secret);
      }
    });
  });

  describe('day two, step by step', () => {
    const namespace = 'day-two';
    let project: TerraformProject;
    let first: Stored[];

    function model(props: Partial<YandexClusterProps> = {}, replicas = 1): (app: App) => void {
      return (app) => {
        const cluster = new YandexCluster(stackFor(app, namespace).target, 'lab', { ...CLOUD, namespace, ...props });
        cluster.addWorkerPool('general', { replicas });
      };
    }

    async function deploy(build: (app: App) => void): Promise<Stored[]> {
      await project.synth(build);
      await project.apply();
      return stored(namespace);
    }

    /** The images of the machine templates that the control plane and the workers refer to. */
    function imagesInUse(objects: readonly Stored[]): unknown[] {
      return ofKind(objects, 'YandexMachineTemplate')
        .filter((template) => references(objects).includes(titles([template]).join()))
        .map(({ spec }) => (spec?.template as { spec: { bootDisk: { imageID: string } } }).spec.bootDisk.imageID);
    }

    beforeAll(async () => {
      project = await TerraformProject.create(rig, model(), { variables: VARIABLES });
      await project.apply();
      first = await stored(namespace);
    });

    test('a new image gives new templates, and the old ones stay as they were', async () => {
      const objects = await deploy(model({ imageId: 'fd8second' }));
      expect(imagesInUse(objects)).toEqual(['fd8second', 'fd8second']);
      expect(ofKind(objects, 'YandexMachineTemplate')).toHaveLength(4);
      expect(revisions(objects)).toMatchObject(
        revisions(ofKind(first, 'YandexMachineTemplate', 'KubeadmConfigTemplate')),
      );
    });

    test('going back to the old image uses the old templates again', async () => {
      const objects = await deploy(model());
      expect(imagesInUse(objects)).toEqual(['fd8first', 'fd8first']);
      expect(ofKind(objects, 'YandexMachineTemplate')).toHaveLength(4);
      expect(revisions(objects)).toMatchObject(revisions(ofKind(first, 'YandexMachineTemplate')));
    });

    test('a new replica count renames nothing', async () => {
      const before = await stored(namespace);
      const objects = await deploy(model({ controlPlane: { replicas: 5 } }, 4));
      expect(ofKind(objects, 'KubeadmControlPlane', 'MachineDeployment').map(({ spec }) => spec?.replicas)).toEqual([
        5, 4,
      ]);
      expect(titles(objects)).toEqual(titles(before));
      expect(references(objects)).toEqual(references(before));
    });

    test('destroy is refused', async () => {
      const before = revisions(await stored(namespace));
      const result = await project.destroy({ allowFailure: true });
      expect(result.status).toBe(1);
      expect(printed(result)).toContain('has lifecycle.prevent_destroy set');
      expect(revisions(await stored(namespace))).toEqual(before);
    });

    test('removing the construct leaves the cluster, its CNI and its namespace in place', async () => {
      const before = await stored(namespace);
      expect(titles(before)).toEqual(
        expect.arrayContaining([
          'Cluster/lab',
          'KubeadmControlPlane/lab-control-plane',
          'MachineDeployment/lab-general',
          'HelmChartProxy/lab-cni',
        ]),
      );
      expect(revisions(await deploy((app) => stackFor(app, namespace)))).toEqual(revisions(before));
      expect(await project.state()).not.toContain('helm_release');
      expect((await rig.get('namespace', namespace)).status).toEqual({ phase: 'Active' });
    });

    test('with allowDeletion, destroy deletes all but the templates', async () => {
      await deploy(model({ allowDeletion: true }));
      await project.destroy();
      expect(new Set((await stored(namespace)).map(({ kind }) => kind))).toEqual(
        new Set(['YandexMachineTemplate', 'KubeadmConfigTemplate']),
      );
    });
  });

  test('takes over the objects that kubectl created, and changes no spec', async () => {
    const env = {
      YANDEX_FOLDER_ID: CLOUD.folderId,
      YANDEX_NETWORK_ID: CLOUD.networkId,
      YANDEX_SUBNET_ID: CLOUD.subnet.id,
      YANDEX_ZONE_ID: ZONE,
      YANDEX_CONTROL_PLANE_MACHINE_IMAGE_ID: CLOUD.imageId,
      WORKER_MACHINE_COUNT: '2',
    };
    await create(runningCluster('old'));
    const before = await stored('default');
    expect(before).toHaveLength(7);

    const project = await TerraformProject.create(rig, (app) => {
      YandexCluster.fromClusterctlEnv(stackFor(app, 'takeover').target, 'old', env, { adopt: true });
    });
    await project.apply();

    const after = await stored('default');
    expect(after.map(({ spec }) => spec)).toEqual(before.map(({ spec }) => spec));
    expect(revisions(after)).toEqual(revisions(before));
    for (const { metadata } of after) expect(metadata.annotations).toMatchObject({ 'helm.sh/resource-policy': 'keep' });
    expect(await project.changes()).toEqual([]);
  });
});

/** A cluster as `clusterctl generate cluster` lays it out, written here so that it does not depend on the construct. */
function runningCluster(name: string): object[] {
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
    zoneID: ZONE,
    platformID: 'standard-v3',
    resources: { cores: 2, memory: '4Gi' },
    bootDisk: { size: '100Gi', imageID: CLOUD.imageId, typeID: 'network-ssd' },
    networkInterfaces: [{ subnetID: subnet.id }],
  };
  return [
    object(cloud, {
      folderID: CLOUD.folderId,
      network: { id: CLOUD.networkId },
      loadBalancer: { type: 'ALB', listener: { subnet: { id: subnet.id, zoneID: ZONE } } },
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
