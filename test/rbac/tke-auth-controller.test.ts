import * as plus from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { ClusterAccess, Principal, SecretRef, TkeAuthController, type TkeAuthControllerProps } from '../../lib';
import { errors, synth, terraform } from '../support';

const NAME = 'tke-auth-controller';
const STORE = { secretStore: { name: 'vault' } };
const to = [Principal.tkeUser('ann@example.com'), Principal.tkeSubAccount(200000000001)];

function install(scope: Construct, props?: Partial<TkeAuthControllerProps>): ClusterAccess {
  const controller = new TkeAuthController(scope, 'controller', {
    image: 'registry.example.com/tke-auth-controller:1',
    region: 'ap-seoul',
    clusterId: 'cls-one',
    credentials: { secretId: SecretRef.named('tke_id'), secretKey: SecretRef.named('tke_key') },
    ...props,
  });
  return new ClusterAccess(scope, 'access', { controller });
}

const existing = (cluster: Construct) =>
  new ClusterAccess(cluster, 'access', { controller: TkeAuthController.existing(cluster, 'c', { namespace: 'auth' }) });

it("writes a grant in the controller's format, and warns about the controller", () => {
  const { objects, warnings } = synth((cluster) => existing(cluster).grant('dev', { role: 'view', to }));
  const configMap = (suffix: string, users: string): object => ({
    kind: 'ConfigMap',
    metadata: { name: `tke-auth-dev${suffix}`, namespace: 'auth', annotations: { 'tke-auth/binding': 'true' } },
    data: {
      bindingName: `dev-view${suffix}`,
      roleName: 'view',
      users: `defaultUserValueType: subAccountId\nusers:\n${users}`,
    },
  });
  expect(objects).toMatchObject([
    configMap('.email', '  - type: email\n    value: "ann@example.com"\n'),
    configMap('', '  - type: subAccountId\n    value: "200000000001"\n'),
  ]);
  expect(warnings).toEqual([expect.stringMatching(/every namespace.*unresolved text.*'tke-controller'/s)]);
});

it('refuses what the format cannot express', () => {
  const found = errors((cluster) => {
    const access = existing(cluster);
    access.grant('a', { role: 'view', to, namespaces: ['shop'] });
    access.grant('b', { role: 'view', to: [Principal.group('sre')] });
    access.grant('c', { role: new plus.Role(cluster, 'r', { metadata: { name: 'r', namespace: 'shop' } }), to });
  });
  expect(found).toEqual(
    ['`namespaces`', 'Group sre', 'namespaced Role r'].map((text) => expect.stringContaining(text)),
  );
});

it('finds a binding that is both direct and in a ConfigMap', () => {
  const found = errors((cluster) => {
    existing(cluster).grant('dev', { role: 'view', to });
    new ClusterAccess(cluster, 'direct').grant('dev', { role: 'view', to: [Principal.user('bob')] });
  });
  expect(found).toEqual([expect.stringContaining('duplicate ClusterRoleBinding "dev-view"')]);
});

it('may bind only the roles in use and the extra ones, before their ConfigMaps arrive', () => {
  const { find, wave } = synth((cluster) => {
    const access = install(cluster, { bindableRoles: ['edit'] });
    access.grant('dev', { role: 'view', to });
    access.grant('nobody', { role: 'cluster-admin', to: [] });
  }, STORE);
  expect(find('ClusterRole', NAME).rules).toMatchObject([
    { resources: ['configmaps'], verbs: ['list', 'watch'] },
    { resources: ['clusterrolebindings'], verbs: ['list', 'watch', 'create', 'update', 'delete'] },
    { resources: ['clusterroles'], resourceNames: ['edit', 'view'], verbs: ['bind'] },
  ]);
  expect(wave('ConfigMap', 'tke-auth-dev')).toBeGreaterThan(wave('ClusterRole', NAME));
});

it('may bind nothing without grants', () => {
  expect(JSON.stringify(synth(install, STORE).find('ClusterRole', NAME).rules)).not.toContain('"bind"');
});

it('runs one pod with the flags that it needs to start, wherever it is in the tree', () => {
  const { spec } = synth(install, STORE).find('Deployment', NAME);
  const labels = { 'app.kubernetes.io/name': NAME };
  expect(spec).toMatchObject({ replicas: 1, strategy: { type: 'Recreate' } });
  expect([spec.selector.matchLabels, spec.template.metadata.labels]).toEqual([labels, labels]);
  expect(spec.template.spec.containers[0]).toMatchObject({
    args: ['-regionName=ap-seoul', '-clusterId=cls-one', '-masterURL=https://kubernetes.default.svc'],
    env: [
      { name: 'TENCENTCLOUD_SECRET_ID', valueFrom: { secretKeyRef: { name: NAME, key: 'secretId' } } },
      { name: 'TENCENTCLOUD_SECRET_KEY', valueFrom: { secretKeyRef: { name: NAME, key: 'secretKey' } } },
    ],
  });
  const moved = synth((cluster) => install(new Construct(cluster, 'deep')), STORE);
  expect(moved.find('Deployment', NAME).spec).toEqual(spec);
});

it('takes its credentials from sensitive variables under Terraform', () => {
  const { variable } = terraform((cluster) => install(cluster).grant('dev', { role: 'view', to }));
  expect(variable).toMatchObject({ tke_id: { sensitive: true }, tke_key: { sensitive: true } });
});

it('reports every missing prop', () => {
  const found = errors((cluster) => new TkeAuthController(cluster, 'c', undefined as never), STORE);
  expect(found).toEqual(
    ['image', 'region', 'clusterId', 'credentials'].map((name) => expect.stringContaining(`\`${name}\` is missing`)),
  );
});
