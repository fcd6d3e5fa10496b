// test/golden has what the example synthesizes. These are its refusals.
import { Addon, SecretRef } from 'keelson';
import { ExternalDns } from '../examples/extending/external-dns';
import { addHouseRules } from '../examples/extending/house-rules';
import { CHART, errors, type Loose } from './support';

const PROPS = { domains: ['example.com'], token: SecretRef.named('token') };

test.each<[Loose, RegExp]>([
  [{ domains: ['https://example.com'] }, /^prod\/dns: `domains\[0\]` is .*a domain such as example.com/s],
  [{ domain: 'example.com' }, /Did you mean "domains"/],
  [{ token: 'hunter2' }, /^prod\/dns: `token` is not a SecretRef(?!.*hunter2)/s],
  [{ values: { policy: 'sync' } }, /^prod\/dns: .*no txtOwnerId.*'acme\/dns-owner'/s],
])('the service refuses %j', (props, message) => {
  expect(errors((cluster) => new ExternalDns(cluster, 'dns', { ...PROPS, ...props }))).toEqual([
    expect.stringMatching(message),
  ]);
});

test('the house rule refuses a range of versions', () => {
  const found = errors((cluster) => {
    addHouseRules(cluster.node.root);
    new Addon(cluster, 'web', { ...CHART, version: '1.x' });
  });
  expect(found).toEqual([expect.stringMatching(/^prod\/web: its version is the range 1\.x\./)]);
});
