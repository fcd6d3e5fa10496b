// Three clusters from one Argo CD. Each has a target of its own; the target "hub" holds the Applications that sync them.
import { Addon, ClusterAccess, ManagedSecret, MetalLb, Principal, SecretRef, Traefik, ValueLayer } from 'keelson';
import { ArgoCdTarget, GitOpsApp, RootApplication } from 'keelson/gitops';

const repository = { url: 'https://git.example.com/fleet.git', path: 'clusters', revision: 'main' };

// Each name is the one under which the cluster is registered in Argo CD.
const CLUSTERS = [
  { name: 'staging', environment: 'staging', pool: '192.0.2.10-192.0.2.19', ingress: '192.0.2.10' },
  { name: 'prod-eu', environment: 'prod', pool: '198.51.100.10-198.51.100.19', ingress: '198.51.100.10' },
  { name: 'prod-us', environment: 'prod', pool: '203.0.113.10-203.0.113.19', ingress: '203.0.113.10' },
] as const;

const app = new GitOpsApp();

// A layer outside the targets serves all of them.
const base = new ValueLayer(app, 'traefik-base', {
  values: { deployment: { replicas: 1 }, resources: { requests: { cpu: '100m', memory: '128Mi' } } },
});
const environments = {
  staging: new ValueLayer(app, 'traefik-staging', { values: { resources: { requests: { cpu: '50m' } } } }),
  prod: new ValueLayer(app, 'traefik-prod', { values: { deployment: { replicas: 3 } } }),
};

const hub = new ArgoCdTarget(app, 'hub');
new RootApplication(hub, 'root', { repository: { ...repository, path: `${repository.path}/hub` } });

for (const { name, environment, pool, ingress } of CLUSTERS) {
  new RootApplication(hub, name, { repository: { ...repository, path: `${repository.path}/${name}` } });
  const cluster = new ArgoCdTarget(app, name, {
    destination: name,
    repository,
    secretStore: { name: 'vault' },
    retireBatches: false,
  });

  const metallb = new MetalLb(cluster, 'metallb', { addresses: [pool] });
  const traefik = new Traefik(cluster, 'traefik', { address: metallb.reserve(ingress) });
  traefik.addLayer('base', { priority: 20, layer: base });
  traefik.addLayer('environment', { priority: 50, layer: environments[environment] });

  new Addon(cluster, 'external-secrets', {
    chart: 'external-secrets',
    repoUrl: 'https://charts.external-secrets.io',
    version: '0.19.2',
    namespace: 'external-secrets',
    apiGroups: ['external-secrets.io'],
  });
  new ManagedSecret(cluster, 'database', {
    namespace: 'shop',
    data: { password: SecretRef.named('database_password', { key: `${name}/database` }) },
  });

  new ClusterAccess(cluster, 'access').grant('developers', {
    role: environment === 'prod' ? 'view' : 'edit',
    namespaces: ['shop'],
    to: [Principal.group('developers')],
  });
}

app.synth();
