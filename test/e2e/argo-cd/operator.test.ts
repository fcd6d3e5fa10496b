import { cp, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { App } from 'cdk8s';
import { Addon, ClusterAccess, Principal } from 'keelson';
import { AddonOperator, AddonOperatorTarget, ArgoCdTarget } from 'keelson/gitops';
import { ChartRepository, type Rig } from '../support';
import { startArgoCd, type Loose } from '../support/argo-cd';
import { startFakeOperator } from '../support/fake-operator';
import { Fleet } from '../support/fleet';
import { GitRepository } from '../support/git';
import { crdFile } from '../support/upstream';
import { publishWorkload, workload } from './charts';

let rig: Rig;

beforeAll(async () => {
  rig = await startArgoCd();
});
afterAll(() => rig.stop());

/** Laid out as the operator's own: current CRDs in one folder, and a chart that has an older one among its templates. */
async function operatorRepository(): Promise<GitRepository> {
  const git = await GitRepository.start(rig);
  const chart = join(git.folder, 'dist/chart');
  await mkdir(join(chart, 'templates'), { recursive: true });
  await cp(await crdFile('addons-operator'), join(git.folder, 'config/crd/bases/crds.yaml'));
  const schema = { openAPIV3Schema: { type: 'object', properties: { spec: { type: 'object' } } } };
  const stale = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'addonvalues.addons.in-cloud.io' },
    spec: {
      group: 'addons.in-cloud.io',
      scope: 'Cluster',
      names: { kind: 'AddonValue', plural: 'addonvalues' },
      versions: [{ name: 'v1alpha1', served: true, storage: true, schema }],
    },
  };
  const account = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'operator' } };
  await writeFile(join(chart, 'templates/crd.yaml'), JSON.stringify(stale));
  await writeFile(join(chart, 'templates/account.yaml'), JSON.stringify(account));
  await writeFile(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: addon-operator\nversion: 0.2.0\n');
  await git.commit();
  await git.git('tag', 'v0.0.6');
  return git;
}

test("the operator's two Applications leave the current CRDs, and its Addons keep their order through a repair", async () => {
  const source = await operatorRepository();
  const system = await Fleet.create(rig, 'system');
  await system.push((app) => {
    const cluster = new ArgoCdTarget(app, 'system');
    new AddonOperator(cluster, 'addon-operator', {
      repoUrl: source.url,
      image: { repository: 'registry.example.com/addon-operator', tag: 'v0.0.6' },
      certManager: Addon.existing(cluster, 'cert-manager'),
    });
  });
  await system.bootstrap('system');
  await system.settled();
  const crd = await rig.get<Loose>('crd', 'addonvalues.addons.in-cloud.io');
  expect(crd.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.values.type).toBe('string');

  startFakeOperator(rig);
  const charts = await ChartRepository.start(rig);
  await publishWorkload(charts, 'workload', '1.0.0', '1.1.0');
  const fleet = await Fleet.create(rig, 'root');
  const model = (baseVersion: string, version: string, granted: boolean) => (app: App) => {
    const cluster = new AddonOperatorTarget(app, 'prod', { chartMirror: charts.url });
    const base = workload(cluster, 'base', { version: baseVersion, values: { replicas: 2 } });
    workload(cluster, 'dependent', { version, dependsOn: [base] });
    const to = granted ? [Principal.user('leaver')] : [];
    new ClusterAccess(cluster, 'access').grant('staff', { role: 'view', namespaces: ['default'], to });
  };
  const versionOf = async (name: string) => (await rig.get('deployment', name)).metadata.annotations?.version;
  await fleet.push(model('1.0.0', '1.0.0', true));
  await fleet.bootstrap('prod');
  await fleet.settled();
  expect((await rig.get('deployment', 'base')).spec?.replicas).toBe(2);
  expect((await fleet.application('root')).status.operationState.retryCount).toBeUndefined();

  await fleet.push(model('9.9.9', '1.1.0', true));
  await fleet.until(async () =>
    expect((await fleet.application('root')).status.operationState.retryCount).toBeGreaterThan(0),
  );
  await fleet.push(model('9.9.9', '1.1.0', false));
  await fleet.until(async () => expect(await rig.kubectl('get', 'rolebindings', '--output=name')).toBe(''));
  expect(await versionOf('dependent')).toBe('1.0.0');

  await fleet.push(model('1.1.0', '1.1.0', false));
  await fleet.until(async () => expect(await versionOf('dependent')).toBe('1.1.0'));
  expect(await versionOf('base')).toBe('1.1.0');
});
