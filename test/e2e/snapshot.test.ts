import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { StateFile } from '../../lib/conditions/state-file';
import { parseStateFile } from '../../lib/core/fleet/parse-state-file';
import { folderWith, keelson, project, renderedValues, type Outcome } from '../support/cli';
import { ChartRepository, Rig } from './support';

jest.setTimeout(180_000);

let rig: Rig;

beforeAll(async () => {
  rig = await Rig.start({ controllers: false });
});

afterAll(() => rig.stop());

function source(body: string): ReturnType<typeof project> {
  return project(`
    const target = new ArgoCdTarget(app, 'prod', { stateFile: 'state.json' });
    const web = new Addon(target, 'web', chart);
    const layer = (name, ...when) => web.addLayer(name, { priority: 10, when, values: { [name]: true } });
    const ref = (kind, name, apiVersion = 'v1') => ({ apiVersion, kind, name, namespace: 'default' });
    ${body}`);
}

class App {
  readonly folder: string;

  constructor(body: string) {
    this.folder = folderWith(source(body));
  }

  get text(): string {
    return readFileSync(join(this.folder, 'state.json'), 'utf8');
  }

  get state(): StateFile {
    return parseStateFile(this.text);
  }

  run(...args: string[]): Outcome {
    return keelson(this.folder, args, { env: rig.env });
  }

  /** Takes a snapshot, and returns the values of the addon `web`. */
  snapshot(...flags: string[]): unknown {
    expect(this.run('snapshot', ...flags)).toMatchObject({ status: 0 });
    return renderedValues(this.run('render', '--json')).web;
  }
}

async function apply(object: object): Promise<void> {
  await rig.run('kubectl', ['apply', '--filename=-'], { input: JSON.stringify(object) });
}

function setMode(name: string, mode: string): Promise<void> {
  return apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { mode, other: 'unread' } });
}

test('a layer follows a ConfigMap, and a latched one stays on', async () => {
  const app = new App(`
    layer('latched', Condition.fieldEquals(ref('ConfigMap', 'flags'), '$.data.mode', 'on'));
    layer('live', Condition.fieldEquals(ref('ConfigMap', 'flags'), '$.data.mode', 'on', { keep: false }));`);
  expect(app.snapshot()).toEqual({});

  await setMode('flags', 'on');
  const before = app.text;
  expect(app.run('snapshot', '--check')).toMatchObject({ status: 1, stdout: expect.stringContaining('default/flags') });
  expect(app.text).toBe(before);
  expect(app.snapshot()).toEqual({ latched: true, live: true });
  expect(app.run('snapshot', '--check')).toMatchObject({ status: 0, stdout: '' });
  expect(app.text).not.toContain('unread');

  await setMode('flags', 'off');
  expect(app.snapshot()).toEqual({ latched: true });
  await rig.run(process.execPath, ['main.js'], { cwd: app.folder });
  const { stdout: synthesized } = await rig.run('grep', ['-rhE', '(latched|live): true', 'dist'], { cwd: app.folder });
  expect(synthesized.trim()).toBe('latched: true');
  expect(app.snapshot('--reset')).toEqual({});
});

test('what the model no longer reads is dropped', async () => {
  await setMode('old', 'on');
  const app = new App(`layer('old', Condition.fieldEquals(ref('ConfigMap', 'old'), '$.data.mode', 'on'));`);
  expect(app.snapshot()).toEqual({ old: true });
  writeFileSync(join(app.folder, 'main.js'), source('')['main.js']);
  expect(app.snapshot()).toEqual({});
  expect(app.state).toMatchObject({ objects: [], latched: {} });
});

test("a Secret's data never reaches the file", async () => {
  await apply({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'login' }, stringData: { password: 'hunter2' } });
  const app = new App(`
    layer('typed', Condition.fieldEquals(ref('Secret', 'login'), '$.type', 'Opaque'));
    for (const [name, path] of [['key', '$.data.password'], ['whole', '$'], ['notes', '$.metadata.annotations']]) {
      layer(name, Condition.field(ref('Secret', 'login'), path, 'Exists'));
    }`);
  expect(app.snapshot()).toEqual({ typed: true, key: true, whole: true, notes: true });
  expect(app.text).not.toMatch(/hunter2|aHVudGVyMg/);
  expect(app.run('snapshot', '--check').status).toBe(0);
});

