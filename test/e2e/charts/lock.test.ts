import { createHash } from 'node:crypto';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ChartRegistry, ChartRepository, eventually, GitRepository, Workbench, writeChart } from '../support';
import type { ChartProject, RunOptions, RunResult } from '../support';

const PASSWORD = 'open-sesame';
const LOGIN = `reader:${PASSWORD}`;

let bench: Workbench;

beforeAll(async () => {
  bench = await Workbench.start();
});
afterAll(() => bench.stop());

function says(text: string): Record<string, string> {
  return { 'templates/a.yaml': `{ apiVersion: v1, kind: ConfigMap, metadata: { name: a }, data: { says: ${text} } }` };
}

function addon(props: object, name = 'web'): string {
  return `new Addon(prod, '${name}', ${JSON.stringify({ namespace: name, ...props })});`;
}

async function locked(project: ChartProject, args: string[] = [], options?: RunOptions): Promise<object[]> {
  expect(await project.keelson(['lock', ...args], options)).toMatchObject({ status: 0 });
  return JSON.parse(await project.read('keelson.lock.json')).charts;
}

/** Runs a command that must fail and change no file, and gives its message. */
async function refusal(project: ChartProject, args: string[], options?: RunOptions): Promise<string> {
  const before = await project.files();
  const { status, stdout, stderr } = await project.keelson(args, options);
  expect(status).toBeGreaterThan(0);
  expect(await project.files()).toEqual(before);
  return stdout + stderr;
}

async function sha256(path: string): Promise<string> {
  const bytes = await readFile(path);
  return createHash('sha256').update(bytes).digest('hex');
}

async function webProject(version = '1.x'): Promise<{ repository: ChartRepository; project: ChartProject }> {
  const repository = await ChartRepository.empty(bench);
  for (const each of ['1.1.0', '1.2.0', '1.3.0-rc.1', '2.0.0']) await repository.publish('web', each, says(`v${each}`));
  return { repository, project: await bench.project(addon({ chart: 'web', repoUrl: repository.url, version })) };
}

async function emptyCache(): Promise<RunOptions> {
  return { env: { KEELSON_CACHE: await bench.tempDir() } };
}

