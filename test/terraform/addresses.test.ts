// These names are stored in users' state and clusters. A change here plans the destruction of what they name.
import { ApiObject } from 'cdk8s';
import { App, Testing } from 'cdktf';
import { Construct } from 'constructs';
import { Addon, ClusterAccess, ManagedSecret, Principal, SecretRef, YandexCluster } from 'keelson';
import { TalosPlatformStack } from 'keelson/stacks';
import { TerraformTarget } from 'keelson/terraform';
import { resourceName } from '../../lib/terraform/resources/addresses';
import { SHOP } from '../mistakes/yandex';
import { CHART, tempDir, terraform, type Loose } from '../support';
import { completed } from '../support/objects';

const RBAC = 'rbac.authorization.k8s.io';
const RULES = { rules: [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }] };
const BINDING = {
  roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: 'view' },
  subjects: [{ apiGroup: RBAC, kind: 'Group', name: 'sre' }],
};

function add(scope: Construct, apiVersion: string, kind: string, fields: object = {}, name = 'web'): void {
  const metadata = { name, namespace: /^(Cluster|Namespace|Priority)/.test(kind) ? undefined : 'shop' };
  new ApiObject(scope, `object-${scope.node.children.length}`, completed({ apiVersion, kind, metadata, ...fields }));
}

function everyType(scope: Construct): void {
  new Addon(scope, 'cache', CHART);
  new ManagedSecret(scope, 'login', { namespace: 'shop', data: { users: SecretRef.named('users') } });
  add(scope, 'v1', 'Namespace', {}, 'team');
  for (const kind of ['ConfigMap', 'Secret', 'ServiceAccount', 'Service']) add(scope, 'v1', kind);
  for (const kind of ['Role', 'ClusterRole']) add(scope, `${RBAC}/v1`, kind, RULES);
  for (const kind of ['RoleBinding', 'ClusterRoleBinding']) add(scope, `${RBAC}/v1`, kind, BINDING);
  add(scope, 'networking.k8s.io/v1', 'Ingress', { spec: { ingressClassName: 'traefik' } });
  add(scope, 'scheduling.k8s.io/v1', 'PriorityClass', { value: 1 });
  add(scope, 'example.com/v1', 'Widget');
  add(scope, 'example.com/v1', 'Widget', {}, `v1.${'long-'.repeat(14)}name`);
}

/**
 * Each address in a stack, of whatever kind of block, with the namespace and name of its release where it has one. The
 * blocks that only serve others have a test of their own.
 */
function addressesIn({ resource, variable = {}, locals = {}, output = {}, data = {} }: Loose): Record<string, unknown> {
  const named = (prefix: string, blocks: Record<string, Loose>) =>
    Object.entries(blocks)
      .filter(([name]) => !name.startsWith('keelson__'))
      .map(([name, block]) => [`${prefix}.${name}`, block.chart ? `${block.namespace}/${block.name}` : null]);
  const typed = (prefix: string, types: Loose) =>
    Object.entries<Loose>(types).flatMap(([type, blocks]) => named(prefix + type, blocks));
  return Object.fromEntries([
    ...typed('', resource),
    ...typed('data.', data),
    ...named('var', variable),
    ...named('local', locals),
    ...named('output', output),
  ]);
}

function addresses(build: Parameters<typeof terraform>[0]): Record<string, unknown> {
  return addressesIn(terraform(build));
}

test('every type of resource keeps its address, and every release its name', () => {
  expect(addresses(everyType)).toEqual({
    'helm_release.cache': 'apps/cache',
    'helm_release.namespace_shop': 'shop/namespace-shop-c60c2732',
    'helm_release.priorityclass_web': 'kube-system/priorityclass-web-682d9530',
    'helm_release.service_shop_web': 'shop/service-web-9c601874',
    'helm_release.widget_example-com_shop_v1-long-long-long-long-long-long-long-long-long-long-l-458c6d1b':
      'shop/widget-v1-long-long-long-long-long-long-long-01c1ddff',
    'helm_release.widget_example-com_shop_web': 'shop/widget-web-f23dca63',
    'kubernetes_cluster_role_binding_v1.web': null,
    'kubernetes_cluster_role_v1.web': null,
    'kubernetes_config_map_v1.shop_web': null,
    'kubernetes_ingress_v1.shop_web': null,
    'kubernetes_namespace.team': null,
    'kubernetes_role_binding_v1.shop_web': null,
    'kubernetes_role_v1.shop_web': null,
    'kubernetes_secret_v1.shop_login': null,
    'kubernetes_secret_v1.shop_web': null,
    'kubernetes_service_account_v1.shop_web': null,
    'terraform_data.holds-data': null,
    'var.users': null,
  });
});

test('a prefix comes before every address, and changes neither a variable nor a release', () => {
  const prefixed = addresses((_, stack) => everyType(new TerraformTarget(stack, 'edge', { addressPrefix: 'edge' })));
  const expected = Object.entries(addresses(everyType)).map(([address, release]) => [
    address.startsWith('var.') ? address : address.replace('.', '.edge_'),
    release,
  ]);
  // The stack's own target is empty, and still has its guard.
  expect(prefixed).toEqual({ ...Object.fromEntries(expected), 'terraform_data.holds-data': null });
});

