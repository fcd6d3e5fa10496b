// Settings that install, or nearly, and then do not work. Most come from bug reports against the charts.
import type { Construct } from 'constructs';
import { Addon, CertManager, Cilium, ExternalSecrets, GatewayApi, Longhorn, ManagedSecret, MetalLb } from 'keelson';
import { SecretRef, Traefik } from 'keelson';
import { isComplete } from 'keelson/extend';
import { ArgoCd, ArgoCdTarget, GitOpsApp } from 'keelson/gitops';
import { unsupportedUpgrade } from '../../lib/charts/known-charts';
import { addObject } from '../mistakes/mistake';
import { CHART, terraform } from '../support';

type Model = (cluster: Construct) => unknown;

const ROUTE = { host: 'shop.example.com', service: { name: 'web', namespace: 'shop', port: 80 } };
const PEER = { address: '192.0.2.1', asn: 64512, localAsn: 64513 };
const secret = SecretRef.named('secret');

const withValues =
  (Service) =>
  (values): Model =>
  (cluster) =>
    new Service(cluster, 'it', { values });
const [traefik, longhorn, cilium, certManager] = [Traefik, Longhorn, Cilium, CertManager].map(withValues);
const acme = (storage: string, more = {}) =>
  traefik({ certificatesResolvers: { le: { acme: { storage } } }, deployment: { replicas: 1 }, ...more });
const object = (cluster, apiVersion, kind, name, namespace, spec) =>
  addObject(cluster, { apiVersion, kind, metadata: { name, namespace }, spec });

const certified =
  (host: string, props = {}): Model =>
  (cluster) => {
    const issuer = new CertManager(cluster, 'cm').addAcmeIssuer('le', { email: 'a@example.com', ...props });
    new Traefik(cluster, 'traefik').expose('shop', { ...ROUTE, host, tls: { issuer } });
  };
const certificateFrom =
  (issuerRef: object): Model =>
  (cluster) => {
    new CertManager(cluster, 'cm').addCaIssuer('own');
    object(cluster, 'cert-manager.io/v1', 'Certificate', 'a', 'shop', { secretName: 'a', dnsNames: ['a'], issuerRef });
  };
const tokenIn =
  (namespace: string): Model =>
  (cluster) => {
    new ManagedSecret(cluster, 'dns', { namespace, data: { token: secret } });
    const dns01 = { cloudflare: { apiTokenSecretRef: { name: 'dns', key: 'token' } } };
    new CertManager(cluster, 'cm').addAcmeIssuer('le', { email: 'a@example.com', dns01 });
  };
const bgp =
  (pool: object, peers: object[], values = {}): Model =>
  (cluster) => {
    const metallb = new MetalLb(cluster, 'metallb', { values });
    metallb.addPool('a', { addresses: ['192.0.2.16/28'], ...pool });
    peers.forEach((peer, index) => metallb.addPeer(`peer-${index}`, { ...PEER, ...peer }));
  };
const FRR = { frrk8s: { enabled: true } };
const ownPeer =
  (spec: object, type = 'kubernetes.io/basic-auth'): Model =>
  (cluster) => {
    new MetalLb(cluster, 'metallb');
    new ManagedSecret(cluster, 'bgp', { namespace: 'metallb-system', type, data: { password: secret } });
    const peer = { myASN: 1, peerASN: 2, peerAddress: '192.0.2.1', passwordSecret: { name: 'bgp' }, ...spec };
    object(cluster, 'metallb.io/v1beta2', 'BGPPeer', 'a', 'metallb-system', peer);
  };
const ownStore =
  (namespace?: string): Model =>
  (cluster) => {
    new ExternalSecrets(cluster, 'eso');
    const provider = { vault: { auth: { tokenSecretRef: { name: 'vault', key: 'token', namespace } } } };
    object(cluster, 'external-secrets.io/v1', 'ClusterSecretStore', 'a', undefined, { provider });
  };
const login =
  (type: string): Model =>
  (cluster) => {
    new Traefik(cluster, 'traefik');
    new ManagedSecret(cluster, 'staff', { namespace: 'shop', type, data: { username: secret, password: secret } });
    object(cluster, 'traefik.io/v1alpha1', 'Middleware', 'login', 'shop', { basicAuth: { secret: 'staff' } });
  };