describe('a Helm repository', () => {
  test('a range is locked to one version, which stays until --update', async () => {
    const { repository, project } = await webProject();
    const emitted = async (): Promise<string | undefined> => {
      await project.keelson(['synth', '--into', 'out']);
      return /targetRevision: "?([^"\n]*)/.exec(Object.values(await project.files()).join())?.[1];
    };
    expect(await emitted()).toBe('1.x');
    const digest = await sha256(join(repository.dir, 'web-1.2.0.tgz'));
    const entry = { chart: 'web', repoUrl: repository.url, requested: '1.x', version: '1.2.0', sha256: digest };
    expect(await locked(project)).toEqual([entry]);
    expect(await emitted()).toBe('1.2.0');

    await repository.publish('web', '1.4.0', says('new'));
    expect(await locked(project)).toEqual([entry]);
    expect(JSON.parse((await project.keelson(['outdated', '--json'])).stdout).charts).toMatchObject([
      { name: 'web', locked: '1.2.0', wanted: '1.4.0', latest: '2.0.0', outdated: true, usedBy: ['prod/web'] },
    ]);
    expect(await refusal(project, ['lock', '--update', 'wbe'])).toContain('Did you mean "web"?');
    expect(await locked(project, ['--update', 'web'])).toMatchObject([{ version: '1.4.0' }]);
    expect(await emitted()).toBe('1.4.0');
    expect((await readdir(join(project.dir, 'keelson.charts'))).filter((name) => name.includes('1.2.0'))).toEqual([]);
  });

  test('--check fails on a missing lock, a changed app and an edited file, and accepts CRLF', async () => {
    const { repository, project } = await webProject();
    expect(await refusal(project, ['lock', '--check'])).toMatch(/missing +keelson.lock.json/);
    await locked(project);
    for (const [path, text] of Object.entries(await project.files())) {
      await project.write({ [path]: text.replaceAll('\n', '\r\n') });
    }
    expect(await project.keelson(['lock', '--check'], await emptyCache())).toMatchObject({ status: 0 });
    const facts = Object.keys(await project.files()).find((path) => /^keelson.charts.*\.json$/.test(path))!;
    await project.write({ [facts]: '{}' });
    expect(await refusal(project, ['lock', '--check'])).toContain(`differs  ${facts}`);
    await project.setApp(addon({ chart: 'web', repoUrl: repository.url, version: '2.0.0' }));
    expect(await refusal(project, ['lock', '--check'])).toMatch(/added +web 2.0.0\nremoved +web 1.2.0/);
  });

  test('after a Git merge, lock keeps the versions of both branches', async () => {
    const { repository, project } = await webProject();
    await repository.publish('api', '1.0.0');
    await repository.publish('db', '1.0.0');
    const git = (...args: string[]) =>
      bench.run(
        'git',
        ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'merge.conflictStyle=diff3', ...args],
        { cwd: project.dir, allowFailure: true },
      );
    const use = (...charts: string[]) =>
      project.setApp(
        charts.map((chart) => addon({ chart, repoUrl: repository.url, version: '1.x' }, chart)).join('\n'),
      );
    await git('init');
    for (const [branch, ...charts] of [['base'], ['ours', 'api'], ['theirs', 'db']]) {
      await git('switch', '--create', branch!, ...(charts.length > 0 ? ['base'] : []));
      await use('web', ...charts);
      await locked(project);
      await git('add', '--all');
      await git('commit', '--message=Change');
    }
    expect((await git('merge', 'ours')).stdout).toMatch(
      /conflict in keelson.lock.d.ts[^]*conflict in keelson.lock.json/,
    );
    await use('web', 'api', 'db');
    for (const name of ['web', 'api', 'db']) await repository.publish(name, '1.9.0');
    expect((await project.keelson(['lock', '--check'])).stderr).toContain('it has merge conflicts');
    expect(await locked(project)).toMatchObject([{ version: '1.0.0' }, { version: '1.0.0' }, { version: '1.2.0' }]);
    expect(await project.keelson(['lock', '--check'])).toMatchObject({ status: 0 });
  });

  test('an archive that was published again is named, by lock and by a fresh cache', async () => {
    const { repository, project } = await webProject();
    await locked(project);
    await repository.publish('web', '1.2.0', says('tampered'));
    for (const args of [['lock'], ['lock', '--check'], ['lock', '--update'], ['template'], ['check']]) {
      const message = await refusal(project, args, await emptyCache());
      expect(message).toContain(`The chart web 1.2.0 from ${repository.url} no longer matches its digest.`);
    }
  });

  test('a wrong chart, version, URL or network says which it is', async () => {
    const { repository, project } = await webProject();
    await locked(project);
    const failure = async (props: object, options?: RunOptions): Promise<string> => {
      await project.setApp(addon({ chart: 'web', repoUrl: repository.url, version: '2.0.0', ...props }));
      return refusal(project, ['lock'], options);
    };
    expect(await failure({ chart: 'wbe' })).toMatch(/prod\/web: .* has no chart "wbe".\n *Did you mean "web"\?/);
    expect(await failure({ version: '3.x' })).toContain('Its newest versions are 2.0.0, 1.3.0-rc.1, 1.2.0, 1.1.0.');
    expect(await failure({}, { env: { PATH: dirname(process.execPath) } })).toContain('`helm` is not installed');
    repository.delays.set('web-2.0.0.tgz', 60_000);
    expect(await failure({}, { env: { KEELSON_TIMEOUT: '3' } })).toContain('it gave no answer in 3 s');
    await rm(join(repository.dir, 'index.yaml'));
    expect(await failure({})).toContain('is not a Helm repository');
    await repository.stop();
    expect(await failure({})).toContain(`${repository.url} is unreachable (connection refused)`);
  });

  test('a run that is killed leaves the old lock whole, and the next one finishes', async () => {
    const { repository, project } = await webProject();
    await locked(project);
    await repository.publish('web', '1.4.0', says('new'));
    repository.delays.set('web-1.4.0.tgz', 60_000);
    const before = await project.files();
    const child = project.spawn(['lock', '--update'], { group: true });
    await eventually(() => expect(repository.requests).toContain('web-1.4.0.tgz'));
    await child.stop('SIGKILL');
    expect(await project.files()).toEqual(before);
    repository.delays.clear();
    expect(await locked(project, ['--update'])).toMatchObject([{ version: '1.4.0' }]);
  });

  test('the cache serves without the repository, and a damaged one is filled again', async () => {
    const { repository, project } = await webProject();
    const options = await emptyCache();
    await locked(project, [], options);
    const archives = join(options.env!.KEELSON_CACHE!, 'archives');
    for (const name of await readdir(archives)) await writeFile(join(archives, name), 'damaged');
    const template = (): Promise<RunResult> => project.keelson(['template'], options);
    expect(await template()).toMatchObject({ status: 0, stderr: expect.stringContaining('is damaged') });
    await repository.stop();
    expect(await template()).toMatchObject({ status: 0, stdout: expect.stringContaining('says: v1.2.0') });
    const env = { KEELSON_CACHE: join(project.dir, 'main.js') };
    expect(await refusal(project, ['template'], { env })).toContain('name another folder in KEELSON_CACHE');
  });

  test("a private one takes Helm's own login, which reaches no file and no message", async () => {
    const repository = await ChartRepository.empty(bench, LOGIN);
    await repository.publish('web', '1.0.0', says('private'));
    const project = await bench.project(addon({ chart: 'web', repoUrl: repository.url, version: '1.0.0' }));
    const list = join(await bench.tempDir(), 'repositories.yaml');
    const options = { env: { HELM_REPOSITORY_CONFIG: list } };
    expect(await refusal(project, ['lock'], options)).toMatch(/login for .* is missing or wrong .*\n.*helm repo add/);
    const add = ['repo', 'add', 'private', repository.url, '--username=reader', '--password-stdin'];
    await bench.run('helm', add, { ...options, input: PASSWORD });
    const result = await project.keelson(['lock'], options);
    expect(result.status).toBe(0);
    await writeFile(list, (await readFile(list, 'utf8')).replace(PASSWORD, `${PASSWORD}-expired`));
    const message = await refusal(project, ['lock'], options);
    expect(message).toContain('helm repo add --force-update private');
    expect(JSON.stringify([result, message, await project.files()])).not.toContain(PASSWORD);
  });
});

