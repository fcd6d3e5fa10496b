import * as fs from 'node:fs';
import { join } from 'node:path';
import { readTree } from '../../support';
import { folderWith, keelson, MAIN, project } from '../../support/cli';

const RECORD = '.keelson-files';
const [WEB, DB] = ['prod/application.argocd.web.yaml', 'prod/application.argocd.db.yaml'];
const PROD = `const prod = new ArgoCdTarget(app, 'prod'); const web = new Addon(prod, 'web', chart);`;
const WITH_DB = `${PROD} new Addon(prod, 'db', chart);`;
const library = (name: string) => `require(${JSON.stringify(require.resolve(name))})`;

/** A project, with a checkout in `repo` that already holds these files. */
function setUp(files: Record<string, string> = {}) {
  const inRepo = Object.entries(files).map(([path, text]) => [`repo/${path}`, text]);
  const cwd = folderWith({ ...project(''), ...Object.fromEntries(inRepo) });
  const at = (path: string) => join(cwd, 'repo', path);
  const synth = (body: string, ...flags: string[]) => {
    fs.writeFileSync(join(cwd, 'main.js'), project(body)['main.js']);
    return keelson(cwd, ['synth', '--into', 'repo', ...flags]);
  };
  const everything = () => ({ ...readTree(cwd), 'main.js': '' });
  const refuses = (status: number, message: string, body: string, ...flags: string[]) => {
    const before = everything();
    expect(synth(body, ...flags)).toMatchObject({ status, stderr: expect.stringContaining(message) });
    expect(everything()).toEqual(before);
  };
  return { cwd, at, synth, refuses, tree: () => readTree(at('.')) };
}

test("adds, changes and removes its own files, and touches neither the unchanged nor anyone else's", () => {
  const others = { '.git/HEAD': 'ref', 'README.md': 'ours', 'prod/by-hand.yaml': 'kind: X' };
  const { at, synth, tree } = setUp(others);
  expect(synth(WITH_DB)).toMatchObject({ status: 0, stdout: `+ ${DB}\n+ ${WEB}\n` });
  const stamps = () => [DB, RECORD].map((path) => fs.statSync(at(path), { bigint: true }).ctimeNs);
  const before = stamps();
  expect(synth(WITH_DB)).toMatchObject({ status: 0, stdout: '', stderr: 'repo is up to date.\n' });
  expect(stamps()).toEqual(before);

  const edit = `web.addLayer('more', { values: { a: 1 } });`;
  expect(synth(WITH_DB + edit).stdout).toBe(`~ ${WEB}\n`);
  expect(stamps()[0]).toBe(before[0]);
  expect(JSON.parse(synth(PROD + edit, '--json').stdout)).toEqual({
    upToDate: false,
    added: [],
    changed: [],
    removed: [DB],
    removedClusters: [],
  });
  expect(tree()).toEqual({
    ...others,
    [WEB]: expect.stringContaining('a: 1'),
    [RECORD]: `keelson-files 1\nfile ${WEB} prod in-cluster\nend\n`,
  });
});

test("redirects an App with its own outdir, brings the team's charts, and writes nothing beside the folder", () => {
  const cwd = folderWith({
    'cdk8s.yaml': 'app: node main.js\noutput: manifests\n',
    'main.js': `
      const { App, ApiObject, Chart } = ${library('cdk8s')};
      const { Longhorn } = ${library('../../../build/lib')};
      const { ArgoCdTarget } = ${library('../../../build/lib/gitops')};
      const app = new App({ outdir: 'own' });
      new Longhorn(new ArgoCdTarget(app, 'prod'), 'longhorn');
      new ApiObject(new Chart(app, 'team'), 'map', { apiVersion: 'v1', kind: 'ConfigMap' });
      app.synth();`,
  });
  const { status, stdout, stderr } = keelson(cwd, ['synth']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^\+ prod\/application\.argocd\.longhorn\.yaml$[^]*^\+ team.*\.k8s\.yaml$/m);
  expect(stderr).toContain('The Talos files of prod are not manifests');
  expect(fs.readdirSync(cwd).sort()).toEqual(['cdk8s.yaml', 'main.js', 'manifests']);
});

