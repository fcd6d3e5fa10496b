// The Talos platform as Argo CD YAML, with a second pool, TLS for the dashboard, and a login for another Service.
import { Addon, Longhorn, MetalLb, SecretRef, Traefik } from 'keelson';
import { ArgoCdTarget, GitOpsApp } from 'keelson/gitops';

const app = new GitOpsApp();
const cluster = new ArgoCdTarget(app, 'homelab');

const metallb = new MetalLb(cluster, 'metallb', { addresses: ['192.0.2.10-192.0.2.19'] });
metallb.addPool('fixed', { addresses: ['192.0.2.20-192.0.2.29'], autoAssign: false });

const traefik = new Traefik(cluster, 'traefik', { address: metallb.reserve('192.0.2.20') });
traefik.addLayer('busy', { values: { deployment: { replicas: 3 } } });

const longhorn = new Longhorn(cluster, 'longhorn', { diskSelector: 'disk.transport == "nvme" && !system_disk' });
longhorn.exposeDashboard(traefik, {
  host: 'longhorn.example.lan',
  basicAuth: SecretRef.named('longhorn_basic_auth'),
  tls: true,
});

const prometheus = new Addon(cluster, 'prometheus', {
  chart: 'kube-prometheus-stack',
  repoUrl: 'https://prometheus-community.github.io/helm-charts',
  version: '55.6.0',
  namespace: 'monitoring',
  namespaceLabels: { 'pod-security.kubernetes.io/enforce': 'privileged' },
  dependsOn: [longhorn],
});
traefik.expose('prometheus', {
  service: { name: 'prometheus-operated', namespace: prometheus.namespace, port: 9090 },
  host: 'prometheus.example.lan',
  basicAuth: SecretRef.named('prometheus_basic_auth'),
  tls: true,
  dependsOn: [prometheus],
});

app.synth();
