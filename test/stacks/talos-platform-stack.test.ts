import { App, Testing } from 'cdktf';
import { TalosPlatformStack, type TalosPlatformStackProps } from 'keelson/stacks';
import { messages, tempDir, type Loose } from '../support';

const stackOf = (props?: TalosPlatformStackProps): TalosPlatformStack =>
  new TalosPlatformStack(new App({ outdir: tempDir() }), 'platform', props);
const json = (props?: TalosPlatformStackProps): Loose => JSON.parse(Testing.synth(stackOf(props)));
const charts = ({ resource }: Loose): string[] =>
  Object.values<Loose>(resource.helm_release)
    .map(({ chart }) => chart)
    .filter((chart) => !chart.startsWith('.'))
    .sort();

test('has its six variables, its output and its state path', () => {
  const { variable, output, terraform } = json();
  expect(Object.keys(variable).sort()).toEqual([
    'chart_mirror',
    'kubeconfig_path',
    'longhorn_basic_auth',
    'longhorn_host',
    'traefik_chart_version',
    'traefik_lb_ip',
  ]);
  expect(variable.longhorn_basic_auth.sensitive).toBe(true);
  expect(JSON.stringify(variable.longhorn_basic_auth.validation)).toContain('plain password, not an htpasswd line');
  expect(output).toEqual({ traefik_lb_ip: { value: '${var.traefik_lb_ip}' } });
  expect(terraform.backend.consul.path).toBe('terraform/states/talos_platform');
});

test('a fresh install has all three charts, with Traefik after the pool and Longhorn checking its upgrades', () => {
  const stack = json();
  expect(charts(stack)).toEqual(['longhorn', 'metallb', 'traefik']);
  expect(stack.variable.traefik_chart_version.default).toBe('41.3.0');
  expect(stack.resource.helm_release.traefik.depends_on).toContainEqual(expect.stringContaining('ipaddresspool'));
  expect(stack.resource.helm_release.longhorn.values.join()).not.toContain('preUpgradeChecker');
});

test('a takeover installs only Traefik, at a version that must be given, and creates the Secret after it', () => {
  const stack = json({ existing: ['metallb', 'longhorn'] });
  expect(charts(stack)).toEqual(['traefik']);
  expect(Object.keys(stack.resource.kubernetes_namespace)).toEqual(['traefik']);
  expect(stack.variable.traefik_chart_version.default).toBeNull();
  expect(Object.values<Loose>(stack.resource.kubernetes_secret_v1)[0].depends_on).toContain('helm_release.traefik');
});

test('a key that only some charts read becomes a validation of the version variable', () => {
  const stack = stackOf();
  stack.traefik.addLayer('ports', { values: { service: { type: 'NodePort' } } });
  const { validation } = JSON.parse(Testing.synth(stack)).variable.traefik_chart_version;
  expect(validation).toContainEqual({
    condition: expect.stringContaining('(34|35|36|37|38|39)'),
    error_message: expect.stringContaining('service.spec.type'),
  });
});

test('Longhorn and the namespaces are protected until deletion is allowed', () => {
  const { resource } = json();
  expect(resource.helm_release.longhorn.lifecycle).toEqual({ prevent_destroy: true });
  expect(resource.kubernetes_namespace['longhorn-system'].lifecycle).toEqual({ prevent_destroy: true });
  const { terraform_data: guards, ...deletable } = json({ allowDeletion: true }).resource;
  expect(JSON.stringify(deletable)).not.toContain('"prevent_destroy":true');
  expect(guards['holds-data'].for_each).toEqual({});
});

test('the backend can be moved or made local', () => {
  expect(json({ consul: { address: '127.0.0.1:8500' } }).terraform.backend.consul).toMatchObject({
    address: '127.0.0.1:8500',
    path: 'terraform/states/talos_platform',
  });
  expect(Object.keys(json({ backend: 'local' }).terraform.backend)).toEqual(['local']);
});

test('a misspelt service in `existing` is reported', () => {
  expect(messages(stackOf({ existing: ['metalb' as never] }).target, 'error')).toEqual([
    expect.stringContaining('metallb'),
  ]);
});
