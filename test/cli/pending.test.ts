// An app that synthesizes only once a snapshot or a lock file is mended.
import { join } from 'node:path';
import { folderWith, keelson, MAIN, project } from '../support/cli';

const SITE = { apiVersion: 'v1', kind: 'ConfigMap', namespace: 'default', name: 'site' };
const STATE = 'keelson.prod.state.json';
const site = JSON.stringify(SITE);

const READER = project(
  `new Addon(new ArgoCdTarget(app, 'prod'), 'web', { ...chart, values: { domain: ValueRef.field(${site}, '.data.domain') } });`,
);
const TKE =
  project(`const { ClusterAccess, Principal, TkeIdentities } = require(${JSON.stringify(join(MAIN, '../..'))});
  const prod = new ArgoCdTarget(app, 'prod');
  new Addon(prod, 'web', chart);
  new ClusterAccess(prod, 'access', { identities: TkeIdentities.fromLockFile('tke.json') })
    .grant('ops', { role: 'view', to: [Principal.tkeSubAccount('200000000001')] });`);

function recording(exists: boolean, readings: object = {}): Record<string, string> {
  return { ...READER, [STATE]: JSON.stringify({ version: 1, objects: [{ ...SITE, exists, readings }] }) };
}

test.each([
  ['does not record', READER],
  [
    'needs .data.domain of ConfigMap "default/site", but the last snapshot found that the object does not exist.',
    recording(false),
  ],
  ['the last snapshot found that the field is not set.', recording(true, { '.data.domain': { is: 'no field' } })],
  ['there is no CommonName', TKE],
])('check fails, with: %s', (message, files) => {
  const { status, stdout } = keelson(folderWith(files), ['check', '--json']);
  expect(status).toBe(1);
  expect(JSON.parse(stdout).findings).toMatchObject([{ severity: 'error', message: expect.stringContaining(message) }]);
});

test('check passes once the state file has the answer', () => {
  const files = recording(true, { '.data.domain': { is: 'found', value: 'example.com' } });
  expect(keelson(folderWith(files), ['check', '--strict'])).toMatchObject({ status: 0, stderr: 'No findings.\n' });
});

test.each([['render'], ['rollout'], ['explain', 'web']])(
  '%s answers, and warns that the app does not synthesize',
  (...args) => {
    expect(keelson(folderWith(TKE), args)).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/^warning: The app does not synthesize yet\..*\n.*keelson rbac resolve/),
    });
  },
);

test('a damaged state file is one error with one remedy, whatever reads it', () => {
  const app = project(`const web = new Addon(new ArgoCdTarget(app, 'prod'), 'web', {
      ...chart, values: { domain: ValueRef.field(${site}, '.data.domain') }, waitFor: [Condition.objectExists(${site})] });
    web.addLayer('theirs', { select: { 'addons.in-cloud.io/values': 'theirs' } });`);
  const { stderr } = keelson(folderWith({ ...app, [STATE]: '' }), ['synth']);
  expect(stderr).toMatch(/with 1 error:\n\nprod: .*The state file is damaged.*\n {2}Restore it/);
  expect(stderr.match(/Restore it/g)).toHaveLength(1);
});
