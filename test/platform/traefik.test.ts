import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MetalLb, Traefik, type TraefikProps } from 'keelson';
import { errors, synth } from '../support';

test.each([
  ['39.0.9', { type: 'LoadBalancer', spec: { externalTrafficPolicy: 'Local' } }],
  ['40.0.0', { spec: { type: 'LoadBalancer', externalTrafficPolicy: 'Local' } }],
])('chart %s gets the Service type at the key that it reads', (version, service) => {
  expect(synth((cluster) => new Traefik(cluster, 'traefik', { version })).values('traefik')).toHaveProperty(
    'service',
    service,
  );
});

test('replicas are spread by the labels that this release gives its pods', () => {
  const { values } = synth((cluster) => new Traefik(cluster, 'traefik', { name: 'edge', namespace: 'ingress' }));
  expect(values('edge')).toMatchObject({
    deployment: { replicas: 2 },
    topologySpreadConstraints: [{ labelSelector: { matchLabels: { 'app.kubernetes.io/instance': 'edge-ingress' } } }],
  });
});

test('`values` override the built-in ones, and a layer overrides both', () => {
  const { values } = synth((cluster) => {
    const traefik = new Traefik(cluster, 'traefik', { values: { deployment: { replicas: 3, kind: 'Deployment' } } });
    traefik.addLayer('prod', { values: { deployment: { replicas: 4 } } });
  });
  expect(values('traefik')).toHaveProperty('deployment', { replicas: 4, kind: 'Deployment' });
});

test.each<[string, TraefikProps]>([
  ['33.2.1 is not supported', { version: '33.2.1' }],
  ['it is service.spec.type', { values: { service: { type: 'NodePort' } } }],
  ['it is accessLog', { values: { logs: { access: { enabled: true } } } }],
  ['sets ports.web.redirections', { version: '39.0.0', values: { ports: { web: { redirections: {} } } } }],
  ['it is logs.general', { version: '40.3.0', values: { log: { level: 'DEBUG' } } }],
  ['metallb.reserve', { address: '192.0.2.10' as never }],
  ['`adress` is not a known property', { adress: 1 } as never],
])('reports: %s', (message, props) => {
  expect(errors((cluster) => new Traefik(cluster, 'traefik', props))).toEqual([expect.stringContaining(message)]);
});

test("every top-level key of the chart's schema is taken", () => {
  const types = readFileSync(join(__dirname, '../../imports/traefik-values.ts'), 'utf8');
  const keys = Array.from(types.matchAll(/^ {2}(\w+)\?:/gm), ([, key]) => key!);
  expect(keys).toContain('certificatesResolvers');
  const values = Object.fromEntries(keys.map((key) => [key, {}]));
  expect(errors((cluster) => new Traefik(cluster, 'traefik', { values }))).toEqual([]);
});

test('a chart newer than the known ones is a warning', () => {
  const { warnings } = synth((cluster) => new Traefik(cluster, 'traefik', { version: '42.0.0' }));
  expect(warnings).toEqual([expect.stringContaining('newer than 41')]);
});

test('two Traefiks cannot share one reservation', () => {
  const found = errors((cluster) => {
    const address = MetalLb.existing(cluster, 'metallb').reserve('192.0.2.10');
    new Traefik(cluster, 'inner', { address });
    new Traefik(cluster, 'outer', { address, values: { ingressClass: { isDefaultClass: false } } });
  });
  expect(found).toEqual([expect.stringContaining('is already that of')]);
});
