// Which fields name which kind. A row says only what the kind's controller does; readiness/table.ts says who waits.
import { OPERATOR_GROUP } from '../../operator/types';
import { getPath, listAt } from '../../values/json';
import { DEFAULT_INGRESS_CLASS, DEFAULT_STORAGE_CLASS, RBAC_GROUP, type KubeObject } from '../kinds';
import { POD_TEMPLATES } from '../pod-templates';
import { ARGO_CD_REFERENCES } from './argo-cd';
import { FLUX_REFERENCES } from './flux';
import { below, DEGRADED, HARMLESS, IF_DEFINED, makes, names, of, ONLY_THE_NAME, TOGETHER } from './rows';
import type { Options, Row } from './rows';
import { ANY_KIND, ANY_NAMESPACE, CLAIM, UNNAMED, type ReferenceRow } from './types';

const STORAGE_CLASS = 'StorageClass.storage.k8s.io';
const INGRESS_CLASS = 'IngressClass.networking.k8s.io';
const POOL = 'IPAddressPool.metallb.io';
const MIDDLEWARE = 'Middleware.traefik.io';
const GATEWAY = 'Gateway.gateway.networking.k8s.io';
const INGRESS = 'Ingress.networking.k8s.io';
const ISSUER = 'Issuer.cert-manager.io';
const CLUSTER_ISSUER = 'ClusterIssuer.cert-manager.io';
const STORES = ['SecretStore.external-secrets.io', 'ClusterSecretStore.external-secrets.io'];

const annotation = (key: string): string => `metadata.annotations["${key}"]`;
const annotated = (object: KubeObject, key: string): unknown => getPath(object, 'metadata', 'annotations', key);
const orDefault: Options = { toNames: (text) => [text ?? UNNAMED] };
const isDefault = (key: string, kind: string): Row =>
  makes(annotation(key), kind, { toNames: (text) => (text === 'true' ? [UNNAMED] : []) });

const CLAIM_SPEC = [
  names('storageClassName', STORAGE_CLASS, orDefault, { when: (_, spec) => !spec.volumeName }),
  names('volumeName', 'PersistentVolume'),
  ...['dataSource.name', 'dataSourceRef.name'].map((field) =>
    names(field, ['VolumeSnapshot.snapshot.storage.k8s.io', CLAIM]),
  ),
];

const CONTAINER = [
  names('env[].valueFrom.secretKeyRef.name', 'Secret'),
  names('env[].valueFrom.configMapKeyRef.name', 'ConfigMap'),
  names('envFrom[].secretRef.name', 'Secret'),
  names('envFrom[].configMapRef.name', 'ConfigMap'),
];

const POD_SPEC = [
  ...below('containers[]', CONTAINER),
  ...below('initContainers[]', CONTAINER),
  ...below('volumes[]', [
    names('secret.secretName', 'Secret'),
    names('configMap.name', 'ConfigMap'),
    names('projected.sources[].secret.name', 'Secret'),
    names('projected.sources[].configMap.name', 'ConfigMap'),
    names('csi.nodePublishSecretRef.name', 'Secret'),
    names('persistentVolumeClaim.claimName', CLAIM, TOGETHER),
    ...below('ephemeral.volumeClaimTemplate.spec', CLAIM_SPEC),
  ]),
  // The image may be public, or the node may have credentials.
  names('imagePullSecrets[].name', 'Secret', HARMLESS),
  names('serviceAccountName', 'ServiceAccount', {
    toNames: (text, _, { serviceAccount }) => [text || String(serviceAccount || 'default')],
  }),
  names('priorityClassName', 'PriorityClass.scheduling.k8s.io'),
  names('runtimeClassName', 'RuntimeClass.node.k8s.io'),
];

function claimsOfReplicas(template: string | undefined, set: KubeObject): string[] {
  const length = Math.min(Number(getPath(set, 'spec', 'replicas') ?? 1), 100);
  return Array.from({ length }, (_, ordinal) => `${template}-${set.metadata.name}-${ordinal}`);
}