test.each([
  ['has a finding', `new Addon(prod, 'Bad', chart);`, 1, 'prod/Bad'],
  ['names a folder outside', `new Addon(new ArgoCdTarget(app, '..'), 'web', chart);`, 1, 'cannot name'],
  ['crashes after synthesis', `app.synth(); process.exit(3);`, 2, 'ended with status 3'],
  [
    'lacks an identity',
    `const k = ${library('../../../build/lib')};
     new k.ClusterAccess(prod, 'access', { identities: k.TkeIdentities.fromLockFile('tke.lock.json') })
       .grant('admins', { role: 'view', to: [k.Principal.tkeSubAccount('200000000001')] });`,
    1,
    'rbac resolve',
  ],
  [
    'has two output folders',
    `const two = new GitOpsApp({ outdir: 'two' }); new ArgoCdTarget(two, 'b'); two.synth();`,
    2,
    '2 output folders',
  ],
  [
    'writes a .git',
    `require('fs').mkdirSync(process.env.CDK8S_OUTDIR + '/.git', { recursive: true });`,
    2,
    'cannot go into a checkout',
  ],
])('writes nothing when the app %s', (_, body, status, message) => {
  const { synth, refuses } = setUp();
  synth(WITH_DB);
  refuses(status, message, PROD + body);
});

test("another's file is taken if it is identical, and otherwise only with --adopt", () => {
  const { at, synth, refuses, tree } = setUp();
  synth(WITH_DB);
  const written = tree();
  fs.rmSync(at(RECORD));
  refuses(1, 'only the record', WITH_DB, '--check');
  fs.writeFileSync(at(WEB), 'mine');
  refuses(1, `keelson did not write them:\n    ${WEB}\n  Move`, WITH_DB);
  expect(synth(WITH_DB, '--adopt').stdout).toBe(`~ ${WEB}\n`);
  expect(tree()).toEqual(written);
});

test('a file that a killed run only meant to write is neither overwritten nor removed', () => {
  const record = ['keelson-files 1', ...[DB, WEB].map((path) => `pending ${'0'.repeat(64)} ${path}`), 'end'];
  const { synth, refuses, tree } = setUp({ [RECORD]: record.join('\n'), [DB]: 'mine', [WEB]: 'mine' });
  refuses(1, '--adopt', PROD);
  expect(synth(PROD, '--adopt').status).toBe(0);
  expect(tree()[DB]).toBe('mine');
});

test.each([
  ['target "lab"', `new Addon(new ArgoCdTarget(app, 'lab'), 'web', chart);`],
  ['cluster "edge" of target "prod"', `new Addon(prod, 'far', { ...chart, destination: 'edge' });`],
  [
    'target "edge"',
    `const repository = { url: 'https://git.example.com/f.git', path: '.' };
     const edge = new ArgoCdTarget(app, 'edge', { destination: 'edge', repository });
     new Addon(edge, 'web', { ...chart, namespaceLabels: { a: 'b' } });`,
  ],
])('the last files of %s go only with the flag, and their folders with them', (name, body) => {
  const { at, synth, refuses } = setUp();
  synth(PROD + body);
  refuses(1, `every file of ${name}, and`, PROD);
  expect(synth(PROD, '--allow-cluster-removal').status).toBe(0);
  expect(fs.readdirSync(at('.'), { recursive: true }).sort()).toEqual([RECORD, 'prod', WEB]);
});

test('--check writes nothing, and fails on any difference but CRLF', () => {
  const { at, synth, refuses, tree } = setUp();
  expect(synth(WITH_DB, '--check').status).toBe(1);
  expect(fs.existsSync(at('.'))).toBe(false);
  synth(WITH_DB);
  for (const [path, text] of Object.entries(tree())) fs.writeFileSync(at(path), text.replaceAll('\n', '\r\n'));
  refuses(0, 'up to date', WITH_DB, '--check');
  refuses(1, '0 added, 0 changed, 1 removed', PROD, '--check');
  fs.appendFileSync(at(WEB), '# edited');
  refuses(1, '0 added, 1 changed, 0 removed', WITH_DB, '--check');
});

test.each([
  ['', ':1: the record'],
  ['keelson-files 2\nend', 'Upgrade keelson'],
  [`keelson-files 1\nfile ${DB}`, 'last line'],
  [
    'keelson-files 1\n<<<<<<< HEAD\nend',
    ":2: the record of keelson's files is damaged: this is an unresolved merge conflict",
  ],
  ['keelson-files 1\nweb.yaml\nend', ':2: the record'],
  ...['../cdk8s.yaml', 'prod/../../cdk8s.yaml', '/cdk8s.yaml', '..\\cdk8s.yaml', '.git/HEAD', 'GIT~1/HEAD'].map(
    (path) => [`keelson-files 1\nfile ${path}\nend`, 'is not a relative path'],
  ),
  ['keelson-files 1\nfile store/HEAD\nend', "Git's own files"],
])('the record %j changes nothing', (record, message) => {
  const git = { '.git/HEAD': 'ref', 'store/HEAD': 'ref', 'store/objects/a': '', 'store/refs/a': '' };
  setUp({ ...git, [RECORD]: record }).refuses(2, message, PROD, '--adopt');
});

