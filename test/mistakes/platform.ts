import type { Construct } from 'constructs';
import { Longhorn, ManagedSecret, MetalLb, SecretRef, Traefik } from '../../lib';
import { TalosPlatformStack } from '../../stacks';
import { addObject, untyped, type Mistake } from './mistake';

const POOL = { addresses: ['192.0.2.0/28'] };
const ROUTE = { host: 'web.example.com', service: { name: 'web', namespace: 'web', port: 80 } };
const SERVICE = { apiVersion: 'v1', kind: 'Service' };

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

function route(name: string, props: object, says: string): Mistake {
  const make = (cluster: Construct) => {
    new ManagedSecret(cluster, 'cert', { namespace: 'traefik', data: { a: SecretRef.named('a') } });
    new Traefik(cluster, 'traefik').expose('web', { ...ROUTE, ...props });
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
  {
    name: 'two default ingress classes',
    make: (cluster) => ['inner', 'outer'].map((id) => new Traefik(cluster, id)),
    says: 'isDefaultClass to false',
  },
  route('a URL as the host', { host: 'https://web.example.com' }, 'without a scheme'),
  route('a password as the login', { basicAuth: 'admin:admin' }, 'is not a SecretRef'),
  route('a certificate in another namespace', { tls: { secretName: 'cert' } }, 'cannot use Secret traefik/cert'),
  beside('a Service in another namespace', { ...SERVICE, metadata: { name: 'web' } }, 'cannot use Service default/web'),
  beside(
    "the container's port",
    { ...SERVICE, metadata: { name: 'web', namespace: 'web' }, spec: { ports: [{ port: 8080, targetPort: 80 }] } },
    'has no port 80',
  ),
  beside(
    'a Service with two addresses',
    {
      ...SERVICE,
      metadata: { name: 'db', annotations: { 'metallb.io/loadBalancerIPs': '192.0.2.6' } },
      spec: { loadBalancerIP: '192.0.2.6' },
    },
    'has both',
  ),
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
  beside(
    'a middleware by its bare name',
    {
      apiVersion: 'networking.k8s.io/v1',
      kind: 'Ingress',
      metadata: { name: 'a', annotations: { 'traefik.ingress.kubernetes.io/router.middlewares': 'auth' } },
    },
    'NAMESPACE-NAME@kubernetescrd',
  ),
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
  longhorn("Longhorn's own ingress", { values: { ingress: { enabled: true } } }, 'without a login'),
  longhorn('a dashboard on a NodePort', { values: { service: { ui: { type: 'NodePort' } } } }, 'without a login'),
  longhorn('a Talos version as a number', { talosVersion: 1.1 }, 'a Talos version as text'),
  stack('a kubeconfig as a prop', { kubeconfigPath: '/k' }, 'the Terraform variable kubeconfig_path'),
  stack('a Consul address alone', { consul: 'consul.example.com' }, '`consul` is "consul.example.com"'),
  stack('a misspelt existing part', { existing: ['longhorm'] }, 'Did you mean "longhorn"'),
];
