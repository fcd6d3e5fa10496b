import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CHECKOUT, Rig } from './support';

const { version, devDependencies } = JSON.parse(readFileSync(join(CHECKOUT, 'package.json'), 'utf8'));
const pinned = (...names: string[]) => names.map((name) => `${name}@${devDependencies[name]}`);

const GITOPS_APP = `
const app = new GitOpsApp();
const cluster = new ArgoCdTarget(app, 'prod');
new Traefik(cluster, 'traefik', { address: new MetalLb(cluster, 'metallb', { addresses: ['192.0.2.0/28'] }).reserve('192.0.2.10') });
app.synth();
console.log(typeof Middleware);
`;
const GITOPS_IMPORTS = [
  ['{ MetalLb, Traefik }', 'keelson'],
  ['{ ArgoCdTarget, GitOpsApp }', 'keelson/gitops'],
  ['{ Middleware }', 'keelson/imports/traefik.io'],
];
const REQUIRING = GITOPS_IMPORTS.map(([names, from]) => `const ${names} = require('${from}');\n`).join('') + GITOPS_APP;
const IMPORTING = GITOPS_IMPORTS.map(([names, from]) => `import ${names} from '${from}';\n`).join('') + GITOPS_APP;
const TERRAFORM_APP = `
import { ApiObject } from 'cdk8s';
import { App } from 'cdktf';
import { TalosPlatformStack } from 'keelson/stacks';
import { ClusterStack } from 'keelson/terraform';

const app = new App();
const { target } = new ClusterStack(app, 'prod', { kubeconfigPath: process.env.KUBECONFIG ?? '', consul: { path: 'installed' } });
const greeting = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'greeting', namespace: 'default' } };
new ApiObject(target, 'greeting', { ...greeting, data: { stack: TalosPlatformStack.name } });
app.synth();
`;

let rig: Rig;
let repository: string;
let tarball: string;

function project(name: string, files: Record<string, string>) {
  const cwd = join(rig.sandbox.dir, name);
  mkdirSync(cwd);
  for (const [file, text] of Object.entries({ 'package.json': '{}', ...files })) writeFileSync(join(cwd, file), text);
  const run = async (command: string, ...args: string[]) => (await rig.run(command, args, { cwd })).stdout;
  return {
    cwd,
    run,
    install: (...specs: string[]) => run('npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...specs),
    failure: async (entry: string) =>
      (await rig.run('node', ['--eval', `require('${entry}')`], { cwd, allowFailure: true })).stderr,
  };
}

type Project = ReturnType<typeof project>;

async function expectGitOpsToWork({ cwd, run }: Project): Promise<void> {
  expect(readdirSync(join(cwd, 'node_modules')).filter((name) => name.includes('cdktf'))).toEqual([]);
  expect(await run('node', 'app.cjs')).toBe('function\n');
  expect(await run('node', 'app.mjs')).toBe('function\n');
  expect(await run('npx', '--no', 'keelson', 'check', 'dist')).not.toContain('error');
  expect(readFileSync(join(cwd, 'dist/prod/application.argocd.traefik.yaml'), 'utf8')).toContain('192.0.2.10');
  expect(await run('npx', '--no', '--', 'keelson', '--version')).toContain(version);
}

/** Without skipLibCheck, which would hide a declaration that names something stripped or not installed. */
async function expectTypes({ run }: Project, tsc: string, module: string, ...files: string[]): Promise<void> {
  const resolution = module === 'node16' ? 'node16' : 'bundler';
  const flags = `--noEmit --strict --target es2022 --types node --module ${module} --moduleResolution ${resolution}`;
  expect(await run('node', tsc, ...flags.split(' '), ...files)).toBe('');
}

beforeAll(async () => {
  rig = await Rig.start({ controllers: false });
  // A project must get by on what it installs.
  const path = (rig.env.PATH ?? '').split(delimiter);
  rig.env.PATH = path.filter((folder) => !folder.startsWith(join(CHECKOUT, 'node_modules'))).join(delimiter);

  // The working tree as a repository, so that what is tested includes changes that are not yet committed.
  repository = await rig.tempDir();
  const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: CHECKOUT,
  });
  for (const file of listed.toString().split('\0')) {
    if (file && existsSync(join(CHECKOUT, file))) cpSync(join(CHECKOUT, file), join(repository, file));
  }
  const git = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of ['init', 'add .', 'commit --message=copy']) {
    await rig.run('git', [...git, ...args.split(' ')], { cwd: repository });
  }

  // `npm pack` builds, so it runs in the copy.
  symlinkSync(join(CHECKOUT, 'node_modules'), join(repository, 'node_modules'));
  await rig.run('npm', ['pack'], { cwd: repository });
  tarball = join(repository, `keelson-${version}.tgz`);
});

