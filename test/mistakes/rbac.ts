import type { Construct } from 'constructs';
import { ClusterAccess, Principal, SecretRef, TkeAuthController, TkeIdentities } from '../../lib';
import { untyped, type Mistake } from './mistake';
import { sweepCalls, type Call } from './sweep-calls';

const DEV = Principal.user('dev@example.com');

export function grant(cluster: Construct, props: object): void {
  new ClusterAccess(cluster, 'access').grant('team', { role: 'view', to: [DEV], ...props });
}

const granting = (name: string, props: object, says: Mistake['says']): Mistake => ({
  name,
  says,
  make: (cluster) => grant(cluster, props),
});
const to = (name: string, principal: unknown, says: Mistake['says']): Mistake =>
  granting(name, { to: [principal] }, says);

export const calls: Call[] = [
  {
    name: 'grant',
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
    args: [
      {
        image: 'a/b:1',
        region: 'ap-seoul',
        clusterId: 'cls-test1234',
        credentials: { secretId: SecretRef.named('id'), secretKey: SecretRef.named('key') },
        namespace: 'auth',
        bindableRoles: ['view'],
      },
    ],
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
  ...sweepCalls(calls),
];
