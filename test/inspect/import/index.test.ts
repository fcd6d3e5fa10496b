import { render } from '../../../lib/inspect/render';
import { parseValues } from '../../../lib/values/yaml/reader';
import { addon, on, phase, READY, selector, value } from '../../operator/support';
import type { Loose } from '../../support';
import { outcome, roundTrip } from './support';

const TEXTS = [
  '`${process.exit(1)}`',
  '*/ \\ \'"',
  'a\u2028b\r\nc\nd',
  '${TfToken[TOKEN.1]}',
  '${ValueRef[x]}',
  '${SecretRef[x]}',
];

function application(name: string, source: object, spec: object = {}): object {
  const destination = { server: 'https://kubernetes.default.svc', namespace: 'web' };
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, namespace: 'argocd' },
    spec: {
      project: 'default',
      destination,
      source: { repoURL: 'ghcr.io/example', chart: 'web', targetRevision: '1.0.0', ...source },
      ...spec,
    },
  };
}

test.each(TEXTS)('%j stays text, in values and in other objects', (text) => {
  const data = JSON.parse(`{"__proto__": "a", "constructor": "b", "text": ${JSON.stringify(text)}}`);
  const spec = { data, nothing: null, list: [{ constructor: 1 }, 2, [null]] };
  const given = [
    addon('class'),
    value('class', 'default', JSON.stringify(data)),
    { apiVersion: 'example.com/v1', kind: 'Thing', metadata: { name: 'class' }, spec },
  ];
  const { objects, find } = roundTrip(given);
  expect(outcome(render(objects))).toEqual(outcome(render(given as never)));
  expect(Object.entries(find('Thing', 'class').spec.data)).toEqual(Object.entries(data));
  expect(JSON.stringify(find('Thing', 'class').spec.list)).toBe(JSON.stringify(spec.list));
  expect(find('Thing', 'class').spec.nothing).toBeNull();
});

test('names, labels, rules and keep survive, also for a remote destination', () => {
  const metadata = { name: 'web', labels: { team: 'shop' }, annotations: { owner: 'sre' } };
  const rules = [
    {
      name: 'Once_DB',
      criteria: [on('Addon', 'db', { ...READY, keep: false })],
      selector: { ...selector('web', 'db'), priority: 5 },
    },
    { name: 'always', selector: { ...selector('web', 'always'), priority: 0 } },
  ];
  const { find, code, notes } = roundTrip([
    { ...addon('web', ['db'], { targetCluster: 'edge', pluginName: 'helm' }), metadata },
    { ...phase('web', {}), metadata, spec: { rules } },
  ]);
  expect(notes).toEqual([]);
  expect(code).toContain("Addon.existing(cluster, 'db')");
  expect(code).toContain('dependsOn: [db]');
  expect(find('Addon', 'web').metadata).toMatchObject(metadata);
  expect(find('Addon', 'web').spec).not.toHaveProperty('releaseName');
  expect(find('AddonPhase', 'web').metadata).toMatchObject(metadata);
  expect(find('AddonPhase', 'web').spec.rules).toEqual(rules);
});

test('a cycle and a phase without its addon are kept as they are, with notes', () => {
  const given = [addon('a', ['b']), addon('b', ['a']), phase('other', { on: [READY] })];
  const { find, notes } = roundTrip(given);
  for (const { kind, metadata, spec } of given) expect(find(kind, metadata.name).spec).toEqual(spec);
  expect(notes).toEqual([
    expect.stringMatching(/"a".*cycle/),
    expect.stringMatching(/"b".*cycle/),
    expect.stringMatching(/"other".*its addon/),
  ]);
});

test('a Helm Application becomes an addon, and keeps what has no prop', () => {
  const parameters = [
    { name: 'image.tag', value: '1.10' },
    { name: 'replicas', value: '3' },
  ];
  const { find, code, notes } = roundTrip([
    application('web', { helm: { values: 'replicas: 1\nnote: "{{ x }}"', parameters } }),
    application('files', { helm: { valueFiles: ['prod.yaml'] } }),
  ]);
  const { metadata, spec } = find('Application', 'web');
  expect(code).toContain("new Addon(cluster, 'web'");
  expect(parseValues(spec.source.helm.values)).toEqual({ replicas: 3, note: '{{ x }}', image: { tag: '1.10' } });
  expect([spec.source.repoURL, spec.syncPolicy, metadata.finalizers]).toEqual([
    'ghcr.io/example',
    undefined,
    undefined,
  ]);
  expect(find('Application', 'files').spec.source.helm).toMatchObject({ valueFiles: ['prod.yaml'], values: '{}\n' });
  expect(notes).toEqual([expect.stringContaining('values files that are not in the checkout')]);
});

