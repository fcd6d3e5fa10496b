import { stringify } from 'yaml';
import { widgetCrd } from '../kubernetes/schemas/custom/widgets';
import { folderWith, keelson, project } from '../support/cli';

function findings(files: Record<string, string>, ...args: string[]): unknown {
  return JSON.parse(keelson(folderWith(files), ['check', '--json', ...args]).stdout).findings;
}

const pool = (name: string, spec: string): string =>
  `apiVersion: metallb.io/v1beta1\nkind: IPAddressPool\nmetadata: {name: ${name}}\nspec:\n  ${spec}\n`;

function deployment(name: string, pod: object, labels?: object): string {
  const template = { metadata: { labels }, spec: { containers: [{ name, image: 'web:1' }], ...pod } };
  const spec = { selector: labels && { matchLabels: labels }, template };
  return stringify({ apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name, namespace: 'shop' }, spec });
}

const namespace = (level: string): string =>
  `apiVersion: v1\nkind: Namespace\nmetadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: ${level}}}\n`;

test('built-in kinds and Pod Security are checked too, for the version that is given', () => {
  const files = {
    'agent.yaml': deployment('agent', { hostNetwork: true }, { app: 'agent' }),
    'flow.yaml': 'apiVersion: flowcontrol.apiserver.k8s.io/v1beta3\nkind: FlowSchema\nmetadata: {name: a}\n',
    'nameless.yaml': 'apiVersion: v1\nkind: ConfigMap\n',
    'namespace.yaml': namespace('baseline'),
  };
  expect(findings(files, '.', '--kubernetes-version', '1.32')).toMatchObject([
    { file: 'agent.yaml', check: 'pod-security' },
    { file: 'flow.yaml', check: 'unknown-kind' },
    { file: 'nameless.yaml', path: 'metadata.name' },
  ]);
});

test('a manifest is validated without a flag, at the line of the field', () => {
  const widget = 'apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nspec:\n  colour: rde\n';
  const files = { 'crd.yaml': stringify(widgetCrd()), 'pool.yaml': pool('a', 'adresses: []'), 'widget.yaml': widget };
  expect(findings(files, '.')).toMatchObject([
    { check: 'unknown-field', file: 'pool.yaml', line: 5, path: 'spec.adresses', fix: 'Did you mean "addresses"?' },
    { check: 'crd-schema', severity: 'error', file: 'widget.yaml', line: 5, object: 'Widget "a"' },
  ]);
});

test('what a repository holds beside whole objects raises nothing', () => {
  const inner = { kind: 'Kustomization', metadata: { name: '_' }, spec: { patches: [{ target: { name: 'e' } }] } };
  const files = {
    'base/kustomization.yaml': 'resources: [pools.yaml, namespace.yaml, web.yaml]\n',
    'base/namespace.yaml': 'apiVersion: v1\nkind: Namespace\nmetadata: {name: _}\n',
    'base/web.yaml': deployment('web', {}),
    'base/pools.yaml': ['a', 'b', 'c', 'd', 'e'].map((name) => pool(name, 'autoAssign: true')).join('---\n'),
    'prod/kustomization.yaml': stringify({
      resources: ['../base'],
      namespace: 'prod',
      commonLabels: { app: 'web' },
      patchesStrategicMerge: ['patches/a.yaml'],
      patches: [
        { patch: pool('b', 'addresses: [192.0.2.0/28]') },
        { target: { kind: 'IPAddressPool', name: 'c' }, patch: '- {op: add, path: /spec/addresses, value: []}' },
      ],
      replacements: [{ source: { kind: 'ConfigMap' }, targets: [{ select: { name: 'd' } }] }],
    }),
    'prod/patches/a.yaml': pool('a', '$patch: merge'),
    'flux.yaml': stringify({
      ...{ apiVersion: 'kustomize.toolkit.fluxcd.io/v1', kind: 'Kustomization', metadata: { name: 'pools' } },
      spec: { patches: [{ target: { kind: 'Kustomization' }, patch: stringify(inner) }] },
    }),
    'substituted.yaml': pool('"pool-${CLUSTER}"', 'addresses: ${ADDRESSES}\n  autoAssign: ${AUTO:=true}'),
    'exported.yaml': `${pool('exported', 'addresses: []')}status: {later: true}\n`,
    'talos.yaml': 'apiVersion: v1alpha1\nkind: HostnameConfig\nhostname: a\n',
    'skaffold.yaml': 'apiVersion: skaffold/v4beta11\nkind: Config\nmetadata: {name: a}\n',
    'kubeconfig.yaml': 'apiVersion: v1\nkind: Config\nclusters: []\n',
    'one/crd.yaml': stringify(widgetCrd()),
    'two/crd.yaml': stringify(widgetCrd({ size: { type: 'string' } })),
    'one/namespace.yaml': namespace('privileged'),
    'one/agent.yaml': deployment('agent', { hostNetwork: true }, { app: 'agent' }),
    'two/namespace.yaml': namespace('baseline'),
  };
  expect(findings(files, '.')).toEqual([]);
});

