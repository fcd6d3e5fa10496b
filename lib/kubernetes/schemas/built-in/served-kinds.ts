// Knows which versions of Kubernetes serve which kinds, and what was meant by a kind or an API version that none has.
import { lazy } from '../../../values/lazy';
import { editDistance, nearest } from '../../../values/suggest';
import { groupOf } from '../../kinds';
import type { ObjectViolation } from '../../violation';
import { KINDS, LAST_MINOR } from './generated/kinds';
import { entriesOf, type Entry } from './notation';
import { absence, COVERED, IF_NEWER, isCovered, isSlipFor, overlaps, type Versions } from './versions';

const WORKLOADS = 'DaemonSet Deployment ReplicaSet';
const RBAC = 'ClusterRole ClusterRoleBinding Role RoleBinding';
const FLOW_CONTROL = 'FlowSchema PriorityLevelConfiguration';

/** What only versions outside the generated tables serve. Of these objects, only the metadata is checked. */
const WITHOUT_SCHEMA: readonly (readonly [apiVersion: string, kinds: string, versions: string])[] = [
  ['apps/v1beta1', 'ControllerRevision Deployment StatefulSet', '-15'],
  ['apps/v1beta2', `${WORKLOADS} ControllerRevision StatefulSet`, '-15'],
  ['extensions/v1beta1', `${WORKLOADS} NetworkPolicy PodSecurityPolicy`, '-15'],
  ['extensions/v1beta1', 'Ingress', '-21'],
  ['admissionregistration.k8s.io/v1beta1', 'MutatingWebhookConfiguration ValidatingWebhookConfiguration', '-21'],
  ['apiextensions.k8s.io/v1beta1', 'CustomResourceDefinition', '-21'],
  ['apiregistration.k8s.io/v1beta1', 'APIService', '-21'],
  ['certificates.k8s.io/v1beta1', 'CertificateSigningRequest', '-21'],
  ['coordination.k8s.io/v1beta1', 'Lease', '-21'],
  ['networking.k8s.io/v1beta1', 'Ingress IngressClass', '-21'],
  ['rbac.authorization.k8s.io/v1beta1', RBAC, '-21'],
  ['scheduling.k8s.io/v1beta1', 'PriorityClass', '-21'],
  ['storage.k8s.io/v1beta1', 'CSIDriver CSINode StorageClass VolumeAttachment', '-21'],
  ['autoscaling/v2beta1', 'HorizontalPodAutoscaler', '-24'],
  ['batch/v1beta1', 'CronJob', '-24'],
  ['discovery.k8s.io/v1beta1', 'EndpointSlice', '-24'],
  ['events.k8s.io/v1beta1', 'Event', '-24'],
  ['node.k8s.io/v1beta1', 'RuntimeClass', '-24'],
  ['policy/v1beta1', 'PodDisruptionBudget PodSecurityPolicy', '-24'],
  ['autoscaling/v2beta2', 'HorizontalPodAutoscaler', '-25'],
  ['flowcontrol.apiserver.k8s.io/v1beta1', FLOW_CONTROL, '-25'],
  ['storage.k8s.io/v1beta1', 'CSIStorageCapacity', '-26'],
  ['flowcontrol.apiserver.k8s.io/v1beta2', FLOW_CONTROL, '-28'],
  ['networking.k8s.io/v1alpha1', 'ClusterCIDR', '-28'],
  // The version that will serve these is not in the tables yet.
  ['admissionregistration.k8s.io/v1', 'MutatingAdmissionPolicy MutatingAdmissionPolicyBinding', '34-'],
];

interface Kind extends Entry {
  readonly apiVersion: string;
}

const ROWS = [
  ...Object.entries(KINDS),
  ...WITHOUT_SCHEMA.map(
    ([apiVersion, kinds, range]) => [apiVersion, kinds.replace(/\w+/g, `$&:any@${range}`)] as const,
  ),
];
const GROUPS = new Set(ROWS.map(([apiVersion]) => groupOf({ apiVersion })));

/** Every kind, with the API version that should be used first: stable before beta, and newer before older. */
const allKinds = lazy((): Kind[] => {
  const rank = ({ apiVersion }: Kind): number => (/alpha/.test(apiVersion) ? 2 : /beta/.test(apiVersion) ? 1 : 0);
  const kinds = ROWS.flatMap(([apiVersion, row]) => entriesOf(row).map((entry) => ({ ...entry, apiVersion })));
  return kinds.reverse().sort((a, b) => rank(a) - rank(b));
});