test.each(['admins', 'tke-auth-admins'])('the TKE ConfigMap %s becomes a grant and keeps its names', (name) => {
  const metadata = { name, namespace: 'auth', annotations: { 'tke-auth/binding': 'true' } };
  const users = 'users:\n  - { type: subAccountId, value: 012345670123 }';
  const data = { bindingName: 'ops', roleName: 'cluster-admin' };
  const { code, objects } = roundTrip([{ apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { ...data, users } }]);
  expect(code).toContain("Principal.tkeSubAccount('012345670123')");
  expect(objects).toMatchObject([{ metadata, data }]);
});

test("a Secret's data does not enter the code", () => {
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': '{"password":"hunter2"}' };
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'db', annotations },
    stringData: { password: 'hunter2' },
  };
  const { code, notes } = roundTrip([secret, { ...secret, type: 'other' }]);
  expect(code).toContain("password: SecretRef.named('default_db_password')");
  expect(code + notes.join()).not.toContain('hunter2');
  expect(notes).toEqual([expect.stringContaining('ManagedSecret'), expect.stringContaining('left out')]);
});

test('an Application keeps its labels, its annotations and its sync wave', () => {
  const annotations = { owner: 'sre', 'argocd.argoproj.io/sync-wave': '7' };
  const metadata = { name: 'web', namespace: 'argocd', labels: { team: 'shop' }, annotations };
  const spec = {
    project: 'default',
    source: { repoURL: 'https://charts.example.com', chart: 'web', targetRevision: '1.0.0' },
    destination: { server: 'https://kubernetes.default.svc', namespace: 'web' },
  };
  const { code, notes, find } = roundTrip([
    { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata, spec },
  ]);
  expect(code).toContain('new Addon(');
  expect(notes).toEqual([]);
  expect(find('Application', 'web').metadata).toEqual(metadata);
});

test.each([
  ['chart-version', { targetRevision: 'latest' }],
  ['chart-url', { repoURL: 'https://git.example.com/charts.git' }],
])('an Application that fails the check %s is imported with it switched off', (name, source) => {
  const { code, find } = roundTrip([application('web', source)]);
  expect(code).toContain(`skipChecks: ['${name}']`);
  expect(find('Application', 'web').spec.source).toMatchObject(source);
});

test.each([
  ['`metadata.name`', { ...application('web', {}), metadata: { generateName: 'web-', namespace: 'argocd' } }],
  ['Ingress was removed', { apiVersion: 'extensions/v1beta1', kind: 'Ingress', metadata: { name: 'web' } }],
  ['`data.port` must be text', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'web' }, data: { port: 80 } }],
])('what a target refuses for %s is kept outside it', (why, object) => {
  const { objects, notes } = roundTrip([object]);
  expect(objects).toEqual([object]);
  expect(notes).toEqual([expect.stringMatching(`outside the target: .*${why}`)]);
});

test('a criterion with an empty path reads the whole object', () => {
  const { find } = roundTrip([addon('web'), phase('web', { on: [{ jsonPath: '', operator: 'Exists' }] })]);
  expect(find('AddonPhase', 'web').spec.rules[0].criteria).toEqual([{ jsonPath: '$', operator: 'Exists' }]);
});

test('an object that is given twice with its keys in another order is imported once', () => {
  const { spec, ...rest } = addon('web');
  expect(roundTrip([addon('web'), { spec, ...rest }])).toMatchObject({ objects: [{ kind: 'Addon' }], notes: [] });
});

const core = (kind: string, metadata: object, rest: object = {}): object => ({
  apiVersion: 'v1',
  kind,
  metadata,
  ...rest,
});

function authConfigMap(roleName: string, user: string, metadata: object = {}): object {
  const users = `users: [{ type: email, value: "${user}" }]`;
  const annotations = { 'tke-auth/binding': 'true' };
  return core(
    'ConfigMap',
    { name: 'ops', namespace: 'auth', annotations, ...metadata },
    { data: { bindingName: 'ops', roleName, users } },
  );
}

test('a namespace with a wrong Pod Security label is kept outside the target, which does not make another', () => {
  const namespace = core('Namespace', { name: 'web', labels: { 'pod-security.kubernetes.io/enforce': 'strict' } });
  const { objects, notes } = roundTrip([namespace, core('ConfigMap', { name: 'flags', namespace: 'web' })]);
  expect(objects.filter(({ kind }) => kind === 'Namespace')).toEqual([namespace]);
  expect(notes).toContainEqual(expect.stringMatching(/outside the target: .*cannot be "strict"/));
});

