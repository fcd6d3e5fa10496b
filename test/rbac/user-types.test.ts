// tke-auth-controller resolves only one type of user in a ConfigMap.
import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import { parse } from 'yaml';
import { ClusterAccess, Principal, TkeAuthController } from '../../lib';
import { checkObjects } from '../../lib/inspect/check/objects';
import { diff } from '../../lib/inspect/diff';
import { roundTrip } from '../inspect/import/support';
import { errors, synth, type Loose } from '../support';

const USERS =
  'defaultUserValueType: subAccountId\nusers:\n- value: 200000000001\n- { type: email, value: dev@example.com }\n';
const [ACCOUNT, EMAIL] = [
  { type: 'subAccountId', value: '200000000001' },
  { type: 'email', value: 'dev@example.com' },
];
const MIXED = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'support', namespace: 'kube-system', annotations: { 'tke-auth/binding': 'true' } },
  data: { bindingName: 'helpdesk', roleName: 'view', users: USERS },
};

function summary(objects: Loose[]): unknown[] {
  const maps = objects.filter(({ kind }) => kind === 'ConfigMap');
  return maps.map(({ metadata, data }) => [metadata.name, data.bindingName, parse(data.users).users]).sort();
}

function granted(to: Principal[]): unknown[] {
  const grant = (cluster: Construct): void =>
    new ClusterAccess(cluster, 'access', { controller: TkeAuthController.existing(cluster, 'tke') }).grant('support', {
      role: 'view',
      to,
    });
  return summary(synth(grant).objects);
}

test('a grant with both types makes a ConfigMap and a binding for each', () => {
  expect(granted(Principal.fromUsersYaml(USERS))).toEqual([
    ['tke-auth-support', 'support-view', [ACCOUNT]],
    ['tke-auth-support.email', 'support-view.email', [EMAIL]],
  ]);
});

test('a grant with one type has the plain names', () => {
  expect(granted([Principal.tkeUser(EMAIL.value)])).toEqual([['tke-auth-support', 'support-view', [EMAIL]]]);
  expect(granted([Principal.tkeSubAccount(ACCOUNT.value)])).toEqual([['tke-auth-support', 'support-view', [ACCOUNT]]]);
});

test('synthesis, check and diff point out a ConfigMap with both types', () => {
  const both = expect.stringContaining('users of both types');
  expect(
    errors((cluster) => [TkeAuthController.existing(cluster, 'tke'), new ApiObject(cluster, 'own', MIXED)]),
  ).toEqual([both]);
  expect(checkObjects([MIXED])).toMatchObject([{ check: 'tke-user-types', severity: 'error', message: both }]);
  const after = { manifests: [{ object: MIXED, path: '' }], stacks: [] };
  expect(diff({ manifests: [], stacks: [] }, after).warnings).toEqual([both]);
});

test('an import splits such a ConfigMap, and says so', () => {
  const { objects, notes } = roundTrip([MIXED]);
  expect(summary(objects)).toEqual([
    ['support', 'helpdesk', [ACCOUNT]],
    ['tke-auth-support.email', 'helpdesk.email', [EMAIL]],
  ]);
  expect(notes).toContainEqual(expect.stringContaining('a second ConfigMap'));
});
