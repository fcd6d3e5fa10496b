import type { Construct } from 'constructs';
import { join } from 'node:path';
import { ClusterAccess, Principal, SecretRef, TkeAuthController, TkeIdentities, type GrantProps } from '../../lib';
import { addObject, untyped, type Mistake, type NearMiss } from './mistake';
import { sweepCalls, type Call } from './sweep-calls';

const DEV = Principal.user('dev@example.com');

export function grant(cluster: Construct, props: object): void {
  new ClusterAccess(cluster, 'access').grant('team', { role: 'view', to: [DEV], ...props });
}

function grantThroughController(cluster: Construct, props: Pick<GrantProps, 'to'>): void {
  const controller = TkeAuthController.existing(cluster, 'controller');
  new ClusterAccess(cluster, 'access', { controller }).grant('team', { role: 'view', ...props });
}

const CONTROLLER = {
  image: 'a/b:1',
  region: 'ap-seoul',
  clusterId: 'cls-test1234',
  credentials: { secretId: SecretRef.named('id'), secretKey: SecretRef.named('key') },
};
const RBAC = 'rbac.authorization.k8s.io/v1';

const controller = (name: string, props: object, says: string, object?: object): Mistake => ({
  name,
  says,
  make(cluster) {
    new TkeAuthController(cluster, 'controller', { ...CONTROLLER, ...props });
    if (object) addObject(cluster, object);
  },
});
const beside = (name: string, props: object, object: object, says: string): Mistake => ({
  name,
  says,
  make(cluster) {
    grant(cluster, props);
    addObject(cluster, object);
  },
});
const authConfigMap = (data: object): object => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'own', annotations: { 'tke-auth/binding': 'true' } },
  data: { bindingName: 'own', roleName: 'view', users: 'users: []', ...data },
});
const granting = (name: string, props: object, says: Mistake['says']): Mistake => ({
  name,
  says,
  make: (cluster) => grant(cluster, props),
});
const to = (name: string, principal: unknown, says: Mistake['says']): Mistake =>
  granting(name, { to: [principal] }, says);

export const calls: Call[] = [
  {
    name: 'ClusterAccess.grant',
    args: ['team', { role: 'edit', to: [DEV], namespaces: ['shop'], bindingName: 'team', allowEveryone: false }],
    make: (cluster, name, props) => new ClusterAccess(cluster, 'access').grant(name, props),
  },
  ...(['user', 'group'] as const).map((kind): Call => ({
    name: `Principal.${kind}`,
    args: ['sre'],
    make: (cluster, name) => grant(cluster, { to: [Principal[kind](name)] }),
  })),
  {
    name: 'Principal.serviceAccount',
    args: ['ci', 'deployer'],
    make: (cluster, namespace, name) => grant(cluster, { to: [Principal.serviceAccount(namespace, name)] }),
  },
  {
    name: 'Principal.tkeSubAccount',
    args: ['200000000001'],
    alsoTakes: /as a number/,
    make: (cluster, id) => grantThroughController(cluster, { to: [Principal.tkeSubAccount(id)] }),
  },
  {
    name: 'Principal.tkeUser',
    args: ['dev'],
    make: (cluster, name) => grantThroughController(cluster, { to: [Principal.tkeUser(name)] }),
  },
  {
    name: 'Principal.fromUsersFile',
    args: [join(__dirname, '../../examples/access/developers.yaml')],
    make: (cluster, path) => grantThroughController(cluster, { to: Principal.fromUsersFile(path) }),
  },
  {
    name: 'Principal.fromUsersYaml',
    args: ['users: []'],
    make: (cluster, yaml) => grant(cluster, { to: Principal.fromUsersYaml(yaml) }),
  },
  {
    name: 'TkeIdentities.fromLockFile',
    args: ['absent.lock.json', { clusterId: 'cls-test1234', region: 'ap-seoul' }],
    make: (cluster, path, options) =>
      new ClusterAccess(cluster, 'access', { identities: TkeIdentities.fromLockFile(path, options) }),
  },
  {
    name: 'TkeAuthController',
    args: [{ ...CONTROLLER, namespace: 'auth', bindableRoles: ['view'] }],
    make: (cluster, props) => new TkeAuthController(cluster, 'controller', props),
  },
  {
    name: 'TkeAuthController.existing',
    args: [{ namespace: 'auth' }],
    make: (cluster, props) => TkeAuthController.existing(cluster, 'controller', props),
  },
];

