// A second stack routes through the platform's Traefik.
import { ApiObject } from 'cdk8s';
import { SecretRef, Traefik } from 'keelson';
import { ClusterStack } from 'keelson/terraform';
import { ChartRepository, eventually, LOGIN, Rig, TerraformProject, TraefikProxy } from './support';
import { serve } from './support/http';

let rig: Rig;

beforeAll(async () => {
  rig = await Rig.start();
});
afterAll(() => rig.stop());

test("an app team's routes get their paths, hosts and middlewares, and leave the platform alone", async () => {
  const charts = await ChartRepository.start(rig);
  const sso = await serve(({ headers }, response) =>
    response.writeHead(headers.cookie ? 200 : 401, { 'X-User': 'ada' }).end(),
  );
  rig.sandbox.defer(sso.close);
  const project = await TerraformProject.create(rig, (app) => {
    const [platform, shop] = ['platform', 'shop'].map(
      (id) => new ClusterStack(app, id, { kubeconfigPath: rig.kubeconfig, chartMirror: charts.url }).target,
    );
    new Traefik(platform!, 'traefik');

    const metadata = (name: string) => ({ name, namespace: 'shop' });
    new ApiObject(shop!, 'web', {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: metadata('web'),
      spec: { ports: [{ port: 80 }] },
    });
    const own = new ApiObject(shop!, 'own', {
      ...{ apiVersion: 'traefik.io/v1alpha1', kind: 'Middleware', metadata: metadata('own') },
      spec: { headers: { customResponseHeaders: { 'X-Own': 'yes' } } },
    });
    const traefik = Traefik.existing(shop!, 'traefik');
    const route = { service: { ...metadata('web'), port: 80 }, host: 'shop.example.lan' };
    traefik.expose('site', { ...route, additionalHosts: ['www.example.lan'], annotations: { team: 'shop' } });
    const headers = { request: { 'X-Team': 'shop' }, response: { 'X-Frame-Options': 'DENY' } };
    traefik.expose('api', { ...route, path: '/api', middlewares: [{ stripPrefix: '/api' }, { headers }, own] });
    traefik.expose('office', { ...route, path: '/office', middlewares: [{ allowList: ['192.0.2.0/24'] }] });
    traefik.expose('search', { ...route, path: '/search', middlewares: [{ rateLimit: { average: 1, period: '1h' } }] });
    const forwardAuth = { address: sso.url, responseHeaders: ['X-User'] };
    traefik.expose('account', { ...route, path: '/account', middlewares: [{ forwardAuth }] });
    const login = { tls: true, basicAuth: SecretRef.named('users') };
    traefik.expose('admin', { ...route, ...login, path: '/admin', middlewares: [{ allowList: ['127.0.0.1'] }] });
  });
  const team = { stack: 'shop', variables: { users: LOGIN.htpasswd } };
  await project.apply({ stack: 'platform' });
  await project.apply(team);
  const proxy = await TraefikProxy.start(rig);
  await proxy.connectBackend('shop', 'web');
  const at = (path: string): string => `http://shop.example.lan${path}`;

  await proxy.waitFor(200, 'http://www.example.lan/');
  const api = await eventually(async () => {
    const response = await proxy.waitFor(200, at('/api/items'));
    expect(response.headers).toMatchObject({ 'x-frame-options': 'DENY', 'x-own': 'yes' });
    return response;
  });
  expect(JSON.parse(api.body).headers).toMatchObject({ 'x-team': 'shop', 'x-forwarded-prefix': '/api' });
  await proxy.waitFor(403, at('/office'));
  await proxy.waitFor(429, at('/search'));
  await proxy.waitFor(401, at('/account'));
  const account = await proxy.waitFor(200, at('/account'), { headers: { cookie: 'a' } });
  expect(JSON.parse(account.body).headers).toMatchObject({ 'x-user': 'ada' });
  await proxy.waitFor(301, at('/admin'));
  await proxy.waitFor(401, 'https://shop.example.lan/admin');

  await project.destroy(team);
  expect(await project.changes({ stack: 'platform' })).toEqual([]);
});