test('a chart in a private OCI registry is locked to the digest of its archive', async () => {
  const registry = await ChartRegistry.start(bench, LOGIN);
  await registry.publish('web', '1.0.0', says('old'));
  const archive = await registry.publish('web', '1.1.0+build.1', says('new'));
  const project = await bench.project(addon({ chart: 'web', repoUrl: registry.url, version: '^1.0.0' }));
  expect(await refusal(project, ['lock'])).toContain('helm registry login 127.0.0.1:');
  const options = { env: registry.env };
  expect(await locked(project, [], options)).toMatchObject([
    { version: '1.1.0+build.1', sha256: await sha256(archive) },
  ]);
  const fresh = { env: { ...registry.env, ...(await emptyCache()).env } };
  expect((await project.keelson(['template'], fresh)).stdout).toContain('says: new');
  await registry.publish('web', '1.1.0+build.1', says('tampered'));
  expect(await refusal(project, ['lock', '--check'], options)).toContain('no longer matches its digest');
  await registry.stop();
  expect(await refusal(project, ['lock'], options)).toContain('is unreachable');
});

describe('a folder in Git', () => {
  test('a branch is locked to its commit and a range to its tag, with the dependencies', async () => {
    const [git, repository] = [await GitRepository.start(bench), await ChartRepository.empty(bench)];
    await repository.publish('base', '1.0.0', says('base'));
    const dependencies = [{ name: 'base', version: '1.0.0', repository: repository.url }];
    const manifest = { apiVersion: 'v2', name: 'web', version: '0.1.0', dependencies };
    await writeChart(join(git.folder, 'charts/web'), 'web', '0.1.0', { 'Chart.yaml': manifest });
    const first = await git.commit();
    await git.git('tag', 'v1.0.0');
    const chart = { repoUrl: git.url, path: 'charts/web' };
    const project = await bench.project(
      addon({ ...chart, version: 'main' }) + addon({ ...chart, version: '1.x' }, 'b'),
    );
    const entries = await locked(project);
    expect(entries).toMatchObject([{ version: 'v1.0.0' }, { version: first }]);

    await writeChart(join(git.folder, 'charts/web'), 'web', '0.2.0', says('second'));
    const second = await git.commit();
    expect(await locked(project, ['--check'], await emptyCache())).toEqual(entries);
    expect((await project.keelson(['template', '--addon', 'web'], await emptyCache())).stdout).toContain('says: base');
    expect(await locked(project, ['--update'])).toMatchObject([{ version: 'v1.0.0' }, { version: second }]);
    await git.git('tag', '--force', 'v1.0.0');
    expect(await refusal(project, ['lock'])).toContain('Its tag was moved');
  });

  test('a missing login, revision or folder says which it is', async () => {
    const git = await GitRepository.start(bench, LOGIN);
    await writeChart(join(git.folder, 'web'), 'web', '1.0.0', says('private'));
    await git.commit();
    const chart = { repoUrl: git.url, path: 'web', version: 'main' };
    const project = await bench.project(addon(chart));
    expect(await refusal(project, ['lock'])).toContain('Set up a credential helper');
    const helper = `!printf 'username=reader\\npassword=${PASSWORD}\\n' #`;
    const options = {
      env: { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'credential.helper', GIT_CONFIG_VALUE_0: helper },
    };
    expect(await locked(project, [], options)).toHaveLength(1);
    await project.setApp(addon({ ...chart, version: 'mian' }));
    expect(await refusal(project, ['lock'], options)).toContain('Did you mean "main"?');
    await project.setApp(addon({ ...chart, path: 'api' }));
    expect(await refusal(project, ['lock'], options)).toContain('has no folder "api"');
  });
});

