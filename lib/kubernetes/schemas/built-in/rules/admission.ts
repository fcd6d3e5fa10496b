// Webhooks, admission policies, CRDs and aggregated APIs. The CEL expressions in them are not compiled.
import { DNS_SUBDOMAIN, FREE_NAME, LABEL_KEY, SUBDOMAIN, type Format } from '../../../names';
import type { Rule } from '../field';
import { LONE_WILDCARD } from './access';
import { LETTER_FIRST_LABEL, PORT } from './formats';
import { all, atLeastOne, between, each, exactlyOne, fields, forbidden, has, maxItems, must, nonEmpty } from './makers';
import { notBlank, oneOf, required, unique, when, type Rules } from './makers';

const WEBHOOK_NAME: Format = {
  pattern: new RegExp(`^(?=.*\\..*\\.)${SUBDOMAIN}$`),
  maxLength: 253,
  expected: 'a lower-case DNS name of at least three parts, such as pods.example.com',
};

const WEBHOOK_PATH: Format = {
  pattern: new RegExp(`^(?=/)(/${SUBDOMAIN})*/?$`),
  expected: 'a path that starts with "/", and whose parts are lower-case DNS names',
};

const WEBHOOK_URL: Format = {
  pattern: /^https:\/\/[^/?#@\s]+(\/[^?#]*)?\??#?$/i,
  expected: 'an https:// URL without a user, a query or a fragment',
};

const SERVICE = [required('name', 'namespace'), fields({ port: PORT, path: WEBHOOK_PATH })];

const WEBHOOK = [
  notBlank('failurePolicy', 'matchPolicy', 'reinvocationPolicy'),
  required('name', 'clientConfig', 'sideEffects', 'admissionReviewVersions'),
  fields({
    name: WEBHOOK_NAME,
    sideEffects: oneOf('None', 'NoneOnDryRun'),
    reinvocationPolicy: oneOf('Never', 'IfNeeded'),
    timeoutSeconds: between(1, 30),
    matchConditions: all(unique('name'), maxItems(64)),
    admissionReviewVersions: all(
      each(LETTER_FIRST_LABEL),
      unique(),
      must(({ texts }) => texts.includes('v1') || texts.includes('v1beta1'), 'must include v1 or v1beta1', 'Add v1.'),
    ),
  }),
];

const resourcesDoNotOverlap: Rule = (list) => {
  const { texts } = list;
  const covers = (wide: string, narrow: string): boolean => {
    const [[resource, sub], [other, otherSub]] = [wide.split('/'), narrow.split('/')];
    if (wide === '*/*') return true;
    if (sub === undefined || otherSub === undefined) return wide === '*' && otherSub === undefined;
    return (sub === '*' && resource === other) || (resource === '*' && sub === otherSub);
  };
  // Kubernetes compares a subresource only with the wildcards before it, and "*" only with the last plain resource.
  const lastPlain = texts.findLastIndex((text) => !text.includes('/'));
  const isSeen = (wide: string, at: number, index: number): boolean =>
    wide === '*/*' ? at !== index : wide === '*' ? index === lastPlain && texts[index] !== '*' : at < index;
  const covered = list.items.find(({ text }, index) =>
    texts.some((wide, at) => isSeen(wide, at, index) && covers(wide, text)),
  );
  covered?.refuse('is covered by a wildcard in the same list', 'Remove it.');
};

const RULE = [
  notBlank('scope'),
  required('operations', 'apiGroups', 'apiVersions', 'resources'),
  fields({
    operations: LONE_WILDCARD,
    apiGroups: LONE_WILDCARD,
    apiVersions: all(each(nonEmpty), LONE_WILDCARD),
    resources: all(each(nonEmpty), resourcesDoNotOverlap),
    scope: oneOf('Cluster', 'Namespaced', '*'),
  }),
];

const namedAfterVersion: Rule = (service) => {
  const expected = `${service.at('spec', 'version').text}.${service.at('spec', 'group').text}`;
  const name = service.at('metadata', 'name');
  if (name.isSet && name.text !== expected) name.refuse('must be the version and the group', `Name it ${expected}.`);
};

export const ADMISSION_RULES: Rules = {
  'admissionregistration.ValidatingWebhookConfiguration': [fields({ webhooks: unique('name') })],
  'admissionregistration.MutatingWebhookConfiguration': [fields({ webhooks: unique('name') })],
  'admissionregistration.ValidatingWebhook': WEBHOOK,
  'admissionregistration.MutatingWebhook': WEBHOOK,
  'admissionregistration.WebhookClientConfig': [exactlyOne('url', 'service'), fields({ url: WEBHOOK_URL })],
  'admissionregistration.ServiceReference': SERVICE,
  'admissionregistration.RuleWithOperations': RULE,
  'admissionregistration.NamedRuleWithOperations': RULE,
  'admissionregistration.MatchCondition': [required('name', 'expression'), fields({ name: LABEL_KEY })],

  'admissionregistration.ValidatingAdmissionPolicy': [required('spec')],
  'admissionregistration.ValidatingAdmissionPolicySpec': [
    notBlank('failurePolicy'),
    required('matchConstraints'),
    atLeastOne('validations', 'auditAnnotations'),
    fields({
      matchConstraints: required('resourceRules'),
      matchConditions: unique('name'),
      auditAnnotations: unique('key'),
    }),
  ],
  'admissionregistration.Validation': [
    notBlank('reason'),
    required('expression'),
    fields({ reason: oneOf('Unauthorized', 'Forbidden', 'Invalid', 'RequestEntityTooLarge') }),
  ],
  'admissionregistration.Variable': [
    required('name', 'expression'),
    fields({ name: { pattern: /^[_a-zA-Z]\w*$/, expected: 'a CEL identifier' } }),
  ],
  'admissionregistration.AuditAnnotation': [required('key', 'valueExpression')],
  'admissionregistration.ParamKind': [required('apiVersion', 'kind')],
  'admissionregistration.ValidatingAdmissionPolicyBinding': [required('spec')],
  'admissionregistration.ValidatingAdmissionPolicyBindingSpec': [
    required('policyName', 'validationActions'),
    fields({
      policyName: DNS_SUBDOMAIN,
      validationActions: all(
        unique(),
        must(
          ({ texts }) => !texts.includes('Deny') || !texts.includes('Warn'),
          'cannot have both Deny and Warn',
          'Remove one of them.',
        ),
      ),
    }),
  ],
  'admissionregistration.ParamRef': [
    exactlyOne('name', 'selector'),
    required('parameterNotFoundAction'),
    fields({ name: FREE_NAME, parameterNotFoundAction: oneOf('Allow', 'Deny') }),
  ],

  // What these fields mean is checked in schemas/custom.
  'apiextensions.CustomResourceDefinition': [required('spec')],
  'apiextensions.CustomResourceDefinitionSpec': [required('group', 'names', 'scope', 'versions')],
  'apiextensions.CustomResourceDefinitionNames': [required('kind', 'plural')],
  'apiextensions.CustomResourceDefinitionVersion': [required('name')],
  'apiextensions.CustomResourceColumnDefinition': [required('name', 'type', 'jsonPath')],
  'apiextensions.CustomResourceSubresourceScale': [required('specReplicasPath', 'statusReplicasPath')],
  'apiextensions.ValidationRule': [required('rule')],
  'apiextensions.WebhookClientConfig': [fields({ url: WEBHOOK_URL })],
  'apiextensions.ServiceReference': SERVICE,

  'apiregistration.APIService': [required('spec'), namedAfterVersion],
  'apiregistration.APIServiceSpec': [
    required('version', 'groupPriorityMinimum', 'versionPriority'),
    fields({
      group: DNS_SUBDOMAIN,
      version: LETTER_FIRST_LABEL,
      groupPriorityMinimum: between(1, 20000),
      versionPriority: between(1, 1000),
    }),
    when((spec) => !has('service')(spec), forbidden('without `service`', 'caBundle')),
    when(
      (spec) => spec.at('insecureSkipTLSVerify').isTrue,
      required('service'),
      forbidden('together with `insecureSkipTLSVerify`', 'caBundle'),
    ),
  ],
  'apiregistration.ServiceReference': SERVICE,
};
