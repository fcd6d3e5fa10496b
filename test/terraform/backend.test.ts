import { App, S3Backend, Testing, type TerraformStack } from 'cdktf';
import { mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ClusterStack, type ClusterStackProps, type ConsulProps } from 'keelson/terraform';
import { messages, tempDir, terraform } from '../support';

/** The errors of the last of several stacks in one app. */
function errorsOf(...settings: object[]): string[] {
  const app = new App({ outdir: tempDir() });
  const stacks = settings.map((consul, i) => new ClusterStack(app, `s${i}`, { kubeconfigPath: '/config', consul }));
  return messages(stacks.at(-1)!.target, 'error');
}

function backendOf(consul?: ConsulProps): unknown {
  return terraform(() => undefined, { consul }).terraform.backend;
}

test('the state is locked, at a path named after the stack, and the address is left to the environment', () => {
  expect(backendOf()).toEqual({ consul: { path: 'terraform/states/prod', lock: true } });
});

test('a client certificate reaches the backend', () => {
  expect(backendOf({ certFile: '/tls/crt', keyFile: '/tls/key' })).toMatchObject({
    consul: { cert_file: '/tls/crt', key_file: '/tls/key' },
  });
});

test.each([
  [{ accessToken: 'hunter2' }, 'Set CONSUL_HTTP_TOKEN'],
  [{ access_token: 'hunter2' }, 'Set CONSUL_HTTP_TOKEN'],
  [{ token: 'hunter2' }, 'Set CONSUL_HTTP_TOKEN'],
  [{ address: 'consul.example.com:8500?token=hunter2' }, 'Set CONSUL_HTTP_TOKEN'],
  [{ keyFile: '-----BEGIN PRIVATE KEY-----\nhunter2' }, 'Give the path'],
  [{ httpAuth: 'me:hunter2' }, 'Set CONSUL_HTTP_AUTH'],
  [{ address: 'https://me:hunter2@consul.example.com' }, 'Set CONSUL_HTTP_AUTH'],
])('the credential in %j is refused without being printed', (consul, fix) => {
  const errors = errorsOf(consul);
  expect(errors).toEqual([expect.stringContaining(fix)]);
  expect(errors.join()).not.toContain('hunter2');
});

test.each([
  [{ caFile: 'ca.pem' }, 'an absolute path'],
  [{ path: '/states/prod' }, 'no "/" at either end'],
  [{ gzip: 'yes' }, 'true or false'],
])('%j is refused', (consul, fix) => {
  expect(errorsOf(consul)).toEqual([expect.stringContaining(fix)]);
});

test.each(['consul', '127.0.0.1:8500', '[::1]:8500', 'https://consul.example.com:8501', 'unix:///run/consul.sock'])(
  'the address %s is taken',
  (address) => expect(backendOf({ address })).toMatchObject({ consul: { address } }),
);

test.each([
  [{}, {}],
  [{}, { address: 'a.example.com' }],
  [{ datacenter: 'east' }, {}],
  [{ address: 'https://a.example.com' }, { address: 'a.example.com' }],
])('one path is refused for the Consuls %j and %j, which may be the same', (first, second) => {
  expect(errorsOf({ path: 'p', ...first }, { path: 'p', ...second })).toEqual([
    expect.stringContaining('the stack s0 keeps its state at p too'),
  ]);
});

test.each(['address', 'datacenter'])('one path may be used again under another %s', (key) => {
  expect(errorsOf({ path: 'p', [key]: 'east' }, { path: 'p', [key]: 'west' })).toEqual([]);
});

test('local state and a relative kubeconfig are in the project folder, also when the output folder is a link', () => {
  const dir = realpathSync(tempDir());
  const real = join(dir, 'deep/down');
  mkdirSync(real, { recursive: true });
  symlinkSync(real, join(dir, 'link'));
  const app = new App({ outdir: join(dir, 'link') });
  const json = JSON.parse(Testing.synth(new ClusterStack(app, 'lab', { kubeconfigPath: 'config', backend: 'local' })));

  const paths: string[] = [json.terraform.backend.local.path, json.provider.kubernetes[0].config_path];
  expect(paths.map((path) => join(real, 'stacks/lab', path))).toEqual([
    resolve('terraform.lab.tfstate'),
    resolve('config'),
  ]);
});

describe('a backend of your own', () => {
  const findings = (...backends: ClusterStackProps['backend'][]): string[] => {
    const app = new App({ outdir: tempDir() });
    const stacks = backends.map(
      (backend, at) => new ClusterStack(app, `s${at}`, { kubeconfigPath: '/config', backend }),
    );
    return stacks[0]!.target.findings().map(({ severity, message }) => `${severity} ${message}`);
  };
  const bucket = (more?: object) => (stack: TerraformStack) => new S3Backend(stack, { bucket: 'a', key: 'b', ...more });

  test('must be created in the stack, and without a credential', () => {
    expect(findings(bucket())).toEqual([]);
    expect(findings((() => undefined) as never)).toEqual([expect.stringMatching(/^error .*has not created a backend/)]);
    expect(findings(bucket({ secretKey: 'opensesame' }))).toEqual([
      expect.stringMatching(/^error (?![^]*opensesame).*`secret_key` of its backend/),
    ]);
  });

  test('is not shared by two stacks without a warning', () => {
    expect(findings(bucket(), bucket())).toEqual([expect.stringMatching(/^warning .*share one state/)]);
    expect(findings(bucket(), bucket({ key: 'c' }))).toEqual([]);
  });
});

test('a literal credential for the cluster is refused without being shown', () => {
  const credentials = { host: 'https://192.0.2.1', token: 'opensesame' };
  const stack = new ClusterStack(new App({ outdir: tempDir() }), 'prod', { credentials });
  expect(messages(stack.target, 'error')).toEqual([expect.stringMatching(/^(?![^]*opensesame).*credentials.token/)]);
});
