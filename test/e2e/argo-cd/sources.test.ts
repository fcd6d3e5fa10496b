// What an Application can be made from: folders in Git, and charts behind a login.
import type { App } from 'cdk8s';
import { Manifests, RepositoryLogin, SecretRef } from 'keelson';
import { ArgoCdTarget } from 'keelson/gitops';
import { PATCHED, SHOP } from '../charts/shop';
import { widgetCrd } from '../day-two/site';
import { ChartRepository, writeFiles, type Rig } from '../support';
import { apply, startArgoCd, type Loose } from '../support/argo-cd';
import { Fleet } from '../support/fleet';
import { workload } from './charts';

let rig: Rig;

beforeAll(async () => {
  rig = await startArgoCd();
});
afterAll(() => rig.stop());

test.concurrent('a kustomization and a plain folder are synced, and an edit follows', async () => {
  const fleet = await Fleet.create(rig, 'folders-root');
  await writeFiles(fleet.git.folder, SHOP);
  const model = (newTag: string) => (app: App) => {
    const cluster = new ArgoCdTarget(app, 'prod');
    const source = { repoUrl: fleet.git.url, version: 'main' };
    const dependsOn = [new Manifests(cluster, 'plain', { ...source, path: 'plain' })];
    new Manifests(cluster, 'shop', {
      ...source,
      ...PATCHED,
      path: 'overlay',
      images: [{ name: 'web', newTag }],
      dependsOn,
    });
  };
  const web = async () => {
    const { spec } = await rig.get('deployment', 'prod-web');
    return [spec.replicas, spec.template.spec.containers[0].image];
  };
  await fleet.push(model('2'));
  await fleet.bootstrap('prod');
  await fleet.settled([fleet.root]);
  expect(await web()).toEqual([3, 'web:2']);
  expect((await rig.get('configmap', 'notice')).data).toEqual({ says: '{{ a }} ${b}' });

  await fleet.push(model('3'));
  await fleet.until(async () => expect(await web()).toEqual([3, 'web:3']), [fleet.root]);
});

test.concurrent('a chart behind a login is installed, without its CRDs and with its overrides', async () => {
  const charts = await ChartRepository.empty(rig, 'robot:hunter2');
  await charts.publish('workload', '1.0.0', {
    'crds/widget.yaml': widgetCrd('skipped.example.com', {}),
    'templates/a.yaml':
      '{ apiVersion: v1, kind: ConfigMap, metadata: { name: private }, data: { a: {{ .Values.a }} } }',
  });
  const fleet = await Fleet.create(rig, 'private-root');
  let cluster!: ArgoCdTarget;
  await fleet.push((app) => {
    cluster = new ArgoCdTarget(app, 'prod', { secretStore: { name: 'vault' } });
    new RepositoryLogin(cluster, 'login', { url: charts.url, username: 'robot', password: SecretRef.named('robot') });
    const argoCd = { spec: { source: { helm: { parameters: [{ name: 'a', value: 'overridden' }] } } } };
    workload(cluster, 'private', { repoUrl: charts.url, skipCrds: true, overrides: { argoCd } });
  });
  // External Secrets does not run here, so the test fills the Secret's template in its place.
  const objects: Loose[] = cluster.toJson();
  const { metadata, spec } = objects.find(({ kind }) => kind === 'ExternalSecret');
  const { template } = spec.target;
  const stringData = JSON.parse(JSON.stringify(template.data).replace(/\{\{ *(\.|index)[^}]*\}\}/, 'hunter2'));
  const secret = { name: spec.target.name, namespace: metadata.namespace, ...template.metadata };
  await apply(
    rig,
    { apiVersion: 'v1', kind: 'Secret', metadata: secret, stringData },
    objects.find(({ kind }) => kind === 'Application'),
  );
  await fleet.until(async () => expect((await rig.get('configmap', 'private')).data).toEqual({ a: 'overridden' }));
  expect(await rig.kubectl('get', 'crd')).not.toContain('skipped.example.com');
});
