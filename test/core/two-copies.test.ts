import * as constructs from 'constructs';
import * as cdk8s from 'cdk8s';
import * as keelson from 'keelson';
import { ArgoCdTarget, GitOpsApp } from 'keelson/gitops';
import { CHART, errors } from '../support';

let second: typeof keelson;

beforeAll(() =>
  jest.isolateModules(() => {
    // npm gives both copies the same peers.
    jest.doMock('constructs', () => constructs);
    jest.doMock('cdk8s', () => cdk8s);
    second = jest.requireActual('keelson');
  }),
);

test('a construct from another copy of keelson is refused, with both folders', () => {
  const cluster = new ArgoCdTarget(new GitOpsApp(), 'prod');
  expect(() => new second.Addon(cluster, 'web', CHART)).toThrow(
    /prod\/web: the app uses two copies of keelson: \S+ and \S/,
  );
});

test('so is one from a release that does not say which copy it is', () => {
  const cluster = new ArgoCdTarget(new GitOpsApp(), 'prod');
  Object.assign(new constructs.Construct(cluster, 'web'), { [Symbol.for('keelson.notes')]: { contributions: [] } });
  expect(() => cluster.findings()).toThrow(/prod\/web: the app uses two copies of keelson: \S+ and an older one/);
});

test('a ValueRef from another copy is refused, and its SecretRef and Condition work', () => {
  const found = errors((cluster) => {
    const base = new keelson.Addon(cluster, 'base', CHART);
    const web = new keelson.Addon(cluster, 'web', { ...CHART, values: { stage: second.ValueRef.variable('stage') } });
    web.addLayer('late', { when: [second.Condition.addonReady(base)], values: {} });
    new keelson.ManagedSecret(cluster, 'key', { namespace: 'apps', data: { key: second.SecretRef.named('key') } });
  });
  expect(found).toEqual([expect.stringContaining('stage is a ValueRef from another copy of keelson')]);
});
