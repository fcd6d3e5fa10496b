import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import { Addon, Principal, YandexCluster } from '../../lib';
import { ArgoCdTarget, GitOpsApp } from '../../lib/gitops';
import { CHART, errors, messages, tempDir } from '../support';
import { calls as addons } from './addons';
import { untyped } from './mistake';
import { calls as rbac, grant } from './rbac';
import { calls as yandex, SHOP } from './yandex';

function warnings(build: (cluster: Construct) => void): string {
  const app = new GitOpsApp({ outdir: tempDir() });
  const target = new ArgoCdTarget(app, 'prod');
  build(target);
  app.synth();
  return messages(target, 'warning').join('\n');
}

test.each([...addons, ...yandex, ...rbac])('the sweep of $name starts from arguments that are right', (call) => {
  const found = errors((cluster) => void call.make(cluster, ...call.args.map(untyped)));
  expect(found.filter((message) => !message.includes('does not record'))).toEqual([]);
});

test("a cluster whose name is part of another's in its folder gets a warning", () => {
  const beside = (folderId: string): string =>
    warnings((cluster) => {
      new YandexCluster(cluster, 'shop', SHOP);
      new YandexCluster(cluster, 'shop-2', { ...SHOP, folderId });
    });
  expect(beside(SHOP.folderId)).toContain('target groups whose name contains "shop"');
  expect(beside('b1gother')).not.toContain('target groups');
});

test('a name that may well be meant gets only a warning', () => {
  expect(warnings((cluster) => grant(cluster, { role: 'viewer' }))).toContain('"viewer" is neither built in');
  const to = [Principal.user('200000000001-1700000000')];
  expect(warnings((cluster) => grant(cluster, { to }))).toContain('CommonName');
});

test('an empty `when` gets a warning', () => {
  const found = warnings((cluster) => new Addon(cluster, 'web', CHART).addLayer('extra', { when: [], values: {} }));
  expect(found).toContain('is always on');
});

test('a role that the target defines is no near miss', () => {
  const found = errors((cluster) => {
    grant(cluster, { role: 'admins' });
    const type = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole' };
    new ApiObject(cluster, 'role', { ...type, metadata: { name: 'admins' } });
  });
  expect(found).toEqual([]);
});