const argoCd =
  (params: object): Model =>
  (cluster) => {
    new ArgoCd(cluster, 'argocd', { values: { configs: { params } } });
    new Traefik(cluster, 'traefik').expose('argocd', {
      ...ROUTE,
      service: { name: 'argocd-server', namespace: 'argocd', port: 80 },
    });
  };
const httpRoute =
  (props: object, traefikProps: object = { gateway: true }): Model =>
  (cluster) => {
    new GatewayApi(cluster, 'gateway-api');
    new Traefik(cluster, 'traefik', traefikProps).expose('shop', { ...ROUTE, kind: 'HTTPRoute', ...props });
  };
const backUp =
  (props: object): Model =>
  (cluster) =>
    new Longhorn(cluster, 'it').backUp({ url: 'nfs://192.0.2.5:/a', schedule: '@daily', ...props });
const twoRoutes =
  (first: object, second: object): Model =>
  (cluster) => {
    new GatewayApi(cluster, 'gateway-api');
    const ingress = new Traefik(cluster, 'traefik', { gateway: true });
    ingress.expose('first', { ...ROUTE, kind: 'HTTPRoute', ...first });
    ingress.expose('second', { ...ROUTE, ...second });
  };
const twoGateways =
  (selects: boolean): Model =>
  (cluster) => {
    new GatewayApi(cluster, 'gateway-api');
    for (const name of ['public', 'internal']) {
      const kubernetesGateway = selects || name === 'internal' ? { labelSelector: `class=${name}` } : {};
      const values = { ingressClass: { isDefaultClass: false }, providers: { kubernetesGateway } };
      new Traefik(cluster, name, { gateway: true, namespace: name, values });
    }
  };
const dashboardRoute =
  (props: object): Model =>
  (cluster) => {
    new Longhorn(cluster, 'longhorn');
    httpRoute({ service: { name: 'longhorn-frontend', namespace: 'longhorn-system', port: 80 }, ...props })(cluster);
  };
const reservedFrom =
  (pool: object, address: string): Model =>
  (cluster) => {
    const metallb = new MetalLb(cluster, 'metallb');
    metallb.addPool('a', { addresses: ['192.0.2.0/28'], ...pool });
    new Traefik(cluster, 'traefik', { address: metallb.reserve(address) });
  };
const classIn =
  (groups: string[]): Model =>
  (cluster) => {
    const storage = new Longhorn(cluster, 'it');
    storage.backUp({ url: 'nfs://192.0.2.5:/a', schedule: '@daily' });
    storage.addStorageClass('db', { groups });
  };
const job =
  (task): Model =>
  (cluster) =>
    new Longhorn(cluster, 'it').addRecurringJob('a', { task, schedule: '@daily' });
const onTalos =
  (talosVersion?: string): Model =>
  (cluster) => [new Cilium(cluster, 'cilium', { talosVersion: '1.14' }), new Longhorn(cluster, 'it', { talosVersion })];
const gatewayApi =
  (version: string): Model =>
  (cluster) => [new GatewayApi(cluster, 'crds', { version }), new Traefik(cluster, 'traefik', { gateway: true })];
const secretsIn =
  (namespace: string): Model =>
  (cluster) => {
    const manager = new CertManager(cluster, 'cm', { values: { clusterResourceNamespace: 'pki' } });
    manager.addCaIssuer('own');
    new ManagedSecret(cluster, 'ca', { namespace, data: { 'tls.key': secret } });
    manager.addCaIssuer('theirs', { secretName: 'ca' });
  };
const watching = (namespaces: string[]) =>
  httpRoute({}, { gateway: true, values: { providers: { kubernetesGateway: { namespaces } } } });
const taints = (taintToleration?: string) =>
  longhorn({ global: { tolerations: [{ key: 'a' }] }, defaultSettings: { taintToleration } });