/** A server's URL may name a Service of the cluster, as https://vault.vault.svc:8200 does. */
const IN_URL: Options = {
  callsService: true,
  toNames(url) {
    const [, name, namespace] = /^\w+:\/\/([-\w]+)\.([-\w]+)(\.svc[.\w]*)?([:/]|$)/.exec(url ?? '') ?? [];
    return name ? [`${namespace}/${name}`] : [];
  },
};

const POOL_KEYS = ['metallb.io/address-pool', 'metallb.universe.tf/address-pool'];
const namesPool: Options = {
  namespaces: () => [ANY_NAMESPACE],
  toNames: (type, service) =>
    type === 'LoadBalancer' ? [String(POOL_KEYS.map((key) => annotated(service, key)).find(Boolean) ?? UNNAMED)] : [],
};

const BUILT_IN = [
  ...[...POD_TEMPLATES].flatMap(([kind, path]) => of(kind, ...below([...path, 'spec'].join('.'), POD_SPEC))),
  ...of(
    'StatefulSet.apps',
    ...below('spec.volumeClaimTemplates[].spec', CLAIM_SPEC),
    // It takes a claim that exists under the name which it would give its own.
    names('spec.volumeClaimTemplates[].metadata.name', CLAIM, TOGETHER, { toNames: claimsOfReplicas }),
    names('spec.serviceName', 'Service', ONLY_THE_NAME),
  ),
  ...of(
    'HorizontalPodAutoscaler.autoscaling',
    names('spec.scaleTargetRef.name', ['Deployment.apps', 'StatefulSet.apps', 'ReplicaSet.apps'], DEGRADED),
  ),
  ...of(CLAIM, ...below('spec', CLAIM_SPEC)),
  ...of('PersistentVolume', names('spec.claimRef.name', CLAIM, ONLY_THE_NAME)),
  ...of(
    STORAGE_CLASS,
    isDefault(DEFAULT_STORAGE_CLASS, STORAGE_CLASS),
    names('provisioner', 'CSIDriver.storage.k8s.io'),
  ),
  ...of('ServiceAccount', names('imagePullSecrets[].name', 'Secret', HARMLESS)),
  // Kubernetes deletes a token whose account does not exist.
  ...of('Secret', names(annotation('kubernetes.io/service-account.name'), 'ServiceAccount')),
  ...of(
    [`RoleBinding.${RBAC_GROUP}`, `ClusterRoleBinding.${RBAC_GROUP}`],
    names('roleRef.name', [`Role.${RBAC_GROUP}`, `ClusterRole.${RBAC_GROUP}`]),
    // An edge would put the grant behind whatever the account follows, and a broken addon would delay its revocation.
    names('subjects[].name', 'ServiceAccount', ONLY_THE_NAME),
  ),
  ...of(
    'Service',
    names('spec.type', POOL, namesPool, { when: (_, spec) => !spec.loadBalancerClass }),
    // A class may be MetalLB's, or that of another controller.
    names('spec.type', POOL, namesPool, HARMLESS, { when: (_, spec) => Boolean(spec.loadBalancerClass) }),
  ),
  ...of(INGRESS_CLASS, isDefault(DEFAULT_INGRESS_CLASS, INGRESS_CLASS)),
  ...of(
    INGRESS,
    names('spec.ingressClassName', INGRESS_CLASS, {
      toNames: (text, ingress) => [text ?? String(annotated(ingress, 'kubernetes.io/ingress.class') ?? UNNAMED)],
    }),
    names('spec.defaultBackend.service.name', 'Service', HARMLESS),
    names('spec.rules[].http.paths[].backend.service.name', 'Service', HARMLESS),
    names('spec.tls[].secretName', 'Secret', HARMLESS, TOGETHER),
  ),
  ...of('APIService.apiregistration.k8s.io', names('spec.service.name', 'Service', { callsService: true })),
  ...of(
    ['Validating', 'Mutating'].map((type) => `${type}WebhookConfiguration.admissionregistration.k8s.io`),
    // They may share a wave, since many a controller starts only once it has written its certificate into this object.
    names('webhooks[].clientConfig.service.name', 'Service', HARMLESS, { callsService: true }),
  ),
];

