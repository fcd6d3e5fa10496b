import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import { Addon, ClusterAccess, dependsOn, MetalLb, Principal, SecretRef, TkeAuthController, Traefik } from '../../lib';
import { ArgoCd, RootApplication } from '../../lib/gitops';
import { CHART, errors, outputOf, synth, terraform, underOperator, type Loose } from '../support';

const url = 'https://git.example.com/fleet.git';
const object = (
  scope: Construct,
  kind: string,
  name: string,
  { metadata, ...content }: Loose = {},
  apiVersion = 'v1',
) => new ApiObject(scope, name, { apiVersion, kind, metadata: { name, ...metadata }, ...content });
const passed = ({ objects }: { objects: Loose[] }) =>
  objects.filter(({ metadata }) => metadata.annotations['keelson/no-dependents']).map(({ metadata }) => metadata.name);

describe('an addon that nothing depends on', () => {
  const model = (cluster: Construct) => {
    new Addon(cluster, 'alone', CHART);
    new Addon(cluster, 'top', { ...CHART, dependsOn: [new Addon(cluster, 'base', CHART)] });
  };

  test('is not waited for, unless it is in the last wave, where it holds nothing back', () => {
    expect(passed(synth(model))).toEqual(['alone']);
    expect(passed(outputOf(underOperator(model)))).toEqual(['alone']);
  });

  test('is waited for where a later wave is set by hand', () => {
    const annotations = { 'argocd.argoproj.io/sync-wave': '5' };
    expect(
      passed(synth((cluster) => [model(cluster), object(cluster, 'ConfigMap', 'late', { metadata: { annotations } })])),
    ).toEqual([]);
  });
});

test.each(['clusters/prod', './clusters/prod/', 'prod', '.'])(
  'a root for its own folder %s is in a wave after all others',
  (path) => {
    const output = synth((cluster) => {
      new ArgoCd(cluster, 'argocd');
      new RootApplication(cluster, 'root', { repository: { url, path } });
      new RootApplication(cluster, 'edge', { repository: { url, path: 'clusters/edge' } });
    });
    expect(['argocd', 'edge', 'root'].map((name) => output.wave('Application', name))).toEqual([0, 1, 1000]);
  },
);

test("a LoadBalancer Service is not before the pools, and a chart's is after them", () => {
  const model = (cluster: Construct) => {
    new Traefik(cluster, 'traefik');
    object(cluster, 'Service', 'plain', { spec: { type: 'LoadBalancer', ports: [{ port: 80 }] } });
    new MetalLb(cluster, 'metallb', { addresses: ['192.0.2.0/28'] });
  };
  const { wave } = synth(model);
  expect([wave('IPAddressPool', 'default'), wave('Service', 'plain'), wave('Application', 'traefik')]).toEqual([
    1, 1, 2,
  ]);
  expect(terraform(model).resource.helm_release.traefik.depends_on).toContain(
    'helm_release.ipaddresspool_metallb-io_metallb-system_default',
  );
});

describe('a grant', () => {
  test('is in wave 0, with its role and its namespace before it, unless it waits for an addon', () => {
    const { wave } = synth((cluster) => {
      const rules = [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }];
      const role = object(
        cluster,
        'Role',
        'reader',
        { metadata: { namespace: 'shop' }, rules },
        'rbac.authorization.k8s.io/v1',
      );
      new ClusterAccess(cluster, 'access').grant('staff', { role, to: [Principal.group('staff')] });
      const late = new ClusterAccess(cluster, 'late');
      late.grant('late', { role: 'view', to: [Principal.group('staff')] });
      dependsOn(late, new Addon(cluster, 'base', CHART));
    });
    const waves = [wave('Namespace', 'shop'), wave('Role', 'reader'), wave('RoleBinding', 'staff-role-reader')];
    expect([...waves, wave('ClusterRoleBinding', 'late-view')]).toEqual([-2, -1, 0, 1]);
  });

  test("for TKE's controller is in wave 0 too", () => {
    const { wave } = synth((cluster) => {
      const controller = new TkeAuthController(cluster, 'tke', {
        image: 'registry.example.com/tke-auth-controller:1',
        region: 'ap-seoul',
        clusterId: 'cls-one',
        credentials: { secretId: SecretRef.named('id'), secretKey: SecretRef.named('key') },
      });
      new ClusterAccess(cluster, 'access', { controller }).grant('staff', {
        role: 'view',
        to: [Principal.tkeSubAccount('200000000001')],
      });
    });
    expect(wave('ConfigMap', 'tke-auth-staff')).toBe(0);
  });
});

describe('syncPolicy.retry', () => {
  const retry = { limit: 9, backoff: { duration: '30s' } };
  const policyOf = (build: (cluster: Construct) => unknown, name: string) =>
    synth(build).find('Application', name).spec.syncPolicy;

  test('has a limit for a chart, and is taken as it is given', () => {
    expect(policyOf((cluster) => new Addon(cluster, 'web', CHART), 'web').retry.limit).toBe(5);
    expect(policyOf((cluster) => new Addon(cluster, 'web', { ...CHART, syncPolicy: { retry } }), 'web').retry).toEqual(
      retry,
    );
  });

  test('has none for a root, also where the rest of the policy is given', () => {
    const root = (syncPolicy: object) => (cluster: Construct) =>
      new RootApplication(cluster, 'root', { repository: { url, path: 'x' }, syncPolicy });
    expect(policyOf(root({ automated: {} }), 'root').retry).toMatchObject({ limit: -1, refresh: true });
    expect(policyOf(root({ automated: {}, retry }), 'root').retry).toEqual(retry);
  });

  test("is left out of the operator's Addon, with a warning only if it was given", () => {
    const output = outputOf(
      underOperator((cluster) => [
        new Addon(cluster, 'plain', CHART),
        new Addon(cluster, 'own', { ...CHART, syncPolicy: { retry } }),
      ]),
    );
    expect(JSON.stringify(output.objects)).not.toContain('retry');
    expect(output.warnings).toEqual([
      expect.stringContaining('prod/own: the addon operator cannot pass `syncPolicy.retry` on'),
    ]);
  });

  test('gets a warning where it would never reach a repair', () => {
    const repository = { url, path: 'x' };
    const { warnings } = synth((cluster) => {
      new Addon(cluster, 'web', { ...CHART, syncPolicy: { retry: { limit: -1 } } });
      new RootApplication(cluster, 'stale', { repository, syncPolicy: { retry: { limit: -1 } } });
      new ArgoCd(cluster, 'argocd', { version: '9.0.6' });
      new RootApplication(cluster, 'root', { repository });
    });
    expect(warnings.map((warning) => warning.split(':')[0]).sort()).toEqual(['prod/root', 'prod/stale', 'prod/web']);
  });

  test('refuses what Argo CD cannot read', () => {
    const wrong = { limit: 1.5, backoff: { duration: '5 minutes' } };
    expect(errors((cluster) => new Addon(cluster, 'web', { ...CHART, syncPolicy: { retry: wrong } }))).toEqual([
      expect.stringContaining('`syncPolicy.retry.limit` is 1.5'),
      expect.stringContaining('`syncPolicy.retry.backoff.duration`'),
    ]);
  });
});