/** Each row has the fault, what is said of it, and a correct model close by. */
test.each<[string, Model, RegExp, Model]>([
  ["Traefik's ACME on two replicas", acme('/data/a', { deployment: {} }), /^warning.*each replica/, acme('/data/a')],
  [
    'ACME storage on the read-only root',
    acme('acme.json'),
    /^warning.*cannot write/,
    acme('/certs/a', { persistence: { path: '/certs/' } }),
  ],
  [
    'ACME storage with fsGroup',
    acme('/data/a', { persistence: { enabled: true }, podSecurityContext: { fsGroup: 1 } }),
    /^warning.*mode 660/,
    acme('/data/a', { persistence: { enabled: true } }),
  ],
  [
    'a ClusterIP with a traffic policy',
    traefik({ service: { spec: { type: 'ClusterIP' } } }),
    /^error.*externalTrafficPolicy/,
    traefik({ service: { spec: { type: 'ClusterIP', externalTrafficPolicy: null } } }),
  ],
  [
    'an Opaque login with two keys',
    login('Opaque'),
    /^error.*keys username, password/,
    login('kubernetes.io/basic-auth'),
  ],
  ['Argo CD behind Traefik', argoCd({}), /^warning.*redirected without end/, argoCd({ 'server.insecure': true })],
  [
    'a wildcard over HTTP-01',
    certified('*.example.com'),
    /^error.*wildcard/,
    certified('*.example.com', { dns01: { webhook: {} } }),
  ],
  [
    "a private name at Let's Encrypt",
    certified('shop.example.lan'),
    /^error.*only public names/,
    certified('shop.example.lan', { server: 'https://ca.example.lan' }),
  ],
  [
    'an API version as the group',
    certificateFrom({ name: 'own', kind: 'ClusterIssuer', group: 'cert-manager.io/v1' }),
    /^error.*Give "cert-manager.io"/,
    certificateFrom({ name: 'own', kind: 'ClusterIssuer' }),
  ],
  [
    'a ClusterIssuer without its kind',
    certificateFrom({ name: 'own' }),
    /^warning.*ClusterIssuer/,
    certificateFrom({ name: 'other' }),
  ],
  ["a ClusterIssuer's Secret elsewhere", tokenIn('shop'), /^warning.*from "cert-manager"/, tokenIn('cert-manager')],
  [
    'both switches for the CRDs',
    certManager({ installCRDs: true }),
    /^error.*installCRDs/,
    certManager({ installCRDs: true, crds: { enabled: false } }),
  ],
  [
    'IPv6 over native BGP',
    bgp({ addresses: ['2001:db8::/120'] }, [{}]),
    /^error.*without FRR/,
    bgp({ addresses: ['2001:db8::/120'] }, [{}], FRR),
  ],
  ['a peer twice', bgp({}, [{}, {}]), /^error.*is the same as/, bgp({}, [{}, { address: '192.0.2.2' }])],
  [
    'two local AS numbers under FRR',
    bgp({}, [{}, { localAsn: 7, address: '192.0.2.2' }], FRR),
    /^error.*another myASN/,
    bgp({}, [{}, { localAsn: 7 }]),
  ],
  [
    'multi-hop within one AS',
    bgp({}, [{ multiHop: true, asn: 64513 }]),
    /^error.*multi-hop/,
    bgp({}, [{ multiHop: true }]),
  ],
  [
    'a peer with a port in its address',
    bgp({}, [{ address: '192.0.2.1:179' }]),
    /^error.*one IP address/,
    bgp({}, [{ port: 179 }]),
  ],
  [
    'a prefix wider than its pool',
    bgp({ bgp: { aggregationLength: 24 } }, [{}]),
    /^error.*wider prefix/,
    bgp({ bgp: { aggregationLength: 28 } }, [{}]),
  ],
  [
    'a pool that nobody announces',
    bgp({ layer2: false }, []),
    /^error.*no advertisement/,
    bgp({ layer2: false }, [{}]),
  ],
  ["a peer's password in an Opaque Secret", ownPeer({}, 'Opaque'), /^error.*basic-auth/, ownPeer({})],
  ['BFD without FRR', ownPeer({ bfdProfile: 'a' }), /^error.*bfdProfile without FRR/, ownPeer({ holdTime: '9s' })],
  ["a store's credential without a namespace", ownStore(), /^warning.*without a namespace/, ownStore('vault')],
  [
    'the old key of the backup target',
    longhorn({ defaultSettings: { backupTarget: 'nfs://a:/b' } }),
    /^error.*defaultBackupStore/,
    longhorn({ defaultBackupStore: { backupTarget: 'nfs://a:/b' } }),
  ],
  [
    'an operator as the effect of a taint',
    taints('a:Exists; b:NoSchedule'),
    /^error.*"a:Exists"/,
    taints('a=1:NoSchedule; b:'),
  ],
  ['tolerations for the manager alone', taints(), /^warning.*taintToleration/, taints('a:')],
  [
    'extraObjects in place of the guard',
    longhorn({ extraObjects: [] }),
    /^warning.*uninstaller/,
    (cluster) => new Longhorn(cluster, 'it', { allowDeletion: true, values: { extraObjects: [] } }),
  ],
  ['a bucket without a region', backUp({ url: 's3://backups/' }), /^error.*BUCKET@REGION/, backUp({})],
  [
    'a bucket without a key',
    backUp({ url: 's3://a@b/' }),
    /^error.*AWS_ACCESS_KEY_ID/,
    backUp({ url: 's3://a@b/', credentials: { AWS_IAM_ROLE_ARN: secret } }),
  ],
  [
    'a schedule with seconds',
    backUp({ schedule: '0 0 3 * * *' }),
    /^error.*five fields/,
    backUp({ schedule: '0 3 * * mon' }),
  ],
  ['too many backups', backUp({ retain: 101 }), /^error.*recurringJobMaxRetention/, backUp({ retain: 100 })],
  [
    "Cilium's SYS_MODULE",
    cilium({ securityContext: { capabilities: { ciliumAgent: ['SYS_MODULE'] } } }),
    /^error.*SYS_MODULE/,
    cilium({}),
  ],
  [
    'no way to the API server',
    cilium({ kubeProxyReplacement: true }),
    /^error.*k8sServiceHost/,
    cilium({ kubeProxyReplacement: true, k8sServiceHost: 'a' }),
  ],
  [
    'the old word for replacing kube-proxy',
    cilium({ kubeProxyReplacement: 'strict' }),
    /^error.*true or false/,
    cilium({ kubeProxyReplacement: false }),
  ],
  [
    'masquerading in BPF',
    cilium({ bpf: { masquerade: true } }),
    /^warning.*CoreDNS/,
    cilium({ bpf: { masquerade: true, hostLegacyRouting: true } }),
  ],
  ['an HTTPRoute without a Gateway', httpRoute({}, {}), /^error.*gateway: true/, httpRoute({})],
  [
    'an HTTPRoute without a certificate',
    httpRoute({ tls: true }),
    /^error.*default certificate/,
    httpRoute({ tls: { issuer: 'theirs' } }),
  ],
  [
    "an HTTPRoute with another provider's middleware",
    httpRoute({ middlewares: ['sso@file'] }),
    /^error.*chain/,
    httpRoute({ middlewares: [{ existing: { name: 'sso' } }] }),
  ],
  [
    'the experimental channel on standard CRDs',
    httpRoute({}, { gateway: true, values: { providers: { kubernetesGateway: { experimentalChannel: true } } } }),
    /^error.*experimental/,
    httpRoute({}),
  ],
  [
    'an Ingress inside the path of an HTTPRoute',
    twoRoutes({ path: '/api' }, { path: '/api/admin' }),
    /^error.*prefer that HTTPRoute/,
    twoRoutes({ path: '/api' }, { path: '/' }),
  ],
  [
    'an HTTPRoute under a wildcard Ingress',
    twoRoutes({}, { host: '*.example.com' }),
    /^error.*prefer that Ingress/,
    twoRoutes({}, { path: '/admin' }),
  ],
  [
    'two Traefiks on one Gateway controller',
    twoGateways(false),
    /^warning.*also serve the HTTPRoutes/,
    twoGateways(true),
  ],
  [
    'a Gateway outside the watched namespaces',
    watching(['shop']),
    /^error.*where the Gateway is/,
    watching(['shop', 'traefik']),
  ],
  [
    'a Gateway without a class',
    httpRoute({}, { gateway: true, values: { gatewayClass: { enabled: false } } }),
    /^warning.*gatewayClass/,
    httpRoute({}),
  ],
  ['an old Gateway API', gatewayApi('v1.2.1'), /^warning.*Gateway API 1.5/, gatewayApi('v1.5.1')],
  [
    'cert-manager without the CRDs of Gateway API',
    certManager({ config: { gatewayAPI: { enabled: true } } }),
    /^warning.*does not start/,
    certManager({}),
  ],
  [
    "a CA's Secret outside clusterResourceNamespace",
    secretsIn('cert-manager'),
    /^warning.*from "pki"/,
    secretsIn('pki'),
  ],
  [
    'a token as text',
    certified('a.example.com', { dns01: { cloudflare: { apiTokenSecretRef: 'abc' } } }),
    /^error.*text in apiTokenSecretRef/,
    certified('a.example.com', { dns01: { cloudflare: { apiTokenSecretRef: secret } } }),
  ],
  [
    'the dashboard as an open HTTPRoute',
    dashboardRoute({}),
    /^error.*without a login/,
    dashboardRoute({ basicAuth: secret, tls: { issuer: 'a' } }),
  ],
  [
    'a community over 16 bits',
    bgp({ bgp: { communities: ['4200000000:1'] } }, [{}]),
    /^error.*under 65536/,
    bgp({ bgp: { communities: ['65535:1'] } }, [{}]),
  ],
  [
    'an alias without a Community',
    bgp({ bgp: { communities: ['no-export'] } }, [{}]),
    /^warning.*alias/,
    bgp({}, [{}]),
  ],
  ['BGP without a peer', bgp({ bgp: true }, []), /^warning.*needs a peer/, bgp({ bgp: true }, [{}])],
  [
    'a prefix wider than its range',
    bgp({ addresses: ['192.0.2.10-192.0.2.19'], bgp: { aggregationLength: 29 } }, [{}]),
    /^error.*wider prefix/,
    bgp({ addresses: ['192.0.2.10-192.0.2.19'], bgp: { aggregationLength: 30 } }, [{}]),
  ],
  [
    'one address twice under FRR',
    bgp({}, [{}, { holdTime: 9 }], FRR),
    /^error.*same address/,
    bgp({}, [{}, { holdTime: 9 }]),
  ],
  [
    'an address that the pool avoids',
    reservedFrom({ avoidBuggyIPs: true }, '192.0.2.0'),
    /^error.*avoidBuggyIPs/,
    reservedFrom({ avoidBuggyIPs: true }, '192.0.2.1'),
  ],
  [
    'a pool of other namespaces',
    reservedFrom({ namespaces: ['shop'] }, '192.0.2.1'),
    /^error.*other namespaces/,
    reservedFrom({ namespaces: ['traefik'] }, '192.0.2.1'),
  ],
  ['a class outside the backups', classIn(['db']), /^warning.*out of the backups/, classIn(['db', 'default'])],
  ['a backup job without a target', job('backup'), /^warning.*no backup target/, job('snapshot')],
  ['patches for two forms of configuration', onTalos(), /^error.*same `talosVersion`/, onTalos('1.14')],
])('%s is found', (_, faulty, says, correct) => {
  const [found, control] = [faulty, correct].map((model) => {
    const cluster = new ArgoCdTarget(new GitOpsApp(), 'prod', { secretStore: { name: 'vault' } });
    model(cluster);
    return cluster.findings().map(({ severity, message, fix }) => `${severity}: ${message} ${fix}`);
  });
  expect({ found, control }).toEqual({ found: [expect.stringMatching(says)], control: [] });
});

