// What needs a cluster is in test/e2e/snapshot.test.ts.
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { folderWith, keelson, project, type Outcome } from '../support/cli';

function reader(name: string): string {
  return `new Addon(new ArgoCdTarget(app, '${name}', { stateFile: '${name}.json' }), 'web', chart).addLayer('on', {
    priority: 10, values: { on: true },
    when: [Condition.fieldEquals({ apiVersion: 'v1', kind: 'Namespace', name: 'shop' }, '$.status.phase', 'Active')] });`;
}

/** With a kubectl that never answers, so that no test can reach a real cluster. */
function snapshot(files: Record<string, string>, ...args: string[]): Outcome & { folder: string } {
  const folder = folderWith({ ...files, 'bin/kubectl': '#!/bin/sh\nexec sleep 20\n' });
  const env = { ...process.env, PATH: [join(folder, 'bin'), process.env.PATH].join(delimiter) };
  return { ...keelson(folder, ['snapshot', ...args], { env }), folder };
}

test('an app that reads nothing needs no cluster', () => {
  const outcome = snapshot(project(`new Addon(new ArgoCdTarget(app, 'prod'), 'web', chart);`));
  expect(outcome).toMatchObject({ status: 0, stderr: expect.stringContaining('nothing to record') });
});

test('one of several targets that read state has to be chosen', () => {
  const outcome = snapshot(project(reader('prod') + reader('staging')));
  expect(outcome).toMatchObject({ status: 2, stderr: expect.stringMatching(/prod, staging[^]*--target/) });
});

test('a kubectl that hangs is stopped, and the old file stays', () => {
  const outcome = snapshot({ ...project(reader('prod')), 'prod.json': '{"version": 1}' }, '--timeout', '0.2');
  expect(outcome).toMatchObject({ status: 2, stderr: expect.stringContaining('no answer in 0.2 s') });
  expect(readFileSync(join(outcome.folder, 'prod.json'), 'utf8')).toBe('{"version": 1}');
});

test('a damaged file stops a snapshot, unless it is reset', () => {
  const files = {
    ...project(`new Addon(new ArgoCdTarget(app, 'prod', { stateFile: 's.json' }), 'web', chart);`),
    's.json': '{',
  };
  expect(snapshot(files)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('s.json: The state file is damaged'),
  });
  const { folder } = snapshot(files, '--reset');
  expect(JSON.parse(readFileSync(join(folder, 's.json'), 'utf8'))).toMatchObject({ version: 1, objects: [] });
});
