import { addressOf, proxyFor } from '../../../lib/cli/tencent/route';

test('each service has a mainland and an international host', () => {
  expect(addressOf('tke', {}).origin).toBe('https://tke.tencentcloudapi.com');
  expect(addressOf('cam', { international: true }).origin).toBe('https://cam.intl.tencentcloudapi.com');
});

test.each(['https://gateway.example.com:8443', 'http://localhost:81', 'http://[::1]:81'])(
  '%s is an endpoint',
  (endpoint) => {
    expect(addressOf('cam', { endpoint }).origin).toBe(endpoint);
  },
);

test.each([
  ['http://example.com', 'loopback only'],
  ['http://127.0.0.1.example.com', 'loopback only'],
  ['example.com:443', 'must be https://HOST'],
  ['https://example.com/v3', 'must be https://HOST'],
  ['https://me:secret@example.com', 'must be https://HOST'],
])('%s is refused', (endpoint, message) => {
  expect(() => addressOf('tke', { endpoint })).toThrow(message);
});

test.each([
  ['', true],
  ['ample.com,', true],
  ['api.example.com:8443', true],
  ['*', false],
  ['localhost, .EXAMPLE.com', false],
  ['example.com', false],
  ['api.example.com:443', false],
])('with no_proxy=%s, the proxy is used: %s', (no_proxy, used) => {
  const proxy = proxyFor(new URL('https://api.example.com'), { http_proxy: 'proxy.example:3128', no_proxy });
  expect(proxy).toBe(used ? 'http://proxy.example:3128' : undefined);
});
