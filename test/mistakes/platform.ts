import { Construct } from 'constructs';
import { Condition, Longhorn, ManagedSecret, MetalLb, SecretRef, Traefik } from '../../lib';
import { TalosPlatformStack } from '../../stacks';
import { addObject, untyped, type Mistake, type NearMiss } from './mistake';

const POOL = { addresses: ['192.0.2.0/28'] };
const ROUTE = { host: 'web.example.com', service: { name: 'web', namespace: 'web', port: 80 } };
const SERVICE = { apiVersion: 'v1', kind: 'Service' };
const DASHBOARD = { name: 'longhorn-frontend', namespace: 'longhorn-system', port: 80 };
const ADDRESS = { 'metallb.io/loadBalancerIPs': '192.0.2.6' };
const SHARED = { ...ADDRESS, 'metallb.io/allow-shared-ip': 'dns' };
const RESOLVER = { tls: { certResolver: 'le' } };
const RESOLVERS = { certificatesResolvers: { le: { acme: { storage: '/data/acme.json' } } } };
const SAFE_NAMING = { providers: { kubernetesCRD: { safeNaming: true } } };
const USERS = SecretRef.named('users');
const when = [Condition.crdExists('certificates.cert-manager.io')];
const later = (values: object): object => ({ when, values });
const dataPath = (defaultDataPath: string) => ({ values: { defaultSettings: { defaultDataPath } } });
const deletionFlag = (deletingConfirmationFlag: boolean) => ({
  values: { defaultSettings: { deletingConfirmationFlag } },
});

function traefik(name: string, props: object, says: string): Mistake {
  const make = (cluster: Construct) =>
    new Traefik(cluster, 'traefik', { address: new MetalLb(cluster, 'lb', POOL).reserve('192.0.2.5'), ...props });
  return { name, says, make };
}

/** A route and a MetalLB, with one more object beside them. */
function beside(name: string, object: object, says: string): Mistake {
  const make = (cluster: Construct) => {
    new MetalLb(cluster, 'lb', POOL);
    new Traefik(cluster, 'traefik').expose('web', ROUTE);
    addObject(cluster, object);
  };
  return { name, says, make };
}

type Make = NearMiss['make'];

function routeWith(props: object, values: object = {}, layer?: object): Make {
  return (cluster) => {
    const traefik = new Traefik(cluster, 'traefik', { values });
    if (layer) traefik.addLayer('more', layer);
    traefik.expose('web', { ...ROUTE, ...props });
  };
}

function route(name: string, props: object, says: string, values?: object, layer?: object): Mistake {
  return { name, says, make: routeWith(props, values, layer) };
}

/** What it makes, and objects beside that. */
function withObjects(make: Make, ...objects: object[]): Make {
  return (cluster) => {
    make(cluster);
    objects.forEach((object, index) => addObject(new Construct(cluster, `own-${index}`), object));
  };
}

function metalLbWith(props: object = {}): Make {
  return (cluster) => new MetalLb(cluster, 'lb', { ...POOL, ...props });
}

function metalLb(name: string, props: object, says: string, ...objects: object[]): Mistake {
  return { name, says, make: withObjects(metalLbWith(props), ...objects) };
}

function loadBalancer(annotations: object, spec: object = {}, name = 'db'): object {
  return {
    ...SERVICE,
    metadata: { name, annotations },
    spec: { type: 'LoadBalancer', ports: [{ port: 80 }], ...spec },
  };
}

