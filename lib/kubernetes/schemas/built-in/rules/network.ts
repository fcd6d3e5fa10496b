// Ingresses and network policies.
import { DNS_LABEL, DNS_SUBDOMAIN, FREE_NAME } from '../../../names';
import type { Field, Rule } from '../field';
import { ABSOLUTE_PATH, CIDR, DOMAIN_PATH, ipVersion, PORT_NAME, PORT_OR_NAME, PORT_OR_ZERO, rangeOf } from './formats';
import { WILDCARD_HOST } from './formats';
import { all, atLeastOne, atMostOne, between, each, exactlyOne, fields, forbidden, has, is, isNot } from './makers';
import { maxItems, must, notBlank, oneOf, required, when, type Rules } from './makers';
import { SERVICE_NAME } from './services';

const oneClass: Rule = (ingress) => {
  const [old, name] = [
    ingress.at('metadata', 'annotations', 'kubernetes.io/ingress.class'),
    ingress.at('spec', 'ingressClassName'),
  ];
  if (old.exists && name.exists && old.text !== name.text)
    old.refuse('differs from `spec.ingressClassName`', 'Remove the annotation.');
};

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

export const NETWORK_RULES: Rules = {
  'networking.Ingress': [required('spec'), oneClass],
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
  'networking.IngressClass': [required('spec')],
  'networking.IngressClassSpec': [required('controller'), fields({ controller: { ...DOMAIN_PATH, maxLength: 250 } })],
  'networking.IngressClassParametersReference': [
    notBlank('apiGroup'),
    REFERENCE,
    fields({ scope: oneOf('Cluster', 'Namespace'), namespace: DNS_LABEL }),
    when(is('scope', 'Namespace'), required('namespace')),
    when(isNot('scope', 'Namespace'), forbidden('unless `scope` is Namespace', 'namespace')),
  ],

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
