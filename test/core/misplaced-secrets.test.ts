import { ApiObject } from 'cdk8s';
import { App as TerraformApp } from 'cdktf';
import type { Construct } from 'constructs';
import { Addon, Condition, ManagedSecret, SecretRef, TkeAuthController } from '../../lib';
import { AddonOperatorTarget, ArgoCdTarget, GitOpsApp } from '../../lib/gitops';
import { ClusterStack } from '../../lib/terraform';
import { untyped } from '../mistakes/mistake';
import { CHART, errors, messages, synth, tempDir, underOperator, type Loose } from '../support';
import { completed } from '../support/objects';
import { copiesOf } from '../support/copies';

const SECRET = 'hunter2hunter2';
const LOGIN = `https://ci:${SECRET}@example.com`;
const DATA = { password: SECRET };
const BARE = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'db' } };
const ref = SecretRef.named('password');

type Model = (cluster: Construct) => unknown;

const object =
  (props: object): Model =>
  (cluster) =>
    new ApiObject(cluster, 'db', { ...BARE, ...props });
const metadata = (fields: object): Model => object({ metadata: { name: 'db', ...fields } });
const addon =
  (props: object): Model =>
  (cluster) =>
    new Addon(cluster, 'db', { ...CHART, ...props });
const managed =
  (props: object): Model =>
  (cluster) =>
    new ManagedSecret(cluster, 'db', { namespace: 'shop', data: { ref }, ...props });
const copies = copiesOf({ ...BARE, stringData: DATA });

const TARGETS = {
  'Argo CD': () => new ArgoCdTarget(new GitOpsApp(), 'prod'),
  'the operator': () => new AddonOperatorTarget(new GitOpsApp(), 'prod'),
  Terraform: () => new ClusterStack(new TerraformApp({ outdir: tempDir() }), 'prod', { kubeconfigPath: '/k' }).target,
};

/** Each with what its error must name. */
const MISTAKES: [string, Model][] = [
  ['`spec`', object({ spec: { stringData: DATA } })],
  ['`stringdata`', object({ stringdata: DATA })],
  ['`password`', object(DATA)],
  ['`type`', object({ type: DATA })],
  ['`data` is not a map', object({ data: SECRET })],
  ['`stringData` is not a map', object({ stringData: [DATA] })],
  ['a key that is not valid', object({ stringData: { [`password ${SECRET}`]: '' } })],
  ['`kind`', object({ kind: 'secret', stringData: DATA })],
  ['`metadata.data`', metadata({ data: DATA })],
  ['metadata.labels', metadata({ labels: { pin: `${SECRET}!` } })],
  ['metadata.annotations.password', metadata({ annotations: DATA })],
  ['`items[0]`', object({ kind: 'List', items: [{ ...BARE, stringData: DATA }] })],
  [
    '`spec.manifest`',
    object({ apiVersion: 'example.com/v1', kind: 'Object', spec: { manifest: { ...BARE, data: DATA } } }),
  ],
  ...copies.flatMap(([key, text]): [string, Model][] => [
    [key, metadata({ annotations: { [key]: text } })],
    [key, managed({ annotations: { [key]: text } })],
    [key, object({ kind: 'ServiceAccount', metadata: { name: 'db', annotations: { [key]: text } } })],
  ]),
  ...[
    LOGIN,
    `https://${SECRET}@example.com`,
    `https://ci:a/${SECRET}@example.com`,
    `https://example.com?token=${SECRET}`,
    `ci:${SECRET}@example.com:443`,
  ].flatMap((url): [string, Model][] => [
    ['`repoUrl`', addon({ repoUrl: url })],
    ['`destination`', addon({ destination: url })],
    ['backup.url', addon({ values: { backup: { url } } })],
    ['spec.repoURL', object({ apiVersion: 'example.com/v1', kind: 'App', spec: { repoURL: url } })],
  ]),
  ['`chart`', addon({ chart: `${LOGIN}/a.tgz` })],
  ['`values`', addon({ values: `password: ${SECRET}` })],
  ['.file`', (cluster) => new Addon(cluster, 'db', CHART).addLayer('a', { file: `user: a\npassword: ${SECRET}` })],
  ['does not parse', (cluster) => new Addon(cluster, 'db', CHART).addLayer('a', { template: `a: {{${SECRET}}}` })],
  ['plainData', managed({ plainData: { url: LOGIN } })],
  ['`data["url"]`', managed({ data: { url: `${LOGIN}/${ref}` } })],
  ['`data`', managed({ data: SECRET })],
  ['`data` has a key', managed({ data: { [`${SECRET}!`]: ref } })],
  ['.name', managed({ data: { password: SecretRef.named(`${SECRET}!`) } })],
  ['looks like the secret', managed({ data: { password: SecretRef.named(`ghp_${SECRET}${SECRET}`) } })],
  ['`name`', managed({ name: String(SecretRef.named(SECRET)) })],
  ['`credentials`', (cluster) => new TkeAuthController(cluster, 'db', untyped({ credentials: SECRET }))],
];

