import { Secret } from 'cdk8s-plus-28';
import type { Construct } from 'constructs';
import { Addon, ManagedSecret, SecretRef } from '../../lib';
import { CHART, errors, synth, terraform } from '../support';
import { addObject } from '../support/objects';

const build = (cluster: Construct) =>
  new ManagedSecret(cluster, 'login', {
    namespace: 'default',
    data: {
      password: SecretRef.named('db-password', { key: 'prod/db', property: 'password' }),
      config: `greeting: "{{ hi }}"\nkey: ${SecretRef.named('api_key').base64()}`,
    },
  });

test('with a store, a secret is an ExternalSecret whose literal text stays text', () => {
  const { spec } = synth(build, { secretStore: { name: 'vault' } }).find('ExternalSecret', 'login');
  expect(spec.secretStoreRef).toEqual({ kind: 'ClusterSecretStore', name: 'vault' });
  expect(spec.data).toEqual([
    { secretKey: 'db_password_0', remoteRef: { key: 'prod/db', property: 'password' } },
    { secretKey: 'api_key_1', remoteRef: { key: 'api_key' } },
  ]);
  expect(spec.target.template.data).toEqual({
    password: '{{ .db_password_0 }}',
    config: 'greeting: "{{"{{"}} hi }}"\nkey: {{ .api_key_1 | b64enc }}',
  });
});

test('without a store, the user is told what to create', () => {
  const { objects, warnings } = synth(build);
  expect(objects).toEqual([]);
  expect(warnings).toEqual([expect.stringContaining('Secret default/login is not in the output: you must create it')]);
});

test('a literal secret is refused, and is not quoted in the message', () => {
  const found = errors((cluster) => {
    new ManagedSecret(cluster, 'a', { namespace: 'default', data: { key: 'hunter2' } });
    new Secret(cluster, 'b', { stringData: { key: 'hunter2' } });
    new ManagedSecret(cluster, 'c', { namespace: 'default', data: { key: SecretRef.named('admin:hunter2') } });
  });
  expect(found).toHaveLength(3);
  expect(found.join()).not.toContain('hunter2');
});

test('plainData goes into the Secret as text, beside the references', () => {
  const props = { namespace: 'default', data: { password: SecretRef.named('a') }, plainData: { user: '{{ ${admin}' } };
  const login = (cluster: Construct) => new ManagedSecret(cluster, 'login', props);
  const { spec } = synth(login, { secretStore: { name: 'vault' } }).find('ExternalSecret', 'login');
  expect(spec.target.template.data).toEqual({ password: '{{ .a_0 }}', user: '{{"{{"}} ${admin}' });
  const { data_wo } = terraform(login).resource.kubernetes_secret_v1.default_login;
  expect(data_wo).toContain('"user" = "{{ \\u0024{admin}"');
});

describe("a Secret's type", () => {
  const ofType = (type: string) => (cluster: Construct) =>
    new ManagedSecret(cluster, 'own', { namespace: 'default', type, data: { a: SecretRef.named('a') } });

  test.each(['mtls', 'sso-auth', 'sasl-auth', 'acme/basic-auth', 'acme.io/dockerconfigjson'])(
    "may be its maker's own: %s",
    (type) => expect(errors(ofType(type))).toEqual([]),
  );

  test.each([
    ['opaque', 'Opaque'],
    ['Opague', 'Opaque'],
    ['TLS', 'kubernetes.io/tls'],
    ['kubernetes.io/tsl', 'kubernetes.io/tls'],
  ])('%s is taken for %s, unless the check is skipped', (type, meant) => {
    expect(errors(ofType(type))).toEqual([expect.stringContaining(`Did you mean "${meant}"?`)]);
    expect(errors(ofType(type), { skipChecks: ['secret-type'] })).toEqual([]);
  });
});

test("an ExternalSecret has the store's settings, and gives the Secret its type, labels and annotations", () => {
  const metadata = { labels: { team: 'shop' }, annotations: { note: '{{ hi }}' } };
  const login = (props: object) => (cluster: Construct) =>
    new ManagedSecret(cluster, 'login', { namespace: 'default', data: { a: SecretRef.named('a') }, ...props });
  const template = { engineVersion: 'v2', type: 'Opaque', data: { a: '{{ .a_0 }}' } };

  const plain = synth(login({}), { secretStore: { name: 'vault' } }).find('ExternalSecret', 'login');
  expect([plain.apiVersion, plain.spec.refreshInterval]).toEqual(['external-secrets.io/v1', '1h']);
  expect(plain.spec.target).toEqual({ name: 'login', template });

  const secretStore = { name: 'vault', kind: 'SecretStore', refreshInterval: '5m' } as const;
  const { spec } = synth(login({ ...metadata, type: 'mtls' }), { secretStore }).find('ExternalSecret', 'login');
  expect(spec).toMatchObject({ refreshInterval: '5m', secretStoreRef: { kind: 'SecretStore' } });
  expect(spec.target.template).toEqual({
    ...template,
    type: 'mtls',
    metadata: { ...metadata, annotations: { note: '{{"{{"}} hi }}' } },
  });
});

test('an ExternalSecret follows the addon that defines its kind in its own cluster, and nothing else does', () => {
  const { wave } = synth(
    (cluster) => {
      const operator = { ...CHART, apiGroups: ['external-secrets.io'] };
      const dependsOn = [new Addon(cluster, 'operator', operator)];
      new Addon(cluster, 'far', { ...operator, destination: 'edge', dependsOn });
      new Addon(cluster, 'later', { ...CHART, dependsOn });
      addObject(cluster, 'v1', 'ConfigMap', 'settings');
      build(cluster);
    },
    { secretStore: { name: 'vault' } },
  );
  expect([wave('ExternalSecret', 'login'), wave('ConfigMap', 'settings')]).toEqual([1, 0]);
});

test('the warning about a missing Secret names the source of each key, and can be switched off', () => {
  const [user, password] = [SecretRef.named('user'), SecretRef.named('password')];
  const login = (cluster: Construct) =>
    new ManagedSecret(cluster, 'login', {
      namespace: 'default',
      data: { url: `db://${user}:${password}@db/${user}` },
      plainData: { port: '5432' },
    });
  expect(synth(login).warnings).toEqual([
    expect.stringContaining('with port (from `plainData`), url (from user, password).'),
  ]);
  expect(synth(login, { skipChecks: ['missing-secret'] }).warnings).toEqual([]);
});

test.each([
  ['kubernetes.io/tls', ['other'], 'tls.crt and tls.key'],
  ['kubernetes.io/tls', ['tls.crt'], 'tls.key'],
  ['kubernetes.io/basic-auth', ['other'], 'username or password'],
])('a Secret of type %s with the keys %j needs %s', (type, keys, needed) => {
  const data = Object.fromEntries(keys.map((key) => [key, SecretRef.named('a')]));
  expect(errors((cluster) => new ManagedSecret(cluster, 'a', { namespace: 'default', type, data }))).toEqual([
    expect.stringContaining(`needs ${needed}.`),
  ]);
});

test.each([
  ['kubernetes.io/tls', 'tls.key', { 'tls.crt': 'public' }],
  ['kubernetes.io/basic-auth', 'username', undefined],
  ['kubernetes.io/basic-auth', 'password', undefined],
])('a Secret of type %s is complete with %s in `data` and %j in `plainData`', (type, key, plainData) => {
  const props = { namespace: 'default', type, data: { [key]: SecretRef.named('a') }, plainData };
  expect(errors((cluster) => new ManagedSecret(cluster, 'a', props))).toEqual([]);
});