test('a local folder is rendered as it is now, and --check notices that it has changed', async () => {
  const project = await bench.project('');
  await writeChart(join(project.dir, 'charts/web'), 'web', '0.1.0', says('first'));
  await project.write({
    'main.js': `
      const { App } = require('node:module').createRequire(require.resolve('keelson'))('cdktf');
      const app = new App({ outdir: process.env.CDKTF_OUTDIR });
      const { target: prod } = new (require('keelson/terraform').ClusterStack)(app, 'prod', { kubeconfigPath: 'config' });
      const { Addon } = require('keelson');
      ${addon({ chart: 'web', repoUrl: './charts', version: '0.1.0' })}
      app.synth();`,
  });
  expect(await locked(project)).toMatchObject([{ chart: 'web', repoUrl: './charts', version: '0.1.0' }]);
  await writeChart(join(project.dir, 'charts/web'), 'web', '0.1.0', says('second'));
  expect((await project.keelson(['template'])).stdout).toContain('says: second');
  expect(await refusal(project, ['lock', '--check'])).toMatch(/changed +web 0.1.0/);
  await locked(project);
  for (const args of [['lock', '--check'], ['check', '--strict'], ['rollout']])
    expect(await project.keelson(args)).toMatchObject({ status: 0 });
});

test("a mirror must serve the same archive as the chart's own repository", async () => {
  const [{ repository, project }, mirror] = [await webProject(), await ChartRepository.empty(bench)];
  await mirror.publish('web', '1.2.0', says('other'));
  const web = addon({ chart: 'web', repoUrl: repository.url, version: '1.2.0' });
  const edge = `new gitops.ArgoCdTarget(app, 'edge', { chartMirror: '${mirror.url}' })`;
  await project.setApp(web + web.replace('prod', edge));
  expect(await refusal(project, ['lock'])).toContain('differs between two places');
  await mirror.add(join(repository.dir, 'web-1.2.0.tgz'));
  expect(await locked(project)).toMatchObject([{ repoUrl: repository.url }]);
});
