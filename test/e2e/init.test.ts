import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { CHECKOUT } from './support/paths';
import { Sandbox } from './support/sandbox';

let sandbox: Sandbox;

beforeAll(async () => {
  sandbox = await Sandbox.create();
  // A project must get by on what it installs, so the checkout's tools leave the path.
  const outside = (sandbox.env.PATH ?? '').split(delimiter).filter((folder) => !folder.startsWith(CHECKOUT));
  sandbox.env.PATH = outside.join(delimiter);

  // Like an installed copy, this one has no sources. It is gone before anything is installed.
  const copy = join(sandbox.dir, 'copy');
  for (const path of ['package.json', 'build']) cpSync(join(CHECKOUT, path), join(copy, path), { recursive: true });
  symlinkSync(join(CHECKOUT, 'node_modules'), join(copy, 'node_modules'));
  const args = [join(copy, 'build/lib/cli/main.js'), 'init', 'My platform', '--gitops', '--with', 'all'];
  execFileSync(process.execPath, args, { cwd: sandbox.dir, stdio: 'pipe' });
  rmSync(copy, { recursive: true });
});

afterAll(() => sandbox.dispose());

// tutorial.test.ts covers a new Terraform project.
test('a new GitOps project with every part installs, passes its test, synthesizes and can be inspected', async () => {
  const cwd = join(sandbox.dir, 'My platform');
  const run = async (command: string, ...args: string[]) => (await sandbox.run(command, args, { cwd })).stdout;

  await run('npm', 'install', '--prefer-offline', '--no-audit', '--no-fund');
  const installed = Object.keys(JSON.parse(readFileSync(join(cwd, 'package-lock.json'), 'utf8')).packages);
  expect(installed.filter((path) => /node_modules\/(constructs|cdk8s)$/.test(path))).toEqual([
    'node_modules/cdk8s',
    'node_modules/constructs',
  ]);
  expect(existsSync(join(cwd, 'node_modules/cdktf'))).toBe(false);

  expect(await run('npm', 'test')).toMatch(/pass 1\b/);
  await run('npx', '--no', 'cdk8s', 'synth');
  expect(readFileSync(join(cwd, 'dist/prod/application.argocd.traefik.yaml'), 'utf8')).toContain('replicas: 3');
  expect(readdirSync(join(cwd, 'build'))).toContain('platform.js.map');
  expect(await run('npx', '--no', 'keelson', 'explain', 'traefik', 'deployment.replicas')).toContain('platform.ts:26');
  expect((await sandbox.run('npx', ['--no', 'keelson', 'check'], { cwd })).stderr).toContain('No findings');
});
