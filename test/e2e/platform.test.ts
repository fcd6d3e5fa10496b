import { join, relative } from 'node:path';
import { TerraformVariable, type App } from 'cdktf';
import type { Construct } from 'constructs';
import { Longhorn, MetalLb, SecretRef, Traefik } from 'keelson';
import { ArgoCdTarget } from 'keelson/gitops';
import { TalosPlatformStack } from 'keelson/stacks';
import { ClusterStack } from 'keelson/terraform';
import {
  applyFolder,
  ChartRepository,
  CHECKOUT,
  encodings,
  eventually,
  GitOpsProject,
  LOGIN,
  printed,
  Rig,
  TerraformProject,
  TraefikProxy,
  variableEnv,
  type Echo,
  type Variables,
} from './support';

const ADDRESS = '192.0.2.10';
const HOST = 'storage.example.lan';

let rig: Rig;
let charts: ChartRepository;

function useEmptyCluster(): void {
  beforeAll(async () => {
    rig = await Rig.start();
    charts = await ChartRepository.start(rig);
  });
  afterAll(() => rig.stop());
}

function platformVariables(overrides: Variables = {}): Variables {
  return {
    kubeconfig_path: rig.kubeconfig,
    chart_mirror: charts.url,
    traefik_chart_version: '41.3.0',
    traefik_lb_ip: ADDRESS,
    longhorn_host: HOST,
    longhorn_basic_auth: LOGIN.htpasswd,
    ...overrides,
  };
}

function cdktf(command: string, outdir: string, variables: Variables, ...flags: string[]) {
  const args = ['cdktf', command, '--skip-provider-lock', '--output', outdir, ...flags];
  return rig.spawn('npx', args, { cwd: CHECKOUT, env: variableEnv(variables), allowFailure: true });
}

function clusterStack(app: App, id: string): ClusterStack {
  return new ClusterStack(app, id, { kubeconfigPath: rig.kubeconfig, consul: { path: id }, chartMirror: charts.url });
}

function platformWithTls(cluster: Construct): void {
  const metallb = new MetalLb(cluster, 'metallb', { addresses: ['192.0.2.0/28'] });
  const traefik = new Traefik(cluster, 'traefik', { address: metallb.reserve(ADDRESS) });
  const basicAuth = SecretRef.named('dashboard_users');
  new Longhorn(cluster, 'longhorn').exposeDashboard(traefik, { host: HOST, basicAuth, tls: true });
}

async function startProxy(): Promise<TraefikProxy> {
  const proxy = await TraefikProxy.start(rig);
  await proxy.connectBackend('longhorn-system', 'longhorn-frontend');
  return proxy;
}

async function expectLogin(proxy: TraefikProxy, url: string): Promise<void> {
  const { body } = await proxy.waitFor(200, url, { auth: LOGIN.auth });
  const { headers } = JSON.parse(body) as Echo;
  expect(headers.host).toBe(HOST);
  expect(headers.authorization).toBeUndefined();
  expect((await proxy.request(url)).status).toBe(401);
  expect((await proxy.request(url, { auth: 'admin:wrong' })).status).toBe(401);
}

