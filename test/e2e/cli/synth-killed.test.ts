import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SYNTH_VARIABLE } from '../../../lib/gitops/output/cli-protocol';
import { readTree } from '../../support';
import { folderWith, keelson, MAIN, project } from '../../support/cli';

// Sends SIGKILL to the CLI at its Nth change to the checkout. A write is cut off in the middle.
const KILLER = `
  const fs = require('node:fs');
  let left = Number(process.env.KILL_AT);
  for (const name of ['mkdirSync', 'writeFileSync', 'renameSync', 'rmSync', 'rmdirSync']) {
    const real = fs[name];
    fs[name] = (path, ...rest) => {
      const changes = name === 'writeFileSync' || fs.existsSync(path) !== (name === 'mkdirSync');
      if (String(path).startsWith(process.cwd() + '/repo') && changes && --left === 0) {
        if (name === 'writeFileSync') real(path, rest[0].slice(0, rest[0].length / 2));
        process.kill(process.pid, 'SIGKILL');
      }
      return real(path, ...rest);
    };
  }`;

const model = (version: number, other: string) => `
  new Addon(new ArgoCdTarget(app, 'prod'), 'web', { ...chart, values: { version: ${version} } });
  new Addon(new ArgoCdTarget(app, '${other}'), 'web', chart);`;

test('a run killed at any step leaves whole files, and the next completes it, even for another model', () => {
  const cwd = folderWith({ 'killer.js': KILLER, 'repo/README.md': 'ours' });
  const repo = join(cwd, 'repo');
  const state = () => ({ paths: readdirSync(repo, { recursive: true }).sort(), files: readTree(repo) });
  const restore = (from: string) => {
    rmSync(repo, { recursive: true });
    cpSync(join(cwd, from), repo, { recursive: true });
  };
  // Each app runs once. Copying what it handed over keeps the many runs below short.
  const [old, next, third] = ['old', 'next', 'third'].map((name, version) => {
    writeFileSync(join(cwd, 'main.js'), project(model(version, name))['main.js']);
    mkdirSync(join(cwd, name));
    spawnSync(process.execPath, ['main.js'], { cwd, env: { ...process.env, [SYNTH_VARIABLE]: join(cwd, name) } });
    const args = ['synth', '--into=repo', '--allow-cluster-removal', `--app=cp -R ${name}/. "$${SYNTH_VARIABLE}"`];
    expect(keelson(cwd, args).status).toBe(0);
    cpSync(repo, join(cwd, `after-${name}`), { recursive: true });
    return { args, ...state() };
  });

  let step = 1;
  for (; ; step++) {
    restore('after-old');
    const env = { ...process.env, KILL_AT: String(step) };
    const { signal, status } = spawnSync(process.execPath, ['-r', './killer.js', MAIN, ...next!.args], { cwd, env });
    if (status === 0) break;
    expect(signal).toBe('SIGKILL');
    const left = state().files;
    expect(Object.keys(left)).toContain('prod/application.argocd.web.yaml');
    for (const [path, text] of Object.entries(left)) {
      if (!/^\.keelson-files(\.\d+\.tmp)?$/.test(path)) expect([old!.files[path], next!.files[path]]).toContain(text);
    }
    cpSync(repo, join(cwd, `killed-${step}`), { recursive: true });
    for (const { args, ...expected } of [next!, third!]) {
      restore(`killed-${step}`);
      expect(keelson(cwd, args).status).toBe(0);
      expect(state()).toEqual(expected);
    }
  }
  expect(step).toBeGreaterThan(10);
});
