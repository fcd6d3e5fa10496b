import { maskMessage, quoteText } from '../../lib/values/quoting';
import { isGeneratedSecret } from '../../lib/values/secret-heuristics';
import { holdsCredentials, maskCredentials, withoutCredentials } from '../../lib/values/url-credentials';

test.each([
  ['https://ci:hunter2@example.com/charts', 'https://example.com/charts'],
  ['https://hunter2hunter2@example.com', 'https://example.com'],
  ['https://hunter2hunter2:x-oauth-basic@example.com/a.git', 'https://example.com/a.git'],
  ['redis://:hunter2@cache:6379/0', 'redis://cache:6379/0'],
  ['https://ci:hun@ter2@example.com/a', 'https://example.com/a'],
  ['https://ci:hun/ter2@example.com/a', 'https://example.com/a'],
  ['https://ci:h@un/te#r?2@example.com/a', 'https://example.com/a'],
  ['https://ci:12/Hunter2@example.com/a', 'https://example.com/a'],
  ['https://ci:hun "ter2@example.com', 'https://example.com'],
  ['https://dev@example.com:hunter2@example.com/a', 'https://example.com/a'],
  ['oci://ci:hunter2@example.com/a@sha256:0a', 'oci://example.com/a@sha256:0a'],
  ['ci:hunter2@registry.example.com/charts', 'registry.example.com/charts'],
  ['https://example.com/a?private_token=hunter2', 'https://example.com/a'],
  ['https://example.com/a?sig=hunter2hunter2&sv=1', 'https://example.com/a?sv=1'],
  ['https://example.com/a?ref=main&password=hunter2', 'https://example.com/a?ref=main'],
])('the credentials of %s are found', (url, clean) => {
  expect(withoutCredentials(url, 'repoURL')).toBe(clean);
  expect(maskCredentials(url, 'repoURL')).not.toMatch(/hun|ter2/i);
  expect(quoteText(url, 'repoUrl')).not.toMatch(/hun|ter2/i);
  expect(holdsCredentials(maskCredentials(url, 'repoURL'), 'repoURL')).toBe(false);
});

test.each([
  's3://backups@us-east-1/',
  'ssh://git@example.com:2222/a.git',
  'git@example.com:team/a.git',
  'git@example.com:team/a@v1.2',
  'admin@production',
  'kubernetes-admin@cluster.local',
  'oci://registry:5000/a@sha256:0a',
  'https://example.com/@scope/package',
  'https://example.com:8443/users/dev@example.com',
  'http://mailer:8080/to/ops@example.com',
  'https://example.com/a?email=dev@example.com&key=value&auth=true',
  'https://platformteam2@dev.azure.com/platformteam2/a/_git/a',
  'postgres://shop:$(DB_PASSWORD)@db/shop',
  'postgres://shop:{{ .Values.password }}@db/shop',
  'https://$GITHUB_TOKEN@example.com/a',
  'https://example.com/a?token=${TOKEN}',
  'https://example.com/a?token={{ .Values.token }}',
  'amqp://guest:guest@queue',
  'http://user:password@proxy:3128',
  'http://[::1]:8080/a@b',
  'mailto:ops@example.com',
  'http://a:1,http://b:2 ops@example.com',
])('%s has no credentials', (url) => {
  expect([holdsCredentials(url), holdsCredentials(url, 'url')]).toEqual([false, false]);
});

test('each URL in a text is masked by itself', () => {
  expect(maskCredentials('{"a":"http://a:1","b":"http://u:hunter2@b,http://u:hunter3@c","c":"ops@example.com"}')).toBe(
    '{"a":"http://a:1","b":"http://(secret)@b,http://(secret)@c","c":"ops@example.com"}',
  );
});

test('a message hides an assignment of a secret, and keeps a place in a file', () => {
  expect(maskMessage('`DB_PASSWORD="a b" API_TOKEN=hunter2 node main.js`')).toBe(
    '`DB_PASSWORD=(secret) API_TOKEN=(secret) node main.js`',
  );
  expect(maskMessage('secrets/token:12: it is empty')).toBe('secrets/token:12: it is empty');
});

test.each([
  ['Web_App', '"Web_App"'],
  ['dev@example.com ', '"dev@example.com "'],
  ['git@example.com:a.git', '"git@example.com:a.git"'],
  ['users:\n- token: hunter2', 'text of several lines'],
  ['{"key": "hunter2"}', 'JSON text'],
  [`https://ci:${'hunter2'.repeat(20)}@example.com`, '"https://(secret)@example.com"'],
])('%j is quoted as %s', (text, quoted) => expect(quoteText(text)).toBe(quoted));

test('a generated secret is told from a long name', () => {
  const names = [
    'db_password',
    'shopDatabasePassword2024',
    'K8S_S3_BACKUP_KEY_V2',
    'route53AccessKeyId',
    's3K8sOidcV2Secret',
  ];
  expect(names.filter(isGeneratedSecret)).toEqual([]);
  const secrets = [`ghp_${'a'.repeat(36)}`, 'xK9mQ2vLp8RtZ4wN7bYc', 'ab12'.repeat(8)];
  expect(secrets.filter(isGeneratedSecret)).toEqual(secrets);
});
