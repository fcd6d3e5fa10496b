// Services and their endpoints.
import { DNS_LABEL, DNS_SUBDOMAIN, LABEL_KEY, SUBDOMAIN } from '../../../names';
import type { Field, Rule } from '../field';
import { CIDR, IP_ADDRESS, ipVersion, LETTER_FIRST_LABEL, PORT, PORT_OR_NAME, PORT_OR_ZERO } from './formats';
import { all, atLeastOne, before, between, each, fields, forbidden, has, is, isNot, maxItems, must } from './makers';
import { notBlank, oneOf, refuseRepeats, required, since, unique, when, type Rules } from './makers';
import { LABELS } from './metadata';

const ROUTABLE_ADDRESS = all(
  IP_ADDRESS,
  must(
    ({ text }) => !/^(0\.0\.0\.0$|127\.|169\.254\.|224\.0\.0\.|::1?$|fe[89ab].:|ff02:)/i.test(text),
    'cannot be an unspecified, loopback or link-local address',
  ),
);

export const SERVICE_NAME = all(DNS_LABEL, before(35, LETTER_FIRST_LABEL));

const NAMED_PORTS = all(
  when(({ items }) => items.length > 1, each(required('name'))),
  unique('name'),
);

function distinctPorts(name: string): Rule {
  return ({ items }) =>
    refuseRepeats(items, (port) =>
      port.at(name).number ? `${port.at(name).number} ${port.at('protocol').text || 'TCP'}` : '',
    );
}

const isHeadless = (spec: Field): boolean => (spec.at('clusterIP').text || spec.at('clusterIPs').texts[0]) === 'None';
const isInternal = is('type', '', 'ClusterIP');

const CLUSTER_IP = when(({ text }) => text !== 'None', IP_ADDRESS);

const usualNodePort: Rule = (port) => {
  if (
    port
      .inside('ServiceSpec')
      ?.at('type')
      .text.match(/^(NodePort|LoadBalancer)$/) &&
    (port.number < 30000 || port.number > 32767)
  ) {
    port.warn(
      'is outside 30000 to 32767, which the API server refuses unless it is given another range',
      'Choose a port in that range.',
    );
  }
};

const firstClusterIp: Rule = (spec) => {
  const [first] = spec.at('clusterIPs').items;
  if (first && first.text !== spec.at('clusterIP').text)
    first.refuse('must equal `clusterIP`', 'Give both the same address.');
};

const sliceAddresses: Rule = (addresses) => {
  const type = addresses.root.at('addressType').text;
  if (!type.startsWith('IP')) return;
  each(
    ROUTABLE_ADDRESS,
    must(({ text }) => `IPv${ipVersion(text)}` === type, `must be an ${type} address`),
  )(addresses);
};

export const SERVICE_RULES: Rules = {
  Service: [required('spec'), fields({ metadata: fields({ name: SERVICE_NAME }) })],
  ServiceSpec: [
    notBlank('ipFamilyPolicy', 'loadBalancerClass'),
    fields({
      ports: all(NAMED_PORTS, distinctPorts('port'), distinctPorts('nodePort')),
      selector: LABELS,
      clusterIP: CLUSTER_IP,
      clusterIPs: all(each(CLUSTER_IP), maxItems(2)),
      ipFamilies: unique(),
      externalIPs: each(ROUTABLE_ADDRESS),
      healthCheckNodePort: PORT_OR_ZERO,
      loadBalancerClass: LABEL_KEY,
      loadBalancerSourceRanges: each(CIDR),
    }),
    since(31, fields({ trafficDistribution: oneOf('PreferClose', 'PreferSameZone', 'PreferSameNode') })),
    firstClusterIp,
    when((spec) => isNot('type', 'ExternalName')(spec) && !isHeadless(spec), required('ports')),
    when(
      is('type', 'ExternalName'),
      required('externalName'),
      fields({ externalName: { ...DNS_SUBDOMAIN, pattern: new RegExp(`^${SUBDOMAIN}\\.?$`) } }),
      forbidden('in a Service of the type ExternalName', 'clusterIP', 'ipFamilies', 'ipFamilyPolicy'),
    ),
    when(
      is('type', 'NodePort', 'LoadBalancer'),
      fields({ clusterIP: must(({ text }) => text !== 'None', 'can be None only with the type ClusterIP') }),
    ),
    when(
      isInternal,
      fields({
        ports: each(when((port) => port.at('nodePort').number !== 0, forbidden('with the type ClusterIP', 'nodePort'))),
      }),
    ),
    when(
      (spec) => is('type', 'ExternalName')(spec) || (isInternal(spec) && !has('externalIPs')(spec)),
      forbidden('in a Service that cannot be reached from outside', 'externalTrafficPolicy'),
    ),
    when(
      isNot('type', 'LoadBalancer'),
      forbidden(
        'unless the type is LoadBalancer',
        'loadBalancerClass',
        'loadBalancerSourceRanges',
        'allocateLoadBalancerNodePorts',
      ),
    ),
    when(
      (spec) =>
        spec.at('healthCheckNodePort').number !== 0 &&
        !(is('type', 'LoadBalancer')(spec) && is('externalTrafficPolicy', 'Local')(spec)),
      forbidden('unless the type is LoadBalancer and `externalTrafficPolicy` is Local', 'healthCheckNodePort'),
    ),
    when(is('sessionAffinity', 'ClientIP'), (spec) =>
      fields({ timeoutSeconds: between(1, 86400) })(spec.at('sessionAffinityConfig', 'clientIP')),
    ),
  ],
  ServicePort: [
    notBlank('appProtocol'),
    required('port'),
    fields({
      name: DNS_LABEL,
      port: PORT,
      nodePort: when(({ number }) => number > 0, PORT, usualNodePort),
      appProtocol: LABEL_KEY,
      targetPort: when(({ value }) => value !== 0, PORT_OR_NAME),
    }),
  ],

  EndpointSubset: [
    atLeastOne('addresses', 'notReadyAddresses'),
    fields({ ports: when(({ items }) => items.length > 1, each(required('name'))) }),
  ],
  EndpointAddress: [required('ip'), fields({ ip: ROUTABLE_ADDRESS, hostname: DNS_LABEL, nodeName: DNS_SUBDOMAIN })],
  EndpointPort: [required('port'), fields({ name: DNS_LABEL, port: PORT, appProtocol: LABEL_KEY })],
  'discovery.EndpointSlice': [required('addressType'), fields({ endpoints: maxItems(1000), ports: unique('name') })],
  'discovery.Endpoint': [
    notBlank('hostname', 'nodeName'),
    required('addresses'),
    fields({ addresses: sliceAddresses, hostname: DNS_LABEL, nodeName: DNS_SUBDOMAIN }),
  ],
  'discovery.EndpointPort': [notBlank('protocol'), fields({ name: DNS_LABEL, appProtocol: LABEL_KEY })],
};
