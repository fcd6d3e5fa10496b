import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Construct } from 'constructs';
import { Addon, Manifests, type ManifestsProps } from 'keelson';
import { CHART, errors, outputOf, synth, tempDir, terraform, underOperator, type Loose } from '../support';

const IN_GIT = { repoUrl: 'https://git.example.com/shop.git', version: 'v1', path: 'deploy', namespace: 'shop' };
const configMap = (name: string, metadata = '') =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name}, ${metadata} }\ndata: { says: '\${a} {{ b }}' }\n`;

function folderOf(files: Record<string, string>): string {
  const folder = tempDir();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

const shop = (props: ManifestsProps) => (cluster: Construct) => void new Manifests(cluster, 'shop', props);

describe('a local folder of plain YAML', () => {
  const files = {
    'a.yaml': `\ufeff# first\n---\n${configMap('a')}---\n---\n${configMap('b', 'namespace: kube-system')}`.replaceAll(
      '\n',
      '\r\n',
    ),
    'role.json': JSON.stringify({
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRole',
      metadata: { name: 'c' },
    }),
    'values.yaml': 'replicas: 2\n',
    'README.md': '# kind: of a manual',
    'more/d.yml': configMap('d'),
  };
  const places = (props: Partial<ManifestsProps>): string[] =>
    synth(shop({ path: folderOf(files), ...props }))
      .objects.map(({ metadata }) => `${metadata.namespace ?? ''}/${metadata.name}`)
      .sort();

  test('becomes objects of the target, and other files are passed over', () => {
    expect(places({})).toEqual(['/c', 'default/a', 'kube-system/b']);
    expect(places({ recurse: true, namespace: 'kube-public' })).toEqual([
      '/c',
      'kube-public/a',
      'kube-public/d',
      'kube-system/b',
    ]);
  });

  test('keeps its text under Terraform', () => {
    const { resource } = terraform(shop({ path: folderOf({ 'a.yaml': configMap('a') }) }));
    expect(JSON.stringify(resource)).toContain('$${a} {{ b }}');
  });

  test('is ordered before what depends on it', () => {
    const output = synth((cluster) => {
      const dependsOn = [new Manifests(cluster, 'shop', { path: folderOf(files) })];
      new Addon(cluster, 'web', { ...CHART, dependsOn });
    });
    expect(output.wave('Application', 'web')).toBeGreaterThan(output.wave('ConfigMap', 'a'));
  });

  test.each([
    ['broken YAML', { 'a.yaml': `${configMap('a')}data: [\n` }, /a\.yaml:\d+: /],
    ['a misspelt field', { 'a.yaml': configMap('a').replace('\ndata', '\ndatta') }, /datta/],
    ['an object twice', { 'a.yaml': configMap('a'), 'b.yaml': configMap('a') }, /ConfigMap default\/a/],
    ['a chart', { 'Chart.yaml': 'name: a' }, /is a Helm chart[^]*Addon/],
    ['a kustomization without a lock', { 'kustomization.yaml': 'resources: []' }, /Run `keelson lock`/],
    [
      "a Secret's data",
      { 'a.yaml': '{ apiVersion: v1, kind: Secret, metadata: { name: a }, stringData: { password: hunter2 } }' },
      /holds literal data \(password\)/,
    ],
  ])('refuses %s', (_, given, message) => {
    expect(errors(shop({ path: folderOf(given) }))).toEqual([expect.stringMatching(message)]);
  });

  test('says when it is missing or empty, and when a prop has no effect', () => {
    expect(errors(shop({ path: 'no/such' }))).toEqual([expect.stringContaining('the folder no/such does not exist')]);
    expect(errors(shop({ path: '.' }))).toEqual([expect.stringContaining('holds the app itself')]);
    const { warnings } = synth(shop({ path: folderOf({}), syncPolicy: { automated: { prune: false } } }));
    expect(warnings.join('\n')).toMatch(/holds no Kubernetes object/);
    expect(warnings.join('\n')).toMatch(/`syncPolicy`/);
  });
});

describe('a folder in Git', () => {
  const changes = {
    images: [{ name: 'web', newName: 'example.com/web', newTag: '2' }],
    patches: [{ target: { kind: 'Deployment' }, patch: [{ op: 'add', path: '/spec/replicas', value: 3 }] }],
  };

  test('becomes one Application, with or without the operator', () => {
    const build = shop({ ...IN_GIT, ...changes });
    for (const output of [synth(build), outputOf(underOperator(build))]) {
      expect(output.find('Application', 'shop').spec.source).toEqual({
        ...{ repoURL: IN_GIT.repoUrl, path: 'deploy', targetRevision: 'v1' },
        kustomize: {
          images: ['web=example.com/web:2'],
          patches: [{ target: { kind: 'Deployment' }, patch: '- op: add\n  path: /spec/replicas\n  value: 3\n' }],
        },
      });
    }
  });

  test('takes `recurse` and `overrides`', () => {
    const overrides = { argoCd: { spec: { source: { directory: { exclude: 'test/*' } } } } };
    const { spec } = synth(shop({ ...IN_GIT, recurse: true, overrides })).find('Application', 'shop');
    expect(spec.source.directory).toEqual({ recurse: true, exclude: 'test/*' });
  });

  test('has to be locked under Terraform', () => {
    expect(() => terraform(shop(IN_GIT))).toThrow(/not built yet[^]*Run `keelson lock`/);
  });
});

test('with holdsData, Terraform refuses to destroy its claims, and nothing else', () => {
  const claim = {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: 'data' },
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  };
  const path = folderOf({ 'a.yaml': configMap('a'), 'data.json': JSON.stringify(claim) });
  const guarded = (holdsData: boolean) =>
    Object.entries<Loose>(terraform(shop({ path, holdsData })).resource.helm_release)
      .filter(([, release]) => release.lifecycle?.prevent_destroy)
      .map(([name]) => name);
  expect(guarded(true)).toEqual([expect.stringMatching(/^persistentvolumeclaim_/)]);
  expect(guarded(false)).toEqual([]);
});
