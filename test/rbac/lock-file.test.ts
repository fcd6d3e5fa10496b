import { formatLockFile, parseLockFile } from '../../lib/rbac/tke/lock-file';
import { decodeText } from '../../lib/values/text';

const alice = { subAccountId: '200000000001', userName: 'alice', commonName: '200000000001-1' };
const other = { subAccountId: '200000000002', commonName: '200000000002-1' };
const file = { version: 1, clusterId: 'cls-abcd1234', identities: [alice, other] } as const;

function holding(...identities: unknown[]): string {
  return JSON.stringify({ ...file, identities });
}

test('a file is written sorted, and reads back with a BOM and CRLF', () => {
  const text = formatLockFile({ ...file, identities: [other, alice] });
  expect(text).toBe(`${JSON.stringify(file, null, 2)}\n`);
  expect(parseLockFile(decodeText(Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`)))).toEqual(file);
});

test.each([
  ['it is empty', ''],
  ['merge conflict', '{\n<<<<<<< HEAD\n'],
  ['not an object', 'null'],
  ['Upgrade keelson', '{"version": 2, "more": true}'],
  ['`version` is missing', '{}'],
  ['`clusterId` is missing', '{"version": 1}'],
  ['It must be a list', JSON.stringify({ ...file, identities: {} })],
  ['`identities[0].username` is not a known property', holding({ ...other, username: 'bob' })],
  ['`identities[0].subAccountId` is 200000000002', holding({ ...other, subAccountId: 200000000002 })],
  ['`identities[0].userName` is ""', holding({ ...other, userName: '' })],
  ['`identities[1].commonName` is " "', holding(alice, { ...other, commonName: ' ' })],
  ['"system:anonymous"', holding({ ...other, commonName: 'system:anonymous' })],
  ['subAccountId "200000000001" twice', holding(alice, alice)],
  ['userName "alice" twice', holding(alice, { ...other, userName: 'alice' })],
  ['commonName "200000000001-1" twice', holding(alice, { ...other, commonName: alice.commonName })],
])('a file is refused: %s', (message, text) => {
  expect(() => parseLockFile(text)).toThrow(message);
});
