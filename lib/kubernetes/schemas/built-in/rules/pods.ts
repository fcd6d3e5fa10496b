// Pods and their templates.
import { describe } from '../../../../values/describe';
import { didYouMean } from '../../../../values/suggest';
import { DNS_LABEL, DNS_SUBDOMAIN, LABEL_KEY, SUBDOMAIN, type Format } from '../../../names';
import type { Field, Rule } from '../field';
import { USER_ID } from './containers';
import { IP_ADDRESS } from './formats';
import { all, before, between, each, enforcedSince, exactlyOne, fields, forbidden, is, maxItems, must } from './makers';
import { notBlank, oneOf, refuseRepeats, required, since, unique, when, type Rules } from './makers';
import { LABELS, LABELS_AND_ANNOTATIONS } from './metadata';
import { CONTAINER_AMOUNTS } from './resources';

const SYSCTL: Format = {
  pattern: /^([a-z0-9]([-_a-z0-9]*[a-z0-9])?[./])*[a-z0-9]([-_a-z0-9]*[a-z0-9])?$/,
  maxLength: 253,
  expected: 'the name of a kernel parameter, such as net.core.somaxconn',
};

const SEARCH_DOMAIN = all(
  {
    ...DNS_SUBDOMAIN,
    maxLength: 254,
    pattern: new RegExp(`^(\\.|${SUBDOMAIN.replaceAll('[a-z0-9]([-', '_?[a-z0-9]([-_')}\\.?)$`),
  },
  before(33, { ...DNS_SUBDOMAIN, maxLength: 254, pattern: new RegExp(`^${SUBDOMAIN}\\.?$`) }),
);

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

const namesClaim: Rule = (name) => {
  const claims = name.inside('PodSpec')?.at('resourceClaims').items;
  if (claims?.every((claim) => claim.at('name').text !== name.text))
    name.refuseText("must name one of the pod's `resourceClaims`", 'Add it there.');
};

export const POD_RULES: Rules = {
  Pod: [
    required('spec'),
    (pod) =>
      containersOf(pod.at('spec')).forEach(
        fields({ image: { pattern: /^\S(.*\S)?$/s, expected: 'an image without spaces around it' } }),
      ),
  ],
  PodTemplate: [required('template')],
  PodTemplateSpec: [required('spec'), fields({ metadata: LABELS_AND_ANNOTATIONS })],
  PodSpec: [
    notBlank('preemptionPolicy', 'runtimeClassName'),
    enforcedSince(27, 'topologySpreadConstraints'),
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
  PodResourceClaim: [
    since(
      34,
      required('name'),
      fields({ name: DNS_LABEL }),
      exactlyOne('resourceClaimName', 'resourceClaimTemplateName'),
    ),
  ],
  ResourceClaim: [since(34, required('name'), fields({ name: namesClaim }))],
  PodReadinessGate: [required('conditionType'), fields({ conditionType: LABEL_KEY })],
  PodSchedulingGate: [required('name'), fields({ name: LABEL_KEY })],
};
