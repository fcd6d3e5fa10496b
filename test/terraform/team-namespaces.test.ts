import { NamespaceV1 } from '@cdktf/provider-kubernetes/lib/namespace-v1';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { Addon, ClusterAccess, Principal } from '../../lib';
import { CHART, terraform, type Loose } from '../support';

function waitingFor(address: string, aliased: boolean): string[] {
  const { resource } = terraform((cluster, stack) => {
    const provider = aliased ? new KubernetesProvider(stack, 'edge', { alias: 'edge' }) : undefined;
    new NamespaceV1(stack, 'own', { provider, metadata: { name: 'apps' } });
    new Addon(cluster, 'inside', CHART);
    new Addon(cluster, 'outside', { ...CHART, namespace: 'other' });
    new ClusterAccess(cluster, 'access').grant('dev', {
      role: 'edit',
      namespaces: ['apps'],
      to: [Principal.group('a')],
    });
  });
  const releases = Object.entries<Loose>(resource.helm_release);
  return releases.filter(([, { depends_on }]) => depends_on?.includes(address)).map(([name]) => name);
}

test("what would create a namespace waits for the team's resource that does", () => {
  expect(waitingFor('kubernetes_namespace_v1.own', false).sort()).toEqual([
    'inside',
    expect.stringMatching(/^keelson__crds_/),
    'namespace_apps',
  ]);
});

test('a namespace in another cluster orders nothing', () => {
  expect(waitingFor('kubernetes_namespace_v1.own', true)).toEqual([]);
});
