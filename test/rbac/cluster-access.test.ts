import { TerraformVariable } from 'cdktf';
import * as plus from 'cdk8s-plus-28';
import type { Construct } from 'constructs';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ClusterAccess, Principal, TkeIdentities, type GrantProps, type TkeIdentitiesOptions } from '../../lib';
import { compile } from '../../lib/core/synthesis/compile';
import { errors, synth, tempDir, terraform, underOperator, type Loose } from '../support';

const apiGroup = 'rbac.authorization.k8s.io';
const to = [Principal.user('ann')];
const granting = (props: GrantProps) => (cluster: Construct) =>
  new ClusterAccess(cluster, 'access').grant('dev', props);

describe('grants', () => {
  it('binds a ClusterRole everywhere, to sorted subjects without duplicates', () => {
    const { find } = synth((cluster) => {
      const people = [
        ...to,
        Principal.serviceAccount('ci', 'robot'),
        plus.User.fromName(cluster, 'ann', 'ann'),
        plus.Group.fromName(cluster, 'sre', 'sre'),
        new plus.ServiceAccount(cluster, 'bot', { metadata: { name: 'bot' } }),
      ];
      granting({ role: 'view', to: people })(cluster);
    });
    const { roleRef, subjects } = find('ClusterRoleBinding', 'dev-view');
    expect(roleRef).toEqual({ apiGroup, kind: 'ClusterRole', name: 'view' });
    expect(subjects).toEqual([
      { apiGroup, kind: 'Group', name: 'sre' },
      { kind: 'ServiceAccount', name: 'robot', namespace: 'ci' },
      { kind: 'ServiceAccount', name: 'bot', namespace: 'default' },
      { apiGroup, kind: 'User', name: 'ann' },
    ]);
  });

  it('binds once in each namespace, under a pinned name', () => {
    const { objects } = synth(granting({ role: 'edit', to, namespaces: ['b', 'a', 'b'], bindingName: 'old:name' }));
    const bindings = objects.filter(({ kind }) => kind.endsWith('Binding'));
    expect(bindings.map(({ kind, metadata }) => `${kind} ${metadata.namespace}/${metadata.name}`).sort()).toEqual([
      'RoleBinding a/old:name',
      'RoleBinding b/old:name',
    ]);
  });

  it('emits nothing for nobody', () => {
    expect(synth(granting({ role: 'view', to: [] })).objects).toEqual([]);
  });

  it('binds a Role in its own namespace, and each binding after its role', () => {
    const { find, wave } = synth((cluster) => {
      const access = new ClusterAccess(cluster, 'access');
      access.grant('ops', { role: 'reader', to });
      access.grant('dev', {
        role: new plus.Role(cluster, 'r', { metadata: { name: 'reader', namespace: 'shop' } }),
        to,
      });
      new plus.ClusterRole(cluster, 'c', { metadata: { name: 'reader' } });
    });
    expect(find('RoleBinding', 'dev-role-reader')).toMatchObject({
      metadata: { namespace: 'shop' },
      roleRef: { kind: 'Role', name: 'reader' },
    });
    expect(wave('RoleBinding', 'dev-role-reader')).toBeGreaterThan(wave('Role', 'reader'));
    expect(wave('ClusterRoleBinding', 'ops-reader')).toBeGreaterThan(wave('ClusterRole', 'reader'));
  });

  it('refuses a Role outside its namespace, or in none', () => {
    const found = errors((cluster) => {
      const access = new ClusterAccess(cluster, 'access');
      const role = new plus.Role(cluster, 'r', { metadata: { name: 'reader', namespace: 'shop' } });
      access.grant('a', { role, to, namespaces: ['blog'] });
      access.grant('b', { role: plus.Role.fromRoleName(cluster, 'i', 'other'), to });
    });
    expect(found).toEqual([
      expect.stringContaining('cannot be granted in blog'),
      expect.stringContaining('`namespaces`'),
    ]);
  });

  it.each<[Loose, string]>([
    [{ namespaces: [] }, '`namespaces` is empty'],
    [{ namespace: 'shop' }, '`namespace` is not a known property'],
    [{ role: '' }, '`role` is ""'],
    [{ role: null }, '`role` is null'],
    [{ to: ['ann'] }, '`to[0]` is "ann"'],
    [{ to: [to] }, 'Spread it'],
    [{ to: [Principal.user('')] }, '`to[0]` is ""'],
    [{ to: [Principal.tkeSubAccount(2 ** 53)] }, 'a sub-account id'],
    [{ to: [Principal.tkeSubAccount(200000000001)] }, 'nothing gives the CommonName of TKE sub-account 200000000001'],
    [{ to: [Principal.group('system:authenticated')] }, 'allowEveryone'],
    [{ to: [Principal.user('system:anonymous')] }, 'allowEveryone'],
    [{ to: [{ toSubjectConfiguration: () => ({ kind: 'Group', name: 'system:unauthenticated' }) }] }, 'allowEveryone'],
  ])('refuses case %#', (props, message) => {
    expect(errors(granting({ role: 'view', to, ...props }))).toEqual([expect.stringContaining(message)]);
  });

  it('grants to everyone when told to', () => {
    const { find } = synth(
      granting({ role: 'view', to: [Principal.group('system:authenticated')], allowEveryone: true }),
    );
    expect(find('ClusterRoleBinding', 'dev-view').subjects[0].name).toBe('system:authenticated');
  });

  it('refuses a second grant or binding of one name', () => {
    const found = errors((cluster) => {
      const access = new ClusterAccess(cluster, 'access');
      access.grant('a', { role: 'view', to });
      access.grant('a', { role: 'edit', to });
      access.grant('b', { role: 'edit', to, bindingName: 'a-view' });
    });
    expect(found).toEqual([expect.stringContaining('duplicate grant "a"'), expect.stringMatching(/duplicate.*a-view/)]);
  });

  it('refuses a Terraform token as a name', () => {
    expect(() =>
      terraform((cluster, stack) => {
        granting({ role: 'view', to: [Principal.user(new TerraformVariable(stack, 'who', {}).stringValue)] })(cluster);
      }),
    ).toThrow('`to[0]` is a Terraform token');
  });
});

