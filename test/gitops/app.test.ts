import { ApiObject, App, Chart, JsonPatch, YamlOutputType } from 'cdk8s';
import { Deployment } from 'cdk8s-plus-28';
import type { Construct } from 'constructs';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { Addon, Longhorn } from '../../lib';
import { ArgoCdTarget, GitOpsApp } from '../../lib/gitops';
import { CHART, errors, readTree, synth, tempDir } from '../support';

const configMap = (scope: Construct, name: string, namespace?: string) =>
  new ApiObject(scope, `${namespace}-${name}`, {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name, namespace },
    data: { mode: '0o17' },
  });

function model(app: App) {
  const target = new ArgoCdTarget(app, 'prod');
  configMap(target, 'same', 'a');
  configMap(new Chart(target, 'nested'), 'same', 'b');
  return new Addon(target, 'app', CHART);
}

const FILES = [
  'prod/00-namespace.a.yaml',
  'prod/00-namespace.b.yaml',
  'prod/application.argocd.app.yaml',
  'prod/configmap.a.same.yaml',
  'prod/configmap.b.same.yaml',
];

test('writes a file for each object, namespaces first, with nested charts taken in', () => {
  const app = new GitOpsApp({ outdir: tempDir() });
  model(app);
  app.synth();
  const tree = readTree(app.outdir);
  expect(Object.keys(tree)).toEqual(FILES);
  for (const content of Object.values(tree)) expect(content).toMatch(/^---\n/);
  expect(tree['prod/configmap.a.same.yaml']).toContain('mode: "0o17"');
});

test.each([
  [YamlOutputType.FILE_PER_CHART, /team.*\.k8s\.yaml$/],
  [YamlOutputType.FILE_PER_APP, /^app\.k8s\.yaml$/],
  [YamlOutputType.FILE_PER_RESOURCE, /^ConfigMap\.own\.k8s\.yaml$/],
  [YamlOutputType.FOLDER_PER_CHART_FILE_PER_RESOURCE, /team.*\/ConfigMap\.own\.k8s\.yaml$/],
])(
  "in a team's own App (layout %d) the target gets its folder and the team's chart its usual file",
  (yamlOutputType, own) => {
    const app = new App({ outdir: tempDir(), yamlOutputType });
    model(app);
    configMap(new Chart(app, 'team'), 'own');
    app.synth();
    const paths = Object.keys(readTree(app.outdir));
    expect(paths.filter((path) => path.startsWith('prod/'))).toEqual(FILES);
    expect(paths.filter((path) => !path.startsWith('prod/'))).toEqual([expect.stringMatching(own)]);
  },
);

test.each([GitOpsApp, App])(
  'a failed synthesis leaves the last output as it was, and a later one drops stale files',
  (Kind) => {
    const app = new Kind({ outdir: tempDir() });
    const addon = model(app);
    app.synth();
    const before = readTree(app.outdir);
    addon.addLayer('bad', { values: { a: NaN } });
    expect(() => app.synth()).toThrow(/^Synthesis failed with 1 error/);
    expect(readTree(app.outdir)).toEqual(before);
    addon.node.scope!.node.tryRemoveChild('app');
    app.synth();
    expect(Object.keys(readTree(app.outdir))).toEqual(FILES.filter((path) => !path.includes('application')));
  },
);

test.each([
  'prod/.git/HEAD',
  'prod/kustomization.yaml',
  'prod/notes.md~',
  'prod/apps/job.a.b.yaml',
  'prod/secrets.enc.yaml',
  'prod.remote/README.md',
])('a folder that holds %s is not replaced', (path) => {
  const app = new App({ outdir: tempDir() });
  model(app);
  fs.mkdirSync(dirname(join(app.outdir, path)), { recursive: true });
  fs.writeFileSync(join(app.outdir, path), 'mine');
  expect(() => app.synth()).toThrow('which keelson did not write');
  expect(readTree(app.outdir)).toEqual({ [path]: 'mine' });
});

test.each(['.DS_Store', 'Thumbs.db', '.application.argocd.app.yaml.swp', 'application.argocd.app.yaml~'])(
  'looking at the output, which leaves %s, does not stop the next synthesis',
  (name) => {
    const app = new GitOpsApp({ outdir: tempDir() });
    model(app);
    app.synth();
    fs.writeFileSync(join(app.outdir, 'prod', name), '');
    app.synth();
    expect(Object.keys(readTree(app.outdir))).toEqual(FILES);
  },
);

