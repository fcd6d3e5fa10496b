// Follows docs/guides/moving-in-argo-cd.md.
import { ModuleKind, transpileModule } from 'typescript';
import { parseAllDocuments, stringify } from 'yaml';
import { application, configMap, handWritten } from '../../support/hand-written';
import { ChartRepository, writeFiles, type Rig } from '../support';
import { apply, startArgoCd, type Loose } from '../support/argo-cd';
import { Fleet } from '../support/fleet';
import { projectIn } from '../support/workbench';
import { publishWorkload } from './charts';

let rig: Rig;
let charts: ChartRepository;

beforeAll(async () => {
  rig = await startArgoCd();
  rig.env.KEELSON_CACHE = await rig.tempDir();
  charts = await ChartRepository.empty(rig);
  await publishWorkload(charts, 'workload', '1.0.0');
});
afterAll(() => rig.stop());

async function contents(fleet: Fleet) {
  const { items } = JSON.parse(
    await rig.kubectl('get', 'deployments,configmaps', '--namespace=default', '--output=json'),
  );
  return [
    ...items.map(({ metadata, spec, data }: Loose) => [metadata.name, metadata.uid, metadata.labels, spec ?? data]),
    ...(await fleet.applications()).map(({ metadata }) => [metadata.name, metadata.uid, metadata.annotations?.team]),
  ];
}

/** Imports the checkout into a new project. `synth` writes its output to the checkout, and commits that. */
async function importFrom(fleet: Fleet) {
  const project = await projectIn(rig, '');
  const keelson = async (...args: string[]) => {
    const result = await project.keelson(args);
    expect(result).toMatchObject({ status: 0 });
    return result.stdout;
  };
  await keelson('import', fleet.git.folder, '--out', 'main.ts');
  const code = await project.read('main.ts');
  const { outputText } = transpileModule(code, { compilerOptions: { module: ModuleKind.CommonJS } });
  await project.write({ 'main.js': outputText });
  const synth = async () => {
    await keelson('synth', '--into', fleet.outdir);
    await fleet.commit();
  };
  return { code, keelson, synth };
}

async function pointAtOutput({ root }: Fleet): Promise<void> {
  const patch = JSON.stringify({ spec: { source: { path: 'clusters/cluster', helm: null } } });
  await rig.kubectl('patch', 'application', root, '--namespace=argocd', '--type=merge', `--patch=${patch}`);
}

test('a cluster is switched from hand-written Applications to the imported app, and nothing in it changes', async () => {
  const fleet = await Fleet.create(rig, 'old-root');
  const files = handWritten(fleet.git.url, charts.url);
  // The root's own folder is built by kustomize, whose changes have to reach the app.
  const resources = ['web.yaml', 'notes.yaml', 'own-chart.yaml'];
  await writeFiles(fleet.git.folder, {
    ...files,
    'apps/kustomization.yaml': { resources, commonAnnotations: { team: 'a' } },
  });
  await fleet.commit();
  await apply(rig, files['root.yaml']!);
  await fleet.settled([fleet.root]);
  const before = await contents(fleet);
  expect(before.map(([name]) => name)).toEqual(expect.arrayContaining(['front', 'extra', 'my-notes', 'own', 'web']));

  const { synth } = await importFrom(fleet);
  await synth();
  await pointAtOutput(fleet);
  await fleet.until(async () =>
    expect((await fleet.application('web')).spec.sources[0].helm.valueFiles).toBeUndefined(),
  );
  await fleet.settled([fleet.root, 'web', 'own']);
  expect(await contents(fleet)).toEqual(before);

  await writeFiles(fleet.git.folder, { 'values/web.yaml': { image: 'example.com/web:3' } });
  await synth();
  await fleet.until(async () => expect(JSON.stringify((await rig.get('deployment', 'front')).spec)).toContain('web:3'));
});

test('so is one whose root renders a chart of Applications, with two charts that kustomize changes', async () => {
  const fleet = await Fleet.create(rig, 'chart-root');
  const own = { repoURL: fleet.git.url, targetRevision: 'main' };
  const entry = { name: 'workload', repo: charts.url, version: '1.0.0' };
  const kustomization = {
    resources: ['banner.yaml'],
    commonLabels: { team: 'a' },
    commonAnnotations: { note: 'a: b, c' },
    images: [{ name: 'example.com/app', newTag: '2' }],
  };
  const helmCharts = [
    { ...entry, releaseName: 'shop' },
    { ...entry, releaseName: 'cache', valuesFile: 'cache.yaml' },
  ];
  const parameters = [{ name: 'git', value: '$ARGOCD_APP_SOURCE_REPO_URL' }];
  const root = application(fleet.root, {
    source: { ...own, path: 'root', helm: { valueFiles: ['prod.yaml'], parameters } },
  });
  const child = application('{{ . }}', { source: { ...own, repoURL: '{{ $.Values.git }}', path: '{{ . }}' } });
  await writeFiles(fleet.git.folder, {
    'root.yaml': root,
    'root/Chart.yaml': { apiVersion: 'v2', name: 'root', version: '1.0.0' },
    'root/values.yaml': { apps: ['unused'] },
    'root/prod.yaml': { apps: ['shop'] },
    'root/templates/apps.yaml': `{{- range .Values.apps }}\n---\n${stringify(child)}{{- end }}\n`,
    'shop/kustomization.yaml': { ...kustomization, helmCharts },
    'shop/cache.yaml': { replicas: 2 },
    'shop/banner.yaml': configMap('banner'),
  });
  await fleet.commit();
  await apply(rig, root);
  await fleet.settled([fleet.root]);
  const before = await contents(fleet);
  expect(before.map(([name]) => name)).toEqual(expect.arrayContaining(['shop', 'cache', 'banner']));

  const { code, keelson, synth } = await importFrom(fleet);
  expect(code).toContain('syncsWith: shop');
  expect(code).not.toContain('unused');
  await synth();
  await pointAtOutput(fleet);
  await fleet.until(async () => expect((await fleet.application('shop')).spec.sources).toHaveLength(3));
  // From here on the addons alone render the charts.
  await writeFiles(fleet.git.folder, { 'shop/kustomization.yaml': kustomization });
  await fleet.commit();
  await fleet.until(async () => {
    const { sync, conditions } = (await fleet.application('shop')).status;
    expect([sync.revisions?.length, sync.status, conditions]).toEqual([3, 'Synced', undefined]);
    expect(new Set(sync.revisions)).toEqual(new Set([(await fleet.application(fleet.root)).status.sync.revision]));
  }, ['shop']);
  await fleet.settled([fleet.root, 'shop']);
  expect(await contents(fleet)).toEqual(before);

  const [rendered] = parseAllDocuments(await keelson('template', '--addon', 'shop-cache')).flatMap(
    (each) => each.toJS() ?? [],
  );
  expect(await rig.get('deployment', 'cache')).toMatchObject(rendered);
  expect(rendered.spec).toMatchObject({ replicas: 2, selector: { matchLabels: { team: 'a' } } });
  expect(rendered.spec.template.metadata.annotations).toEqual(kustomization.commonAnnotations);

  await writeFiles(fleet.git.folder, { 'shop/cache.yaml': { replicas: 3 } });
  await synth();
  await fleet.until(async () => expect((await rig.get('deployment', 'cache')).spec.replicas).toBe(3));
});
