// Follows docs/guides/moving-in-argo-cd.md.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ModuleKind, transpileModule } from 'typescript';
import { handWritten } from '../../support/hand-written';
import { ChartRepository, writeFiles, type Rig } from '../support';
import { apply, startArgoCd, type Loose } from '../support/argo-cd';
import { Fleet } from '../support/fleet';
import { projectIn } from '../support/workbench';
import { publishWorkload } from './charts';

let rig: Rig;

beforeAll(async () => {
  rig = await startArgoCd();
});
afterAll(() => rig.stop());

test('a cluster is switched from hand-written Applications to the imported app, and nothing in it changes', async () => {
  const charts = await ChartRepository.empty(rig);
  await publishWorkload(charts, 'workload', '1.0.0');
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
  const contents = async () => {
    const { items } = JSON.parse(
      await rig.kubectl('get', 'deployments,configmaps', '--namespace=default', '--output=json'),
    );
    return [
      ...items.map(({ metadata, spec, data }: Loose) => [metadata.name, metadata.uid, spec ?? data]),
      ...(await fleet.applications()).map(({ metadata }) => [metadata.name, metadata.uid, metadata.annotations?.team]),
    ];
  };
  const before = await contents();
  expect(before.map(([name]) => name)).toEqual(expect.arrayContaining(['front', 'extra', 'my-notes', 'own', 'web']));

  const project = await projectIn(rig, '');
  const keelson = async (...args: string[]) => expect(await project.keelson(args)).toMatchObject({ status: 0 });
  const switchTo = async (code: string) => {
    await project.write({
      'main.js': transpileModule(code, { compilerOptions: { module: ModuleKind.CommonJS } }).outputText,
    });
    await keelson('synth', '--into', fleet.outdir);
  };
  await keelson('import', fleet.git.folder, '--out', 'main.ts');
  const code = await readFile(join(project.dir, 'main.ts'), 'utf8');
  await switchTo(code);
  await fleet.commit();
  const patch = JSON.stringify({ spec: { source: { path: 'clusters/cluster' } } });
  await rig.kubectl('patch', 'application', 'old-root', '--namespace=argocd', '--type=merge', `--patch=${patch}`);
  await fleet.until(async () =>
    expect((await fleet.application('web')).spec.sources[0].helm.valueFiles).toBeUndefined(),
  );
  await fleet.settled([fleet.root, 'web', 'own']);
  expect(await contents()).toEqual(before);

  await writeFiles(fleet.git.folder, { 'values/web.yaml': { image: 'example.com/web:3' } });
  await switchTo(code);
  await fleet.commit();
  await fleet.until(async () => expect(JSON.stringify((await rig.get('deployment', 'front')).spec)).toContain('web:3'));
});
