// Small valid manifests, for tests of references and order.
import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';

type Loose = ReturnType<typeof JSON.parse>;

export const WAVE = 'argocd.argoproj.io/sync-wave';

/** `place` is NAME or NAMESPACE/NAME. */
export function manifest(apiVersion: string, kind: string, place: string, { metadata, ...body }: Loose = {}): Loose {
  const [name, namespace] = place.split('/').reverse();
  return { apiVersion, kind, metadata: { name, ...(namespace && { namespace }), ...metadata }, ...body };
}

export function annotate(object: Loose, annotations: Record<string, string>): Loose {
  return {
    ...object,
    metadata: { ...object.metadata, annotations: { ...object.metadata.annotations, ...annotations } },
  };
}

export const inWave = (wave: number, object: Loose) => annotate(object, { [WAVE]: String(wave) });

/** Adds a manifest to a model, under the id KIND-NAME. */
export const add = (scope: Construct, object: Loose) =>
  new ApiObject(scope, `${object.kind}-${object.metadata.name}`, object);

function template(place: string, { container, ...pod }: Loose) {
  const containers = [{ name: 'main', image: 'example.com/app:1', ...container }];
  return { metadata: { labels: { app: place.split('/').at(-1) } }, spec: { containers, ...pod } };
}

export function deployment(place: string, pod: Loose = {}, spec: Loose = {}): Loose {
  const own = template(place, pod);
  return manifest('apps/v1', 'Deployment', place, {
    spec: { selector: { matchLabels: own.metadata.labels }, template: own, ...spec },
  });
}

export const job = (place: string, pod: Loose = {}) =>
  manifest('batch/v1', 'Job', place, { spec: { template: template(place, { restartPolicy: 'Never', ...pod }) } });

export const cronJob = (place: string, pod: Loose = {}) =>
  manifest('batch/v1', 'CronJob', place, { spec: { schedule: '@daily', jobTemplate: { spec: job(place, pod).spec } } });

/** The part of a pod that mounts these volume sources. */
export function mounting(...sources: object[]): Loose {
  const volumeMounts = sources.map((_, index) => ({ name: `v${index}`, mountPath: `/v${index}` }));
  return { container: { volumeMounts }, volumes: sources.map((source, index) => ({ name: `v${index}`, ...source })) };
}

export const ofSecret = (secretName: string) => ({ secret: { secretName } });
export const ofClaim = (claimName: string) => ({ persistentVolumeClaim: { claimName } });

export const claim = (place: string, storageClassName?: string) =>
  manifest('v1', 'PersistentVolumeClaim', place, {
    spec: { storageClassName, accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  });

export const storageClass = (name: string, volumeBindingMode = 'Immediate', provisioner = 'example.com/disks') =>
  manifest('storage.k8s.io/v1', 'StorageClass', name, { provisioner, volumeBindingMode });

export const service = (place: string, spec: Loose = {}) =>
  manifest('v1', 'Service', place, { spec: { ports: [{ port: 80 }], ...spec } });

export const ingress = (place: string, spec: Loose = {}, backend = 'web') =>
  manifest('networking.k8s.io/v1', 'Ingress', place, {
    spec: { defaultBackend: { service: { name: backend, port: { number: 80 } } }, ...spec },
  });

export const ingressClass = (name: string) =>
  manifest('networking.k8s.io/v1', 'IngressClass', name, { spec: { controller: 'example.com/ingress' } });

export const pool = (place: string) =>
  manifest('metallb.io/v1beta1', 'IPAddressPool', place, { spec: { addresses: ['192.0.2.16/28'] } });

export const project = (name: string) =>
  manifest('argoproj.io/v1alpha1', 'AppProject', `argocd/${name}`, {
    spec: { sourceRepos: ['*'], destinations: [{ server: '*', namespace: '*' }] },
  });

/** A SecretStore, which logs in with a token from the Secret `token` if that is given. */
export function store(place: string, token?: string): Loose {
  const auth = token && { tokenSecretRef: { name: token, key: 'token' } };
  const spec = { provider: { vault: { server: 'https://vault.example.com', auth } } };
  return manifest('external-secrets.io/v1', place.includes('/') ? 'SecretStore' : 'ClusterSecretStore', place, {
    spec,
  });
}

export const externalSecret = (place: string, storeName: string, target?: object) =>
  manifest('external-secrets.io/v1', 'ExternalSecret', place, {
    spec: { secretStoreRef: { name: storeName }, target, dataFrom: [{ extract: { key: 'app' } }] },
  });

export const issuer = (place: string, spec: object = { selfSigned: {} }) =>
  manifest('cert-manager.io/v1', place.includes('/') ? 'Issuer' : 'ClusterIssuer', place, { spec });

/** A Certificate whose Secret has its name. */
export const certificate = (place: string, issuerName: string, kind?: string) =>
  manifest('cert-manager.io/v1', 'Certificate', place, {
    spec: { secretName: place.split('/').at(-1), dnsNames: ['a.example.com'], issuerRef: { name: issuerName, kind } },
  });
