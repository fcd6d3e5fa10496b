// CRDs with one mistake each, and valid ones close to them. The end-to-end test puts them to a real API server.
import { mapAt, type JsonMap } from '../../../../lib/values/json';
import { widgetCrd, type Case } from './widgets';

const TEXT = { type: 'string' };
const ROOT = 'spec.versions[0].schema.openAPIV3Schema';
const FIELD = `${ROOT}.properties.a`;
const RULE = `${FIELD}.x-kubernetes-validations[0]`;
const NAMES = { kind: 'Gadget', plural: 'gadgets' };

const version = (more: JsonMap = {}): JsonMap => ({
  ...{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } },
  ...more,
});

function crd(spec: JsonMap, name = `gadgets.${spec.group ?? 'example.com'}`): JsonMap {
  const base = { ...mapAt(widgetCrd(), 'spec'), names: NAMES, versions: [version()] };
  return { ...widgetCrd(), metadata: { name }, spec: { ...base, ...spec } };
}

const withVersion = (more: JsonMap): JsonMap => crd({ versions: [version(more)] });
const withRoot = (root: JsonMap): JsonMap => withVersion({ schema: { openAPIV3Schema: { type: 'object', ...root } } });
const withField = (a: JsonMap): JsonMap => withRoot({ properties: { a } });
const withRule = (rule: JsonMap): JsonMap =>
  withField({
    type: 'object',
    properties: { size: { type: 'integer' }, 'x-y': TEXT },
    'x-kubernetes-validations': [rule],
  });
const keyedList = (item: JsonMap): JsonMap =>
  withField({
    ...{ type: 'array', 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['name'] },
    items: { type: 'object', properties: { name: TEXT }, ...item },
  });
const IMMUTABLE = { 'x-kubernetes-validations': [{ rule: 'self == oldSelf' }] };

export const CRD_CASES: Case[] = [
  ['a plain CRD', crd({})],
  ['a name that is not plural.group', crd({}, 'gadget.example.com'), 'metadata.name'],
  ['a group without a dot', crd({ group: 'example' }), 'spec.group'],
  ['a protected group', crd({ group: 'example.k8s.io' }), 'metadata.annotations["api-approved.kubernetes.io"]'],
  ['a group of a special interest group', crd({ group: 'example.x-k8s.io' })],
  ['a misspelt scope', crd({ scope: 'Namespace' }), 'spec.scope'],
  ['a short name with a capital', crd({ names: { ...NAMES, shortNames: ['Gd'] } }), 'spec.names.shortNames[0]'],
  ['no storage version', withVersion({ storage: false }), 'spec.versions'],
  ['two storage versions', crd({ versions: [version(), version({ name: 'v2' })] }), 'spec.versions'],
  ['a repeated version', crd({ versions: [version(), version({ storage: false })] }), 'spec.versions[1].name'],
  ['a version with a dot', withVersion({ name: 'v1.0' }), 'spec.versions[0].name'],
  ['a version without a schema', withVersion({ schema: null }), ROOT],
  [
    'a column without its dot',
    withVersion({ additionalPrinterColumns: [{ name: 'A', type: 'string', jsonPath: 'spec.a' }] }),
    'spec.versions[0].additionalPrinterColumns[0].jsonPath',
  ],
  [
    'a conversion webhook without an address',
    crd({ conversion: { strategy: 'Webhook', webhook: { conversionReviewVersions: ['v1'] } } }),
    'spec.conversion.webhook.clientConfig',
  ],
  ['a root that is text', withRoot(TEXT), `${ROOT}.type`],
  [
    'a schema for labels',
    withRoot({ properties: { metadata: { type: 'object', properties: { labels: { type: 'object' } } } } }),
    `${ROOT}.properties.metadata.properties.labels`,
  ],
  ['a field without a type', withField({ description: 'A' }), `${FIELD}.type`],
  ['a free field without a type', withField({ 'x-kubernetes-preserve-unknown-fields': true })],
  ['a misspelt type', withField({ type: 'int' }), `${FIELD}.type`],
  ['a list without items', withField({ type: 'array' }), `${FIELD}.items`],
  ['a reference', withField({ ...TEXT, $ref: '#/a' }), `${FIELD}["$ref"]`],
  ['unique items', withField({ type: 'array', items: TEXT, uniqueItems: true }), `${FIELD}.uniqueItems`],
  [
    'a closed map',
    withField({ type: 'object', properties: { b: TEXT }, additionalProperties: false }),
    `${FIELD}.additionalProperties`,
  ],
  ['a lookahead', withField({ ...TEXT, pattern: '^(?!a)' }), `${FIELD}.pattern`],
  ['a type in a choice', withField({ ...TEXT, anyOf: [TEXT] }), `${FIELD}.anyOf[0].type`],
  ['a list key that is required', keyedList({ required: ['name'] })],
  ['a list key that may be missing', keyedList({}), `${FIELD}.x-kubernetes-list-map-keys[0]`],
  ['a default outside its enum', withField({ ...TEXT, enum: ['a'], default: 'b' }), `${FIELD}.default`],
  ['a default with an unknown field', withField({ type: 'object', default: { b: 1 } }), `${FIELD}.default.b`],
  [
    'a default that breaks a rule',
    withField({ ...TEXT, default: 'b', 'x-kubernetes-validations': [{ rule: "self == 'a'" }] }),
    `${FIELD}.default`,
  ],
  [
    'an empty default that relies on an inner one',
    withField({ type: 'object', default: {}, required: ['b'], properties: { b: { ...TEXT, default: 'c' } } }),
    `${FIELD}.default.b`,
  ],
  [
    'a rule with optional and escaped fields',
    withRule({ rule: "self.?x__dash__y.orValue('') != 'a'", fieldPath: '.x-y' }),
  ],
  ['a rule that does not parse', withRule({ rule: 'self.size = 1' }), `${RULE}.rule`],
  ['a rule with a misspelt field', withRule({ rule: 'self.sise > 1' }), `${RULE}.rule`],
  ['a rule without self', withRule({ rule: 'size > 1' }), `${RULE}.rule`],
  ['a rule with a wrong path', withRule({ rule: 'true', fieldPath: '.sise' }), `${RULE}.fieldPath`],
  ['a rule of two lines', withRule({ rule: 'true &&\n true' }), `${RULE}.message`],
  [
    'a rule on an update in a keyed list',
    keyedList({ required: ['name'], properties: { name: { type: 'integer', ...IMMUTABLE } } }),
  ],
  [
    'a rule on an update in a plain list',
    withField({ type: 'array', items: { type: 'integer', ...IMMUTABLE } }),
    `${FIELD}.items.x-kubernetes-validations[0].rule`,
  ],
];
