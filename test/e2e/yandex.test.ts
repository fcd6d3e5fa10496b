import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { App } from 'cdktf';
import { YandexCluster, type YandexClusterProps } from 'keelson';
import { AddonOperatorTarget, ArgoCdTarget } from 'keelson/gitops';
import { ClusterStack } from 'keelson/terraform';
import { addShop } from '../../examples/yandex-cluster/shop';
import {
  applyFolder,
  CHECKOUT,
  encodings,
  GitOpsProject,
  printed,
  Rig,
  TerraformProject,
  variableEnv,
} from './support';
import { CLOUD, HOSTNAME, runningCluster } from './yandex-fixtures';
import {
  applyResourceSet,
  CLUSTER_KINDS,
  create,
  decoded,
  fulfilExternalSecrets,
  ofKind,
  references,
  revisions,
  stored,
  titles,
  type Stored,
} from './yandex-management';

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

let rig: Rig;

function useManagementCluster(): void {
  beforeAll(async () => {
    rig = await Rig.start({ controllers: false });
    await rig.installCrds('cluster-api', 'cluster-api-addon-helm', 'cluster-api-yandex', 'external-secrets');
  });
  afterAll(() => rig.stop());
}

function testTheExample(): void {
  test('the API server holds every object, and every reference resolves', async () => {
    const objects = await stored(rig, SHOP, `${CLUSTER_KINDS},secrets,configmaps`);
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
    const selecting = await stored(rig, SHOP, 'clusterresourcesets,helmchartproxies');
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
    expect(await stored(rig, SHOP, 'kubeadmcontrolplanes,kubeadmconfigtemplates')).toMatchObject([
      { spec: { kubeadmConfigSpec: { initConfiguration: named, ...joining } } },
      { spec: { template: { spec: joining } } },
      { spec: { template: { spec: joining } } },
    ]);
  });

  test('the manifests in the ClusterResourceSet are accepted, and deliver the key byte for byte', async () => {
    expect(await applyResourceSet(rig, SHOP)).toContain('daemonset.apps/yandex-cloud-controller-manager');
    expect(decoded(await rig.get('secret', 'yandex-cloud', 'kube-system'))).toEqual({ 'service-account-json': KEY });
    const { spec } = await rig.get('daemonset', 'yandex-cloud-controller-manager', 'kube-system');
    const env = expect.arrayContaining([{ name: 'YANDEX_CLUSTER_NAME', value: 'shop' }]) as unknown;
    expect(spec).toMatchObject({ template: { spec: { hostNetwork: true, containers: [{ env }] } } });
  });

  test('the provider gets its key', async () => {
    expect(decoded(await rig.get('secret', 'yc-sa-key', 'capy-system'))).toEqual({ key: KEY });
  });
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
    await Promise.all([SHOP, 'capy-system'].map((namespace) => fulfilExternalSecrets(rig, namespace, VARIABLES)));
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
      expect(stdout.trim().split('\n').length).toBeGreaterThanOrEqual((await stored(rig, SHOP)).length);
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
      return stored(rig, namespace);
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
      first = await stored(rig, namespace);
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
      const before = await stored(rig, namespace);
      const objects = await deploy(model({ controlPlane: { replicas: 5 } }, 4));
      expect(ofKind(objects, 'KubeadmControlPlane', 'MachineDeployment').map(({ spec }) => spec?.replicas)).toEqual([
        5, 4,
      ]);
      expect(titles(objects)).toEqual(titles(before));
      expect(references(objects)).toEqual(references(before));
    });

    test('destroy is refused', async () => {
      const before = revisions(await stored(rig, namespace));
      const result = await project.destroy({ allowFailure: true });
      expect(result.status).toBe(1);
      expect(printed(result)).toContain('has lifecycle.prevent_destroy set');
      expect(revisions(await stored(rig, namespace))).toEqual(before);
    });

    test('removing the construct leaves the cluster, its CNI and its namespace in place', async () => {
      const before = await stored(rig, namespace);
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

    test('with allowDeletion, destroy leaves to Cluster API only what the Cluster owns', async () => {
      await deploy(model({ allowDeletion: true }));
      await project.destroy();
      expect(new Set((await stored(rig, namespace)).map(({ kind }) => kind))).toEqual(
        new Set(['YandexCluster', 'KubeadmControlPlane', 'YandexMachineTemplate', 'KubeadmConfigTemplate']),
      );
    });
  });

  test("a CNI's values come out of Go's templates and Helm's reader unchanged", async () => {
    const texts = [
      '{{ .x }}',
      '{{{',
      '{{- 1 -}}',
      '{{/*',
      '<no value>',
      '${x}',
      '0o17',
      '\x7f\x85',
      'e\u0301',
      ' a\n\n',
    ];
    const values = { echo: { texts, keys: Object.fromEntries(texts.map((text) => [text, `${text}\n{`])) } };
    const project = await TerraformProject.create(rig, (app) => {
      const props = { ...CLOUD, namespace: 'exact', cloudController: false, cni: { values } } as const;
      new YandexCluster(stackFor(app, 'exact').target, 'exact', props);
    });
    await project.apply();
    const { spec } = await rig.get('helmchartproxy', 'exact-cni', 'exact');

    // Helm's `tpl` stands in for the add-on provider, which also runs text/template.
    const chart = await rig.tempDir();
    await mkdir(join(chart, 'templates'));
    await writeFile(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: expand\nversion: 1.0.0\n');
    await writeFile(join(chart, 'values.tpl'), String(spec?.valuesTemplate));
    await writeFile(
      join(chart, 'templates/read.yaml'),
      'read: {{ tpl (.Files.Get "values.tpl") . | fromYaml | toJson | b64enc }}\n',
    );
    const [, read = ''] = (await rig.run('helm', ['template', chart])).stdout.split('read: ');
    expect(JSON.parse(Buffer.from(read, 'base64').toString())).toMatchObject(values);
  });

  test('takes over the objects that kubectl created, and adds only an empty clusterConfiguration', async () => {
    const env = {
      YANDEX_FOLDER_ID: CLOUD.folderId,
      YANDEX_NETWORK_ID: CLOUD.networkId,
      YANDEX_SUBNET_ID: CLOUD.subnet.id,
      YANDEX_ZONE_ID: CLOUD.subnet.zone,
      YANDEX_CONTROL_PLANE_MACHINE_IMAGE_ID: CLOUD.imageId,
      WORKER_MACHINE_COUNT: '2',
    };
    await create(rig, runningCluster('old'));
    const before = await stored(rig, 'default');
    expect(before).toHaveLength(7);

    const project = await TerraformProject.create(rig, (app) => {
      YandexCluster.fromClusterctlEnv(stackFor(app, 'takeover').target, 'old', env, { adopt: true });
    });
    await project.apply();

    const after = await stored(rig, 'default');
    const [plane] = ofKind(before, 'KubeadmControlPlane');
    Object.assign(plane?.spec?.kubeadmConfigSpec as object, { clusterConfiguration: {} });
    Object.assign(plane?.metadata as object, { generation: 2 });
    expect(after.map(({ spec }) => spec)).toEqual(before.map(({ spec }) => spec));
    expect(revisions(after)).toEqual(revisions(before));
    for (const { metadata } of after) expect(metadata.annotations).toMatchObject({ 'helm.sh/resource-policy': 'keep' });
    expect(await project.changes()).toEqual([]);
  });
});
