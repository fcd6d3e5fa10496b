import type { Construct } from 'constructs';
import { SecretRef, Traefik, type RouteProps, type TraefikProps } from 'keelson';
import { holds } from '../../lib/core/tokens/constraints';
import { HTPASSWD } from '../../lib/platform/traefik/basic-auth';
import { getPath } from '../../lib/values/json';
import { errors, synth } from '../support';

const ROUTER = 'traefik.ingress.kubernetes.io/router';
const service = { name: 'web', namespace: 'shop', port: 80 };
const basicAuth = SecretRef.named('shop_users');

const exposed =
  (route: Partial<RouteProps>, values?: TraefikProps['values']) =>
  (cluster: Construct): Traefik => {
    const traefik = new Traefik(cluster, 'traefik');
    traefik.expose('web', { service, host: 'shop.example.lan', ...route });
    if (values) traefik.addLayer('later', { values });
    return traefik;
  };
const annotation = (object: unknown, key: string): unknown => getPath(object, 'metadata', 'annotations', key);

test('a route without a login is one Ingress, and no warning', () => {
  const { find, objects, warnings } = synth(exposed({ service: { ...service, port: 'http' } }));
  expect(find('Ingress', 'web')).toHaveProperty('spec.rules.0.http.paths.0.backend.service.port', { name: 'http' });
  expect(objects.filter(({ kind }) => kind === 'Middleware')).toEqual([]);
  expect(warnings).toEqual([]);
});

test('a login guards the Ingress, does not reach the Service, and warns without TLS', () => {
  const { find, warnings } = synth(exposed({ basicAuth }));
  expect(find('Middleware', 'web-auth')).toHaveProperty('spec.basicAuth', {
    secret: 'web-basic-auth',
    removeHeader: true,
  });
  expect(annotation(find('Ingress', 'web'), `${ROUTER}.middlewares`)).toBe('shop-web-auth@kubernetescrd');
  expect(warnings).toContainEqual(expect.stringContaining('plain HTTP'));
});

test('with TLS, HTTP redirects first and still asks for the login', () => {
  const { find, warnings } = synth(exposed({ basicAuth, tls: { secretName: 'shop-tls' } }));
  expect(find('Ingress', 'web')).toHaveProperty('spec.tls', [{ hosts: ['shop.example.lan'], secretName: 'shop-tls' }]);
  expect(annotation(find('Ingress', 'web'), `${ROUTER}.entrypoints`)).toBe('websecure');
  expect(annotation(find('Ingress', 'web-redirect'), `${ROUTER}.middlewares`)).toBe(
    'shop-web-redirect@kubernetescrd,shop-web-auth@kubernetescrd',
  );
  expect(warnings).not.toContainEqual(expect.stringContaining('plain HTTP'));
});

test('a route follows layers that are added after it', () => {
  const { find } = synth(
    exposed(
      { basicAuth, tls: true },
      {
        ingressClass: { name: 'edge' },
        providers: { kubernetesCRD: { safeNaming: true } },
        ports: { websecure: { exposedPort: 8443 } },
      },
    ),
  );
  expect(find('Ingress', 'web')).toHaveProperty('spec.ingressClassName', 'edge');
  expect(annotation(find('Ingress', 'web'), `${ROUTER}.middlewares`)).toBe('shop_web-auth@kubernetescrd');
  expect(find('Middleware', 'web-redirect')).toHaveProperty('spec.redirectScheme.port', '8443');
});

test.each([
  [false, [expect.stringContaining('are both a-b-c-auth@kubernetescrd')]],
  [true, []],
])('middlewares that collapse to one name, with safeNaming %s', (safeNaming, expected) => {
  const found = errors((cluster) => {
    const traefik = new Traefik(cluster, 'traefik', { values: { providers: { kubernetesCRD: { safeNaming } } } });
    traefik.expose('c', { service: { ...service, namespace: 'a-b' }, host: 'one.lan', basicAuth });
    traefik.expose('b-c', { service: { ...service, namespace: 'a' }, host: 'two.lan', basicAuth });
  });
  expect(found).toEqual(expected);
});

