import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ClusterAccess, Principal, TkeAuthController } from '../../lib';
import { errors, synth, tempDir } from '../support';

const CLEAN = `defaultUserValueType: subAccountId
users:
  - type: email
    value: "ann@example.com"
  - value: "012345670123"
  - value: "200000000001"
`;

function load(content: string | Buffer): Principal[] {
  const path = join(tempDir(), 'team.yaml');
  writeFileSync(path, content);
  return Principal.fromUsersFile(path);
}

const model =
  (to: Principal[]): Parameters<typeof synth>[0] =>
  (cluster) => {
    const controller = TkeAuthController.existing(cluster, 'controller');
    new ClusterAccess(cluster, 'access', { controller }).grant('dev', { role: 'view', to });
  };

it.each<[string, string | Buffer]>([
  ['a clean file', CLEAN],
  ['unquoted ids', CLEAN.replaceAll('"', '')],
  ['CRLF and a BOM', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['stray spaces', CLEAN.replace(/"(.*)"/g, ' " $1\u00a0"').replaceAll('\n', ' \t\n')],
  ['an alias', `${CLEAN.replace('Type: ', 'Type: &id ')}    type: *id\n`],
])('reads %s', (_, content) => {
  const { find } = synth(model(load(content)));
  const users = ['tke-auth-dev.email', 'tke-auth-dev'].map((name) => find('ConfigMap', name).data.users).join('');
  expect(users.match(/\w+\n +value: .*/g)).toEqual([
    'email\n    value: "ann@example.com"',
    'subAccountId\n    value: "012345670123"',
    'subAccountId\n    value: "200000000001"',
  ]);
});

it.each([
  ['', /:1: it is empty/],
  ['defaultUserValueType: email', /:1: `users` is missing/],
  ['users:\n- value: "1"', /:2: this user has no type/],
  ['users:\n- type: emial\n  value: a', /:2: "emial" is not a known user type/],
  ['users:\n- type: email\n  value:', /:2: `value` is ""/],
  [`${CLEAN}  - value: 2.00001E+11`, /:7: `value` is "2.00001E\+11"/],
  [`${CLEAN}    value: "2"`, /:7: `value` is given twice/],
  [`${CLEAN}  - "2"`, /:7: this is not a map/],
  [`${CLEAN}---\n${CLEAN}`, /:8: a second YAML document/],
  [`${CLEAN}  - value: "2`, /:7: /],
])('names the file and line of mistake %#', (content, pattern) => {
  expect(errors(model(load(content)))).toEqual([expect.stringMatching(new RegExp(`team.yaml${pattern.source}`))]);
});

it('reports a missing file and a wrong argument together', () => {
  const to = [...Principal.fromUsersFile(join(tempDir(), 'none')), ...Principal.fromUsersYaml(undefined as never)];
  expect(errors(model(to))).toEqual([
    expect.stringContaining('cannot be read'),
    expect.stringContaining('is undefined'),
  ]);
});

it('takes an empty list for nobody', () => {
  expect(Principal.fromUsersYaml('users: []')).toEqual([]);
});
