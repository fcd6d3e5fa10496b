// What the API server would refuse in a plain object, as far as that shows without its schema.
import { getKey, getPath, isMap, Placeholder } from '../values/json';
import { nearest } from '../values/suggest';
import { describe } from './capture';
import type { Report } from './findings';
import { groupOf, isCustom, isKind, RBAC_GROUP, titleOf, type KubeObject } from './kinds';
import { DATA_KEY } from './names';
import { fits } from './shapes';

const POLICIES = 'MutatingAdmissionPolicy MutatingAdmissionPolicyBinding';

/** The kinds that Kubernetes 1.28 and later store, by API version. */
const SERVED = Object.entries({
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

const MAX_DATA = 1024 * 1024;
const WORKLOADS = ['DaemonSet', 'Deployment', 'ReplicaSet', 'StatefulSet'];

export function checkObject(object: KubeObject, report: Report): void {
  checkType(object, report);
  if (isKind(object, '', 'ConfigMap')) checkConfigMap(object, report);
  if (object.apiVersion === 'apps/v1' && WORKLOADS.includes(object.kind)) checkSelector(object, report);
}

function checkType(object: KubeObject, report: Report): void {
  const { apiVersion, kind } = object;
  const group = groupOf(object);
  // The group of a CRD has a dot in it. "invalid" stands in for what has been reported already.
  if ((isCustom(object) && group.includes('.')) || apiVersion === 'invalid' || kind === 'invalid') return;
  if (group.includes('.') && !SERVED.some((served) => groupOf(served) === group)) return;
  if (SERVED.some((served) => served.apiVersion === apiVersion && served.kinds.includes(kind))) return;
  const meant = nearest(
    kind,
    SERVED.flatMap(({ kinds }) => kinds),
  );
  const home = SERVED.find(({ kinds }) => meant !== undefined && kinds.includes(meant));
  report({
    check: 'unknown-kind',
    message: `Kubernetes has no kind ${kind} in ${apiVersion}.`,
    fix: home
      ? `Did you mean ${meant} in ${home.apiVersion}?`
      : "A custom resource needs its CRD's group in `apiVersion`, as in cert-manager.io/v1.",
  });
}

function checkConfigMap(object: KubeObject, report: Report): void {
  const refuse = (what: string, fix: string): void => report({ message: `${titleOf(object)}: ${what}.`, fix });
  if (object.spec !== undefined) refuse('a ConfigMap has no `spec`', 'Put `data` beside `metadata`.');
  let size = 0;
  for (const field of ['data', 'binaryData']) {
    const data = object[field] ?? {};
    if (data instanceof Placeholder) continue;
    if (!isMap(data)) return refuse(`\`${field}\` is ${describe(data)}`, 'It must be a plain object of texts.');
    for (const [key, value] of Object.entries(data)) {
      if (!fits(key, DATA_KEY)) refuse(`\`${field}\` has the key ${describe(key)}`, `A key is ${DATA_KEY.expected}.`);
      if (typeof value === 'string') size += Buffer.byteLength(value, field === 'data' ? 'utf8' : 'base64');
      else if (value !== null && !(value instanceof Placeholder)) {
        refuse(`\`${field}.${key}\` is ${describe(value)}`, 'It must be text. Use String() or JSON.stringify().');
      }
    }
  }
  if (size > MAX_DATA) refuse(`it holds ${size} bytes, and the limit is 1 MiB`, 'Split it, or use a volume.');
}

function checkSelector(object: KubeObject, report: Report): void {
  const selector = getPath(object, 'spec', 'selector', 'matchLabels');
  const template = getPath(object, 'spec', 'template', 'metadata');
  const labels = getPath(template, 'labels') ?? {};
  if (!isMap(selector) || !isMap(template) || !isMap(labels)) return;
  for (const [key, value] of Object.entries(selector)) {
    const actual = getKey(labels, key);
    if (typeof value !== 'string' || actual === value || actual instanceof Placeholder) continue;
    report({
      message: `${titleOf(object)} selects ${key}=${value}, and its pods do not have that label.`,
      fix: 'Make spec.template.metadata.labels agree with spec.selector.',
    });
  }
}
