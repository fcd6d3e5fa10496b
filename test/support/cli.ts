import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

const BUILD = resolve(__dirname, '../../build/lib');

export const MAIN = join(BUILD, 'cli/main.js');

const folders: string[] = [];

afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A temporary folder with these files in it. */
export function folderWith(files: Record<string, string | Buffer>): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'keelson-cli-')));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, { mode: 0o755 });
  }
  return folder;
}

/** The files of a project whose app runs `body`, with `app`, `chart` and keelson's exports in scope. */
export function project(body: string): { 'cdk8s.yaml': string; 'main.js': string } {
  return {
    'cdk8s.yaml': 'app: node main.js\n',
    'main.js': `
      const { Addon, Condition, Manifests, skipChecks, ValueRef } = require(${JSON.stringify(BUILD)});
      const { AddonOperatorTarget, ArgoCdTarget, FluxTarget, GitOpsApp } = require(${JSON.stringify(join(BUILD, 'gitops'))});
      const chart = { chart: 'web', repoUrl: 'https://charts.example.com', version: '1.0.0', namespace: 'web' };
      const app = new GitOpsApp();
      ${body}
      app.synth();`,
  };
}

export interface Outcome {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs the compiled CLI. */
export function keelson(cwd: string, args: readonly string[], options: SpawnSyncOptions = {}): Outcome {
  return spawnSync(process.execPath, [MAIN, ...args], { cwd, ...options, encoding: 'utf8' });
}

/** Each addon's values, from `render --json`. */
export function renderedValues({ stdout, stderr }: Outcome): Record<string, unknown> {
  if (stdout === '') throw new Error(stderr);
  const { addons } = JSON.parse(stdout) as { addons: Record<string, { values?: unknown }> };
  return Object.fromEntries(Object.entries(addons).map(([name, { values }]) => [name, values]));
}