const ISSUER_KEYS = { 'cert-manager.io/issuer': ISSUER, 'cert-manager.io/cluster-issuer': CLUSTER_ISSUER };
const hasIssuer: Options = { when: (object) => Object.keys(ISSUER_KEYS).some((key) => annotated(object, key)) };
const withKey: Options = { when: (_, ref) => 'key' in ref };

/** An ACME issuer is ready before its solver can work. Of several solvers, nobody knows which a Certificate will get. */
const ofSolver = (field: string, kind: string, options: Options): Row =>
  names(`spec.acme.solvers[].${field}`, kind, options, {
    passesOn: true,
    when: (issuer, holder) =>
      listAt(issuer, 'spec', 'acme', 'solvers').length === 1 && options.when?.(issuer, holder) !== false,
  });

const solverClass: Options = { toNames: (text, _, ingress) => [text ?? String(ingress.class ?? UNNAMED)] };
const issuerRows = (scope: Options): Row[] => [
  names('spec.ca.secretName', 'Secret', DEGRADED, scope),
  names('spec.acme.externalAccountBinding.keySecretRef.name', 'Secret', DEGRADED, scope),
  names('spec.acme.solvers[].dns01.**.name', 'Secret', HARMLESS, scope, withKey),
  names('spec.acme.solvers[].http01.ingress.ingressClassName', INGRESS_CLASS, HARMLESS, solverClass),
  ofSolver('dns01.**.name', 'Secret', { ...scope, ...withKey }),
  ofSolver('http01.ingress.ingressClassName', INGRESS_CLASS, solverClass),
  names('spec.vault.auth.**.name', 'Secret', DEGRADED, scope, withKey),
  names('spec.vault.server', 'Service', IN_URL),
];

const CERT_MANAGER = [
  ...of(
    'Certificate.cert-manager.io',
    makes('spec.secretName', 'Secret'),
    names('spec.issuerRef.name', [ISSUER, CLUSTER_ISSUER], DEGRADED),
  ),
  ...of(ISSUER, ...issuerRows({})),
  // A ClusterIssuer reads its Secrets from cert-manager's namespace, wherever that is.
  ...of(CLUSTER_ISSUER, ...issuerRows({ namespaces: () => ['cert-manager', ANY_NAMESPACE] })),
  ...Object.entries(ISSUER_KEYS).flatMap(([key, issuer]) =>
    of(
      [INGRESS, GATEWAY],
      names(annotation(key), issuer, HARMLESS),
      names(annotation(key), issuer, { passesOn: true }),
    ),
  ),
  ...of(INGRESS, makes('spec.tls[].secretName', 'Secret', hasIssuer)),
  ...of(GATEWAY, makes('spec.listeners[].tls.certificateRefs[].name', 'Secret', hasIssuer)),
];

/** The rows of an ExternalSecret's spec. `nameOf` gives the name that its Secret has by default. */
function externalSecretRows(spec: string, nameOf: (object: KubeObject) => unknown): Row[] {
  const secretIf = (policies: readonly unknown[]): Options => ({
    toNames(_, object) {
      const target = (key: string): unknown => getPath(object, ...spec.split('.'), 'target', key);
      return policies.includes(target('creationPolicy') ?? 'Owner') ? [String(target('name') || nameOf(object))] : [];
    },
  });
  const rows = below(spec, [
    names('secretStoreRef.name', STORES, DEGRADED),
    names('data[].sourceRef.storeRef.name', STORES, DEGRADED),
    names('dataFrom[].sourceRef.storeRef.name', STORES, DEGRADED),
    names('target.creationPolicy', 'Secret', secretIf(['Merge'])),
    names('target.template.templateFrom[].configMap.name', 'ConfigMap', DEGRADED),
    names('target.template.templateFrom[].secret.name', 'Secret', DEGRADED),
  ]);
  return [makes('metadata.name', 'Secret', secretIf(['Owner', 'Orphan'])), ...rows];
}