const kindsByName = lazy(() => new Map(allKinds().map((kind) => [`${kind.apiVersion} ${kind.name}`, kind])));

function homeOf(kind: string): Kind | undefined {
  return allKinds().find(({ name }) => name === kind);
}

/** The API group of the built-in kind of this name, if there is one. */
export function builtInGroupOf(kind: string): string | undefined {
  const home = homeOf(kind);
  return home && groupOf(home);
}

export function isBuiltInGroup(group: string): boolean {
  return GROUPS.has(group);
}

/** What a cluster serves unless its flags say otherwise, as GROUP/VERSION and GROUP/VERSION/KIND. */
export function servedByDefault(minor = LAST_MINOR): string[] {
  const isOn = ({ apiVersion, type, last }: Kind): boolean => {
    const isInTables = type !== 'any';
    // Beta APIs that came after 1.24 are off, except for new versions of a beta API that was on.
    if (/beta/.test(apiVersion)) return !isInTables || apiVersion.startsWith('flowcontrol.');
    return !/alpha/.test(apiVersion) && (isInTables || last !== Infinity || minor > LAST_MINOR + 1);
  };
  const kinds = allKinds().filter((kind) => overlaps(kind, { first: minor, last: minor }) && isOn(kind));
  return [...new Set(kinds.flatMap(({ apiVersion, name }) => [apiVersion, `${apiVersion}/${name}`]))];
}

/** Whether the group is one of Kubernetes's own, or is plainly a slip for one. */
export function isMeantAsBuiltIn(apiVersion: string, kind: string): boolean {
  const group = groupOf({ apiVersion });
  // The group of a CRD has a dot in it.
  if (GROUPS.has(group) || !group.includes('.')) return true;
  const home = builtInGroupOf(kind);
  if (home === undefined) return false;
  // Such as apps.k8s.io, network.k8s.io or rbac.authorization.io.
  const [, stem] = /^(\w{4})\w*(\.authorization)?(\.k8s|\.kubernetes)?\.io$/.exec(group) ?? [];
  return stem === (home || 'core').slice(0, 4) || editDistance(group, home) <= 1;
}

/** Returns the kind's row in the table of types, or else why the cluster does not serve the kind. */
export function typeOfKind(apiVersion: string, kind: string, cluster: Versions): string | ObjectViolation {
  const known = kindsByName().get(`${apiVersion} ${kind}`);
  if (known && overlaps(known, cluster)) return known.type;

  const served = allKinds().filter((each) => overlaps(each, cluster));
  const meant = homeOf(kind) ? kind : nearest(kind, new Set(served.map(({ name }) => name)));
  const home = served.find(({ name }) => name === meant);
  if (known) {
    const problem = `is ${apiVersion}, whose ${kind} ${absence(known, cluster)}`;
    const fix = home ? `Use ${home.apiVersion}.` : 'Remove it, since no other API version has this kind there.';
    return { check: 'unknown-kind', path: ['apiVersion'], problem, fix };
  }

  const group = groupOf({ apiVersion });
  const isSlip = meant !== undefined && meant !== kind && isSlipFor(kind, meant);
  const mayExist = GROUPS.has(group) && /(^|\/)v\d+((alpha|beta)\d+)?$/.test(apiVersion) && !isSlip;
  const isOtherGroup = meant === kind && builtInGroupOf(kind) !== group;
  const isDoubtful = mayExist && !isOtherGroup && !isCovered(cluster);
  const otherwise = "A custom resource needs its CRD's group in `apiVersion`, as in cert-manager.io/v1.";
  return {
    check: 'unknown-kind',
    ...(isDoubtful && { severity: 'warning' }),
    path: [],
    problem: `is not an object of Kubernetes${isDoubtful ? ` ${COVERED}` : ''}, which has no kind ${kind} in ${apiVersion}`,
    fix: home
      ? `Did you mean ${home.name} in ${home.apiVersion}?`
      : `${otherwise}${mayExist && !isDoubtful ? ` ${IF_NEWER}` : ''}`,
  };
}