export const mistakes: Mistake[] = [
  granting('one principal as `to`', { to: DEV }, 'must be a list'),
  to('text as a principal', 'dev@example.com', 'Principal.user('),
  to('a secret as a name', Principal.user(untyped(SecretRef.named('who'))), '`to[0]`'),
  to('an e-mail address as a sub-account id', Principal.tkeSubAccount('dev@example.com'), 'Principal.tkeUser'),
  to('a sub-account id as a user', Principal.user('200000000001'), 'Principal.tkeSubAccount'),
  to('a group as a user', Principal.user('system:masters'), 'Principal.group'),
  to('two addresses as one user', Principal.user('a@example.com, b@example.com'), 'several addresses'),
  to('a service account without a namespace', Principal.serviceAccount('ci', untyped(undefined)), 'namespace first'),
  to('a sub-account without a lock file', Principal.tkeSubAccount('200000000001'), 'fromLockFile'),
  to('a users file that is not there', Principal.fromUsersFile('absent.yaml')[0], 'cannot be read'),
  granting('a role with an underscore', { role: 'cluster_admin' }, 'Did you mean "cluster-admin"?'),
  granting('a role in capitals', { role: 'Admin' }, 'Did you mean "admin"?'),
  granting('a misspelt role', { role: 'veiw' }, 'Did you mean "view"?'),
  granting('no namespaces, which is not the whole cluster', { namespaces: [] }, '`namespaces` is empty'),
  granting('`namespace` for `namespaces`', { namespace: 'shop' }, 'Did you mean "namespaces"?'),
  {
    name: 'a path as `identities`',
    make: (cluster) => new ClusterAccess(cluster, 'access', { identities: untyped('tke.lock.json') }),
    says: 'TkeIdentities.fromLockFile',
  },
  to('a wildcard as a user', Principal.user('*'), 'is no wildcard'),
  to('a name from a variable that is not set', Principal.group(String(undefined)), 'was not set'),
  granting(
    'the anonymous user as a group',
    { to: [Principal.group('system:anonymous')], allowEveryone: true },
    'is the name of a user',
  ),
  to('a service account as a group', Principal.group('system:serviceaccount:ci:bot'), 'Principal.serviceAccount'),
  to('half a service account as a user', Principal.user('system:serviceaccount:ci'), 'lacks a namespace or a name'),
  to('a built-in namespace as an account', Principal.serviceAccount('bot', 'kube-system'), "('kube-system', 'bot')"),
  to('0 as a sub-account', Principal.tkeSubAccount(0), 'a sub-account id'),
  beside(
    "a service account's name before its namespace",
    { to: [Principal.serviceAccount('bot', 'ci')] },
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'bot', namespace: 'ci' } },
    "Principal.serviceAccount('ci', 'bot')",
  ),
  beside('a Role by its name', { role: 'own' }, { apiVersion: RBAC, kind: 'Role' }, "{ kind: 'Role', name: 'own' }"),
  {
    name: 'a grant that takes the name of the built-in binding',
    make: (cluster) => new ClusterAccess(cluster, 'access').grant('cluster', { role: 'admin', to: [DEV] }),
    says: 'like a built-in one',
  },
  {
    name: '`new Principal`',
    make: () => Reflect.construct(Principal, ['dev']),
    says: "Write Principal.user('dev@example.com')",
  },
  {
    name: "a cluster id in place of the lock file's options",
    make: (cluster) =>
      new ClusterAccess(cluster, 'access', { identities: TkeIdentities.fromLockFile('a.json', untyped('cls-one')) }),
    says: 'in fromLockFile, `options` is "cls-one"',
  },
  controller('a zone as the region', { region: 'ap-seoul-1' }, 'must be a region'),
  controller('a URL as the image', { image: 'https://registry.example.com/a:1' }, 'must be an image'),
  controller('an image whose tag is not set', { image: `a/b:${undefined}` }, 'must be an image'),
  controller('every role as bindable', { bindableRoles: ['*'] }, 'no wildcard'),
  controller('a misspelt bindable role', { bindableRoles: ['cluster_admin'] }, 'Did you mean "cluster-admin"?'),
  controller(
    'one secret as both id and key',
    { credentials: { secretId: SecretRef.named('id'), secretKey: SecretRef.named('id') } },
    'are the same secret',
  ),
  controller(
    'a key as base64',
    { credentials: { ...CONTROLLER.credentials, secretKey: SecretRef.named('key').base64() } },
    'Remove `.base64()`',
  ),
  controller("the controller's ConfigMap without a role", {}, 'no `roleName`', authConfigMap({ roleName: undefined })),
  controller("a list as the controller's users", {}, 'users:1: this is not a map', authConfigMap({ users: '- 1' })),
  controller("a binding copied from the controller's", {}, 'would delete it', {
    apiVersion: RBAC,
    kind: 'ClusterRoleBinding',
    metadata: { name: 'own', annotations: { 'tke-auth/managed-by': 'tke-auth' } },
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'view' },
  }),
  ...sweepCalls(calls),
];

const granted = (name: string, props: object): NearMiss => ({ name, make: (cluster) => grant(cluster, props) });

export const nearMisses: NearMiss[] = [
  granted("a role of the cluster's own", { role: 'cluster-reader' }),
  granted('a distinguished name', { to: [Principal.user('CN=a@example.com,O=b@example.com')] }),
  granted('a service account as its user', { to: [Principal.user('system:serviceaccount:ci:bot')] }),
  granted("a namespace's service accounts", { to: [Principal.group('system:serviceaccounts:ci')] }),
  granted('the account "default"', { to: [Principal.serviceAccount('ci', 'default')] }),
  granted('a RoleBinding named cluster-admin', { bindingName: 'cluster-admin', namespaces: ['shop'] }),
];
