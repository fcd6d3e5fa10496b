// Services, endpoints, Ingresses and network policies.
import { parseCidr, type AddressRange } from '../../../ip-addresses';
import { DNS_LABEL, DNS_SUBDOMAIN, LABEL_KEY, FREE_NAME, SUBDOMAIN } from '../../../names';
import type { Field, Rule } from '../field';
import { ABSOLUTE_PATH, DOMAIN_PATH, IP_ADDRESS, ipVersion, LETTER_FIRST_LABEL, PORT, PORT_NAME } from './formats';
import { PORT_OR_NAME, PORT_OR_ZERO, WILDCARD_HOST, withoutLeadingZeros } from './formats';
import { all, atLeastOne, atMostOne, before, between, each, exactlyOne, fields, forbidden, has, is } from './makers';
import { isNot, maxItems, must, notBlank, oneOf, refuseRepeats, required, since, unique, when } from './makers';
import { type Rules } from './makers';
import { LABELS, standardFinalizers } from './metadata';

function rangeOf({ text }: Field): AddressRange | undefined {
  return parseCidr(withoutLeadingZeros(text.trim()));
}

const CIDR = must((field) => rangeOf(field) !== undefined, 'must be a CIDR such as 192.0.2.0/24');

const ROUTABLE_ADDRESS = all(
  IP_ADDRESS,
  must(
    ({ text }) => !/^(0\.0\.0\.0$|127\.|169\.254\.|224\.0\.0\.|::1?$|fe[89ab].:|ff02:)/i.test(text),
    'cannot be an unspecified, loopback or link-local address',
  ),
);

const SERVICE_NAME = all(DNS_LABEL, before(35, LETTER_FIRST_LABEL));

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

const insideBlock: Rule = (exception) => {
  const block = exception.inside('networking.IPBlock') as Field;
  const [inner, outer] = [rangeOf(exception), rangeOf(block.at('cidr'))];
  if (!inner || !outer) return;
  const isInside = inner.bits === outer.bits && inner.first >= outer.first && inner.last <= outer.last;
  if (isInside && inner.last - inner.first < outer.last - outer.first) return;
  exception.refuse('must be a part of `cidr`', 'Give a smaller range inside it.');
};

const portRange: Rule = (port) => {
  const [first, last] = [port.at('port'), port.at('endPort')];
  if (typeof first.value !== 'number') last.refuse('needs a number in `port`', 'Set that, or remove `endPort`.');
  else between(first.number, 65535)(last);
};

const CLEAN_PATH = {
  pattern: /^(?!.*(\/\/|\/\.\.?(\/|$)|%2[fF]))/s,
  expected: 'a path without "//", "/./", "/../" or "%2F"',
};

const REFERENCE = all(required('kind', 'name'), fields({ apiGroup: DNS_SUBDOMAIN, kind: FREE_NAME, name: FREE_NAME }));

const sliceAddresses: Rule = (addresses) => {
  const type = addresses.root.at('addressType').text;
  if (!type.startsWith('IP')) return;
  each(
    ROUTABLE_ADDRESS,
    must(({ text }) => `IPv${ipVersion(text)}` === type, `must be an ${type} address`),
  )(addresses);
};

export const NETWORK_RULES: Rules = {
  Service: [standardFinalizers, required('spec'), fields({ metadata: fields({ name: SERVICE_NAME }) })],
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
    when(has('clusterIPs'), required('clusterIP')),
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
      nodePort: when(({ number }) => number > 0, PORT),
      appProtocol: LABEL_KEY,
      targetPort: when(({ value }) => value !== 0, PORT_OR_NAME),
    }),
  ],

  Endpoints: [standardFinalizers],
  EndpointSubset: [
    atLeastOne('addresses', 'notReadyAddresses'),
    fields({ ports: when(({ items }) => items.length > 1, each(required('name'))) }),
  ],
  EndpointAddress: [required('ip'), fields({ ip: ROUTABLE_ADDRESS, hostname: DNS_LABEL, nodeName: DNS_SUBDOMAIN })],
  EndpointPort: [required('port'), fields({ name: DNS_LABEL, port: PORT, appProtocol: LABEL_KEY })],
  'discovery.EndpointSlice': [
    standardFinalizers,
    required('addressType'),
    fields({ endpoints: maxItems(1000), ports: unique('name') }),
  ],
  'discovery.Endpoint': [
    notBlank('hostname', 'nodeName'),
    required('addresses'),
    fields({ addresses: sliceAddresses, hostname: DNS_LABEL, nodeName: DNS_SUBDOMAIN }),
  ],
  'discovery.EndpointPort': [notBlank('protocol'), fields({ name: DNS_LABEL, appProtocol: LABEL_KEY })],

  'networking.Ingress': [standardFinalizers, required('spec')],
  'networking.IngressSpec': [
    notBlank('ingressClassName'),
    atLeastOne('rules', 'defaultBackend'),
    fields({ ingressClassName: DNS_SUBDOMAIN }),
  ],
  'networking.IngressRule': [
    fields({
      host: all(
        WILDCARD_HOST,
        must(({ text }) => ipVersion(text) === 0, 'must be a DNS name, and not an IP address'),
      ),
    }),
  ],
  'networking.IngressTLS': [fields({ hosts: each(WILDCARD_HOST), secretName: DNS_SUBDOMAIN })],
  'networking.HTTPIngressRuleValue': [required('paths')],
  'networking.HTTPIngressPath': [
    required('pathType', 'backend'),
    fields({ path: ABSOLUTE_PATH }),
    when(is('pathType', 'Exact', 'Prefix'), required('path'), fields({ path: CLEAN_PATH })),
  ],
  'networking.IngressBackend': [exactlyOne('service', 'resource'), fields({ resource: REFERENCE })],
  'networking.IngressServiceBackend': [required('name', 'port'), fields({ name: SERVICE_NAME })],
  'networking.ServiceBackendPort': [
    fields({ name: PORT_NAME, number: PORT_OR_ZERO }),
    must(
      (port) => port.at('name').isSet !== (port.at('number').number !== 0),
      'needs either `name` or `number`',
      'Set exactly one.',
    ),
  ],
  'networking.IngressClass': [standardFinalizers, required('spec')],
  'networking.IngressClassSpec': [required('controller'), fields({ controller: { ...DOMAIN_PATH, maxLength: 250 } })],
  'networking.IngressClassParametersReference': [
    notBlank('apiGroup'),
    REFERENCE,
    fields({ scope: oneOf('Cluster', 'Namespace'), namespace: DNS_LABEL }),
    when(is('scope', 'Namespace'), required('namespace')),
    when(isNot('scope', 'Namespace'), forbidden('unless `scope` is Namespace', 'namespace')),
  ],

  'networking.NetworkPolicy': [standardFinalizers],
  'networking.NetworkPolicySpec': [fields({ policyTypes: maxItems(2) })],
  'networking.NetworkPolicyPeer': [
    atLeastOne('podSelector', 'namespaceSelector', 'ipBlock'),
    atMostOne('podSelector', 'ipBlock'),
    atMostOne('namespaceSelector', 'ipBlock'),
  ],
  'networking.NetworkPolicyPort': [
    notBlank('port', 'protocol'),
    fields({ port: PORT_OR_NAME }),
    when(has('endPort'), portRange),
  ],
  'networking.IPBlock': [required('cidr'), fields({ cidr: CIDR }), fields({ except: each(CIDR, insideBlock) })],
};