const SECRETS = [
  ...of('ExternalSecret.external-secrets.io', ...externalSecretRows('spec', ({ metadata }) => metadata.name)),
  ...of(
    'ClusterExternalSecret.external-secrets.io',
    ...externalSecretRows(
      'spec.externalSecretSpec',
      (all) => getPath(all, 'spec', 'externalSecretName') || all.metadata.name,
    ),
  ),
  ...of(
    'PushSecret.external-secrets.io',
    names('spec.secretStoreRefs[].name', STORES, DEGRADED),
    names('spec.selector.secret.name', 'Secret', DEGRADED),
  ),
  ...of(
    STORES,
    // Every provider has fields of its own for credentials, and all of them are a `name` with a `key`.
    names('spec.provider.**.name', 'Secret', DEGRADED, { when: (_, ref) => 'key' in ref && ref.type !== 'ConfigMap' }),
    names('spec.provider.**.name', 'ConfigMap', DEGRADED, { when: (_, ref) => ref.type === 'ConfigMap' }),
    names('spec.provider.**.serviceAccountRef.name', 'ServiceAccount', DEGRADED),
    ...['server', 'connectHost'].map((key) => names(`spec.provider.**.${key}`, 'Service', IN_URL)),
  ),
  ...of('SealedSecret.bitnami.com', makes('metadata.name', 'Secret')),
  ...of('Cluster.cluster.x-k8s.io', makes('metadata.name', 'Secret', { toNames: (name) => [`${name}-kubeconfig`] })),
];

const TRAEFIK_SERVICES = ['Service', 'TraefikService.traefik.io'];

const GRANT = 'ReferenceGrant.gateway.networking.k8s.io';

/** A reference into another namespace needs a grant there. */
const grantFor = (reference: string): Row =>
  names(`${reference}.namespace`, GRANT, IF_DEFINED, {
    toNames: (other, { kind, metadata: { namespace = 'default' } }) =>
      other && other !== namespace ? [`${other}/for ${kind} in ${namespace}`] : [],
  });