afterAll(() => rig.stop());

test.concurrent(
  'the tarball holds the library and the manual, and nothing that only this repository needs',
  async () => {
    const files = (await rig.run('tar', ['-tzf', tarball])).stdout.trim().split('\n');
    const others = files.filter((file) => !/^package\/build\/(lib|imports)\/.*\.(js|d\.ts)$/.test(file));
    const cloud = readdirSync(join(CHECKOUT, 'stacks/yandex-cloud')).map((file) => `yandex-cloud/${file.slice(0, -3)}`);
    const stacks = ['index', 'platform', 'talos-platform-stack', ...cloud].map((name) => `build/stacks/${name}`);
    const docs = readdirSync(join(CHECKOUT, 'docs'), { recursive: true, encoding: 'utf8' });
    const expected = [
      'LICENSE',
      'README.md',
      'package.json',
      ...docs.filter((file) => file.endsWith('.md')).map((file) => `docs/${file}`),
      ...stacks.flatMap((name) => [`${name}.js`, `${name}.d.ts`]),
    ];
    expect(others.sort()).toEqual(expected.map((file) => `package/${file}`).sort());
  },
);

test.concurrent('from a git URL, it builds itself and works', async () => {
  const user = project('from git', { 'app.cjs': REQUIRING, 'app.mjs': IMPORTING });
  await user.install(`git+${pathToFileURL(repository)}`);
  await expectGitOpsToWork(user);
});

test.concurrent('from a tarball, it works without cdktf, says what Terraform needs, and then deploys', async () => {
  const user = project('from-tarball', {
    'app.cjs': REQUIRING,
    'app.mjs': IMPORTING,
    'app.cts': IMPORTING,
    'app.mts': IMPORTING,
    'stack.mjs': TERRAFORM_APP,
    'stack.mts': TERRAFORM_APP,
    'cdktf.json': JSON.stringify({ language: 'typescript', app: 'node stack.mjs', sendCrashReports: 'false' }),
  });
  const newest = join(CHECKOUT, 'node_modules/typescript/bin/tsc');
  const oldest = 'node_modules/typescript/bin/tsc';
  await user.install(tarball, 'typescript@5.4.5', '@types/node@20.12.12');
  await expectGitOpsToWork(user);
  await expectTypes(user, oldest, 'node16', 'app.cts', 'app.mts');

  const providers = '@cdktf/provider-helm@12 @cdktf/provider-kubernetes@12';
  expect(await user.failure('keelson/terraform')).toContain(`Run: npm install cdktf@0.21 ${providers}\n`);
  await user.install('cdktf@0.21');
  expect(await user.failure('keelson/stacks')).toContain(`Run: npm install ${providers}\n`);
  await user.install(...providers.split(' '), ...pinned('@types/node'));
  await expectTypes(user, newest, 'esnext', 'app.mts', 'stack.mts');

  // The checkout's CDKTF CLI, to save installing it again. The app that it runs sees only the project's packages.
  symlinkSync(join(CHECKOUT, 'node_modules/cdktf-cli/bundle/bin/cdktf'), join(user.cwd, 'node_modules/.bin/cdktf'));
  await user.run('npx', '--no', '--', 'cdktf', 'deploy', '--auto-approve', '--skip-provider-lock');
  expect((await rig.get('configmap', 'greeting')).data).toEqual({ stack: 'TalosPlatformStack' });
  expect(await rig.consulState('installed')).toContain('greeting');
});