describe.each([
  { version: '34.5.0', kubeconfig: 'a relative' },
  { version: '41.3.0', kubeconfig: 'an absolute' },
])('cdktf deploy on an empty cluster, with Traefik $version and $kubeconfig kubeconfig path', (setting) => {
  let outdir: string;
  let variables: Variables;
  let output: string;

  async function plan(...flags: string[]): Promise<string> {
    const options = { cwd: join(outdir, 'stacks/platform'), env: variableEnv(variables), allowFailure: true };
    return printed(await rig.run('terraform', ['plan', '-input=false', '-no-color', ...flags], options));
  }

  useEmptyCluster();

  beforeAll(async () => {
    outdir = await rig.tempDir();
    variables = platformVariables({
      traefik_chart_version: setting.version,
      kubeconfig_path: setting.kubeconfig === 'a relative' ? relative(CHECKOUT, rig.kubeconfig) : rig.kubeconfig,
    });
    const result = await cdktf('deploy', outdir, variables, '--auto-approve').result();
    if (result.status !== 0) throw new Error(result.stdout + result.stderr);
    output = printed(result);
  });

  test('installs the three charts, and prints the address', async () => {
    const { stdout } = await rig.run('helm', ['list', '--all-namespaces', '--output=json']);
    for (const release of [
      { name: 'longhorn', namespace: 'longhorn-system' },
      { name: 'metallb', namespace: 'metallb-system' },
      { name: 'traefik', namespace: 'traefik', chart: `traefik-${setting.version}` },
    ]) {
      expect(JSON.parse(stdout)).toContainEqual(expect.objectContaining({ ...release, status: 'deployed' }));
    }
    expect(output).toContain(`traefik_lb_ip = ${ADDRESS}`);
  });

  test('gives Traefik its address from an advertised pool, and keeps the address of the client', async () => {
    expect(await rig.get('service', 'traefik', 'traefik')).toMatchObject({
      metadata: { annotations: { 'metallb.io/loadBalancerIPs': ADDRESS } },
      spec: { type: 'LoadBalancer', externalTrafficPolicy: 'Local' },
    });
    const specs = (kind: string) => rig.kubectl('get', kind, '--namespace=metallb-system', '-ojsonpath={..spec}');
    expect(JSON.parse(await specs('ipaddresspools'))).toMatchObject({ addresses: [`${ADDRESS}/32`] });
    expect(JSON.parse(await specs('l2advertisements'))).toMatchObject({ ipAddressPools: ['default'] });
  });

  test('spreads two replicas of Traefik, as the default ingress class', async () => {
    const matchLabels = { 'app.kubernetes.io/instance': 'traefik-traefik', 'app.kubernetes.io/name': 'traefik' };
    expect((await rig.get('deployment', 'traefik', 'traefik')).spec).toMatchObject({
      replicas: 2,
      template: {
        metadata: { labels: matchLabels },
        spec: {
          topologySpreadConstraints: [{ topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels } }],
        },
      },
    });
    expect((await rig.get('ingressclass', 'traefik')).metadata.annotations).toMatchObject({
      'ingressclass.kubernetes.io/is-default-class': 'true',
    });
  });

  test('keeps its state in Consul, with the hash in neither state nor output', async () => {
    const state = await rig.consulState('terraform/states/talos_platform');
    expect(state).toContain('longhorn-basic-auth');
    for (const secret of [LOGIN.hash, ...encodings(LOGIN.htpasswd)]) {
      expect(state).not.toContain(secret);
      expect(output).not.toContain(secret);
    }
  });

  test('has nothing to do in a second plan', async () => {
    expect(await plan()).toContain('No changes.');
  });

  test('refuses to destroy Longhorn', async () => {
    expect(await plan('-destroy')).toContain('helm_release.longhorn has lifecycle.prevent_destroy set');
  });

  test('lets only the login through to the dashboard, and does not forward it', async () => {
    await expectLogin(await startProxy(), `http://${HOST}/`);
  });
});