test('a base still cannot have a misspelt field or a wrong type, and its neighbours must be whole', () => {
  const files = {
    'kustomization.yaml': 'resources: [objects]\npatches: [{path: objects/patch.yaml}]\n',
    'objects/base.yaml': `${pool('a', 'autoAsign: true\n  avoidBuggyIPs: 1')}---\n${pool('b', 'autoAssign: true')}`,
    'objects/patch.yaml': pool('a', 'addresses: []'),
  };
  expect(findings(files, 'objects')).toMatchObject([
    { path: 'spec.autoAsign' },
    { path: 'spec.avoidBuggyIPs' },
    { object: 'IPAddressPool "b"', path: 'spec.addresses' },
  ]);
});

test("a mistake in one of the operator's objects is reported once", () => {
  const value =
    'apiVersion: addons.in-cloud.io/v1alpha1\nkind: AddonTemplate\nmetadata: {name: a}\nspec: {template: 1}\n';
  expect(findings({ 'a.yaml': value }, '.')).toMatchObject([{ check: 'invalid', path: 'spec.template' }]);
});

test("for an app, --crds adds to what synthesis found, and settles what keelson's own CRD left in doubt", () => {
  const app = project(`
    const cluster = new ArgoCdTarget(app, 'prod');
    const add = (apiVersion, kind, spec) =>
      new (require(${JSON.stringify(require.resolve('cdk8s'))}).ApiObject)(cluster, kind, { apiVersion, kind, metadata: { name: 'a', namespace: 'a' }, spec });
    add('example.com/v1', 'Widget', { colour: 'rde' });
    add('metallb.io/v1beta1', 'IPAddressPool', { addresses: [], reserved: true });
    add('traefik.io/v1alpha1', 'Middleware', { later: {} });`);
  const versions = [
    { name: 'v1beta1', served: true, schema: { openAPIV3Schema: { 'x-kubernetes-preserve-unknown-fields': true } } },
  ];
  const newer = { ...widgetCrd(), spec: { group: 'metallb.io', names: { kind: 'IPAddressPool' }, versions } };
  const files = { ...app, 'crds/widget.yaml': stringify(widgetCrd()), 'crds/pool.yaml': stringify(newer) };
  expect(findings(files, '--crds', 'crds')).toMatchObject([
    { severity: 'warning', check: 'unknown-field', object: 'prod/Middleware' },
    { severity: 'error', check: 'crd-schema', object: 'Widget "a/a"', path: 'spec.colour' },
  ]);
});

test('--kubernetes-version takes a version, and only for manifests', () => {
  const folder = folderWith({ 'pool.yaml': pool('a', 'addresses: []') });
  const status = (...args: string[]) => keelson(folder, ['check', '--kubernetes-version', ...args]).status;
  expect([status('v1.31.4', '.'), status('latest', '.')]).toEqual([0, 2]);
  expect(keelson(folder, ['check', '--kubernetes-version', '1.31']).stderr).toContain('`kubernetesVersion`');
});
