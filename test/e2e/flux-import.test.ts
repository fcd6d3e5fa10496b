// `keelson import` on a Flux checkout. Flux's CLI builds the checkout and the app's output, and the two must agree.
import { cp, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { CHECKOUT, Workbench, type ChartProject } from './support';
import type { Loose } from './support/argo-cd';
import { fluxBuild, isKustomization, keyOf, rootFor } from './support/flux';
import { installTools } from './support/tools';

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
  await cp(join(__dirname, 'fixtures/flux-checkout'), fleet, { recursive: true });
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

test('a variable from a Secret is left for Flux, which reads it where it did', async () => {
  const apps = await project.read('fleet/clusters/home/apps.yaml');
  await project.write({
    'fleet/clusters/home/apps.yaml': apps.replace(
      '      APP: web\n',
      '$&    substituteFrom: [{ kind: Secret, name: variables }]\n',
    ),
  });
  const { stdout } = await project.keelson(['import', 'fleet']);
  expect(stdout).toContain("substituteFrom: [{ kind: 'Secret', name: 'variables' }]");
  expect(stdout).toContain("'kustomize.toolkit.fluxcd.io/substitute': 'enabled'");
  expect(stdout).toMatch(/script: 'echo \$\$\{HOME\}', zone: '\$\{ZONE:=a\}'/);
});