test("a team's own files beside the Talos files stay", () => {
  const app = new GitOpsApp({ outdir: join(tempDir(), 'dist') });
  new Longhorn(new ArgoCdTarget(app, 'prod'), 'longhorn');
  app.synth();
  fs.writeFileSync(`${app.outdir}.talos/prod/talosconfig`, 'mine');
  app.synth();
  expect(Object.keys(readTree(`${app.outdir}.talos/prod`))).toEqual([
    'longhorn-patch.yaml',
    'longhorn-schematic.yaml',
    'talosconfig',
  ]);
});

test('its own files, of every shape of name, are replaced', () => {
  const app = new GitOpsApp({ outdir: tempDir() });
  const repository = { url: 'https://git.example.com/a.git', path: '.' };
  const edge = new ArgoCdTarget(app, 'edge', { destination: 'https://192.0.2.1', repository });
  const role = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole' };
  new ApiObject(edge, 'role', { ...role, metadata: { name: 'System:A b' } });
  configMap(edge, 'a.b', 'shop');
  app.synth();
  const before = readTree(app.outdir);
  app.synth();
  expect(readTree(app.outdir)).toEqual(before);
});

test('a ConfigMap too large for a client-side apply is applied on the server', () => {
  const { find } = synth((cluster) => {
    const data = { dashboard: 'x'.repeat(300_000) };
    new ApiObject(cluster, 'large', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'large' }, data });
  });
  expect(find('ConfigMap', 'large').metadata.annotations['argocd.argoproj.io/sync-options']).toBe(
    'ServerSideApply=true',
  );
});

test('a folder that cannot be swapped in leaves every target as it was', () => {
  const app = new GitOpsApp({ outdir: tempDir() });
  const addon = model(app);
  configMap(new ArgoCdTarget(app, 'staging'), 'other', 'default');
  app.synth();
  const before = readTree(app.outdir);
  addon.addLayer('late', { values: { late: true } });
  const { renameSync } = fs;
  const rename = jest.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    if (String(from).endsWith('new/staging')) throw new Error('EBUSY');
    renameSync(from, to);
  });
  expect(() => app.synth()).toThrow('EBUSY');
  rename.mockRestore();
  expect(readTree(app.outdir)).toEqual(before);
});

test("a Chart's namespace is not stamped on a well-known custom kind that has none", () => {
  const { objects } = synth((cluster) => {
    const chart = new Chart(cluster, 'team', { namespace: 'shop' });
    new ApiObject(chart, 'issuer', {
      apiVersion: 'cert-manager.io/v1',
      kind: 'ClusterIssuer',
      metadata: { name: 'a' },
    });
  });
  expect(objects.map(({ kind, metadata }) => [kind, metadata.namespace])).toEqual([['ClusterIssuer', undefined]]);
});

test('a layer added after one synthesis counts in the next', () => {
  const app = new App({ outdir: tempDir() });
  const addon = model(app);
  app.synthYaml();
  addon.addLayer('late', { values: { late: true } });
  expect(app.synthYaml()).toContain('late: true');
});

test('an Application syncs, heals and prunes, and holds its values as a string', () => {
  const { find } = synth((cluster) => new Addon(cluster, 'app', { ...CHART, values: { gone: null } }));
  const { metadata, spec } = find('Application', 'app');
  expect(metadata.finalizers).toEqual(['resources-finalizer.argocd.argoproj.io']);
  expect(spec.syncPolicy.automated).toEqual({ prune: true, selfHeal: true });
  expect(spec.destination).toEqual({ server: 'https://kubernetes.default.svc', namespace: 'apps' });
  expect(parse(spec.source.helm.values)).toEqual({ gone: null });
});

test('cdk8s-plus workloads and JSON patches pass through', () => {
  const { find } = synth((cluster) => {
    const web = new Deployment(cluster, 'web', { metadata: { name: 'web' }, containers: [{ image: 'web:1' }] });
    ApiObject.of(web).addJsonPatch(JsonPatch.add('/spec/paused', true));
  });
  expect(find('Deployment', 'web')).toMatchObject({ metadata: { namespace: 'default' }, spec: { paused: true } });
});

test('refuses a duplicate object, and a target id that is not a folder of its own', () => {
  const found = errors((cluster) => {
    configMap(cluster, 'same', 'default');
    configMap(cluster, 'same');
    new ArgoCdTarget(cluster.node.root, '..');
    new ArgoCdTarget(cluster, 'prod');
  });
  expect(found).toEqual([
    expect.stringContaining('writes to the folder "prod" too'),
    expect.stringContaining('cannot name the target'),
    expect.stringContaining('duplicate ConfigMap default/same'),
  ]);
});