test('an unknown kind is no object, and a name is never a flag', () => {
  const app = new App(`
    layer('kind', Condition.fieldEquals(ref('Widget', 'a', 'example.com/v1'), '$.spec.on', true));
    layer('flag', Condition.fieldEquals(ref('ConfigMap', '--help'), '$.data.mode', 'on'));`);
  expect(app.snapshot()).toEqual({});
  expect(app.state.objects.map(({ exists }) => exists)).toEqual([false, false]);
});

test('a refusal or a cluster that is down leaves the old file whole', async () => {
  await setMode('guarded', 'on');
  const app = new App(`layer('guarded', Condition.fieldEquals(ref('ConfigMap', 'guarded'), '$.data.mode', 'on'));`);
  app.snapshot();
  const before = app.text;
  const config = readFileSync(rig.kubeconfig, 'utf8');
  const failure = (kubeconfig: string): Outcome => {
    writeFileSync(join(app.folder, 'kubeconfig'), kubeconfig);
    return app.run('snapshot', '--reset', '--kubeconfig', 'kubeconfig', '--context', 'rig');
  };
  const forbidden = failure(config.replace('"token":', '"as":"nobody","token":'));
  expect(forbidden).toMatchObject({ status: 2, stderr: expect.stringContaining('Forbidden') });
  const down = failure(config.replace(/127\.0\.0\.1:\d+/, `127.0.0.1:${String(await rig.sandbox.ports.next())}`));
  expect(down).toMatchObject({ status: 2, stderr: expect.stringContaining('refused') });
  expect(app.text).toBe(before);
});

// One test, since each step installs CRDs that change where the next one looks.
test("another team's addon is ready by Helm, then by Argo CD, then by the operator", async () => {
  const app = new App(`
    const db = Addon.existing(target, 'db');
    layer('db', Condition.addonReady(db, { keep: false }));
    new Addon(target, 'shop', { ...chart, waitFor: [Condition.addonReady(db)] });`);
  app.run('snapshot');
  expect(app.state).toMatchObject({ objects: [{ kind: 'Addon', exists: false }], created: [] });

  const charts = await ChartRepository.start(rig);
  await rig.run('helm', ['install', 'db', 'echo', `--repo=${charts.url}`]);
  expect(app.snapshot()).toEqual({ db: true });
  expect(app.state.created).toEqual(['shop']);

  await rig.installCrds('argo-cd');
  for (const health of ['Degraded', 'Healthy']) {
    await apply({
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: { name: 'db' },
      spec: { project: 'default', destination: {} },
      status: { sync: { status: 'Synced' }, health: { status: health } },
    });
    expect(app.snapshot()).toEqual(health === 'Healthy' ? { db: true } : {});
  }

  await rig.installCrds('addons-operator');
  expect(app.snapshot()).toEqual({});
  expect(app.state.created).toEqual(['shop']);
});

test('values that someone else supplies are found by their labels', async () => {
  await rig.installCrds('addons-operator');
  const labels = { 'addons.in-cloud.io/team': 'shop' };
  const value = { apiVersion: 'addons.in-cloud.io/v1alpha1', kind: 'AddonValue' };
  await apply({ ...value, metadata: { name: 'team', labels: { ...labels, note: 'x' } }, spec: { values: 'size: 3' } });
  const more = { ...labels, 'addons.in-cloud.io/env': 'dev' };
  await apply({ ...value, metadata: { name: 'other', labels: more }, spec: { values: 'wrong: true' } });
  const app = new App(`web.addLayer('team', { priority: 20, select: ${JSON.stringify(labels)} });`);
  expect(app.snapshot()).toEqual({ size: 3 });
});
