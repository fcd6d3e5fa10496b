import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import { Addon, ClusterAccess, Longhorn, MetalLb, Principal, SecretRef, Traefik } from 'keelson';

/** One of each kind of resource. fixtures/released/stack.json is what the first release made of it. */
export function releasedModel(cluster: Construct): void {
  const metallb = new MetalLb(cluster, 'metallb', { addresses: ['192.0.2.0/28'] });
  const traefik = new Traefik(cluster, 'traefik', { address: metallb.reserve('192.0.2.10') });
  new Longhorn(cluster, 'longhorn').exposeDashboard(traefik, {
    host: 'longhorn.example.lan',
    basicAuth: SecretRef.named('login'),
    tls: true,
  });
  const chart = { chart: 'echo', repoUrl: 'https://charts.example.com', version: '1.0.0' };
  new Addon(cluster, 'store', { ...chart, namespace: 'shop', releaseName: 'shop' });
  new Addon(cluster, 'database', { ...chart, namespace: 'data', namespaceLabels: { tier: 'data' }, holdsData: true });
  const metadata = { name: 'checkout', namespace: 'shop' };
  new ApiObject(cluster, 'checkout', { apiVersion: 'v1', kind: 'Service', metadata, spec: { ports: [{ port: 80 }] } });
  const to = [Principal.group('staff')];
  new ClusterAccess(cluster, 'access').grant('staff', { role: 'view', namespaces: ['shop'], to });
}
