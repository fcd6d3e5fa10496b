import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import { MetalLb, Traefik } from 'keelson';
import { errors, synth } from '../support';

const withPool = (cluster: Construct): MetalLb => new MetalLb(cluster, 'metallb', { addresses: ['192.0.2.0/28'] });

test('each pool is advertised, and the speaker may run and announce on Talos', () => {
  const { find, values } = synth((cluster) =>
    withPool(cluster).addPool('fixed', {
      addresses: ['192.0.2.20-192.0.2.29'],
      autoAssign: false,
      interfaces: ['eth1'],
    }),
  );
  expect(find('IPAddressPool', 'default')).toHaveProperty('spec', { addresses: ['192.0.2.0/28'] });
  expect(find('IPAddressPool', 'fixed')).toHaveProperty('spec.autoAssign', false);
  expect(find('L2Advertisement', 'fixed')).toHaveProperty('spec', { ipAddressPools: ['fixed'], interfaces: ['eth1'] });
  expect(find('Namespace', 'metallb-system')).toHaveProperty(
    ['metadata', 'labels', 'pod-security.kubernetes.io/enforce'],
    'privileged',
  );
  expect(values('metallb')).toMatchObject({ speaker: { ignoreExcludeLB: true }, frrk8s: { enabled: false } });
});

test('a reservation may be in a pool that is added later, or in one that the team wrote itself', () => {
  const found = errors((cluster) => {
    const metallb = new MetalLb(cluster, 'metallb');
    metallb.reserve('2001:db8::5');
    metallb.reserve('192.0.2.1');
    metallb.addPool('six', { addresses: ['2001:db8::/120'] });
    new ApiObject(cluster, 'own', {
      apiVersion: 'metallb.io/v1beta1',
      kind: 'IPAddressPool',
      metadata: { name: 'own', namespace: 'metallb-system' },
      spec: { addresses: ['192.0.2.0/30'] },
    });
    new ApiObject(cluster, 'all', {
      apiVersion: 'metallb.io/v1beta1',
      kind: 'L2Advertisement',
      metadata: { name: 'all', namespace: 'metallb-system' },
    });
  });
  expect(found).toEqual([]);
});

test.each([
  ['0.14.8', 'metallb.universe.tf/loadBalancerIPs'],
  ['0.13.x', 'metallb.universe.tf/loadBalancerIPs'],
  ['0.14.x', 'metallb.io/loadBalancerIPs'],
  ['0.14.9', 'metallb.io/loadBalancerIPs'],
])('with chart %s a Service gets its address from %s', (version, key) => {
  const { values } = synth((cluster) => {
    const metallb = new MetalLb(cluster, 'metallb', { version, addresses: ['192.0.2.0/28'] });
    new Traefik(cluster, 'traefik', { address: metallb.reserve('192.0.2.10') });
  });
  expect(values('traefik')).toHaveProperty('service.annotations', { [key]: '192.0.2.10' });
});

test('an existing MetalLB deploys nothing, and takes any address unless its pools are given', () => {
  expect(synth((cluster) => MetalLb.existing(cluster, 'metallb').reserve('192.0.2.99')).objects).toEqual([]);
  expect(
    errors((cluster) => MetalLb.existing(cluster, 'metallb', { addresses: ['192.0.2.0/28'] }).reserve('192.0.2.99')),
  ).toEqual([expect.stringContaining('is outside')]);
});

test.each<[string, (metallb: MetalLb) => unknown]>([
  ['address 192.0.2.30 is outside MetalLB pool "default" (192.0.2.0/28)', (m) => m.reserve('192.0.2.30')],
  ['192.0.2.10 is reserved twice', (m) => [m.reserve('192.0.2.10'), m.reserve('192.0.2.10')]],
  ['"192.0.2.010" is not an IP address', (m) => m.reserve('192.0.2.010')],
  ['`address` is undefined', (m) => m.reserve(undefined as never)],
  ['overlaps 192.0.2.0/28', (m) => m.addPool('more', { addresses: ['192.0.2.15-192.0.2.20'] })],
  ['"192.0.2.50", which is not a range', (m) => m.addPool('more', { addresses: ['192.0.2.50'] })],
  ['already has a pool "default"', (m) => m.addPool('default', { addresses: ['198.51.100.0/28'] })],
])('reports: %s', (message, mistake) => {
  expect(errors((cluster) => mistake(withPool(cluster)))).toEqual([expect.stringContaining(message)]);
});

test('pools of two MetalLBs in one target may not overlap', () => {
  const found = errors((cluster) => {
    withPool(cluster);
    MetalLb.existing(cluster, 'other', { namespace: 'other', addresses: ['192.0.2.0/24'] });
  });
  expect(found).toEqual([expect.stringContaining('overlaps')]);
});
