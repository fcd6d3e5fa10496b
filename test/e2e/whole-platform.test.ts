// examples/whole-platform under Terraform, and its routes under the real Traefik.
import { join } from 'node:path';
import { eventually, LOGIN, printed, Rig, TraefikProxy, variableEnv, type Echo } from './support';
import { freeEntryPorts } from './support/traefik';
import { SECRETS, startIssuingSecrets, WholePlatform } from './support/whole-platform';

const PROGRAMMED = '{.items[*].status.conditions[?(@.type=="Programmed")].status}';

let rig: Rig;
let platform: WholePlatform;

const stack = () =>
  `new (require('keelson/terraform').ClusterStack)((app = new (peer('cdktf').App)()), 'prod', { ...settings, kubeconfigPath: '${rig.kubeconfig}' }).target`;

async function terraform(...args: string[]): Promise<string> {
  const options = { cwd: join(platform.project.dir, 'cdktf.out/stacks/prod'), env: variableEnv(SECRETS) };
  return (await rig.run('terraform', args, options)).stdout;
}

async function deploy(more?: string): Promise<void> {
  await platform.write(stack(), more);
  await rig.run('node', ['main.js'], { cwd: platform.project.dir });
  await terraform('init');
  await terraform('apply', '-auto-approve');
}

beforeAll(async () => {
  rig = await Rig.start({ addressesNeedPool: true });
  platform = await WholePlatform.create(rig);
  await startIssuingSecrets(rig);
});
afterAll(() => rig.stop());

test('it has no finding, and one apply deploys it to an empty cluster, with no secret in the state', async () => {
  await platform.write(stack());
  expect(await platform.project.keelson(['lock'])).toMatchObject({ status: 0 });
  expect(printed(await platform.project.keelson(['check']))).toMatch(/^ ?No findings/);
  await deploy();
  await terraform('plan', '-detailed-exitcode');
  expect(await terraform('state', 'pull')).not.toMatch(/canary-|Y2FuYXJ5/);

  const { spec } = await rig.get('bgppeer', 'router', 'metallb-system');
  expect(spec).toMatchObject({ peerASN: 64512, myASN: 64513, passwordSecret: { name: 'router-bgp-password' } });
  expect((await rig.get('secret', 'letsencrypt-dns01', 'cert-manager')).data).toEqual({
    cloudflare_token: btoa('canary-dns'),
  });
  expect(await rig.kubectl('get', 'recurringjobs', '--all-namespaces', '--output=name')).toMatch(/backup\n.*hourly/);
});

test('after an edit, Traefik serves the same route as an Ingress and as an HTTPRoute', async () => {
  const ports = await freeEntryPorts(rig);
  await deploy(`
    traefik.addLayer('ports', { values: { ports: { web: { port: ${ports.web} }, websecure: { port: ${ports.websecure} } } } });
    const issuer = cluster.node.findChild('cert-manager').addCaIssuer('private');
    for (const kind of ['Ingress', 'HTTPRoute']) {
      const name = kind.toLowerCase();
      const metadata = { name, namespace: 'shop' };
      new (peer('cdk8s').ApiObject)(cluster, name, { apiVersion: 'v1', kind: 'Service', metadata, spec: { ports: [{ port: 80 }] } });
      const route = { kind, service: { ...metadata, port: 80 }, host: name + '.example.com' };
      const middlewares = [{ stripPrefix: '/api' }, { headers: { response: { 'X-Kind': kind } } }];
      traefik.expose(name, { ...route, path: '/api', middlewares, basicAuth: keelson.SecretRef.named('longhorn_basic_auth'), tls: { issuer } });
      traefik.expose(name + '-office', { ...route, path: '/office', middlewares: [{ allowList: ['192.0.2.0/24'] }] });
    }`);
  const proxy = await TraefikProxy.start(rig, ['--providers.kubernetesgateway'], ports);
  await proxy.connectBackend('shop', 'ingress');
  await proxy.connectGatewayBackend('shop', 'httproute');
  await proxy.connectGatewayBackend('longhorn-system', 'longhorn-frontend');

  for (const kind of ['Ingress', 'HTTPRoute']) {
    const host = `${kind.toLowerCase()}.example.com`;
    const { body, headers } = await proxy.waitFor(200, `https://${host}/api/items`, { auth: LOGIN.auth });
    expect(headers['x-kind']).toBe(kind);
    expect((JSON.parse(body) as Echo).headers).toMatchObject({ 'x-forwarded-prefix': '/api' });
    expect((JSON.parse(body) as Echo).headers).not.toHaveProperty('authorization');
    await proxy.waitFor(401, `https://${host}/api/items`);
    await proxy.waitFor(404, `https://${host}/other`);
    await proxy.waitFor(403, `http://${host}/office`);
    expect((await proxy.waitFor(301, `http://${host}/api/items`)).headers.location).toBe(`https://${host}/api/items`);
  }
  await proxy.waitFor(401, 'https://longhorn.example.com/');
  await proxy.waitFor(200, 'https://longhorn.example.com/', { auth: LOGIN.auth });
  await eventually(async () =>
    expect(await rig.kubectl('get', 'gateways', '--all-namespaces', `--output=jsonpath=${PROGRAMMED}`)).toBe(
      'True True True',
    ),
  );
});