test.each([
  ['prod', '../outside'],
  ['prod', '.git'],
  ['old', '../outside'],
  [WEB, '../../outside/kept'],
  [RECORD, '../outside/kept'],
])('a link at %s to %s is not followed', (path, to) => {
  const record = 'keelson-files 1\nfile old/kept\nend\n';
  const { at, refuses } = setUp({ '.git/HEAD': 'ref', '../outside/kept': record, [RECORD]: record });
  fs.mkdirSync(join(at(path), '..'), { recursive: true });
  fs.rmSync(at(path), { force: true });
  fs.symlinkSync(to, at(path));
  refuses(2, 'is a link', PROD, '--adopt');
});

test.each([
  ['repo/.git/new', "Git's own files"],
  ['cdk8s.yaml', 'is not a folder'],
  ['', 'must be a folder'],
])('--into %j is refused', (into, message) => {
  setUp({ '.git/HEAD': 'ref' }).refuses(2, message, PROD, '--into', into);
});

test('a Terraform app is told what to run, and an app without a target to make one', () => {
  const [cdktf, terraform] = [require.resolve('cdktf'), join(MAIN, '../../terraform')].map((path) =>
    JSON.stringify(path),
  );
  const folder = folderWith({
    'main.js': `const app = new (require(${cdktf}).App)();
      new (require(${terraform}).ClusterStack)(app, 'prod', { kubeconfigPath: 'kubeconfig' });
      app.synth();`,
  });
  const synth = (app: string) => keelson(folder, ['synth', '--into', 'out', '--app', app]);
  expect(synth('node main.js')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/a Terraform app.*\n.*npx cdktf synth/),
  });
  expect(synth('node -e 0').stderr).toContain('It must create a target');
});

describe('a change that would have Argo CD delete what is still in the model', () => {
  const remote = (id: string, props = '') =>
    `new ArgoCdTarget(app, '${id}', { destination: 'edge', repository: { url: 'https://git.example.com/a.git', path: '.' }, ${props} })`;
  const CLAIM_SPEC = `{ accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } }`;
  const claim = (scope: string, name: string, annotations = '{}') =>
    `new (${library('cdk8s')}.ApiObject)(${scope}, '${name}', { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: '${name}', annotations: ${annotations} }, spec: ${CLAIM_SPEC} });`;

  test.each(['ArgoCdTarget', 'AddonOperatorTarget'])(
    'is refused for a renamed addon under an %s, until its finalizer is off',
    (kind) => {
      const { synth, refuses } = setUp();
      const addon = (id: string, props = '') =>
        `new Addon(new ${kind}(app, 'prod'), '${id}', { ...chart, releaseName: 'web', ${props} });`;
      synth(addon('web'));
      refuses(1, 'Argo CD would delete the release web/web in "prod"', addon('shop'));
      expect([synth(addon('web', 'finalizer: false')).status, synth(addon('shop')).status]).toEqual([0, 0]);
    },
  );

  test('is refused for a remote object that goes to another target, and not where its target is renamed', () => {
    const { synth, refuses } = setUp();
    const model = (first: string, owner: string, annotations?: string) =>
      `const [a, b] = [${remote(first)}, ${remote('second')}]; ${claim('a', 'stays')} ${claim('b', 'too')} ${claim(owner, 'data', annotations)}`;
    synth(model('first', 'a'));
    expect(synth(model('renamed', 'a'), '--allow-cluster-removal').status).toBe(0);
    refuses(1, 'Delete=false', model('renamed', 'b'));
    synth(model('renamed', 'a', `{ 'argocd.argoproj.io/sync-options': 'Delete=false' }`));
    expect(synth(model('renamed', 'b')).status).toBe(0);
  });

  test('is refused for a batch that is not retired first', () => {
    const recorded: Record<string, string> = JSON.parse(
      fs.readFileSync(join(__dirname, '../fixtures/released/batches.json'), 'utf8'),
    );
    const files = Object.entries(recorded).filter(([path]) => path.startsWith('edge'));
    const record = `keelson-files 1\n${files.map(([path]) => `file ${path} edge edge\n`).join('')}end\n`;
    const { synth, refuses } = setUp({ ...Object.fromEntries(files), [RECORD]: record });
    const settings = (props?: string) =>
      `new (${library('cdk8s')}.ApiObject)(${remote('edge', props)}, 'a', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings', namespace: 'shop' } });`;
    refuses(1, 'the objects that the Application edge.edge.objects delivers', settings('retireBatches: false'));
    expect([synth(settings()).status, synth(settings('retireBatches: false')).status]).toEqual([0, 0]);
  });
});
