import type { Construct } from 'constructs';
import { CertManager, Cilium, ExternalSecrets, GatewayApi, Longhorn, MetalLb, SecretRef, Traefik } from 'keelson';

const talosVersion = '1.12';

export function platform(cluster: Construct): void {
  new Cilium(cluster, 'cilium', { replaceKubeProxy: true, talosVersion });
  new GatewayApi(cluster, 'gateway-api', { repoUrl: process.env.GATEWAY_API_MIRROR });

  // The one Secret that a person creates:
  //   kubectl create secret generic vault --namespace=external-secrets --from-file=token=FILE
  const auth = { tokenSecretRef: { name: 'vault', key: 'token' } };
  new ExternalSecrets(cluster, 'external-secrets', {
    store: { name: 'vault', provider: { vault: { server: 'https://vault.example.com', path: 'secret', auth } } },
  });

  const issuer = new CertManager(cluster, 'cert-manager').addAcmeIssuer('letsencrypt', {
    email: 'ops@example.com',
    dns01: { cloudflare: { apiTokenSecretRef: SecretRef.named('cloudflare_token') } },
  });

  const metallb = new MetalLb(cluster, 'metallb', { addresses: ['198.51.100.10-198.51.100.29'] });
  const password = SecretRef.named('bgp_password');
  metallb.addPeer('router', { address: '192.0.2.1', asn: 64512, localAsn: 64513, password });
  const traefik = new Traefik(cluster, 'traefik', { address: metallb.reserve('198.51.100.10'), gateway: true });

  const longhorn = new Longhorn(cluster, 'longhorn', { talosVersion });
  longhorn.backUp({
    url: 's3://backups@us-east-1/',
    credentials: {
      AWS_ACCESS_KEY_ID: SecretRef.named('backup_key_id'),
      AWS_SECRET_ACCESS_KEY: SecretRef.named('backup_secret_key'),
    },
    schedule: '0 3 * * *',
  });
  longhorn.addRecurringJob('hourly', { schedule: '0 * * * *', retain: 24 });
  longhorn.addStorageClass('longhorn-single', { replicas: 1 });
  longhorn.exposeDashboard(traefik, {
    kind: 'HTTPRoute',
    host: 'longhorn.example.com',
    basicAuth: SecretRef.named('longhorn_basic_auth'),
    tls: { issuer },
  });
}