describe('under Terraform, with variables as inputs', () => {
  useEmptyCluster();

  describe('the platform stack', () => {
    let project: TerraformProject;

    beforeAll(async () => {
      const defaults = { variables: platformVariables(), allowFailure: true };
      const build = (app: App) => new TalosPlatformStack(app, 'platform', { skipChecks: ['plain-http-login'] });
      project = await TerraformProject.create(rig, build, defaults);
    });

    test('refuses a plain password without printing it', async () => {
      const result = await project.plan({ variables: { longhorn_basic_auth: LOGIN.auth } });
      expect(result.status).toBe(1);
      expect(printed(result)).toContain('looks like a plain password');
      expect(printed(result)).not.toContain('horse');
    });

    test.each([
      ['traefik_lb_ip', '192.0.2.300', 'is not an IP address'],
      ['traefik_lb_ip', '192.0.2.010', 'is not an IP address'],
      ['longhorn_host', 'https://storage.example.lan', '`host` is not valid'],
      ['traefik_chart_version', '33.2.1', 'is not supported. Use a version of the chart from 34'],
    ])('refuses %s = %s', async (name, value, message) => {
      const result = await project.plan({ variables: { [name]: value } });
      expect(result.status).toBe(1);
      expect(printed(result)).toContain(`var.${name} is "${value}"`);
      expect(printed(result)).toContain(message);
    });

    test('fails on a missing variable, and does not wait for an answer', async () => {
      const variables = platformVariables({ traefik_lb_ip: undefined });
      const outdir = await rig.tempDir();
      const deploy = cdktf('deploy', outdir, variables, '--auto-approve');
      await eventually(() => expect(deploy.running).toBe(false), 120_000);
      const result = await deploy.result();
      expect(result.status).toBe(1);
      expect(printed(result)).not.toContain('Enter a value');
      // On a busy machine cdktf loses the end of Terraform's output, so the reason is read from Terraform itself.
      const options = { cwd: join(outdir, 'stacks/platform'), env: variableEnv(variables), allowFailure: true };
      const plan = await rig.run('terraform', ['plan', '-no-color'], options);
      expect(printed(plan)).toContain('The variable traefik_lb_ip is not set');
    });
  });

  describe('an address and its pools', () => {
    let project: TerraformProject;

    beforeAll(async () => {
      const build = (app: App): void => {
        const stack = clusterStack(app, 'pools');
        const variable = (name: string) => new TerraformVariable(stack, name, { type: 'string' }).stringValue;
        const addresses = ['192.0.2.0/28', '192.0.2.21-192.0.2.30', '2001:db8::/120', variable('pool')];
        new MetalLb(stack.target, 'metallb', { addresses }).reserve(variable('address'));
      };
      project = await TerraformProject.create(rig, build, { allowFailure: true });
    });

    const CIDR = '198.51.100.0/29';
    const RANGE = '198.51.100.9-198.51.100.101';

    test.each([
      ['198.51.100.7', CIDR],
      ['192.0.2.30', CIDR],
      ['2001:db8::ff', CIDR],
      ['198.51.100.20', RANGE],
    ])('accepts %s beside the pool %s', async (address, pool) => {
      const { stdout } = await project.plan({ variables: { address, pool }, allowFailure: false });
      expect(stdout).toMatch(/Plan: \d+ to add/);
    });

    test.each([
      ['192.0.2.16', CIDR, 'is outside MetalLB pool'],
      ['192.0.2.31', CIDR, 'is outside MetalLB pool'],
      ['2001:db8::100', CIDR, 'is outside MetalLB pool'],
      ['198.51.100.8', CIDR, 'is outside MetalLB pool'],
      ['198.51.100.102', RANGE, 'is outside MetalLB pool'],
      ['192.0.2.1', '192.0.2.30-192.0.2.40', 'overlaps 192.0.2.21-192.0.2.30'],
      ['192.0.2.1', '198.51.100.9-198.51.100.1', 'is not a range of addresses'],
    ])('refuses %s beside the pool %s', async (address, pool, message) => {
      const result = await project.plan({ variables: { address, pool } });
      expect(result.status).toBe(1);
      expect(printed(result)).toContain(message);
    });
  });

  test('a dashboard with TLS asks for the login over HTTPS only', async () => {
    const build = (app: App): void => platformWithTls(clusterStack(app, 'tls').target);
    await (await TerraformProject.create(rig, build)).apply({ variables: { dashboard_users: LOGIN.htpasswd } });

    const proxy = await startProxy();
    await expectLogin(proxy, `https://${HOST}/`);
    const { headers } = await proxy.waitFor(301, `http://${HOST}/volumes?page=2`);
    expect(headers.location).toBe(`https://${HOST}/volumes?page=2`);
    expect(headers['www-authenticate']).toBeUndefined();
  });
});

describe('as YAML, under the real CRDs and strict validation', () => {
  beforeAll(async () => {
    rig = await Rig.start({ controllers: false });
    await rig.installCrds('argo-cd', 'external-secrets', 'metallb', 'traefik');
    await rig.kubectl('create', 'namespace', 'argocd');
  });

  afterAll(() => rig.stop());

  test('the API server accepts what cdk8s synth writes', async () => {
    const outdir = join(await rig.tempDir(), 'dist');
    await rig.run('npx', ['cdk8s', 'synth', '--output', outdir], { cwd: CHECKOUT });
    const { stdout } = await applyFolder(rig, outdir, '--output=name');
    expect(stdout.trim().split('\n').sort()).toEqual([
      'application.argoproj.io/longhorn',
      'application.argoproj.io/metallb',
      'application.argoproj.io/traefik',
      'ingress.networking.k8s.io/longhorn',
      'ipaddresspool.metallb.io/default',
      'l2advertisement.metallb.io/default',
      'middleware.traefik.io/longhorn-auth',
      'namespace/longhorn-system',
      'namespace/metallb-system',
      'namespace/traefik',
    ]);
  });

  test('the API server accepts the login as an ExternalSecret', async () => {
    const project = await GitOpsProject.create(rig, (app) => {
      platformWithTls(new ArgoCdTarget(app, 'prod', { secretStore: { name: 'vault' } }));
    });
    await project.apply('prod');
    const { spec } = await rig.get('externalsecret', 'longhorn-basic-auth', 'longhorn-system');
    expect(spec).toMatchObject({
      secretStoreRef: { name: 'vault' },
      data: [{ remoteRef: { key: 'dashboard_users' } }],
    });
  });
});