test('Terraform refuses a range of versions that no lock has resolved', () => {
  expect(() => terraform((cluster) => new Addon(cluster, 'web', { ...CHART, version: '1.2.x' }))).toThrow(
    /keelson lock/,
  );
});

test.each([
  ['longhorn', '1.10.1', '1.12.1', /skips/],
  ['longhorn', '1.12.1', '1.12.0', /downgraded/],
  ['longhorn', '1.11.3', '1.12.1', undefined],
  ['longhorn', '1.10.x', '1.12.1', undefined],
  ['cilium', '1.20.0', '1.18.2', /skips/],
  ['cilium', '1.20.0', '1.19.0', undefined],
  ['traefik', '41.1.0', '41.9.0', undefined],
])('%s from %s to %s is called out as %s', (chart, from, to, says) => {
  expect(unsupportedUpgrade(chart, from, to)).toEqual(says && expect.stringMatching(says));
});

test.each([Traefik, GatewayApi])('a wrong repoUrl of %p is not replaced by the default', (Service) => {
  const cluster = new ArgoCdTarget(new GitOpsApp(), 'prod');
  const service = new Service(cluster, 'it', { repoUrl: 'git://127.0.0.1/mirror' });
  expect([isComplete(service), cluster.findings()]).toMatchObject([false, [{ severity: 'error' }]]);
});
