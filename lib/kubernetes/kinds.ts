import { getKey, type TreeMap } from '../values/json';
import { DNS_LABEL, DNS_SUBDOMAIN, FREE_NAME, type Format } from './names';

export interface ObjectMeta {
  readonly name: string;
  readonly namespace?: string;
  readonly labels?: TreeMap;
  readonly annotations?: TreeMap;
  readonly finalizers?: readonly string[];
}

/** A Kubernetes object as plain data. */
export interface KubeObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: ObjectMeta;
  readonly [field: string]: unknown;
}

export const RBAC_GROUP = 'rbac.authorization.k8s.io';

export const SYNC_WAVE = 'argocd.argoproj.io/sync-wave';
export const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';

/** The annotations that make a class the default one. */
export const DEFAULT_INGRESS_CLASS = 'ingressclass.kubernetes.io/is-default-class';
export const DEFAULT_STORAGE_CLASS = 'storageclass.kubernetes.io/is-default-class';

/** An annotation on a binding. It makes the Terraform target write each service account as its user name. */
export const ACCOUNTS_AS_USERS = 'keelson/service-accounts-as-users';

export const BUILT_IN_NAMESPACES = ['default', 'kube-system', 'kube-public', 'kube-node-lease'];

/** The keys that a Secret must have, by its type. */
export const REQUIRED_SECRET_KEYS = new Map([
  ['kubernetes.io/tls', ['tls.crt', 'tls.key']],
  ['kubernetes.io/dockerconfigjson', ['.dockerconfigjson']],
  ['kubernetes.io/dockercfg', ['.dockercfg']],
  ['kubernetes.io/ssh-auth', ['ssh-privatekey']],
]);

const CLUSTER_SCOPED: Readonly<Record<string, readonly string[]>> = {
  '': ['Namespace', 'Node', 'PersistentVolume'],
  [RBAC_GROUP]: ['ClusterRole', 'ClusterRoleBinding'],
  'admissionregistration.k8s.io': [
    'MutatingAdmissionPolicy',
    'MutatingAdmissionPolicyBinding',
    'MutatingWebhookConfiguration',
    'ValidatingAdmissionPolicy',
    'ValidatingAdmissionPolicyBinding',
    'ValidatingWebhookConfiguration',
  ],
  'apiextensions.k8s.io': ['CustomResourceDefinition'],
  'apiregistration.k8s.io': ['APIService'],
  'certificates.k8s.io': ['CertificateSigningRequest'],
  'flowcontrol.apiserver.k8s.io': ['FlowSchema', 'PriorityLevelConfiguration'],
  'networking.k8s.io': ['IngressClass', 'IPAddress', 'ServiceCIDR'],
  'node.k8s.io': ['RuntimeClass'],
  'scheduling.k8s.io': ['PriorityClass'],
  'storage.k8s.io': ['CSIDriver', 'CSINode', 'StorageClass', 'VolumeAttachment', 'VolumeAttributesClass'],
};

// An object's file name and Terraform address hold its namespace, so a kind added here later would move them.
const CUSTOM_CLUSTER_SCOPED: typeof CLUSTER_SCOPED = {
  'addons.in-cloud.io': ['Addon', 'AddonPhase', 'AddonTemplate', 'AddonValue'],
  'cert-manager.io': ['ClusterIssuer'],
  'external-secrets.io': ['ClusterExternalSecret', 'ClusterPushSecret', 'ClusterSecretStore'],
  'gateway.networking.k8s.io': ['GatewayClass'],
  'snapshot.storage.k8s.io': ['VolumeSnapshotClass', 'VolumeSnapshotContent'],
};

const BUILT_IN_GROUPS = new Set([
  ...Object.keys(CLUSTER_SCOPED),
  ...['apps', 'autoscaling', 'batch', 'policy', 'coordination.k8s.io', 'discovery.k8s.io', 'events.k8s.io'],
]);

type Typed = Pick<KubeObject, 'apiVersion' | 'kind'>;

export function groupOf({ apiVersion }: Pick<Typed, 'apiVersion'>): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

/** The kind with its API group, as kubectl takes it: `Secret`, or `Certificate.cert-manager.io`. */
export function qualifiedKind(object: Typed): string {
  const group = groupOf(object);
  return group ? `${object.kind}.${group}` : object.kind;
}

export function isKind(object: Typed, group: string, kind: string): boolean {
  return object.kind === kind && groupOf(object) === group;
}

export function isCrd(object: Typed): boolean {
  return isKind(object, 'apiextensions.k8s.io', 'CustomResourceDefinition');
}

/** Whether the kind needs a CRD. */
export function isCustom(object: Typed): boolean {
  return !BUILT_IN_GROUPS.has(groupOf(object));
}

/** Also returns false for a custom kind whose scope is not listed here. */
export function isClusterScoped(object: Typed): boolean {
  const kinds = getKey(isCustom(object) ? CUSTOM_CLUSTER_SCOPED : CLUSTER_SCOPED, groupOf(object));
  return kinds?.includes(object.kind) === true;
}

const GROUPS_WITH_FREE_NAMES = [RBAC_GROUP, 'apiregistration.k8s.io', 'certificates.k8s.io', 'policy'];
const KINDS_WITH_FREE_NAMES = ['Event', 'IPAddress', 'LeaseCandidate'];

/** The format of an object's name. The rules of a few kinds, such as CronJob, narrow it further. */
export function nameFormatOf(type: Typed): Format {
  if (GROUPS_WITH_FREE_NAMES.includes(groupOf(type))) return FREE_NAME;
  if (KINDS_WITH_FREE_NAMES.includes(type.kind) && !isCustom(type)) return FREE_NAME;
  return isKind(type, '', 'Namespace') || isKind(type, '', 'Service') ? DNS_LABEL : DNS_SUBDOMAIN;
}

/** An object's identity in a cluster: its group, kind, namespace and name, but not its API version. */
export function identityOf(object: Typed & Pick<KubeObject, 'metadata'>): string {
  return `${groupOf(object)}/${object.kind}/${object.metadata.namespace ?? ''}/${object.metadata.name}`;
}

export function titleOf({ kind, metadata }: Pick<KubeObject, 'kind' | 'metadata'>): string {
  return `${kind} ${metadata.namespace ? `${metadata.namespace}/` : ''}${metadata.name}`;
}

/** The fields that the `metadata` of any object may have. */
export const METADATA =
  `name generateName namespace labels annotations finalizers ownerReferences uid resourceVersion generation
  creationTimestamp deletionTimestamp deletionGracePeriodSeconds managedFields selfLink`.split(/\s+/);