test('names that Terraform cannot hold keep their addresses', () => {
  const awkward = addresses((scope) => {
    new Addon(scope, '3scale', { ...CHART, releaseName: 'api' });
    add(scope, `${RBAC}/v1`, 'ClusterRole', RULES, 'system:Reader');
    add(scope, 'v1', 'ConfigMap', {}, 'ca.crt');
    add(scope, 'example.com/v1', 'ClusterWidget');
    // Without rules, a Role has no typed resource.
    add(scope, `${RBAC}/v1`, 'Role');
  });
  expect(awkward).toEqual({
    'helm_release._3scale': 'apps/api',
    'helm_release.clusterwidget_example-com_web': 'kube-system/clusterwidget-web-d5b1dfe3',
    'helm_release.namespace_shop': 'shop/namespace-shop-c60c2732',
    'helm_release.role_shop_web': 'shop/role-web-cd407f60',
    'kubernetes_cluster_role_v1.system-reader-9d3215c1': null,
    'kubernetes_config_map_v1.shop_ca-crt-cc577984': null,
    'terraform_data.holds-data': null,
  });
});

test("the guard's instances keep their addresses, also on the way out", () => {
  const { resource, moved, removed } = terraform(
    (scope) => {
      new Addon(scope, 'db', { ...CHART, holdsData: true });
      add(scope, 'v1', 'Namespace', {}, 'team');
    },
    { leaveInCluster: { namespaces: ['old'], addons: ['gone'] } },
  );
  expect(resource.terraform_data['holds-data'].for_each).toEqual({
    'helm_release.db': true,
    'kubernetes_namespace.team': true,
  });
  expect(moved.filter(({ from }: Loose) => from.includes('holds-data'))).toEqual(
    ['helm_release.gone', 'kubernetes_namespace.apps', 'kubernetes_namespace.old'].map((address) => ({
      from: `terraform_data.holds-data["${address}"]`,
      to: `terraform_data.holds-data-released["${address}"]`,
    })),
  );
  expect(removed.map(({ from }: Loose) => from)).toEqual([
    'kubernetes_namespace.longhorn-system',
    'kubernetes_namespace.metallb-system',
    'kubernetes_namespace.traefik',
    'kubernetes_namespace.old',
    'helm_release.gone',
    'kubernetes_namespace.apps',
  ]);
});

test('the platform stack keeps its addresses', () => {
  const stack = new TalosPlatformStack(new App({ outdir: tempDir() }), 'platform', { tls: { secretName: 'tls' } });
  expect(addressesIn(JSON.parse(Testing.synth(stack)))).toEqual({
    'helm_release.ipaddresspool_metallb-io_metallb-system_default': 'metallb-system/ipaddresspool-default-07065fa5',
    'helm_release.l2advertisement_metallb-io_metallb-system_default': 'metallb-system/l2advertisement-default-5ca0be0e',
    'helm_release.longhorn': 'longhorn-system/longhorn',
    'helm_release.metallb': 'metallb-system/metallb',
    'helm_release.middleware_traefik-io_longhorn-system_longhorn-auth':
      'longhorn-system/middleware-longhorn-auth-dafc0955',
    'helm_release.middleware_traefik-io_longhorn-system_longhorn-redirect':
      'longhorn-system/middleware-longhorn-redirect-978dcaa5',
    'helm_release.traefik': 'traefik/traefik',
    'kubernetes_ingress_v1.longhorn-system_longhorn': null,
    'kubernetes_ingress_v1.longhorn-system_longhorn-redirect': null,
    'kubernetes_namespace.longhorn-system': null,
    'kubernetes_namespace.metallb-system': null,
    'kubernetes_namespace.traefik': null,
    'kubernetes_secret_v1.longhorn-system_longhorn-basic-auth': null,
    'output.traefik_lb_ip': null,
    'terraform_data.holds-data': null,
    'var.chart_mirror': null,
    'var.kubeconfig_path': null,
    'var.longhorn_basic_auth': null,
    'var.longhorn_host': null,
    'var.traefik_chart_version': null,
    'var.traefik_lb_ip': null,
  });
});

test('grants keep their addresses', () => {
  const granted = addresses((scope) => {
    const access = new ClusterAccess(scope, 'access');
    access.grant('admins', { role: 'cluster-admin', to: [Principal.group('sre')] });
    access.grant('developers', { role: 'edit', namespaces: ['shop'], to: [Principal.user('dev@example.com')] });
  });
  expect(granted).toEqual({
    'helm_release.namespace_shop': 'shop/namespace-shop-c60c2732',
    'kubernetes_cluster_role_binding_v1.admins-cluster-admin': null,
    'kubernetes_role_binding_v1.shop_developers-edit': null,
    'terraform_data.holds-data': null,
  });
});

