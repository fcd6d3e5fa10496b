// `ulimit -f` stands in for a full disk.
import { execFile, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beginUpdate } from '../../../lib/cli/write-files';
import { withFolderLock } from '../../../lib/core/synthesis/files/folder-lock';
import { readTree } from '../../support';
import { folderWith, keelson, MAIN, project } from '../../support/cli';

const LARGE = 'x'.repeat(100_000);
const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'pages' }, data: { index: LARGE } };

/** An app whose addon is named by its argument. */
const NAMED = project(`new Addon(new ArgoCdTarget(app, 'prod'), process.argv[2], chart);`);

function withFullDisk(cwd: string, command: string): { status: number | null; stderr: string } {
  const outcome = spawnSync(`ulimit -f 32; ${command.replace('keelson', `node ${MAIN}`)}`, {
    cwd,
    shell: true,
    encoding: 'utf8',
  });
  expect(outcome.stderr).toContain('cannot be written: file too large');
  expect(outcome.stderr).not.toMatch(/^\s+at |not foreseen/m);
  return outcome;
}

describe('on a full disk', () => {
  const app = (scope: string) => (index: string) =>
    project(`const cdk8s = require(${JSON.stringify(require.resolve('cdk8s'))});
      const prod = new ArgoCdTarget(app, 'prod');
      new Addon(prod, 'web', chart);
      new cdk8s.ApiObject(${scope}, 'pages', ${JSON.stringify({ ...CONFIG_MAP, data: { index } })});`);

  test.each([
    ['keelson synth', app('prod')],
    ['node main.js', app('prod')],
    ['node main.js', app(`new cdk8s.Chart(app, 'team')`)],
  ])('`%s` keeps the earlier output', (command, files) => {
    const cwd = folderWith(files('small'));
    expect(spawnSync(command.replace('keelson', `node ${MAIN}`), { cwd, shell: true }).status).toBe(0);
    writeFileSync(join(cwd, 'main.js'), files(LARGE)['main.js']);
    const before = readTree(cwd);
    expect(withFullDisk(cwd, command).status).toBe(1);
    expect(readTree(cwd)).toEqual(before);
  });

  test('a command that only reads the app says so', () => {
    expect(withFullDisk(folderWith(app('prod')(LARGE)), 'keelson check').status).toBe(2);
  });

  test.each(['import in.json --out old.ts --force', 'import in.json --out new.ts', 'init project'])(
    '`%s` changes no file',
    (command) => {
      const cwd = folderWith({ 'in.json': JSON.stringify(CONFIG_MAP), 'old.ts': 'mine' });
      const before = readTree(cwd);
      expect(withFullDisk(cwd, `keelson ${command}`).status).toBe(2);
      expect(readTree(cwd)).toEqual(before);
    },
  );

  test('standard output that is cut off fails the command', () => {
    const cwd = folderWith({ 'in.json': JSON.stringify(CONFIG_MAP) });
    expect(withFullDisk(cwd, 'keelson import in.json > app.ts').status).toBe(2);
  });
});

describe('two runs at once', () => {
  test('a run that finds the folder held changes nothing, and says so', () => {
    const cwd = folderWith(NAMED);
    const outcome = withFolderLock(join(cwd, 'dist'), () => keelson(cwd, ['synth', '--app=node main.js web']));
    expect(outcome).toMatchObject({ status: 2, stderr: expect.stringContaining('Another run of keelson is writing') });
    expect(readdirSync(join(cwd, 'dist'))).toEqual([]);
  });

  test('no two processes hold a folder together', async () => {
    const cwd = folderWith({ count: '0' });
    const script = `const fs = require('fs');
      const { withFolderLock } = require(${JSON.stringify(join(MAIN, '../../core/synthesis/files/folder-lock'))});
      for (let i = 0; i < 100; i++) withFolderLock('.', () => fs.writeFileSync('count', String(+fs.readFileSync('count') + 1)));`;
    await Promise.all([1, 2, 3].map(() => promisify(execFile)(process.execPath, ['-e', script], { cwd })));
    expect(readdirSync(cwd)).toEqual(['count']);
    expect(readFileSync(join(cwd, 'count'), 'utf8')).toBe('300');
  });

  test.each([
    ['on another machine', () => '.keelson-lock.1.00000000'],
    ['whose process id is in use again', (own: string) => own],
  ])('the old mark of a run %s does not block', (_, nameFrom) => {
    const cwd = folderWith(NAMED);
    const folder = join(cwd, 'dist');
    const mark = join(folder, nameFrom(withFolderLock(folder, () => readdirSync(folder)[0]!)));
    mkdirSync(mark);
    utimesSync(mark, 0, 0);
    expect(keelson(cwd, ['synth', '--app=node main.js web']).status).toBe(0);
    expect(existsSync(mark)).toBe(false);
  });

  test('a state or lock file that another run has changed is not overwritten', () => {
    const cwd = folderWith({ 'state.json': 'old', '.state.json.keelson.tmp': 'left by a killed run' });
    const [first, second] = [1, 2].map(() => beginUpdate(join(cwd, 'state.json')));
    first!('first');
    expect(() => second!('second')).toThrow('was changed while this command ran');
    expect(readTree(cwd)).toEqual({ 'state.json': 'first' });
  });
});
