import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { printed, Rig, writeFiles, type ChartProject } from '../support';
import { GitRepository } from '../support/git';
import { projectIn } from '../support/workbench';
import { OVERRIDDEN, PATCHED, SHOP } from './shop';

let rig: Rig;
let git: GitRepository;

beforeAll(async () => {
  rig = await Rig.start();
  rig.env.KEELSON_CACHE = await rig.tempDir();
  git = await GitRepository.start(rig);
  await writeFiles(git.folder, SHOP);
  await git.commit();
});
afterAll(() => rig.stop());

const manifests = (props: object, scope = 'prod') =>
  `new keelson.Manifests(${scope}, 'shop', ${JSON.stringify(props)});`;
const inGit = (path: string) => ({ repoUrl: git.url, version: 'main', path, namespace: 'default' });

async function run(project: ChartProject, status: number, ...args: string[]): Promise<string> {
  const result = await project.keelson(args);
  expect({ status: result.status, printed: printed(result) }).toMatchObject({ status });
  return status === 0 ? result.stdout : printed(result);
}

async function template(project: ChartProject, kind: string) {
  const objects = parseAllDocuments(await run(project, 0, 'template')).map((document) => document.toJS());
  return objects.filter((object) => object?.kind === kind);
}

test('a kustomization in Git is pinned to a commit, and rendered with its changes', async () => {
  const project = await projectIn(rig, manifests({ ...inGit('overlay'), ...PATCHED }));
  await run(project, 0, 'lock');
  await run(project, 0, 'lock', '--check');
  const [{ metadata, spec }] = await template(project, 'Deployment');
  expect([metadata.name, spec.replicas, spec.template.spec.containers[0].image]).toEqual(['prod-web', 3, 'web:2']);
  await run(project, 0, 'synth');
  const output = Object.entries(await project.files()).filter(([path]) => path.startsWith('dist/'));
  expect(output.join()).toContain(await git.git('rev-parse', 'HEAD'));
});

test('a folder is rendered with an override of `kustomize`, as Argo CD does in sources.test.ts', async () => {
  const project = await projectIn(rig, manifests({ ...inGit('overlay'), ...PATCHED, overrides: OVERRIDDEN }));
  await run(project, 0, 'lock');
  const [{ metadata, spec }] = await template(project, 'Deployment');
  expect([metadata.annotations.team, spec.minReadySeconds, spec.replicas]).toEqual(['shop', 7, undefined]);
  expect(spec.template.spec.containers[0].image).toBe('web:2');
});

test('a plain folder in Git is read as Argo CD reads it, and checked', async () => {
  const project = await projectIn(rig, manifests(inGit('plain')));
  await run(project, 0, 'lock');
  expect((await template(project, 'ConfigMap')).map(({ data }) => data)).toEqual([{ says: '{{ a }} ${b}' }]);
  await project.setApp(manifests({ ...inGit('plain'), recurse: true }));
  expect(await run(project, 1, 'check')).toContain('datta');
  await project.setApp(manifests({ ...inGit('plain'), ...PATCHED }));
  expect(await run(project, 1, 'synth')).toContain('has no kustomization');
  await project.setApp(manifests({ ...inGit('plain'), overrides: OVERRIDDEN }));
  expect(await run(project, 1, 'synth')).toContain('refuses an override of `kustomize`');
});

test('a local kustomization is built by `lock`, and an edit to it or to its base is noticed', async () => {
  const project = await projectIn(rig, manifests({ path: 'overlay', ...PATCHED }));
  await project.write(SHOP);
  expect(await run(project, 1, 'synth')).toContain('Run `keelson lock`');
  await run(project, 0, 'lock');
  expect((await template(project, 'Deployment'))[0].spec.replicas).toBe(3);

  await project.write({ 'overlay/kustomization.yaml': { resources: ['../base'], namePrefix: 'new-' } });
  expect(await run(project, 1, 'synth')).toContain('overlay has changed');
  await run(project, 0, 'lock');
  expect((await template(project, 'Deployment'))[0].metadata.name).toBe('new-web');

  await project.write({ 'base/kustomization.yaml': { resources: ['web.yaml'], nameSuffix: '-b' } });
  await run(project, 1, 'lock', '--check');
  expect(await run(project, 1, 'synth')).toContain('base has changed');
  await run(project, 0, 'lock');
  expect((await template(project, 'Deployment'))[0].metadata.name).toBe('new-web-b');
});

test.each([
  [
    'a generated Secret',
    { secretGenerator: [{ name: 'a', literals: ['password=hunter2'] }] },
    /literal data \(password\)/,
  ],
  ['a missing file', { resources: ['gone.yaml'] }, /gone\.yaml/],
])('`lock` refuses a kustomization with %s, and writes nothing', async (_, kustomization, message) => {
  const project = await projectIn(rig, manifests({ path: 'app' }));
  await project.write({ 'app/kustomization.yaml': kustomization });
  const before = await project.files();
  expect(await run(project, 2, 'lock')).toMatch(message);
  expect(await project.files()).toEqual(before);
});

test('Terraform deploys a folder from Git, and then a new commit of it', async () => {
  const project = await projectIn(rig, '');
  const stack = `new (require('keelson/terraform').ClusterStack)(app, 'shop', { kubeconfigPath: '${rig.kubeconfig}' })`;
  await project.write({
    'main.js': `
      const [keelson, app] = [require('keelson'), new (require(require.resolve('cdktf', { paths: [require.resolve('keelson')] })).App)()];
      ${manifests({ ...inGit('overlay'), images: PATCHED.images }, `${stack}.target`)}
      app.synth();`,
  });
  const deploy = async (...lock: string[]) => {
    await run(project, 0, 'lock', ...lock);
    await rig.run('node', ['main.js'], { cwd: project.dir });
    const cwd = join(project.dir, 'cdktf.out/stacks/shop');
    await rig.run('terraform', ['init'], { cwd });
    await rig.run('terraform', ['apply', '-auto-approve'], { cwd });
    return rig.get('deployment', 'prod-web');
  };
  const first = await deploy();
  expect(first.spec.template.spec.containers[0].image).toBe('web:2');

  const replicas = [{ name: 'web', count: 2 }];
  await writeFiles(git.folder, { 'overlay/kustomization.yaml': { ...SHOP['overlay/kustomization.yaml'], replicas } });
  await git.commit();
  const second = await deploy('--update');
  expect([second.metadata.uid, second.spec.replicas]).toEqual([first.metadata.uid, 2]);
});
