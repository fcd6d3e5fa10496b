import { ApiObject } from 'cdk8s';
import type { App } from 'cdktf';
import type { Construct } from 'constructs';
import { Addon, Longhorn, MetalLb, SecretRef, Traefik } from 'keelson';
import { ArgoCdTarget } from 'keelson/gitops';
import { ClusterStack, type ClusterStackProps } from 'keelson/terraform';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ChartRepository, GitOpsProject, LOGIN, printed, Rig, TerraformProject, type KubeObject } from './support';

let rig: Rig;
let charts: ChartRepository;

beforeAll(async () => {
  rig = await Rig.start();
  charts = await ChartRepository.start(rig);
});
afterAll(() => rig?.stop());

function stack(id: string, build: (cluster: Construct) => unknown, props: Partial<ClusterStackProps> = {}) {
  return (app: App) =>
    void build(new ClusterStack(app, id, { kubeconfigPath: rig.kubeconfig, chartMirror: charts.url, ...props }).target);
}

const nothing = () => undefined;
const names = async (kind: string) =>
  (await rig.kubectl('get', kind, '-A', '-o', 'jsonpath={.items[*].metadata.name}')).split(' ').filter(Boolean);
const releases = async () => (await rig.run('helm', ['list', '-A', '-a', '-q'])).stdout.split('\n').filter(Boolean);

describe('the Talos platform under Terraform', () => {
  const platform = (allowDeletion?: boolean) => (cluster: Construct) => {
    const metallb = new MetalLb(cluster, 'metallb', { addresses: ['192.0.2.0/28'] });
    const traefik = new Traefik(cluster, 'traefik', { address: metallb.reserve('192.0.2.10') });
    const longhorn = new Longhorn(cluster, 'longhorn', { allowDeletion });
    longhorn.exposeDashboard(traefik, { host: 'longhorn.example.lan', basicAuth: SecretRef.named('login'), tls: true });
  };
  let project: TerraformProject;

  beforeAll(async () => {
    project = await TerraformProject.create(rig, stack('talos', platform()), { variables: { login: LOGIN.htpasswd } });
    await project.apply();
    const file = join(await rig.tempDir(), 'volume.json');
    const metadata = { name: 'data', namespace: 'longhorn-system' };
    await writeFile(file, JSON.stringify({ apiVersion: 'longhorn.io/v1beta2', kind: 'Volume', metadata, spec: {} }));
    await rig.kubectl('apply', '-f', file);
  });

  test('a volume survives destroy', async () => {
    expect(printed(await project.destroy({ allowFailure: true }))).toContain('Instance cannot be destroyed');
    expect(await names('volumes.longhorn.io')).toEqual(['data']);
  });

  test('a volume survives the removal of the construct: the plan is refused, and nothing else changes', async () => {
    const before = await releases();
    await project.synth(stack('talos', nothing));
    const result = await project.apply({ allowFailure: true });
    expect(result.status).toBe(1);
    expect(printed(result)).toContain('terraform_data.holds-data["helm_release.longhorn"]');
    expect(await releases()).toEqual(before);
    expect(await names('volumes.longhorn.io')).toEqual(['data']);
  });

  test('with the opt-ins, destroy leaves a clean cluster', async () => {
    await project.synth(stack('talos', platform(true), { allowNamespaceDeletion: true }));
    await project.apply();
    await project.destroy();
    expect(await releases()).toEqual([]);
    expect(await names('namespaces')).toEqual(['default', 'kube-node-lease', 'kube-public', 'kube-system']);
    // Helm never removes what a chart has in its crds/ folder.
    expect((await names('crds')).filter((name) => !/traefik\.io$|gateway\.networking/.test(name))).toEqual([]);
  });
});

describe('a namespace whose last user is removed', () => {
  const addon = (cluster: Construct, name: string, holdsData?: boolean) =>
    new Addon(cluster, name, {
      chart: 'echo',
      repoUrl: charts.url,
      version: '1.0.0',
      namespace: name,
      namespaceLabels: {},
      holdsData,
    });

  test("is kept without any step if it is one of keelson's own", async () => {
    const project = await TerraformProject.create(
      rig,
      stack('usual', (cluster) => addon(cluster, 'traefik')),
    );
    await project.apply();
    await project.synth(stack('usual', nothing));
    await project.apply();
    expect(await releases()).toEqual([]);
    expect((await rig.get<KubeObject & { status: { phase: string } }>('namespace', 'traefik')).status.phase).toBe(
      'Active',
    );
  });

  test('stops the plan otherwise, until it is named; an addon that holds data can stay with it', async () => {
    const project = await TerraformProject.create(
      rig,
      stack('own', (cluster) => addon(cluster, 'shop', true)),
    );
    await project.apply();
    await project.synth(stack('own', nothing));
    expect(printed(await project.plan({ allowFailure: true }))).toContain('["kubernetes_namespace.shop"]');

    await project.synth(stack('own', nothing, { leaveInCluster: { namespaces: ['shop'], addons: ['shop'] } }));
    await project.apply();
    await project.synth(stack('own', nothing));
    expect(await project.changes()).toEqual([]);
    expect(await releases()).toEqual(['shop']);
    expect(await names('namespaces')).toContain('shop');
  });
});

test('two stacks can put objects in one namespace that neither declares, and it outlives both', async () => {
  const projects = [];
  for (const name of ['first', 'second']) {
    const metadata = { name, namespace: 'common' };
    const build = (cluster: Construct) =>
      new ApiObject(cluster, name, { apiVersion: 'v1', kind: 'ConfigMap', metadata });
    const project = await TerraformProject.create(rig, stack(name, build));
    await project.apply();
    projects.push(project);
  }
  for (const project of projects) expect(await project.changes()).toEqual([]);
  for (const project of projects) await project.destroy();
  expect(await names('namespaces')).toContain('common');
});

test("deleting Longhorn's Application deletes nothing else, and a prune skips it and its namespace", async () => {
  await rig.installCrds('argo-cd');
  await rig.kubectl('create', 'namespace', 'argocd');
  const project = await GitOpsProject.create(
    rig,
    (app) => void new Longhorn(new ArgoCdTarget(app, 'prod'), 'longhorn'),
  );
  await project.apply('prod');
  for (const { metadata } of [
    await rig.get<KubeObject>('application', 'longhorn', 'argocd'),
    await rig.get<KubeObject>('namespace', 'longhorn-system'),
  ]) {
    expect(metadata.annotations?.['argocd.argoproj.io/sync-options']).toBe('Prune=false,Delete=false');
  }
  // Argo CD removes what an Application installed only through its finalizer, which would hold this deletion up.
  await rig.kubectl('delete', 'application', 'longhorn', '-n', 'argocd', '--timeout=5s');
  expect(await names('applications')).toEqual([]);
});
