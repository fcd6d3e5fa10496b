// Pods and their templates, with the settings that decide where they run.
import { describe } from '../../../../values/describe';
import { didYouMean } from '../../../../values/suggest';
import { DNS_LABEL, DNS_SUBDOMAIN, LABEL_KEY, LABEL_VALUE, type Format } from '../../../names';
import type { Field, Rule } from '../field';
import { USER_ID } from './containers';
import { IP_ADDRESS } from './formats';
import { all, atLeast, between, each, enforcedSince, fields, forbidden, has, is, isNot, maxItems } from './makers';
import { must, notBlank, oneOf, refuseRepeats, required, since, unique, when, type Rules } from './makers';
import { LABELS, LABELS_AND_ANNOTATIONS, standardFinalizers, VALUES_FIT_OPERATOR } from './metadata';
import { CONTAINER_AMOUNTS } from './resources';

const SYSCTL: Format = {
  pattern: /^([a-z0-9]([-_a-z0-9]*[a-z0-9])?[./])*[a-z0-9]([-_a-z0-9]*[a-z0-9])?$/,
  maxLength: 253,
  expected: 'the name of a kernel parameter, such as net.core.somaxconn',
};

const SEARCH_DOMAIN: Rule = (field) => {
  const { pattern } = DNS_SUBDOMAIN;
  const isRelaxed = field.review.cluster.last >= 33;
  const name = field.text.replace(/\.$/, '');
  if (pattern.test(name) || (isRelaxed && (field.text === '.' || pattern.test(name.replaceAll('_', 'a'))))) return;
  field.refuse('must be a lower-case DNS name', 'Change it to fit.');
};

function containersOf(pod: Field): Field[] {
  return [...pod.at('containers').items, ...pod.at('initContainers').items].filter(({ open }) => !open);
}

/** The names that a mount may use. A StatefulSet adds a volume for each of its claim templates. */
function volumeNames(pod: Field): string[] {
  const claims = pod.inside('apps.StatefulSetSpec')?.at('volumeClaimTemplates').items ?? [];
  return [...pod.at('volumes').items, ...claims.map((claim) => claim.at('metadata'))].map(
    (each) => each.at('name').text,
  );
}

const mountsNameVolumes: Rule = (pod) => {
  const mounts = containersOf(pod).flatMap((each) => [
    ...each.at('volumeMounts').items,
    ...each.at('volumeDevices').items,
  ]);
  if (mounts.length === 0) return;
  const volumes = volumeNames(pod);
  mounts.forEach(
    fields({
      name: (name) => {
        if (volumes.includes(name.text)) return;
        const fix = didYouMean(name.text, volumes) ?? 'Add a volume of that name to `volumes`.';
        name.refuse(`is ${describe(name.text)}, which is not a volume of the pod`, fix);
      },
    }),
  );
};

const hostPorts: Rule = (pod) => {
  const isHostNetwork = pod.at('hostNetwork').isTrue;
  const ports = pod.at('containers').items.flatMap((container) => container.at('ports').items);
  for (const port of isHostNetwork ? ports : []) {
    const host = port.at('hostPort');
    if (host.number === 0 || host.number === port.at('containerPort').number) continue;
    host.refuse("must equal `containerPort` in a pod that uses the host's network", 'Remove it.');
  }
  refuseRepeats(ports, (port) => {
    // Only in a Pod itself does the host's network make each port a host port.
    const number =
      port.at('hostPort').number || (isHostNetwork && pod.parent?.type === 'Pod' && port.at('containerPort').number);
    return number ? `${port.at('protocol').text || 'TCP'} ${port.at('hostIP').text} ${number}` : '';
  });
};

const WEIGHT = [required('weight'), fields({ weight: between(1, 100) })];

