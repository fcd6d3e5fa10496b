// A Secret's data reaches the cluster without being kept in state.
import { App, TerraformStack, TerraformVariable } from 'cdktf';
import type { Construct } from 'constructs';
import { Addon, ManagedSecret, SecretRef } from 'keelson';
import { ClusterStack } from 'keelson/terraform';
import { CHART, messages, tempDir, terraform, type Loose } from '../support';
import { addObject } from '../support/objects';

const METADATA = { name: 'login', namespace: 'default' };

const revisionOf = (map: string) => `\${parseint(substr(sha256(jsonencode(${map})), 0, 7), 16) + 1}`;
const managed = (cluster: Construct) =>
  new ManagedSecret(cluster, 'login', { namespace: 'default', data: { key: SecretRef.named('key') } });

function plainSecret(content: (token: string) => object): Loose {
  return terraform((cluster, stack) => {
    const token = new TerraformVariable(stack, 'key', { sensitive: true }).stringValue;
    addObject(cluster, 'v1', 'Secret', 'login', content(token));
  }).resource.kubernetes_secret_v1.default_login;
}

test("a ManagedSecret's data is write-only, with a revision that changes with it", () => {
  expect(terraform(managed).resource.kubernetes_secret_v1.default_login).toEqual({
    metadata: METADATA,
    type: 'Opaque',
    data_wo: '${{ "key" = var.key }}',
    data_wo_revision: revisionOf('{ "key" = var.key }'),
  });
});

test.each([
  ['stringData', 'data', 'data'],
  ['data', 'stringData', 'binary_data'],
])("a token in a plain Secret's `%s` is write-only too, and an empty `%s` is left out", (field, other, attribute) => {
  expect(plainSecret((key) => ({ [field]: { key }, [other]: {} }))).toEqual({
    metadata: METADATA,
    [`${attribute}_wo`]: '${{ "key" = var.key }}',
    [`${attribute}_wo_revision`]: revisionOf('{ "key" = var.key }'),
  });
});

test('a Secret that the typed resource cannot express is refused, because Helm would keep it in state', () => {
  expect(() => plainSecret((key) => ({ metadata: { finalizers: ['example.com/keep'] }, stringData: { key } }))).toThrow(
    /cannot express .*finalizers.*keeps a Secret out of state/,
  );
});

test("a default for a secret's variable is allowed once 'literal-secret' is skipped", () => {
  const build = (cluster: Construct, stack: TerraformStack) => [
    new TerraformVariable(stack, 'key', { sensitive: true, default: 'test' }),
    managed(cluster),
  ];
  expect(() => terraform(build)).toThrow('has a default');
  expect(terraform(build, { skipChecks: ['literal-secret'] }).variable.key.default).toBe('test');
});

test("another stack's plain variable may be in values, though its sensitive one is in a Secret", () => {
  const app = new App({ outdir: tempDir() });
  const base = new TerraformStack(app, 'base');
  const { target } = new ClusterStack(app, 'prod', { kubeconfigPath: '/kubeconfig' });
  const key = new TerraformVariable(base, 'key', { sensitive: true }).stringValue;
  const secret = addObject(target, 'v1', 'Secret', 'login', { stringData: { key } });
  new Addon(target, 'app', {
    ...CHART,
    values: { host: new TerraformVariable(base, 'host', {}).stringValue },
    dependsOn: [secret],
  });
  expect(messages(target, 'error')).toEqual([]);
});