function ingressWith(middlewares: string): object {
  const annotations = { 'traefik.ingress.kubernetes.io/router.middlewares': middlewares };
  const spec = { rules: [{ host: 'a.example.com' }] };
  return { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', metadata: { name: 'a', annotations }, spec };
}

function toDashboard(name: string, service: object, says: string): Mistake {
  const make: Make = (cluster) => {
    Longhorn.existing(cluster, 'longhorn');
    routeWith({ tls: true, service: { ...DASHBOARD, ...service } })(cluster);
  };
  return { name, says, make };
}

function longhorn(name: string, props: object, says: string): Mistake {
  return { name, says, make: (cluster) => new Longhorn(cluster, 'longhorn', props) };
}

function stack(name: string, props: unknown, says: string): Mistake {
  return { name, says, under: ['terraform'], make: (_, app) => new TalosPlatformStack(app, 'talos', untyped(props)) };
}

export const mistakes: Mistake[] = [
  traefik("Traefik's own version", { version: '3.5.0' }, 'not the version of Traefik itself'),
  traefik('an address as text', { address: '192.0.2.5' }, 'metallb.reserve('),
  traefik('a key that moved', { values: { service: { type: 'LoadBalancer' } } }, 'it is service.spec.type'),
  traefik('a dotted key', { values: { 'deployment.replicas': 1 } }, '{ deployment: { replicas: ... } }'),
  traefik('wiped annotations', { values: { service: { annotations: null } } }, 'would not get its reserved address'),
  traefik('a second address', { values: { service: { spec: { loadBalancerIP: '192.0.2.5' } } } }, 'has both'),
  traefik('braces in extraObjects', { values: { extraObjects: [{ data: { a: '{{ $labels.a }}' } }] } }, 'evaluates'),
  traefik('a Secret in extraObjects', { values: { extraObjects: [{ kind: 'Secret', data: {} }] } }, 'ManagedSecret'),
  traefik('a misspelt key', { values: { deploymnt: {} } }, 'Did you mean "deployment"?'),
  traefik("Traefik 2's key for resolvers", { values: { certResolvers: {} } }, '"certResolvers", which is not'),
  traefik("another chart's key", { values: { replicaCount: 3 } }, '"replicaCount", which is not a top-level key'),
  traefik('a key that was dropped', { values: { globalArguments: [] } }, '"globalArguments", which is not'),
  traefik("an umbrella chart's values", { version: '37.4.0', values: { traefik: {} } }, 'Move what is under it'),
  traefik('safeNaming before it exists', { version: '41.2.0', values: SAFE_NAMING }, 'use chart 41.3.0'),
  traefik('another class of balancer', { values: { service: { spec: { loadBalancerClass: 'a' } } } }, 'ignores it'),
  {
    name: 'an address outside the pool in values',
    make(cluster) {
      metalLbWith()(cluster);
      new Traefik(cluster, 'traefik', { values: { service: { spec: { loadBalancerIP: '192.0.2.99' } } } });
    },
    says: 'address 192.0.2.99 is outside',
  },
  {
    name: "Traefik's reservation on a second Service",
    make(cluster) {
      const address = new MetalLb(cluster, 'lb', POOL).reserve('192.0.2.5');
      new Traefik(cluster, 'traefik', { address });
      addObject(cluster, loadBalancer(address.annotations));
    },
    says: /is already that of prod.*traefik/,
  },
  {
    name: 'two ingress classes of one name',
    make: (cluster) =>
      ['inner', 'outer'].map((id) => new Traefik(cluster, id, { values: { ingressClass: { name: 'a' } } })),
    says: 'duplicate IngressClass a',
  },
  {
    name: 'two default ingress classes',
    make: (cluster) => ['inner', 'outer'].map((id) => new Traefik(cluster, id)),
    says: 'isDefaultClass to false',
  },
  route('a URL as the host', { host: 'https://web.example.com' }, 'without a scheme'),
  route('a password as the login', { basicAuth: 'admin:admin' }, 'is not a SecretRef'),
  {
    name: 'a certificate in another namespace',
    make(cluster) {
      new ManagedSecret(cluster, 'cert', { namespace: 'traefik', data: { a: SecretRef.named('a') } });
      routeWith({ tls: { secretName: 'cert' } })(cluster);
    },
    says: 'cannot use Secret traefik/cert',
  },
  route('a resolver that nothing defines', RESOLVER, 'Add certificatesResolvers.le'),
  route('a misspelt resolver', { tls: { certResolver: 'LE' } }, 'Did you mean "le"?', RESOLVERS),
  route('a certificate whose name is not set', { tls: { secretName: undefined } }, '`tls` has no `secretName`'),
  route('a login as base64', { basicAuth: USERS.base64() }, 'Remove `.base64()`'),
  route('a literal login beside a secret', { basicAuth: `${String(USERS)}\nbob:pw` }, 'has a literal login'),
  route('a namespace that Traefik does not watch', {}, 'namespaces lacks "web"', {
    providers: { kubernetesIngress: { namespaces: ['shop'] } },
  }),
  route('middlewares where Traefik does not look', { tls: true }, 'kubernetesCRD.namespaces lacks "web"', {
    providers: { kubernetesCRD: { namespaces: ['traefik'] } },
  }),
  route('namespaced rights', {}, 'cannot read ingress classes', { rbac: { namespaced: true } }),
  route('TLS without its entry point', { tls: true }, 'removes ports.websecure', { ports: { websecure: null } }),
  route('a class that changes later', {}, 'routes cannot follow', {}, later({ ingressClass: { name: 'edge' } })),
  route(
    'a provider that goes later',
    {},
    'kubernetesIngress off',
    {},
    later({ providers: { kubernetesIngress: { enabled: false } } }),
  ),
  {
    name: 'a middleware without its namespace',
    make: withObjects(routeWith({ tls: true }), ingressWith('web-redirect@kubernetescrd')),
    says: 'Did you mean "web-web-redirect@kubernetescrd"?',
  },
  {
    name: 'a middleware by its name from before safeNaming',
    make: withObjects(routeWith({ tls: true }, SAFE_NAMING), ingressWith('web-web-redirect@kubernetescrd')),
    says: 'Did you mean "web_web-redirect@kubernetescrd"?',
  },
  beside('a Service in another namespace', { ...SERVICE, metadata: { name: 'web' } }, 'cannot use Service default/web'),
  beside(
    "the container's port",
    { ...SERVICE, metadata: { name: 'web', namespace: 'web' }, spec: { ports: [{ port: 8080, targetPort: 80 }] } },
    'has no port 80',
  ),
  beside('a Service with two addresses', loadBalancer(ADDRESS, { loadBalancerIP: '192.0.2.6' }), 'has both'),
  beside(
    'a Middleware in another namespace',
    {
      apiVersion: 'traefik.io/v1alpha1',
      kind: 'IngressRoute',
      metadata: { name: 'a', namespace: 'web' },
      spec: { routes: [{ middlewares: [{ name: 'auth', namespace: 'traefik' }] }] },
    },
    'refers to traefik/auth',
  ),
  beside('a middleware by its bare name', ingressWith('auth'), 'NAMESPACE-NAME@kubernetescrd'),
  beside("Traefik 2's API group", { apiVersion: 'traefik.containo.us/v1alpha1', kind: 'Middleware' }, 'traefik.io/'),
  beside(
    'a pool without an advertisement',
    { apiVersion: 'metallb.io/v1beta1', kind: 'IPAddressPool', spec: { addresses: ['198.51.100.0/28'] } },
    'has no advertisement',
  ),
  {
    name: 'an address outside the pool',
    make: (cluster) => new MetalLb(cluster, 'lb', POOL).reserve('192.0.2.30'),
    says: 'outside MetalLB pool',
  },
  {
    name: 'an address as a pool',
    make: (cluster) => new MetalLb(cluster, 'lb', { addresses: ['192.0.2.1'] }),
    says: 'not a range',
  },
  metalLb('an unreserved address outside the pool', { addresses: ['192.0.2.0/30'] }, 'outside', loadBalancer(ADDRESS)),
  metalLb(
    'an address for a ClusterIP',
    {},
    'would get none as a ClusterIP',
    loadBalancer(ADDRESS, { type: undefined }),
  ),
  metalLb('a misspelt pool', {}, 'Did you mean "default"?', loadBalancer({ 'metallb.io/address-pool': 'defalt' })),
  metalLb('the new annotation for an old chart', { version: '0.14.8' }, 'before 0.14.9 ignores', loadBalancer(ADDRESS)),
  metalLb(
    "a Service without MetalLB's class",
    { values: { loadBalancerClass: 'a' } },
    'has no loadBalancerClass',
    loadBalancer(ADDRESS),
  ),
  metalLb('a chart from before pools', { version: '0.12.x' }, 'has no IPAddressPool'),
  metalLb('pools in values', { values: { configInline: { 'address-pools': [] } } }, 'refuses configInline'),
  metalLb(
    'both BGP back ends',
    { values: { speaker: { frr: { enabled: true } }, frrk8s: { enabled: true } } },
    'refuses speaker.frr',
  ),
  metalLb("a misspelt key of MetalLB's", { values: { speakers: {} } }, 'Did you mean "speaker"?'),
  {
    name: 'two interfaces as one',
    make: (cluster) => new MetalLb(cluster, 'lb').addPool('a', { ...POOL, interfaces: ['eth0,eth1'] }),
    says: 'one network interface',
  },
  {
    name: 'a word as the version of an existing MetalLB',
    make: (cluster) => MetalLb.existing(cluster, 'lb', { version: 'old' }),
    says: 'a version such as',
  },
  ...[MetalLb, Longhorn].flatMap((type): Mistake[] => [
    {
      name: `${type.name} twice`,
      make: (cluster) => ['a', 'b'].map((id) => new type(cluster, id, { namespace: id })),
      says: 'only one release can own its CRDs',
    },
    {
      name: `a layer for an existing ${type.name}`,
      make: (cluster) => (untyped(type.existing(cluster, 'a')) as Longhorn).addLayer('a', { values: {} }),
      says: '`addLayer` cannot change what someone else installed',
    },
  ]),
  {
    name: 'a pool for an existing MetalLB',
    make: (cluster) => (untyped(MetalLb.existing(cluster, 'lb')) as MetalLb).addPool('a', POOL),
    says: '`addPool` cannot change what someone else installed',
  },
  toDashboard('a plain route to the dashboard', {}, 'without a login'),
  toDashboard("the dashboard's container port", { port: 8000 }, 'longhorn-system/longhorn-frontend, port 80'),
  toDashboard('the dashboard in another namespace', { namespace: 'longhorn' }, "misses Longhorn's dashboard"),
  longhorn("Longhorn's own HTTPRoute", { values: { httproute: { enabled: true } } }, 'without a login'),
  longhorn('a Talos version that was a number', { talosVersion: String(1.1) }, 'Write "1.10" in quotes'),
  longhorn("Kubernetes's version as Talos's", { talosVersion: 'v1.31.4' }, 'a version of Kubernetes'),
  longhorn('a device as the disk selector', { diskSelector: '/dev/sdb' }, 'disk.dev_path =='),
  longhorn('an assignment as the disk selector', { diskSelector: 'disk.transport = "nvme"' }, 'Talos disk selector'),
  longhorn('a data path outside /var', { talosVersion: '1.10', ...dataPath('/mnt/data') }, 'read-only on Talos'),
  longhorn('the deletion flag alone', deletionFlag(true), '`allowDeletion` is false'),
  longhorn('deletion without its flag', { allowDeletion: true, ...deletionFlag(false) }, '`allowDeletion` is true'),
  longhorn('a namespace in values', { values: { namespaceOverride: 'storage' } }, 'set `namespace`'),
  longhorn("a misspelt key of Longhorn's", { values: { defaultSetting: {} } }, 'Did you mean "defaultSettings"?'),
  {
    ...longhorn('the pre-upgrade hook', { values: { preUpgradeChecker: { jobEnabled: true } } }, 'would hang'),
    under: ['argocd', 'operator'],
  },
  {
    name: 'a data path that changes later',
    make: (cluster) => new Longhorn(cluster, 'longhorn').addLayer('a', { when, ...dataPath('/var/mnt/fast') }),
    says: 'the Talos machine patch mounts /var/mnt/longhorn',
  },
  longhorn("Longhorn's own ingress", { values: { ingress: { enabled: true } } }, 'without a login'),
  longhorn('a dashboard on a NodePort', { values: { service: { ui: { type: 'NodePort' } } } }, 'without a login'),
  longhorn('a Talos version as a number', { talosVersion: 1.1 }, 'a Talos version as text'),
  stack('a kubeconfig as a prop', { kubeconfigPath: '/k' }, 'the Terraform variable kubeconfig_path'),
  stack('a Consul address alone', { consul: 'consul.example.com' }, '`consul` is "consul.example.com"'),
  stack('a misspelt existing part', { existing: ['longhorm'] }, 'Did you mean "longhorn"'),
];

const traefikWith =
  (props: object): Make =>
  (cluster) =>
    new Traefik(cluster, 'traefik', props);
const longhornWith =
  (props: object): Make =>
  (cluster) =>
    new Longhorn(cluster, 'longhorn', props);

export const nearMisses: NearMiss[] = [
  { name: 'a resolver in values', make: routeWith(RESOLVER, RESOLVERS), warns: 'each replica' },
  { name: 'a resolver in a template', make: routeWith(RESOLVER, {}, { template: JSON.stringify(RESOLVERS, null, 1) }) },
  {
    name: 'a resolver in arguments',
    make: routeWith(RESOLVER, { additionalArguments: ['--certificatesResolvers.le.acme.tlsChallenge=true'] }),
    warns: 'each replica',
  },
  {
    name: 'a resolver in the environment',
    make: routeWith(RESOLVER, { env: [{ name: 'TRAEFIK_CERTIFICATESRESOLVERS_LE_ACME_EMAIL', value: 'a' }] }),
    warns: 'each replica',
  },
  { name: 'a resolver in a file', make: routeWith(RESOLVER, { additionalArguments: ['--configFile=/a.yaml'] }) },
  { name: 'HTTPS alone', make: routeWith({ tls: true }, { ports: { web: null } }) },
  { name: 'a watched namespace', make: routeWith({}, { providers: { kubernetesIngress: { namespaces: ['web'] } } }) },
  {
    name: 'no ingress class',
    make: routeWith({}, { ingressClass: { enabled: false } }),
    warns: 'IngressClass "traefik"',
  },
  {
    name: "an ingress class of one's own",
    make: withObjects(routeWith({}, { ingressClass: { enabled: false } }), {
      apiVersion: 'networking.k8s.io/v1',
      kind: 'IngressClass',
      spec: { controller: 'example.com/ingress' },
      metadata: { name: 'traefik' },
    }),
  },
  {
    name: 'middlewares from the target and from elsewhere',
    make: withObjects(routeWith({ tls: true }), ingressWith('web-web-redirect@kubernetescrd, sso@file')),
  },
  { name: 'a key that an older chart has', make: traefikWith({ version: '35.4.0', values: { globalArguments: [] } }) },
  {
    name: 'an own key for an open chart',
    make: traefikWith({ version: '38.0.2', values: { site: 1 } }),
    warns: '"site"',
  },
  { name: 'a key of a later chart', make: traefikWith({ version: '41.9.0', values: { site: 1 } }), warns: '"site"' },
  { name: 'other pod labels', make: traefikWith({ values: { instanceLabelOverride: 'a' } }), warns: 'does not spread' },
  {
    name: 'a reserved address for a NodePort',
    make(cluster) {
      const address = MetalLb.existing(cluster, 'lb').reserve('192.0.2.5');
      new Traefik(cluster, 'traefik', { address, values: { service: { spec: { type: 'NodePort' } } } });
    },
    warns: 'makes the Service a NodePort',
  },
  { name: 'a pool of a network address', make: metalLbWith({ addresses: ['192.0.2.0/32'] }), warns: 'is one address' },
  { name: 'a host with its mask', make: metalLbWith({ addresses: ['192.0.2.9/24'] }), warns: 'is the whole network' },
  { name: 'no speaker', make: metalLbWith({ values: { speaker: { enabled: false } } }), warns: 'announces no address' },
  { name: 'no pool yet', make: withObjects(metalLbWith({ addresses: undefined }), loadBalancer({})), warns: 'Pending' },
  { name: 'a shared address', make: withObjects(metalLbWith(), loadBalancer(SHARED), loadBalancer(SHARED, {}, 'udp')) },
  {
    name: "another balancer's Service",
    make: withObjects(metalLbWith(), loadBalancer({}, { loadBalancerClass: 'a', loadBalancerIP: '198.51.100.1' })),
  },
  {
    name: 'any address from an existing MetalLB',
    make: withObjects((cluster) => MetalLb.existing(cluster, 'lb'), loadBalancer(ADDRESS)),
  },
  { name: 'a long disk selector', make: longhornWith({ diskSelector: `disk.size >= 1u * TB && disk.model != 'a=b'` }) },
  { name: 'a data path for other nodes', make: longhornWith(dataPath('/mnt/data')), warns: 'read-only on Talos' },
  { name: 'a data path inside a volume', make: longhornWith(dataPath('/var/mnt/a/b')), warns: 'provisions no volume' },
  {
    name: 'the pre-upgrade hook for Helm alone',
    make: (cluster) =>
      new Longhorn(cluster, 'longhorn').addLayer('a', {
        installer: 'helm',
        values: { preUpgradeChecker: { jobEnabled: true } },
      }),
  },
];