export const POD_RULES: Rules = {
  Pod: [
    standardFinalizers,
    required('spec'),
    (pod) =>
      containersOf(pod.at('spec')).forEach(
        fields({ image: { pattern: /^\S(.*\S)?$/s, expected: 'an image without spaces around it' } }),
      ),
  ],
  PodTemplate: [standardFinalizers, required('template')],
  PodTemplateSpec: [required('spec'), fields({ metadata: LABELS_AND_ANNOTATIONS })],
  PodSpec: [
    notBlank('preemptionPolicy', 'runtimeClassName'),
    enforcedSince(34, 'resources'),
    required('containers'),
    forbidden('when a pod is created', 'ephemeralContainers'),
    fields({
      activeDeadlineSeconds: between(1, 2 ** 31 - 1),
      hostname: DNS_LABEL,
      subdomain: DNS_LABEL,
      nodeName: DNS_SUBDOMAIN,
      nodeSelector: LABELS,
      overhead: CONTAINER_AMOUNTS,
      priorityClassName: DNS_SUBDOMAIN,
      runtimeClassName: DNS_SUBDOMAIN,
      serviceAccountName: DNS_SUBDOMAIN,
      schedulingGates: unique('name'),
      volumes: unique('name'),
      topologySpreadConstraints: ({ items }) =>
        refuseRepeats(items, (item) => `${item.at('topologyKey').text} ${item.at('whenUnsatisfiable').text}`),
    }),
    when(is('serviceAccountName', ''), fields({ serviceAccount: DNS_SUBDOMAIN })),
    when(is('dnsPolicy', 'None'), (pod) => required('nameservers')(pod.at('dnsConfig'))),
    when(
      (pod) => pod.at('hostPID').isTrue,
      fields({ shareProcessNamespace: must(({ isTrue }) => !isTrue, 'cannot be true together with `hostPID`') }),
    ),
    (pod) => refuseRepeats(containersOf(pod).map((container) => container.at('name'))),
    mountsNameVolumes,
    hostPorts,
  ],
  PodSecurityContext: [
    notBlank('fsGroupChangePolicy'),
    enforcedSince(33, 'supplementalGroupsPolicy'),
    fields({
      runAsUser: USER_ID,
      runAsGroup: USER_ID,
      fsGroup: USER_ID,
      supplementalGroups: each(USER_ID),
      sysctls: unique('name'),
    }),
    since(33, fields({ seLinuxChangePolicy: oneOf('Recursive', 'MountOption') })),
  ],
  Sysctl: [required('name'), fields({ name: SYSCTL })],
  PodOS: [required('name'), fields({ name: oneOf('linux', 'windows') })],
  PodDNSConfig: [
    fields({ nameservers: all(each(IP_ADDRESS), maxItems(3)), searches: all(each(SEARCH_DOMAIN), maxItems(32)) }),
  ],
  PodDNSConfigOption: [required('name')],
  HostAlias: [required('ip'), fields({ ip: IP_ADDRESS, hostnames: each(DNS_SUBDOMAIN) })],
  PodReadinessGate: [required('conditionType'), fields({ conditionType: LABEL_KEY })],
  PodSchedulingGate: [required('name'), fields({ name: LABEL_KEY })],
  Toleration: [
    fields({ key: LABEL_KEY }),
    when(
      is('key', ''),
      must(is('operator', 'Exists'), 'needs a `key`, or else `operator: Exists`', 'Set one of them.'),
    ),
    when(is('operator', '', 'Equal'), fields({ value: LABEL_VALUE })),
    when(is('operator', 'Exists'), forbidden('with `operator: Exists`', 'value')),
    when(isNot('effect', 'NoExecute'), forbidden('unless `effect` is NoExecute', 'tolerationSeconds')),
  ],
  NodeSelector: [required('nodeSelectorTerms')],
  NodeSelectorTerm: [
    fields({
      matchFields: each(
        fields({
          key: oneOf('metadata.name'),
          operator: oneOf('In', 'NotIn'),
          values: all(each(DNS_SUBDOMAIN), maxItems(1)),
        }),
      ),
      matchExpressions: when(
        (list) => !list.inside('PreferredSchedulingTerm'),
        since(33, each(fields({ values: each(LABEL_VALUE) }))),
      ),
    }),
  ],
  NodeSelectorRequirement: [
    required('key', 'operator'),
    fields({ key: LABEL_KEY }),
    VALUES_FIT_OPERATOR,
    when(is('operator', 'Gt', 'Lt'), required('values'), fields({ values: maxItems(1) })),
  ],
  PreferredSchedulingTerm: WEIGHT,
  WeightedPodAffinityTerm: [...WEIGHT, required('podAffinityTerm')],
  PodAffinityTerm: [
    required('topologyKey'),
    fields({ topologyKey: LABEL_KEY, namespaces: each(DNS_LABEL) }),
    since(
      31,
      fields({ matchLabelKeys: each(LABEL_KEY), mismatchLabelKeys: each(LABEL_KEY) }),
      when(
        (term) => !has('labelSelector')(term),
        forbidden('without `labelSelector`', 'matchLabelKeys', 'mismatchLabelKeys'),
      ),
    ),
  ],
  TopologySpreadConstraint: [
    notBlank('nodeAffinityPolicy', 'nodeTaintsPolicy'),
    required('maxSkew', 'topologyKey', 'whenUnsatisfiable'),
    fields({ maxSkew: atLeast(1), minDomains: atLeast(1), matchLabelKeys: each(LABEL_KEY) }),
    when(
      isNot('whenUnsatisfiable', 'DoNotSchedule'),
      forbidden('unless `whenUnsatisfiable` is DoNotSchedule', 'minDomains'),
    ),
    when((term) => !has('labelSelector')(term), forbidden('without `labelSelector`', 'matchLabelKeys')),
  ],
  'node.RuntimeClass': [required('handler'), fields({ handler: DNS_LABEL })],
  'node.Overhead': [fields({ podFixed: CONTAINER_AMOUNTS })],
  'node.Scheduling': [fields({ nodeSelector: LABELS })],
  'scheduling.PriorityClass': [
    notBlank('preemptionPolicy'),
    when(
      (object) => !['system-node-critical', 'system-cluster-critical'].includes(object.at('metadata', 'name').text),
      fields({
        metadata: fields({
          name: { pattern: /^(?!system-)/, expected: 'a name without the reserved prefix "system-"' },
        }),
        value: must(({ number }) => number <= 1e9, 'must be at most 1000000000'),
      }),
    ),
  ],
};
