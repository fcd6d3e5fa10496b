import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith, keelson } from '../support/cli';

const empty = folderWith({});

test.each([[[]], [['render']], [['snapshot']], [['rbac']], [['rbac', 'resolve']], [['rbac', 'list']]])(
  '%j --help has an example',
  (command) => {
    expect(keelson(empty, [...command, '--help'])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/Examples:\n {2}keelson /),
    });
  },
);

test("--version is the package's", () => {
  const { version } = JSON.parse(readFileSync(join(__dirname, '../../package.json'), 'utf8')) as { version: string };
  expect(keelson(empty, ['--version']).stdout).toBe(`${version}\n`);
});

test.each([
  [[], 'Usage:'],
  [['rendr'], 'Did you mean render?'],
  [['render', '--jsno'], 'unknown option'],
  [['render', 'missing.yaml'], 'missing.yaml: no such file'],
  [['render', '.', '--target', 'prod'], '--target'],
  [['render'], 'no cdk8s.yaml or cdktf.json'],
  [['render', '--app', 'exit 3'], 'ended with status 3'],
  [['render', '--app', 'echo hello'], 'synthesized no keelson target'],
  [['snapshot', '--timeout', 'soon'], '--timeout is "soon"'],
])('%j exits 2 with a plain message', (args, message) => {
  const { status, stdout, stderr } = keelson(empty, args, { env: { ...process.env, CI: '1' } });
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/\n\s+at /);
  expect(stderr).not.toContain('\x1b');
});

test("cdktf.json's app is run if cdk8s.yaml names none", () => {
  const folder = folderWith({ 'cdk8s.yaml': 'imports: [k8s]', 'cdktf.json': '{"app": "exit 7"}' });
  expect(keelson(folder, ['render']).stderr).toContain('`exit 7` ended with status 7');
});

test('a no-break space in the command of an app is made visible', () => {
  const folder = folderWith({ 'cdk8s.yaml': 'app: node\u00a0main.js' });
  expect(keelson(folder, ['render']).stderr).toContain('The app `node\\xa0main.js` ended');
});