test.each(Object.entries(TARGETS))('under %s, a misplaced secret is refused and not repeated', (_, create) => {
  const failures = MISTAKES.flatMap(([culprit, model]) => {
    const target = create();
    model(target);
    const said = JSON.stringify(target.findings());
    const named = messages(target, 'error').some((error) => error.startsWith('prod') && error.includes(culprit));
    return named && !said.includes('hunter2') ? [] : `${culprit}: ${said}`;
  });
  expect(failures).toEqual([]);
});

test.each([
  { chartMirror: LOGIN },
  { chartMirror: `https://example.com?sig=${SECRET}` },
  { destination: LOGIN },
  { repository: { url: `${LOGIN}/a.git`, path: '.' } },
  { repository: { url: `https://example.com/a.git?access_token=${SECRET}`, path: '.' } },
  { repository: untyped(`${LOGIN}/a.git`) },
])("a target's %j is refused and not repeated", (props) => {
  const said = errors(addon({}), props).join();
  expect(said).toContain(`\`${Object.keys(props)[0]}`);
  expect(said).not.toContain('hunter2');
});

test('what only resembles a secret is no finding', () => {
  const token = { ...BARE, type: 'kubernetes.io/service-account-token' };
  const annotations = { 'kubernetes.io/service-account.name': 'web', 'kapp.k14s.io/original': JSON.stringify(token) };
  const CRD: Loose = completed({ apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' });
  const versions = [{ ...CRD.spec.versions[0], schema: { openAPIV3Schema: { type: 'object', description: LOGIN } } }];
  const models = [
    object({ ...token, metadata: { name: 'db', annotations }, data: {}, immutable: true }),
    object({ apiVersion: 'example.com/v1', kind: 'Secret', spec: { length: 20 } }),
    object({ apiVersion: 'example.com/v1', kind: 'Policy', spec: { ...BARE, data: { a: '{{ request.a }}' } } }),
    object({ ...CRD, metadata: { name: 'widgets.example.com' }, spec: { ...CRD.spec, versions } }),
    addon({ values: { backupTarget: 's3://backups@us-east-1/', url: 'postgres://shop:$(PASSWORD)@db' } }),
    managed({ data: { url: `postgres://shop:${ref}@db` } }),
  ];
  expect(models.flatMap((model) => errors(model))).toEqual([]);
});

test('with `literal-secret` off, a URL arrives as it was written', () => {
  const repoUrl = `https://example.com?sig=${SECRET}`;
  const { find, values } = synth(addon({ repoUrl, values: { url: LOGIN } }), { skipChecks: ['literal-secret'] });
  expect([find('Application', 'db').spec.source.repoURL, values('db')]).toEqual([repoUrl, { url: LOGIN }]);

  const when = [Condition.fieldEquals({ apiVersion: 'v1', kind: 'Namespace', name: 'a' }, '$.spec.url', LOGIN)];
  const target = underOperator((cluster) => new Addon(cluster, 'db', CHART).addLayer('a', { when, values: {} }), {
    skipChecks: ['literal-secret'],
  });
  expect(JSON.stringify(target.toJson())).toContain(LOGIN);
});