test.each<[string, (cluster: Construct) => unknown]>([
  ['`host` is "https://shop.lan"', exposed({ host: 'https://shop.lan' })],
  ['`service.port` is "80"', exposed({ service: { ...service, port: '80' } })],
  [
    'has `secretName` and `certResolver`',
    exposed({ tls: { secretName: 'a', certResolver: 'b' } }, { certificatesResolvers: { b: {} } }),
  ],
  ['providers.kubernetesCRD off', exposed({ basicAuth }, { providers: { kubernetesCRD: { enabled: false } } })],
  ['are ignored', exposed({}, { providers: { kubernetesIngress: { ingressClass: 'other' } } })],
  [
    'only one of them would answer',
    (cluster) => exposed({})(cluster).expose('again', { service, host: 'shop.example.lan' }),
  ],
  ['duplicate Ingress shop/web', (cluster) => exposed({})(cluster).expose('web', { service, host: 'other.lan' })],
])('reports: %s', (message, build) => {
  expect(errors(build)).toEqual([expect.stringContaining(message)]);
});

test('a literal login is refused without being quoted', () => {
  const found = errors(exposed({ basicAuth: 'admin:hunter2' }));
  expect(found).toEqual([expect.stringContaining('is not a SecretRef')]);
  expect(found.join()).not.toContain('hunter2');
});

test.each([
  ['admin:$2y$05$abc', true],
  ['a:$apr1$salt$hash\r\nb:{SHA}abc=\n\nc:$1$salt$hash\n\n', true],
  ['admin:hunter2', false],
  ['$2y$05$abc', false],
  ['a:$2y$05$abc\nb:plain', false],
  ['admin:$6$salt$hash', false],
  ['', false],
])('%j is htpasswd text: %s', (value, expected) => {
  expect(holds({ is: 'formatted', value, format: HTPASSWD })).toBe(expected);
});

test('middlewares run in their order, before the login, on both Ingresses', () => {
  const middlewares = [
    { allowList: ['192.0.2.0/24'] },
    'sso@file',
    { existing: { name: 'a', namespace: 'edge' } },
  ] as const;
  const { find } = synth(exposed({ basicAuth, tls: true, middlewares }));
  const chain = 'shop-web-allow-list@kubernetescrd,sso@file,edge-a@kubernetescrd,shop-web-auth@kubernetescrd';
  expect(annotation(find('Ingress', 'web'), `${ROUTER}.middlewares`)).toBe(chain);
  expect(annotation(find('Ingress', 'web-redirect'), `${ROUTER}.middlewares`)).toBe(
    `shop-web-redirect@kubernetescrd,${chain}`,
  );
});

test.each<[Partial<RouteProps>, string]>([
  [{ path: 'api' }, 'a path such as /api'],
  [{ middlewares: [{ allowList: ['192.0.2.0/33'] }] }, 'a range such as'],
  [{ middlewares: [{ stripPrefix: '/a', rateLimit: { average: 1 } }] }, 'Give exactly one of'],
  [{ annotations: { [`${ROUTER}.middlewares`]: 'a@file' } }, 'List them in `middlewares`'],
])('%j is refused', (route, message) => {
  expect(errors(exposed(route))).toEqual([expect.stringContaining(message)]);
});

describe('an existing Traefik', () => {
  const host = 'shop.example.lan';

  test('gets routes of its class, and nothing is installed for it', () => {
    const { objects, find, warnings } = synth((cluster) =>
      Traefik.existing(cluster, 'traefik', { ingressClass: 'public' }).expose('web', {
        service,
        host,
        tls: { certResolver: 'any' },
      }),
    );
    expect(find('Ingress', 'web').spec.ingressClassName).toBe('public');
    expect(objects.map(({ kind }) => kind).sort()).toEqual(['Ingress', 'Ingress', 'Middleware', 'Namespace']);
    expect(warnings).toEqual([]);
  });

  test('has the checks of one that is installed, on the values that it is given', () => {
    const values = { providers: { kubernetesIngress: { namespaces: ['edge'] } }, certificatesResolvers: { acme: {} } };
    const found = errors((cluster) => {
      const traefik = Traefik.existing(cluster, 'traefik', { values });
      traefik.expose('a', { service, host, path: '/a', tls: { certResolver: 'acne' } });
      traefik.expose('b', { service, host: 'b.example.lan', additionalHosts: [host], path: '/a' });
      traefik.expose('c', { service, host });
    });
    expect(found).toEqual([
      expect.stringContaining('lacks "shop"'),
      expect.stringContaining('Did you mean "acme"'),
      expect.stringContaining(`host ${host}/a is served by`),
    ]);
  });
});
