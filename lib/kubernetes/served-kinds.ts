import { groupOf, RBAC_GROUP } from './kinds';

const POLICIES = 'MutatingAdmissionPolicy MutatingAdmissionPolicyBinding';

/** The kinds that Kubernetes 1.28 and later store, by API version. */
export const SERVED = Object.entries({
  v1: `ConfigMap Endpoints Event LimitRange Namespace Node PersistentVolume PersistentVolumeClaim Pod PodTemplate
    ReplicationController ResourceQuota Secret Service ServiceAccount`,
  'apps/v1': 'ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet',
  'autoscaling/v2': 'HorizontalPodAutoscaler',
  'autoscaling/v1': 'HorizontalPodAutoscaler',
  'batch/v1': 'CronJob Job',
  'policy/v1': 'PodDisruptionBudget',
  'networking.k8s.io/v1': 'Ingress IngressClass IPAddress NetworkPolicy ServiceCIDR',
  [`${RBAC_GROUP}/v1`]: 'ClusterRole ClusterRoleBinding Role RoleBinding',
  'apiextensions.k8s.io/v1': 'CustomResourceDefinition',
  'apiregistration.k8s.io/v1': 'APIService',
  'admissionregistration.k8s.io/v1': `MutatingWebhookConfiguration ValidatingWebhookConfiguration
    ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ${POLICIES}`,
  'admissionregistration.k8s.io/v1beta1': POLICIES,
  'coordination.k8s.io/v1': 'Lease',
  'discovery.k8s.io/v1': 'EndpointSlice',
  'node.k8s.io/v1': 'RuntimeClass',
  'scheduling.k8s.io/v1': 'PriorityClass',
  'storage.k8s.io/v1': 'CSIDriver CSINode CSIStorageCapacity StorageClass VolumeAttachment VolumeAttributesClass',
  'storage.k8s.io/v1beta1': 'VolumeAttributesClass',
}).map(([apiVersion, kinds]) => ({ apiVersion, kinds: kinds.split(/\s+/) }));

/** The API group of the built-in kind of this name, if there is one. */
export function builtInGroupOf(kind: string): string | undefined {
  const served = SERVED.find(({ kinds }) => kinds.includes(kind));
  return served && groupOf(served);
}
