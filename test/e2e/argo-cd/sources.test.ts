// What an Application can be made from: folders in Git, and charts behind a login.
import { join, relative } from 'node:path';
import type { App } from 'cdk8s';
import { Manifests, RepositoryLogin, SecretRef } from 'keelson';
import { ArgoCdTarget } from 'keelson/gitops';
import { OVERRIDDEN, PATCHED, SHOP } from '../charts/shop';
import { widgetCrd } from '../day-two/site';
import { ChartRepository, writeChart, writeFiles, type Rig } from '../support';
import { apply, startArgoCd, type Loose } from '../support/argo-cd';
import { Fleet } from '../support/fleet';
import { publishWorkload, workload } from './charts';

let rig: Rig;

beforeAll(async () => {
  rig = await startArgoCd();
});
afterAll(() => rig.stop());

test.concurrent('a kustomization and a plain folder are synced, and an edit follows', async () => {
  const fleet = await Fleet.create(rig, 'folders-root');
  await writeFiles(fleet.git.folder, SHOP);
  const model = (newTag: string, overrides?: typeof OVERRIDDEN) => (app: App) => {
    const cluster = new ArgoCdTarget(app, 'prod');
    const source = { repoUrl: fleet.git.url, version: 'main' };
    const dependsOn = [new Manifests(cluster, 'plain', { ...source, path: 'plain' })];
    new Manifests(cluster, 'shop', {
      ...source,
      ...PATCHED,
      path: 'overlay',
      images: [{ name: 'web', newTag }],
      dependsOn,
      overrides,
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

  await fleet.push(model('3', OVERRIDDEN));
  await fleet.until(async () => {
    const { metadata, spec } = await rig.get('deployment', 'prod-web');
    expect([metadata.annotations.team, spec.minReadySeconds, await web()]).toEqual(['shop', 7, [1, 'web:3']]);
  }, [fleet.root]);
});

test.concurrent('a CRD that a chart no longer renders is not pruned, as `diff --rendered` says', async () => {
  const charts = await ChartRepository.empty(rig);
  const notice = '{ apiVersion: v1, kind: ConfigMap, metadata: { name: dropped } }';
  await charts.publish('workload', '1.0.0', {
    'templates/widget.yaml': widgetCrd('dropped.example.com', { size: { type: 'integer' } }),
    'templates/notice.yaml': notice,
  });
  await charts.publish('workload', '2.0.0', { 'templates/notice.yaml': notice.replace('dropped', 'successor') });
  const fleet = await Fleet.create(rig, 'dropped-root');
  const model = (version: string) => (app: App) =>
    void workload(new ArgoCdTarget(app, 'prod'), 'dropped', { repoUrl: charts.url, version });
  await fleet.push(model('1.0.0'));
  await fleet.bootstrap('prod');
  await fleet.until(() => rig.get('configmap', 'dropped'), [fleet.root]);
  await fleet.settled([fleet.root]);

  await fleet.push(model('2.0.0'));
  await fleet.until(async () => {
    const names = await rig.kubectl('get', 'configmap');
    expect([names.includes('successor'), names.includes('dropped')]).toEqual([true, false]);
  }, [fleet.root]);
  await fleet.settled([fleet.root]);
  expect(await rig.kubectl('get', 'crd')).toContain('dropped.example.com');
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

test.concurrent(
  'a patch comes and goes without replacing the object, and a local chart follows its files',
  async () => {
    const charts = await ChartRepository.empty(rig);
    await publishWorkload(charts, 'workload', '1.0.0');
    const folder = await rig.tempDir();
    const write = (text: string) =>
      writeChart(join(folder, 'notice'), 'notice', '0.1.0', {
        '.helmignore': 'ignored.yaml',
        'values.yaml': { gone: 'default' },
        'templates/ignored.yaml': '{{ fail "Helm ignores this" }}',
        'templates/a.yaml': `{ apiVersion: v1, kind: ConfigMap, metadata: { name: {{ .Release.Name }} },
        data: { says: ${text}, gone: "{{ .Values.gone }}" } }`,
      });
    const fleet = await Fleet.create(rig, 'patches-root');
    const model = (zone?: string) => (app: App) => {
      const cluster = new ArgoCdTarget(app, 'prod', { repository: fleet.repository });
      const web = workload(cluster, 'patched', { repoUrl: charts.url, values: { replicas: 2 } });
      if (zone) web.patch({ kind: 'Deployment' }, { spec: { template: { spec: { nodeSelector: { zone } } } } });
      const local = {
        chart: 'notice',
        repoUrl: `./${relative('.', folder)}`,
        version: '0.1.0',
        values: { gone: null },
      };
      workload(cluster, 'local', local);
      workload(cluster, 'both', local).patch({ name: 'both' }, [
        { op: 'add', path: '/data/more', value: '${a} {{ b }}' },
      ]);
    };
    const deploy = async (text: string, zone?: string) => {
      await write(text);
      await fleet.push(model(zone));
      if (text === 'first') await fleet.bootstrap('prod');
      await fleet.until(async () => {
        const { spec } = await rig.get('deployment', 'patched');
        expect([spec.replicas, spec.template.spec.nodeSelector?.zone]).toEqual([2, zone]);
        expect((await rig.get('configmap', 'local')).data).toEqual({ says: text, gone: '' });
        expect((await rig.get('configmap', 'both')).data).toEqual({ says: text, gone: '', more: '${a} {{ b }}' });
      }, [fleet.root]);
      await fleet.settled([fleet.root]);
      return (await rig.get('deployment', 'patched')).metadata.uid;
    };
    const uid = await deploy('first');
    expect([await deploy('second', 'a'), await deploy('third', 'b'), await deploy('last')]).toEqual([uid, uid, uid]);
  },
);