test('a Yandex cluster keeps its addresses', () => {
  const cluster = addresses((scope) => {
    new YandexCluster(scope, 'shop', SHOP).addWorkerPool('general', {
      replicas: 2,
      machine: { cores: 4, memory: '8Gi' },
    });
  });
  expect(cluster).toEqual({
    'helm_release.cluster_cluster-x-k8s-io_default_shop': 'default/cluster-shop-3fb42920',
    'helm_release.clusterresourceset_addons-cluster-x-k8s-io_default_shop-cloud-controller':
      'default/clusterresourceset-shop-cloud-controller-4829bd98',
    'helm_release.helmchartproxy_addons-cluster-x-k8s-io_default_shop-cni': 'default/helmchartproxy-shop-cni-1ee6d249',
    'helm_release.kubeadmconfigtemplate_bootstrap-cluster-x-k8s-io_default_shop-general-ea9f2e05':
      'default/kubeadmconfigtemplate-shop-general-ea9f2e05-bae38615',
    'helm_release.kubeadmcontrolplane_controlplane-cluster-x-k8s-io_default_shop-control-plane':
      'default/kubeadmcontrolplane-shop-control-plane-63d14ea8',
    'helm_release.machinedeployment_cluster-x-k8s-io_default_shop-general':
      'default/machinedeployment-shop-general-46e54f3c',
    'helm_release.yandexcluster_infrastructure-cluster-x-k8s-io_default_shop': 'default/yandexcluster-shop-22d17197',
    'helm_release.yandexmachinetemplate_infrastructure-cluster-x-k8s-io_default_shop-control-plane-a53d327f':
      'default/yandexmachinetemplate-shop-control-plane-a53-8a9a43ec',
    'helm_release.yandexmachinetemplate_infrastructure-cluster-x-k8s-io_default_shop-general-f7111583':
      'default/yandexmachinetemplate-shop-general-f7111583-3b03001b',
    'kubernetes_config_map_v1.default_shop-cloud-controller': null,
    'kubernetes_secret_v1.default_shop-cloud-controller-key': null,
    'terraform_data.holds-data': null,
    'var.yandex_cloud_controller_key': null,
  });
});

test('an address does not depend on where the construct sits', () => {
  expect(addresses((scope) => everyType(new Construct(scope, 'nested')))).toEqual(addresses(everyType));
});

test('an address does not depend on the version of the API', () => {
  const widget = (version: string) => addresses((scope) => add(scope, `example.com/${version}`, 'Widget'));
  expect(widget('v2')).toEqual(widget('v1'));
});

test('names that read alike get different addresses', () => {
  const names = [['a-b', 'c'], ['a', 'b-c'], ['a', 'b.c'], ['a', 'b:c'], ['a_b-c']].map((parts) =>
    resourceName(...parts),
  );
  expect(new Set(names).size).toBe(names.length);
});

test('an address never starts with a digit, which Terraform refuses', () => {
  expect(resourceName('3scale', 'api')).toBe('_3scale_api');
});

test.each([
  ['v1', 'Service', { spec: { type: 'ClusterIP' } }, 'atomic'],
  ['example.com/v1', 'Widget', {}, 'atomic'],
  ['v1', 'Service', { spec: { type: 'LoadBalancer' } }, 'replace'],
  ['v1', 'PersistentVolumeClaim', {}, 'replace'],
  ['apps/v1', 'Deployment', {}, 'replace'],
])('the release name of a %s %s %j is freed for a retry by `%s`', (apiVersion, kind, fields, attribute) => {
  const releases = Object.values<Loose>(
    terraform((scope) => add(scope, apiVersion, kind, fields)).resource.helm_release,
  );
  const release = releases.find(({ values }) => values);
  expect(['atomic', 'replace'].filter((name) => release[name])).toEqual([attribute]);
});

test('what state records of an addon and of an object keeps its address, whatever the prefix', () => {
  const recorded = (addressPrefix?: string) => {
    const { resource } = terraform((_, stack) => {
      const target = new TerraformTarget(stack, 'second', { addressPrefix });
      new Addon(target, 'cache', CHART);
      new Addon(target, 'store', { ...CHART, releaseName: 'shop', upgradeCrds: false });
      add(target, 'v1', 'ConfigMap');
    });
    const addresses = Object.entries<Loose>(resource).flatMap(([type, all]) =>
      Object.keys(all).map((name) => `${type}.${name}`),
    );
    return addresses.filter((address) => address.includes('keelson__'));
  };
  expect(recorded()).toEqual([
    'helm_release.keelson__crds_5ba2550153e9',
    'terraform_data.keelson__address_5ba2550153e9',
    'terraform_data.keelson__address_bf43f1af3ff7',
    'terraform_data.keelson__first_version_5ba2550153e9',
    'terraform_data.keelson__former_address_31a446b9ac9a',
    'terraform_data.keelson__renamed_address_31a446b9ac9a',
  ]);
  expect(recorded('edge')).toEqual(recorded());
});