const ROUTING = [
  ...of(POOL, makes('metadata.name', POOL, { toNames: () => [UNNAMED] })),
  ...of(
    ['L2Advertisement.metallb.io', 'BGPAdvertisement.metallb.io'],
    names('spec.ipAddressPools[]', POOL, ONLY_THE_NAME),
  ),
  ...of('BGPAdvertisement.metallb.io', names('spec.peers[]', 'BGPPeer.metallb.io', ONLY_THE_NAME)),
  ...of('BGPPeer.metallb.io', names('spec.passwordSecret.name', 'Secret', HARMLESS)),
  ...of(
    'IngressRoute.traefik.io',
    names('spec.routes[].services[].name', TRAEFIK_SERVICES, HARMLESS),
    names('spec.routes[].middlewares[].name', MIDDLEWARE, HARMLESS),
    names('spec.tls.options.name', 'TLSOption.traefik.io', HARMLESS),
  ),
  ...of(
    ['IngressRoute.traefik.io', 'IngressRouteTCP.traefik.io'],
    names('spec.tls.secretName', 'Secret', HARMLESS, TOGETHER),
  ),
  ...of('TLSStore.traefik.io', names('spec.defaultCertificate.secretName', 'Secret', HARMLESS)),
  ...of(
    ['IngressRouteTCP.traefik.io', 'IngressRouteUDP.traefik.io'],
    names('spec.routes[].services[].name', 'Service', HARMLESS),
  ),
  ...of(
    MIDDLEWARE,
    // An Ingress names a middleware by these, without and with Traefik's `safeNaming`.
    makes('metadata.name', MIDDLEWARE, {
      toNames: (name, { metadata: { namespace = 'default' } }) =>
        [`${namespace}-${name}`.replace(/[^a-z0-9]+/g, '-'), `${namespace}_${name}`].map((id) => `${id}@kubernetescrd`),
    }),
    names('spec.basicAuth.secret', 'Secret', HARMLESS),
    names('spec.digestAuth.secret', 'Secret', HARMLESS),
    names('spec.chain.middlewares[].name', MIDDLEWARE, HARMLESS),
  ),
  ...of(
    INGRESS,
    names(annotation('traefik.ingress.kubernetes.io/router.middlewares'), MIDDLEWARE, HARMLESS, {
      namespaces: () => [ANY_NAMESPACE],
      toNames: (text) => text?.split(',').map((name) => name.trim()) ?? [],
    }),
  ),
  ...of(
    GATEWAY,
    names('spec.gatewayClassName', 'GatewayClass.gateway.networking.k8s.io'),
    // Most controllers accept a Gateway once its Service has an address.
    names('spec.gatewayClassName', POOL, HARMLESS, { namespaces: () => [ANY_NAMESPACE], toNames: () => [UNNAMED] }),
    names('spec.listeners[].tls.certificateRefs[].name', 'Secret', DEGRADED, TOGETHER),
    grantFor('spec.listeners[].tls.certificateRefs[]'),
  ),
  ...of(
    ['HTTPRoute', 'GRPCRoute'].map((kind) => `${kind}.gateway.networking.k8s.io`),
    names('spec.parentRefs[].name', GATEWAY),
    names('spec.rules[].backendRefs[].name', 'Service', DEGRADED),
    names('spec.rules[].filters[].extensionRef.name', MIDDLEWARE, DEGRADED),
    grantFor('spec.rules[].backendRefs[]'),
  ),
  ...of(
    GRANT,
    makes('spec.from[].namespace', GRANT, {
      toNames: (namespace, _, { kind }) => [`for ${String(kind)} in ${namespace}`],
    }),
  ),
];

// The simulation of the operator follows what one Addon reads of another.
const outsideOperator: Options = { when: (_, { apiVersion }) => !String(apiVersion).startsWith(OPERATOR_GROUP) };

export const REFERENCES: readonly ReferenceRow[] = [
  ...BUILT_IN,
  ...CERT_MANAGER,
  ...SECRETS,
  ...ROUTING,
  ...ARGO_CD_REFERENCES,
  ...FLUX_REFERENCES,
  ...of(
    `Addon.${OPERATOR_GROUP}`,
    names('spec.initDependencies[].criteria[].source.name', ANY_KIND, outsideOperator),
    names('spec.valuesSources[].sourceRef.name', ANY_KIND, outsideOperator),
  ),
];

/**
 * For an addon's values, and for custom resources that no row knows: text below such a key is taken for a name, if the
 * model has an object of that name. A guess only orders, and raises nothing.
 */
export const GUESSES: readonly (Options & { readonly key: RegExp; readonly names: string })[] = [
  { key: /secret|credential/i, names: 'Secret', ...HARMLESS, ...TOGETHER },
  { key: /claim|pvc/i, names: CLAIM, ...HARMLESS, ...TOGETHER },
  { key: /configmap/i, names: 'ConfigMap', ...HARMLESS },
  { key: /serviceaccount/i, names: 'ServiceAccount', ...HARMLESS },
  { key: /storageclass/i, names: STORAGE_CLASS, ...HARMLESS },
];

/** The objects that a cluster or Argo CD creates by itself, by kind. Nothing has to wait for them. */
export const ALWAYS_THERE: Readonly<Record<string, readonly string[]>> = {
  AppProject: ['default'],
  ClusterRole: ['view', 'edit', 'admin', 'cluster-admin'],
  ConfigMap: ['kube-root-ca.crt'],
  ServiceAccount: ['default'],
};
