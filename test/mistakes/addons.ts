import type { Construct } from 'constructs';
import { Addon, Condition, ValueLayer, ValueRef } from '../../lib';
import { AddonClaim, AddonOperator, AddonTemplate, ArgoCd } from '../../lib/gitops';
import { CHART } from '../support';
import { untyped, type Mistake } from './mistake';
import { sweepCalls, type Call } from './sweep-calls';

const FLAGS = { apiVersion: 'v1', kind: 'ConfigMap', name: 'flags', namespace: 'apps' };
const LABELS = { 'addons.in-cloud.io/values': 'site' };
const READY = "$.status.conditions[?(@.type=='Ready')].status";
const DOMAIN = ValueRef.field(FLAGS, '.data.domain');
const CLAIM = { template: 'echo', cluster: 'shop-kubeconfig', namespace: 'shop' };

const web = (cluster: Construct, props?: object): Addon => new Addon(cluster, 'web', { ...CHART, ...props });
const when = (cluster: Construct, condition: Condition): void =>
  web(cluster).addLayer('extra', { when: [condition], values: {} });
const layer = (name: string, props: object, says: Mistake['says'], addon?: object): Mistake => ({
  name,
  says,
  make: (cluster) => web(cluster, addon).addLayer('extra', untyped(props)),
});
const condition = (name: string, given: unknown, says: Mistake['says']): Mistake =>
  layer(name, { when: [given], values: {} }, says);
const other = (cluster: Construct) => Addon.existing(cluster, 'other-addon');

export const calls: Call[] = [
  {
    name: 'addLayer',
    args: [
      'extra',
      { priority: 5, rule: 'on', installer: 'argocd', values: {}, when: [Condition.crdExists('a.b.io')] },
    ],
    make: (cluster, name, props) => web(cluster).addLayer(name, props),
  },
  {
    name: 'ValueLayer',
    args: [{ name: 'site', template: 'a: 1', labels: LABELS, annotations: {} }],
    make: (cluster, props) => new ValueLayer(cluster, 'site', props),
  },
  {
    name: 'Condition.field',
    args: [FLAGS, '$.data.mode', 'Exists'],
    make: (cluster, source, path, operator) => when(cluster, Condition.field(source, path, operator)),
  },
  {
    name: 'Condition.crdExists',
    args: ['a.b.io', { keep: false }],
    make: (cluster, name, options) => when(cluster, Condition.crdExists(name, options)),
  },
  {
    name: 'Condition.layerActive',
    args: ['metrics'],
    make: (cluster, name) => when(cluster, Condition.layerActive(other(cluster), name)),
  },
  {
    name: 'ValueRef.field',
    args: [FLAGS, '.data.domain', { decode: 'base64' }],
    make: (cluster, ref, path, options) => web(cluster, { values: { a: ValueRef.field(ref, path, options) } }),
  },
  {
    name: 'ValueRef.variable',
    args: ['zone'],
    make: (cluster, name) =>
      web(cluster, { variables: { zone: 'a' }, values: { a: `${String(ValueRef.variable(name))}` } }),
  },
  {
    name: 'AddonTemplate',
    args: [{ ...CHART, releaseName: 'echo', plugin: 'helm', project: 'apps', finalizer: true, variables: { a: 'b' } }],
    make: (cluster, addon) => new AddonTemplate(cluster, 'echo', { addon: () => addon }),
  },
  {
    name: 'a raw AddonTemplate',
    args: [{ name: 'echo', raw: 'kind: Addon' }],
    make: (cluster, props) => new AddonTemplate(cluster, 'echo', props),
  },
  {
    name: 'AddonClaim',
    args: [
      { ...CLAIM, addonName: 'a', variables: {}, values: {}, valuesLabel: 'a', controlPlane: true, version: 'v1' },
    ],
    make: (cluster, props) => new AddonClaim(cluster, 'echo', props),
  },
  {
    name: 'AddonOperator',
    args: [{ repository: 'registry.example.com/operator', tag: 'v1' }],
    make: (cluster, image) => new AddonOperator(cluster, 'operator', { image, certManager: other(cluster) }),
  },
  {
    name: 'ArgoCd',
    args: [{ name: 'argo', version: '10.1.1', namespace: 'argocd', values: {} }],
    make: (cluster, props) => new ArgoCd(cluster, 'argocd', props),
  },
];