describe('TKE identities', () => {
  const ann = { subAccountId: '200000000001', userName: 'ann@example.com', commonName: '200000000001-17' };
  const LOCK = { version: 1, clusterId: 'cls-one', identities: [ann] };
  const accounts = [Principal.tkeSubAccount(200000000001), Principal.tkeUser('ann@example.com')];

  function model(lock: unknown, options?: TkeIdentitiesOptions) {
    const path = join(tempDir(), 'tke.lock.json');
    if (lock) writeFileSync(path, JSON.stringify(lock));
    return (cluster: Construct) => {
      const identities = TkeIdentities.fromLockFile(path, options);
      new ClusterAccess(cluster, 'access', { identities }).grant('dev', { role: 'view', to: accounts });
    };
  }

  it('binds one CommonName for an account given by id and by name', () => {
    const { subjects } = synth(model(LOCK)).find('ClusterRoleBinding', 'dev-view');
    expect(subjects).toEqual([{ apiGroup, kind: 'User', name: ann.commonName }]);
    expect(JSON.stringify(terraform(model(LOCK)).resource)).toContain(ann.commonName);
  });

  it.each<[string, unknown, RegExp]>([
    ['missing', undefined, /does not exist.*200000000001.*keelson rbac resolve/],
    ['incomplete', { ...LOCK, identities: [] }, /no CommonName.*ann@example.com.*keelson rbac resolve/],
    ['for another cluster', { ...LOCK, clusterId: 'cls-two' }, /for cluster cls-two.*keelson rbac resolve/],
    ['damaged', { ...LOCK, identities: 1 }, /damaged/],
    ['newer', { ...LOCK, version: 2 }, /newer.*Upgrade/],
  ])('fails, but not the command that mends it, when the lock file is %s', (_, lock, pattern) => {
    const { findings, plans } = compile(underOperator(model(lock, { clusterId: 'cls-one' })).node.root);
    expect(findings).toMatchObject([{ severity: 'error', pending: true }]);
    expect(`${findings[0]?.message} ${findings[0]?.fix}`).toMatch(pattern);
    expect([...plans.values()][0]?.units).toMatchObject([{ object: { subjects: [] } }]);
    expect(() => terraform(model(lock, { clusterId: 'cls-one' }))).toThrow('failed with 1 error');
  });

  it('tells the CLI what to resolve and what to list', () => {
    const [draft] = compile(underOperator(model(LOCK, { region: 'ap-seoul' })).node.root).plans.keys();
    expect(Object.fromEntries(draft!.cliData)).toMatchObject({
      tke: [{ region: 'ap-seoul', subAccountIds: [ann.subAccountId], userNames: [ann.userName] }],
      grants: [
        { grant: 'dev', role: { kind: 'ClusterRole', name: 'view' }, viaController: false, subjects: [ann, ann] },
      ],
    });
  });
});
