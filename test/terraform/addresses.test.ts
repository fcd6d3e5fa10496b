// These names are stored in users' state and clusters. A change here plans the destruction of what they name.
import { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import { Addon, ManagedSecret, SecretRef } from 'keelson';
import { resourceName } from '../../lib/terraform/addresses';
import { CHART, terraform, type Loose } from '../support';

const RBAC = 'rbac.authorization.k8s.io';
const RULES = { rules: [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }] };
const BINDING = {
  roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: 'view' },
  subjects: [{ apiGroup: RBAC, kind: 'Group', name: 'sre' }],
};

function add(scope: Construct, apiVersion: string, kind: string, fields: object = {}, name = 'web'): void {
  const metadata = { name, namespace: /^(Cluster|Namespace|Priority)/.test(kind) ? undefined : 'shop' };
  new ApiObject(scope, `object-${scope.node.children.length}`, { apiVersion, kind, metadata, ...fields });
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

/** Each address, with the name of its release where it has one. */
function addresses(build: (scope: Construct) => void): Record<string, unknown> {
  const { terraform_data: guards, ...resources } = terraform(build).resource;
  return Object.fromEntries(
    Object.entries<Record<string, Loose>>(resources).flatMap(([type, byName]) =>
      Object.entries(byName).map(([name, resource]) => [`${type}.${name}`, resource.name ?? null]),
    ),
  );
}

test('every type of resource keeps its address, and every release its name', () => {
  expect(addresses(everyType)).toEqual({
    'helm_release.cache': 'cache',
    'helm_release.namespace_shop': 'namespace-shop-c60c2732',
    'helm_release.priorityclass_web': 'priorityclass-web-682d9530',
    'helm_release.service_shop_web': 'service-web-9c601874',
    'helm_release.widget_example-com_shop_v1-long-long-long-long-long-long-long-long-long-long-l-458c6d1b':
      'widget-v1-long-long-long-long-long-long-long-01c1ddff',
    'helm_release.widget_example-com_shop_web': 'widget-web-f23dca63',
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