test.each([
  ['role-name', authConfigMap('cluster-admn', 'a@example.com')],
  ['principal-name', authConfigMap('view', '200000000001')],
  ['sync-option', application('web', {}, { syncPolicy: { syncOptions: ['ServerSideAply=true'] } })],
])('what fails the check %s is imported with it switched off', (name, object) => {
  expect(roundTrip([object]).code).toContain(`skipChecks: ['${name}']`);
});

test('a grant of a role that the input defines needs no check switched off', () => {
  const role = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', metadata: { name: 'admins' } };
  expect(roundTrip([role, authConfigMap('admins', 'a@example.com')]).code).not.toContain('skipChecks');
});

test('a TKE ConfigMap with an unknown field in its metadata is kept outside the target', () => {
  const object = authConfigMap('view', 'a@example.com', { label: { team: 'sre' } });
  expect(roundTrip([object]).objects).toEqual([object]);
});

test.each([
  ['needs username or password', { type: 'kubernetes.io/basic-auth', stringData: { user: 'hunter2' } }],
  ['Did you mean "Opaque"', { type: 'opaque', stringData: { password: 'hunter2' } }],
  ['its data is in `stringData`, and must be a map', { stringData: 'hunter2' }],
])('a Secret that a ManagedSecret cannot be is left out with the reason: %s', (why, content) => {
  const { code, notes } = roundTrip([core('Secret', { name: 'db' }, content)]);
  expect(notes).toEqual([expect.stringMatching(`left out.*${why}`)]);
  expect(code + notes.join()).not.toContain('hunter2');
});

test.each([
  ['default', 'a: "\\x7f"'],
  ['default', '"<<": 1'],
  ['default', 'a: "\\x7f{{ 1 }}"'],
  ['on', 'a: "\\x7f{{ 1 }}"'],
])('text that the operator cannot carry is kept as it is, in the layer %s as %s', (layer, text) => {
  const { find, notes } = roundTrip([addon('web'), phase('web', { on: [READY] }), value('web', layer, text)]);
  expect(find('AddonValue', `web-${layer}`).spec.values).toBe(text);
  expect(notes).toContainEqual(expect.stringContaining('cannot pass on'));
});

test('exactly the objects whose own sync wave moves are noted', () => {
  const WAVE = 'argocd.argoproj.io/sync-wave';
  const at = (wave: number, name: string, rest?: object) => ({ name, annotations: { [WAVE]: String(wave) }, ...rest });
  const thing = (metadata: object) => ({ apiVersion: 'example.com/v1', kind: 'Thing', metadata });
  const given: Loose[] = [
    { ...addon('db'), metadata: at(1, 'db') },
    { ...addon('web', ['db']), metadata: at(0, 'web') },
    thing(at(0, 'early')),
    thing(at(3, 'late')),
    core('Namespace', at(0, 'shop')),
    core('ConfigMap', at(0, 'flags', { namespace: 'shop' })),
  ];
  const { find, notes } = roundTrip(given);
  const moved = given.filter(
    ({ kind, metadata }) => find(kind, metadata.name).metadata.annotations[WAVE] !== metadata.annotations[WAVE],
  );
  expect(moved.map(({ metadata }) => metadata.name)).toEqual(['web', 'early', 'flags']);
  expect(notes.filter((note) => note.includes('sync wave'))).toEqual([
    expect.stringMatching(/^Addon "web" moves from sync wave 0 .*db/),
    expect.stringMatching(/^Thing "early" moves from sync wave 0 .*web.*`dependsOn`/),
    expect.stringMatching(/^ConfigMap "shop\/flags" moves from sync wave 0 .*shop/),
  ]);
});

test('a pod that its namespace refuses is imported with Pod Security switched off, and a note', () => {
  const namespace = core('Namespace', { name: 'web', labels: { 'pod-security.kubernetes.io/enforce': 'baseline' } });
  const spec = { hostPID: true, containers: [{ name: 'web', image: 'web' }] };
  const { code, notes } = roundTrip([namespace, core('Pod', { name: 'web', namespace: 'web' }, { spec })]);
  expect(code).toContain("skipChecks: ['pod-security']");
  expect(notes).toContainEqual(expect.stringContaining('`spec.hostPID` is true'));
});
