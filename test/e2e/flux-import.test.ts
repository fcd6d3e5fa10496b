// `keelson import` on a Flux checkout. Flux's CLI builds the checkout and the app's output, and the two must agree.
import { cp, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { CHECKOUT, Workbench, type ChartProject } from './support';
import type { Loose } from './support/argo-cd';
import { fluxBuild, isKustomization, keyOf, rootFor } from './support/flux';
import { installTools } from './support/tools';

const FIXTURE = join(__dirname, 'fixtures/flux-checkout');

let bench: Workbench;
let project: ChartProject;
let notes: string;
let code: string;
let before: Map<string, Loose>;
let after: Map<string, Loose>;

/** Every object that Flux applies, from the folder that it starts at. */
async function applied(checkout: string): Promise<Map<string, Loose>> {
  const objects = new Map<string, Loose>([['root', rootFor('./clusters/home')]]);
  const owners = new Map<string, string>();
  for (const each of objects.values()) {
    if (!isKustomization(each) || each.spec.sourceRef.name !== 'flux-system') continue;
    for (const object of await fluxBuild(bench, checkout, each)) {
      const {
        'kustomize.toolkit.fluxcd.io/name': owner,
        'kustomize.toolkit.fluxcd.io/namespace': _,
        ...labels
      } = object.metadata.labels;
      expect([keyOf(object), owner]).toEqual([keyOf(object), owners.get(keyOf(object)) ?? owner]);
      owners.set(keyOf(object), owner);
      objects.set(keyOf(object), { ...object, metadata: { ...object.metadata, labels } });
    }
  }
  return objects;
}

beforeAll(async () => {
  bench = await Workbench.start();
  bench.sandbox.addToPath(join(await installTools('flux'), 'bin'));
  project = await bench.project('');
  for (const name of ['cdk8s', 'constructs', '@types'])
    await symlink(join(CHECKOUT, 'node_modules', name), join(project.dir, 'node_modules', name));
  const fleet = join(project.dir, 'fleet');
  await cp(FIXTURE, fleet, { recursive: true });
  before = await applied(fleet);

  const imported = await project.keelson(['import', 'fleet', '--out', 'main.ts']);
  expect(imported).toMatchObject({ status: 0 });
  [notes, code] = [imported.stderr, await project.read('main.ts')];
  const flags = ['--strict', '--skipLibCheck', '--module', 'node16', '--target', 'es2022'];
  await bench.run(join(CHECKOUT, 'node_modules/.bin/tsc'), [...flags, 'main.ts'], { cwd: project.dir });
  await bench.run('node', ['main.js'], { cwd: project.dir });

  const switched = join(project.dir, 'switched');
  await cp(fleet, switched, { recursive: true });
  await rm(join(switched, 'clusters/home/apps.yaml'));
  await cp(join(project.dir, 'dist'), join(switched, 'clusters'), { recursive: true });
  after = await applied(switched);
});
afterAll(() => bench.stop());

test('each HelmRelease keeps its name, its release, its settings and its values', () => {
  const web = 'HelmRelease shop/web';
  const { chartRef, values, valuesFrom, dependsOn, ...settings } = before.get(web).spec;
  expect(values).toEqual({ host: 'shop.example.com', port: 8080, zone: 'a', script: 'echo ${HOME}' });
  expect(after.get(web).spec).toEqual({
    ...settings,
    releaseName: 'web',
    chartRef: { kind: 'OCIRepository', name: 'web' },
    dependsOn: [{ name: 'db', namespace: 'flux-system' }],
    values: { replicas: 2, ...values },
  });
  expect(after.get('OCIRepository shop/web').spec).toMatchObject({
    url: 'oci://registry.example.com/charts/app',
    ref: { tag: '2.0.0' },
  });
  expect(after.get('HelmRelease flux-system/db').spec).toMatchObject({
    releaseName: 'data-db',
    targetNamespace: 'data',
    storageNamespace: 'flux-system',
    chart: { spec: { chart: 'postgres', version: '1.x' } },
  });
  expect(code.match(/new Addon\(/g)).toHaveLength(2);
  expect(code).toContain("valueFiles: ['fleet/apps/web/values.yaml']");
});

test('every other object is applied as it was, by one owner, and no secret is in the code', () => {
  const plain = [...before].filter(
    ([, { apiVersion, kind }]) => !apiVersion.includes('fluxcd.io') && kind !== 'Namespace',
  );
  const lost = plain.filter(([key]) => !after.has(key)).map(([key]) => key);
  expect(lost).toEqual([expect.stringMatching(/^ConfigMap shop\/web-values-/)]);
  for (const [key, object] of plain.filter(([key]) => !lost.includes(key))) expect(after.get(key)).toEqual(object);
  expect(plain.map(([key]) => key)).toEqual(
    expect.arrayContaining(['PersistentVolumeClaim shop/web', 'Secret shop/token', 'Secret data/plain']),
  );
  expect(code).toContain("path: 'fleet/apps/web/token.sops.yaml'");
  expect(code + notes).not.toMatch(/canary|ENC\[/);
  expect(notes).toContain('Secret "data/plain" stays where it is: it holds a secret.');
  expect(after.get('Kustomization flux-system/data').spec.prune).toBe(false);
});

test('the order is kept, also for a Kustomization of another source', () => {
  expect(code).toContain('dependsOn(webGroup, dataGroup);');
  expect(code).toContain('dependsOn(dataGroup, crdsGroup);');
  expect(after.get('Kustomization flux-system/crds').spec).toEqual(before.get('Kustomization flux-system/crds').spec);
});

test('diff finds no difference between the checkout and the output', async () => {
  expect(await project.keelson(['diff', 'fleet', 'dist', '--check'])).toMatchObject({ status: 0 });
});

/** Imports the checkout with some texts of its files replaced. */
async function importEdited(edits: Record<string, [from: string, to: string][]>) {
  const edited = await bench.project('');
  await cp(FIXTURE, join(edited.dir, 'fleet'), { recursive: true });
  for (const [file, pairs] of Object.entries(edits)) {
    const text = await edited.read(`fleet/${file}`);
    await edited.write({ [`fleet/${file}`]: pairs.reduce((result, [from, to]) => result.replace(from, to), text) });
  }
  const { stderr } = await edited.keelson(['import', 'fleet', '--out', 'main.ts']);
  return { notes: stderr, code: await edited.read('main.ts') };
}

const [APPS, RELEASE] = ['clusters/home/apps.yaml', 'apps/web/release.yaml'];
const fromSecret = (name: string) => `substituteFrom: [{ kind: Secret, name: ${name}, optional: true }]`;
const withSecret: [string, string] = ['      APP: web\n', `$&    ${fromSecret('variables')}\n`];

test('a variable from a Secret is left for Flux, which reads it where it did', async () => {
  const { code } = await importEdited({ [APPS]: [withSecret] });
  expect(code).toContain("substituteFrom: [{ kind: 'Secret', name: 'variables', optional: true }]");
  expect(code).toContain("'kustomize.toolkit.fluxcd.io/substitute': 'enabled'");
  expect(code).toMatch(/script: 'echo \$\$\{HOME\}', zone: '\$\{ZONE:=a\}'/);
});

test('a release with other variables stays where it is, and so does its generated ConfigMap', async () => {
  const { notes } = await importEdited({
    [APPS]: [withSecret, ['  wait: true\n', `$&  postBuild: { ${fromSecret('others')} }\n`]],
    'apps/data/db.yaml': [['  targetNamespace: data\n', "$&  values: { zone: '${ZONE}' }\n"]],
  });
  expect(notes).toContain('HelmRelease "shop/web" stays where it is: its variables do not come from');
  expect(notes).toMatch(/ConfigMap "shop\/web-values-\w+" stays where it is/);
});

test.each<[string, Record<string, [string, string][]>]>([
  ['chooses the chart by something else', { [RELEASE]: [['tag: 2.0.0', "tag: '2.0'"]] }],
  ['chooses the chart by something else', { [RELEASE]: [['tag: 2.0.0', 'semver: 2.x, semverFilter: a']] }],
  [
    'its patches may hold a secret',
    {
      [RELEASE]: [
        [
          '  values:\n',
          "  postRenderers: [{ kustomize: { patches: [{ patch: 'stringData: { password: canary1 }' }] } }]\n$&",
        ],
      ],
    },
  ],
  [
    'It may hold a secret, so it is in kept/',
    { [APPS]: [['  wait: true\n', '$&  postBuild: { substitute: { DB_PASSWORD: canary1 } }\n']] },
  ],
  ['release.yaml:3', { [RELEASE]: [['metadata: { name: app }', '\tmetadata: { name: app }']] }],
])('a note says %j, and no secret is in the code', async (says, edits) => {
  const { notes, code } = await importEdited(edits);
  expect(notes).toContain(says);
  expect(code).not.toContain('canary');
});

test('Flux starts at the Kustomization that applies itself, whatever its name', async () => {
  const edited = await bench.project('');
  await cp(FIXTURE, join(edited.dir, 'fleet'), { recursive: true });
  const root = rootFor('./clusters/home');
  const own = { ...root, metadata: { ...root.metadata, name: 'cluster' } };
  const controllers = { ...root, metadata: { ...root.metadata, name: 'flux' } };
  await edited.write({
    'fleet/clusters/home/config/cluster.yaml': own,
    'fleet/clusters/home/config/flux.yaml': {
      ...controllers,
      spec: { ...root.spec, path: './', sourceRef: { kind: 'OCIRepository', name: 'flux-manifests' } },
    },
  });
  const { stdout } = await edited.keelson(['import', 'fleet']);
  expect(stdout.match(/new Addon\(/g)).toEqual(code.match(/new Addon\(/g));
});
