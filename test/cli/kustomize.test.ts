import { folderWith, keelson } from '../support/cli';

const yaml = (apiVersion: string, kind: string, metadata: object): string =>
  JSON.stringify({ apiVersion, kind, metadata });
const ACCOUNT = yaml('v1', 'ServiceAccount', { name: 'web', namespace: 'shop' });
const HEAD = 'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n';

test("import leaves out kustomize's own files, and keeps Flux's Kustomization", () => {
  const folder = folderWith({
    'kustomization.yaml': `${HEAD}resources: [base]\npatches: []`,
    'base/kustomization.yml': 'kind: Kustomization\nmetadata: {name: base}\nresources: [./account.yaml]',
    'base/account.yaml': ACCOUNT,
    'component.yaml': yaml('kustomize.config.k8s.io/v1alpha1', 'Component', {}),
    'labels.yaml': yaml('builtin', 'LabelTransformer', { name: 'labels' }),
    'local.yaml': yaml('v1', 'ConfigMap', { name: 'a', annotations: { 'config.kubernetes.io/local-config': 'true' } }),
    'flux/kustomization.yaml': yaml('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', {
      name: 'a',
      namespace: 'flux',
    }),
  });
  const { status, stdout } = keelson(folder, ['import', '.']);
  expect(status).toBe(0);
  expect(stdout.match(/(?<=kind: ')\w+|kustomize[\w.]+/g)).toEqual([
    'ServiceAccount',
    'kustomize.toolkit.fluxcd.io',
    'Kustomization',
  ]);
});

test.each([
  ['kustomization.yaml', 'namespace: other\nresources: [account.yaml]', '`namespace`'],
  ['Kustomization', 'resources: [account.yaml, ../base]', '`resources`'],
])('import stops if a %s would build other objects', (name, content, field) => {
  const folder = folderWith({ [`in/${name}`]: content, 'in/account.yaml': ACCOUNT });
  const { status, stderr } = keelson(folder, ['import', 'in']);
  expect(status).toBe(2);
  expect(stderr).toContain(`in/${name}: keelson does not run kustomize, so it cannot follow ${field}.`);
  expect(stderr).toContain('`kubectl kustomize in`');
});

test('check warns of a patch, and does not take it for an object', () => {
  const folder = folderWith({
    'kustomization.yaml': `${HEAD}resources: [account.yaml]\npatches: [{path: patch.yaml}]`,
    'account.yaml': ACCOUNT,
    'patch.yaml': ACCOUNT,
  });
  const { status, stderr } = keelson(folder, ['check', '.']);
  expect(status).toBe(0);
  expect(stderr).toMatch(/^warning: kustomization.yaml: .* `patches`.*\nNo findings/);
});
