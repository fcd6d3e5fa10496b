import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith, keelson, project } from '../support/cli';

const app = (body: string) =>
  project(`const prod = new FluxTarget(app, 'prod', { repository: { path: 'clusters' } });\n${body}`);
const web = (props = '') => `new Addon(prod, 'web', { ...chart, values: { replicas: 1 }, ${props} });`;
const folder = (id: string) =>
  `new Manifests(prod, '${id}', { repoUrl: 'https://git.example.com/a.git', version: 'v1', path: '${id}' });`;
const object = (kind: string, apiVersion = 'v1') =>
  JSON.stringify({ apiVersion, kind, metadata: { name: 'shop', namespace: 'web' } });

/** Writes one model into `old`, and leaves the project with another. */
function edited(before: string, after: string): string {
  const cwd = folderWith({
    ...app(before),
    'map/a.json': object('ConfigMap'),
    'cluster/a.json': object('Cluster', 'cluster.x-k8s.io/v1beta1'),
  });
  expect(keelson(cwd, ['synth', '--into', 'old'])).toMatchObject({ status: 0 });
  writeFileSync(join(cwd, 'main.js'), app(after)['main.js']);
  return cwd;
}

function diff(before: string, after: string, inside = '') {
  const cwd = edited(before, after);
  expect(keelson(cwd, ['synth', '--into', 'new'])).toMatchObject({ status: 0 });
  return JSON.parse(keelson(cwd, ['diff', `old${inside}`, `new${inside}`, '--json']).stdout);
}

test.each(['', '/prod'])('diff of old%s shows an addon by its values and its version', (inside) => {
  const { clusters } = diff(web(), web("version: '1.1.0', values: { replicas: 2 }"), inside);
  expect(clusters).toMatchObject([
    {
      addons: [
        {
          name: 'web',
          settings: [{ path: 'version', after: '1.1.0' }],
          values: [{ path: 'replicas', before: 1, after: 2 }],
        },
      ],
      objects: [],
    },
  ]);
});

test('diff shows a move to another stage only as a change to the Kustomizations', () => {
  const map = "new Manifests(prod, 'map', { path: 'map' })";
  const { clusters, destructive } = diff(`${map};${web()}`, web(`dependsOn: [${map}]`));
  expect([clusters[0].addons, destructive]).toEqual([[], []]);
  expect(clusters[0].objects.map(({ kind }: { kind: string }) => kind)).toEqual(['Kustomization', 'Kustomization']);
});

test('diff calls out another chart, for which Flux uninstalls the release', () => {
  expect(diff(web(), web("chart: 'other'")).destructive).toMatchObject([
    { message: expect.stringContaining('Flux uninstalls the release first') },
  ]);
});

test('synth refuses to rename a HelmRelease, and accepts any other rename', () => {
  const refused = keelson(edited(web(), web("metadata: { name: 'other' }")), ['synth', '--into', 'old']);
  expect(refused).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Flux would delete the release web/web in "prod"'),
  });
  const renamed = "new Addon(prod, 'other', { ...chart, releaseName: 'web' });";
  expect(keelson(edited(web(), renamed), ['synth', '--into', 'old'])).toMatchObject({ status: 0 });
});

test.each([
  [
    web("holdsData: true, destination: 'edge'"),
    web("holdsData: true, destination: 'edge', namespace: 'other'"),
    'Flux would uninstall the release web/web in "edge"',
  ],
  [
    web("holdsData: true, repoUrl: 'oci://a.example.com'"),
    web("holdsData: true, repoUrl: 'oci://a.example.com', chart: 'other'"),
    'Flux would uninstall',
  ],
  [folder('a'), folder('b'), 'Flux would delete the objects of https://git.example.com/a.git'],
])('synth refuses another change that would delete what is still wanted: %#', (before, after, says) => {
  expect(keelson(edited(before, after), ['synth', '--into', 'old']).stderr).toContain(says);
});

test("synth refuses to rename the target until Flux's own folder has been copied", () => {
  const cwd = edited(web(), web());
  mkdirSync(join(cwd, 'old/prod/flux-system'));
  writeFileSync(join(cwd, 'main.js'), app(web())['main.js'].replace("'prod'", "'live'"));
  const synth = () => keelson(cwd, ['synth', '--into', 'old', '--allow-cluster-removal']);
  expect(synth().stderr).toContain('Flux would delete itself if it started at live');
  cpSync(join(cwd, 'old/prod/flux-system'), join(cwd, 'old/live/flux-system'), { recursive: true });
  expect(synth()).toMatchObject({ status: 0 });
});

test('synth refuses to remove a Cluster together with a folder, which may be its provider', () => {
  const provider = folder('capy');
  const before = `${web()}${provider}new Manifests(prod, 'shop', { path: 'cluster' });`;
  expect(keelson(edited(before, web()), ['synth', '--into', 'old']).stderr).toContain(
    'First commit the removal of the cluster alone',
  );
  expect(keelson(edited(before, web() + provider), ['synth', '--into', 'old'])).toMatchObject({ status: 0 });
});

test('explain, rollout and check read the app, and check reads the output too', () => {
  const body = `const db = new Addon(prod, 'db', chart);\n${web("dependsOn: [db, new Manifests(prod, 'map', { path: 'map' })]")}`;
  const cwd = edited(body, body);
  expect(keelson(cwd, ['explain', 'web']).stdout).toMatch(/replicas: 1\n {2}set by default .*main\.js/);
  expect(keelson(cwd, ['rollout']).stdout).toMatch(/stage 1[^]*ConfigMap web\/shop[^]*final stage[^]*addon "web"/i);
  for (const paths of [[], ['old'], ['old/prod']])
    expect(keelson(cwd, ['check', ...paths]).stderr).toContain('No findings');

  const file = join(cwd, 'old/prod.stages/final/helmrelease.web.web.yaml');
  writeFileSync(file, readFileSync(file, 'utf8').replace('interval', 'intervall'));
  expect(keelson(cwd, ['check', 'old/prod'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('"interval"'),
  });
});

test('init --flux writes a project for Flux', () => {
  const cwd = folderWith({});
  expect(keelson(cwd, ['init', '--flux', '--terraform']).status).toBe(2);
  expect(keelson(cwd, ['init', '--flux']).status).toBe(0);
  expect(readFileSync(join(cwd, 'main.ts'), 'utf8')).toContain('new FluxTarget(');
  expect(existsSync(join(cwd, 'cdk8s.yaml'))).toBe(true);
});
