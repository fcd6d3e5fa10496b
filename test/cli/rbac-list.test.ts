import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { folderWith, keelson, MAIN, project } from '../support/cli';
import { CLUSTER, commonName, KEYS, startTencent } from '../support/tencent';

const app = project(`
  const { ClusterAccess, Principal, TkeIdentities } = require(${JSON.stringify(resolve(MAIN, '../..'))});
  const identities = TkeIdentities.fromLockFile('tke.json', { clusterId: '${CLUSTER}', region: 'ap-guangzhou' });
  const access = new ClusterAccess(new ArgoCdTarget(app, 'prod'), 'access', { identities });
  access.grant('devs', { role: 'edit', namespaces: ['shop'], to: [Principal.group('sre'), Principal.tkeUser('alice')] });
  access.grant('admins', { role: 'cluster-admin', to: [Principal.tkeSubAccount('200000000001')] });`);

test('users are marked as unresolved until `rbac resolve` has given them CommonNames', async () => {
  const cwd = folderWith(app);
  const before = keelson(cwd, ['rbac', 'list', '--json']);
  expect(before).toMatchObject({ status: 0, stderr: expect.stringContaining('keelson rbac resolve') });
  expect(JSON.parse(before.stdout).grants[0]).toMatchObject({
    target: 'prod',
    grant: 'admins',
    role: { kind: 'ClusterRole', name: 'cluster-admin' },
    subjects: [{ subAccountId: '200000000001', unresolved: true }],
  });
  expect(keelson(cwd, ['rbac', 'list']).stdout).toMatch(/TKE user "alice" +\(unresolved\)/);

  const { url, stop } = await startTencent();
  const keys = { TENCENTCLOUD_SECRET_ID: KEYS.secretId, TENCENTCLOUD_SECRET_KEY: KEYS.secretKey };
  const env = { PATH: process.env.PATH, HOME: cwd, ...keys };
  await promisify(execFile)(process.execPath, [MAIN, 'rbac', 'resolve', '--endpoint', url], { cwd, env }).finally(stop);

  const { stdout, stderr } = keelson(cwd, ['rbac', 'list']);
  const [, ...rows] = stdout.trim().split('\n');
  expect(stderr).toBe('');
  expect(rows.sort().map((row) => row.split(/ {2,}/))).toEqual([
    ['prod', 'Group sre', '-', 'ClusterRole/edit', 'shop', 'devs'],
    ['prod', 'TKE user "alice" (200000000901)', commonName(200000000901), 'ClusterRole/edit', 'shop', 'devs'],
    [
      'prod',
      'sub-account 200000000001',
      commonName(200000000001),
      'ClusterRole/cluster-admin',
      '(cluster-wide)',
      'admins',
    ],
  ]);
});

test('an app without grants lists nothing', () => {
  const outcome = keelson(folderWith(project(`new ArgoCdTarget(app, 'prod');`)), ['rbac', 'list']);
  expect(outcome).toMatchObject({ status: 0, stdout: '', stderr: expect.stringContaining('grants nothing') });
});

test('a damaged lock file is reported as such', () => {
  const outcome = keelson(folderWith({ ...app, 'tke.json': '{' }), ['rbac', 'list']);
  expect(outcome).toMatchObject({ status: 2, stderr: expect.stringContaining('tke.json: The lock file is damaged') });
});
