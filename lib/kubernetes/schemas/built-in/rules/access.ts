// RBAC, and the flow control of the API server.
import { RBAC_GROUP } from '../../../kinds';
import { DNS_LABEL, DNS_SUBDOMAIN, FREE_NAME } from '../../../names';
import type { Field, Rule } from '../field';
import { all, atLeast, atLeastOne, between, each, fields, forbidden, has, is, isNot, must } from './makers';
import { notNegative, oneOf, required, when, type Rules } from './makers';

const inKind =
  (type: string) =>
  (field: Field): boolean =>
    field.root.type === type;

/** A list in which "*" must stand alone. */
export const LONE_WILDCARD = must(
  ({ texts }) => texts.length < 2 || !texts.includes('*'),
  'cannot have other items beside "*"',
  'Remove them.',
);

const SUBJECT_FIELDS = { User: 'user', Group: 'group', ServiceAccount: 'serviceAccount' };

const NAMESPACE_OR_ALL = when(({ text }) => text !== '*', all(DNS_LABEL));

const FLOW_VERBS: Rule = all(
  each(oneOf('*', 'get', 'list', 'create', 'update', 'delete', 'deletecollection', 'patch', 'watch', 'proxy')),
  LONE_WILDCARD,
);

export const ACCESS_RULES: Rules = {
  'rbac.RoleBinding': [required('roleRef')],
  'rbac.ClusterRoleBinding': [required('roleRef')],
  'rbac.AggregationRule': [required('clusterRoleSelectors')],
  'rbac.PolicyRule': [
    required('verbs'),
    when(inKind('rbac.Role'), forbidden('in a Role, but only in a ClusterRole', 'nonResourceURLs')),
    when(
      has('nonResourceURLs'),
      forbidden('in a rule with `nonResourceURLs`', 'apiGroups', 'resources', 'resourceNames'),
    ),
    when((rule) => !has('nonResourceURLs')(rule), required('apiGroups', 'resources')),
  ],
  'rbac.RoleRef': [
    required('kind', 'name'),
    fields({ apiGroup: oneOf(RBAC_GROUP), kind: oneOf('Role', 'ClusterRole'), name: FREE_NAME }),
    when(inKind('rbac.ClusterRoleBinding'), fields({ kind: oneOf('ClusterRole') })),
  ],
  'rbac.Subject': [
    required('kind', 'name'),
    fields({ kind: oneOf(...Object.keys(SUBJECT_FIELDS)) }),
    when(is('kind', 'User', 'Group'), fields({ apiGroup: oneOf(RBAC_GROUP) })),
    when(
      is('kind', 'ServiceAccount'),
      fields({ name: DNS_SUBDOMAIN }),
      forbidden('for a ServiceAccount', 'apiGroup'),
      when(inKind('rbac.ClusterRoleBinding'), required('namespace')),
    ),
  ],

  'flowcontrol.FlowSchema': [required('spec')],
  'flowcontrol.FlowSchemaSpec': [
    required('priorityLevelConfiguration'),
    fields({ matchingPrecedence: between(0, 10000) }),
  ],
  'flowcontrol.PriorityLevelConfigurationReference': [required('name'), fields({ name: DNS_SUBDOMAIN })],
  'flowcontrol.FlowDistinguisherMethod': [required('type'), fields({ type: oneOf('ByUser', 'ByNamespace') })],
  'flowcontrol.PolicyRulesWithSubjects': [required('subjects'), atLeastOne('resourceRules', 'nonResourceRules')],
  'flowcontrol.Subject': [
    required('kind'),
    fields({ kind: oneOf(...Object.keys(SUBJECT_FIELDS)) }),
    ...Object.entries(SUBJECT_FIELDS).map(([kind, name]) => when(is('kind', kind), required(name))),
  ],
  'flowcontrol.UserSubject': [required('name')],
  'flowcontrol.GroupSubject': [required('name')],
  'flowcontrol.ServiceAccountSubject': [
    required('name', 'namespace'),
    fields({ name: when(({ text }) => text !== '*', all(DNS_SUBDOMAIN)), namespace: DNS_LABEL }),
  ],
  'flowcontrol.ResourcePolicyRule': [
    required('verbs', 'apiGroups', 'resources'),
    fields({
      verbs: FLOW_VERBS,
      apiGroups: LONE_WILDCARD,
      resources: LONE_WILDCARD,
      namespaces: all(each(NAMESPACE_OR_ALL), LONE_WILDCARD),
    }),
    when((rule) => !rule.at('clusterScope').isTrue, required('namespaces')),
  ],
  'flowcontrol.NonResourcePolicyRule': [
    required('verbs', 'nonResourceURLs'),
    fields({
      verbs: FLOW_VERBS,
      nonResourceURLs: all(
        each({ pattern: /^(\*$|\/)/, expected: '"*", or a path that starts with "/"' }),
        LONE_WILDCARD,
      ),
    }),
  ],
  'flowcontrol.PriorityLevelConfiguration': [required('spec')],
  'flowcontrol.PriorityLevelConfigurationSpec': [
    required('type'),
    fields({ type: oneOf('Limited', 'Exempt') }),
    when(is('type', 'Limited'), required('limited')),
  ],
  'flowcontrol.LimitedPriorityLevelConfiguration': [
    required('limitResponse'),
    notNegative('nominalConcurrencyShares', 'borrowingLimitPercent'),
    fields({ lendablePercent: between(0, 100) }),
  ],
  'flowcontrol.LimitResponse': [
    required('type'),
    fields({ type: oneOf('Queue', 'Reject') }),
    when(is('type', 'Queue'), required('queuing')),
    when(isNot('type', 'Queue'), forbidden('unless `type` is Queue', 'queuing')),
  ],
  'flowcontrol.QueuingConfiguration': [notNegative('queues', 'handSize', 'queueLengthLimit')],

  'coordination.LeaseSpec': [fields({ leaseDurationSeconds: atLeast(1), leaseTransitions: atLeast(0) })],
};
