// What each installer waits for before it goes on. A kind that is not listed is done as soon as it is applied.
import { getPath } from '../../values/json';
import { qualifiedKind, type KubeObject } from '../kinds';

export interface Readiness {
  /** Completes "waits until the object ...". */
  readonly until: string;
  /** Whether an Argo CD sync wave waits for it, with keelson's health checks. */
  readonly argocd: boolean | ((object: KubeObject) => boolean);
  /**
   * Set if Helm can wait for it, and says when the Terraform target lets it. With `declared`, that is when something
   * depends on the object. `never` is for objects that may in turn need what follows them.
   */
  readonly helm?: 'always' | 'declared' | 'never';
  /** Set if a health check of Flux has to wait for its condition `Ready`. Flux knows by itself what Helm waits for. */
  readonly flux?: 'Ready condition';
  readonly when?: (object: KubeObject) => boolean;
}

const inGroup = (group: string, ...kinds: string[]): string[] => kinds.map((kind) => `${kind}.${group}`);
const ROLLED_OUT = 'has finished its rollout';
const AT_ONCE: unknown[] = [undefined, 'ClusterIP', 'NodePort', 'ExternalName'];

const rollsByItself = (set: KubeObject): boolean => getPath(set, 'spec', 'updateStrategy', 'type') !== 'OnDelete';

const ROWS: readonly (readonly [kinds: readonly string[], Readiness])[] = [
  [inGroup('apps', 'Deployment', 'ReplicaSet', 'StatefulSet'), { until: ROLLED_OUT, argocd: true, helm: 'declared' }],
  [['DaemonSet.apps'], { until: ROLLED_OUT, argocd: rollsByItself, helm: 'declared' }],
  [['ReplicationController'], { until: ROLLED_OUT, argocd: false, helm: 'declared' }],
  [['Job.batch'], { until: 'has completed', argocd: true, helm: 'declared' }],
  [['Pod'], { until: 'is ready', argocd: true, helm: 'never' }],
  [['PersistentVolumeClaim'], { until: 'is bound', argocd: true, helm: 'never' }],
  [
    ['Service'],
    {
      until: 'has an address',
      argocd: true,
      helm: 'never',
      when: (service) => !AT_ONCE.includes(getPath(service, 'spec', 'type')),
    },
  ],
  [['CustomResourceDefinition.apiextensions.k8s.io'], { until: 'is established', argocd: false, helm: 'always' }],
  [['Ingress.networking.k8s.io'], { until: 'has an address', argocd: true }],
  [['HorizontalPodAutoscaler.autoscaling'], { until: 'can scale its target', argocd: true }],
  [['APIService.apiregistration.k8s.io'], { until: 'is available', argocd: true }],
  [['Application.argoproj.io'], { until: 'is synced and healthy', argocd: true }],
  [inGroup('gateway.networking.k8s.io', 'Gateway', 'GRPCRoute', 'HTTPRoute'), { until: 'is accepted', argocd: true }],
  [
    [
      'Addon.addons.in-cloud.io',
      'SealedSecret.bitnami.com',
      'VolumeSnapshot.snapshot.storage.k8s.io',
      'ClusterResourceSet.addons.cluster.x-k8s.io',
      'MachineHealthCheck.cluster.x-k8s.io',
    ],
    { until: 'is ready', argocd: true },
  ],
  [
    [
      ...inGroup('cluster.x-k8s.io', 'Cluster', 'MachineDeployment'),
      ...inGroup('cert-manager.io', 'Certificate', 'ClusterIssuer', 'Issuer'),
      ...inGroup('external-secrets.io', 'ClusterExternalSecret', 'ExternalSecret', 'PushSecret'),
      ...inGroup('external-secrets.io', 'ClusterSecretStore', 'SecretStore'),
    ],
    { until: 'is ready', argocd: true, flux: 'Ready condition' },
  ],
];

const BY_KIND = new Map(ROWS.flatMap(([kinds, readiness]) => kinds.map((kind) => [kind, readiness] as const)));

export function readinessOf(object: KubeObject): Readiness | undefined {
  const readiness = BY_KIND.get(qualifiedKind(object));
  return readiness?.when?.(object) === false ? undefined : readiness;
}

const OWN_MACHINES = inGroup('cluster.x-k8s.io', 'Cluster', 'MachineDeployment');

/**
 * Whether the object's controller deletes what it owns, in order and over minutes. An installer has to wait for that,
 * and must not delete in the foreground, where the garbage collector would delete all of it at once.
 */
export function isDeletedByController(object: KubeObject): boolean {
  return OWN_MACHINES.includes(qualifiedKind(object));
}