export const mistakes: Mistake[] = [
  layer('one condition as `when`', { when: Condition.crdExists('a.b.io'), values: {} }, 'must be a list'),
  condition('a boolean as a condition', true, 'must be a Condition'),
  condition("a condition on an addon's name", Condition.addonReady(untyped('traefik')), 'Addon.existing'),
  condition("a field of an addon's name", Condition.field(untyped('traefik'), '$.a', 'Exists'), 'Addon.existing'),
  condition('a kind as the name of a CRD', Condition.crdExists('certificates'), 'full name of a CRD'),
  condition("a reference's path in a condition", Condition.fieldEquals(FLAGS, '.data.x', 'a'), 'must start with "$"'),
  condition('a label selector', Condition.objectExists(untyped({ ...FLAGS, labelSelector: {} })), 'never evaluates'),
  condition(
    'an object without its namespace',
    Condition.objectExists({ ...FLAGS, namespace: undefined }),
    'never be found',
  ),
  condition('a value for Exists', Condition.field(FLAGS, '$.data.x', 'Exists', 1), 'takes no `value`'),
  condition('no value for Equal', Condition.field(FLAGS, '$.data.x', 'Equal'), 'needs a `value`'),
  condition('a look-ahead', Condition.field(FLAGS, '$.data.x', 'Matches', '(?=a)'), 'RE2'),
  condition("a boolean against a ConfigMap's text", Condition.fieldEquals(FLAGS, '$.data.on', true), 'always text'),
  condition('a list for Equal', Condition.fieldEquals(FLAGS, '$.data.mode', ['a', 'b']), 'operator In'),
  condition('an empty list for In', Condition.field(FLAGS, '$.data.mode', 'In', []), 'list is empty'),
  condition('a lower-case status', Condition.fieldEquals('self', READY, 'true'), '"True", "False" or "Unknown"'),
  condition('text against `deployed`', Condition.fieldEquals('self', '$.status.deployed', 'true'), 'is a boolean'),
  condition('a path that an Addon lacks', Condition.fieldEquals('self', '$.variables.a', 'b'), 'no field "variables"'),
  condition('a reference as the value to compare', Condition.fieldEquals(FLAGS, '$.a', untyped(DOMAIN)), 'a reference'),
  layer("a condition's path in a reference", { values: { a: ValueRef.field(FLAGS, '$.data.x') } }, 'start with a dot'),
  layer('a reference in a key', { values: { [String(DOMAIN)]: 1 } }, 'in its key'),
  layer('a reference in a template', { template: `a: ${String(DOMAIN)}` }, 'ValueRef'),
  layer('a reference as a variable', { values: {} }, 'ValueRef', { variables: { a: DOMAIN } }),
  layer('a misspelt variable', { values: { a: ValueRef.variable('zome') } }, '"zone"', { variables: { zone: 'a' } }),
  layer('.Values without sources', { template: 'a: {{ .Values.x }}' }, "not among the addon's `sources`"),
  layer('a misspelt source', { template: 'a: {{ .Values.domian }}' }, '"domain"', { sources: { domain: DOMAIN } }),
  layer('labels that the operator ignores', { select: { team: 'a' } }, 'ignores all others'),
  { ...layer('labels that nothing records', { select: LABELS }, 'does not record'), under: ['argocd', 'terraform'] },
  {
    name: "computing with a template's variable",
    make: (cluster) =>
      new AddonTemplate(cluster, 'echo', { addon: (v) => ({ ...CHART, version: (untyped(v.tag) as string).trim() }) }),
    says: 'has no value until a claim',
  },
  {
    name: "a reference in a claim's variables",
    make: (cluster) => new AddonClaim(cluster, 'echo', { ...CLAIM, variables: { a: DOMAIN } }),
    says: /ValueRef|reference/,
  },
  ...sweepCalls(calls),
];
