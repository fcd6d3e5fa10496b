import { Secret } from 'cdk8s-plus-28';
import type { Construct } from 'constructs';
import { ManagedSecret, SecretRef } from '../../lib';
import { errors, synth, terraform } from '../support';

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
