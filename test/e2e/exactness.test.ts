import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ApiObject, JsonPatch } from 'cdk8s';
import type { Construct } from 'constructs';
import fc from 'fast-check';
import { Addon } from 'keelson';
import { ArgoCdTarget, GitOpsApp } from 'keelson/gitops';
import { ClusterStack } from 'keelson/terraform';
import { ChartRepository, CHECKOUT, GitOpsProject, Rig, TerraformProject } from './support';

const ECHO = join(CHECKOUT, 'test/e2e/fixtures/charts/echo');
const TEXTS = [
  ...['0o17', '0X1F', '0B11', 'no', '~', '<<', '<no value>', '${x}', '%{ if }', '{{ x }}', '-1.888154589708815e+289'],
  ...['\tx\ny', 'a\x7fb', 'a\x80b', 'a\x85b', 'a\u2028b', 'a\uffffb', 'a\0b', 'e\u0301', 'long '.repeat(1000)],
  ...['$${x}', 'C:\\new a\\d+', '"hi"', 'a\r\nb', 'a\n\u0301b', ' a\n\n'],
  ...fc.sample(fc.string({ unit: 'binary', minLength: 1 }), { seed: 1, numRuns: 50 }),
];
const FOR_PROVIDER = TEXTS.filter((text) => !/[\x7f-\x84\x86-\x9f\ufffe\uffff]/.test(text));
const FOR_SERVER = FOR_PROVIDER.filter((text) => !text.includes('\x85'));
const NUMBERS = [Number.MAX_SAFE_INTEGER, 1e21, 1e-7, Number.MIN_VALUE, 0.1];
const DATA = Object.fromEntries(
  TEXTS.filter((text) => text === text.normalize()).map((text, index) => [`text-${index}`, text]),
);

function valuesOf(texts: string[]) {
  const fit = texts === TEXTS ? texts : texts.filter((text) => text.length < 1000 && !text.includes('\x85'));
  const keys = [...fit, '__proto__', 'constructor'];
  return { texts, keys: Object.fromEntries(keys.map((key) => [key, { length: key.length }])), numbers: NUMBERS };
}

let rig: Rig;
let charts: ChartRepository;

beforeAll(async () => {
  rig = await Rig.start({ controllers: false });
  charts = await ChartRepository.start(rig);
});

afterAll(() => rig.stop());

function echo(texts: string[]) {
  return { chart: 'echo', repoUrl: charts.url, version: '1.0.0', namespace: 'default', values: valuesOf(texts) };
}

/** An object that may hold any JSON. A patch, because cdk8s changes what is in an object's props. */
function revision(scope: Construct, name: string, texts: string[]): void {
  const metadata = { name, namespace: 'default' };
  const object = new ApiObject(scope, name, {
    apiVersion: 'apps/v1',
    kind: 'ControllerRevision',
    metadata,
    revision: 1,
  });
  object.addJsonPatch(JsonPatch.add('/data', { json: [valuesOf(texts), { nothing: null }] }));
}

async function expectRevision(name: string, texts: string[], nulls: object = { nothing: null }): Promise<void> {
  const { data } = (await rig.get('controllerrevision', name)) as unknown as { data: { json: [{ keys: object }] } };
  const [{ keys, ...rest }, ...others] = data.json;
  expect([rest, ...others]).toEqual([{ texts, numbers: NUMBERS }, nulls]);
  expect(new Map(Object.entries(keys))).toEqual(new Map(Object.entries(valuesOf(texts).keys)));
}

async function dataOf(name: string): Promise<Record<string, string>> {
  return ((await rig.get('configmap', name)) as unknown as { data: Record<string, string> }).data;
}

async function expectEchoed(name: string, sent: string[]): Promise<void> {
  const { texts, keys, numbers } = JSON.parse((await dataOf(name)).values ?? '') as ReturnType<typeof valuesOf>;
  expect({ texts, numbers }).toEqual({ texts: sent, numbers: NUMBERS });
  expect(new Map(Object.entries(keys))).toEqual(new Map(Object.entries(valuesOf(sent).keys)));
}

test("Helm reads an Application's values unchanged", async () => {
  const target = new ArgoCdTarget(new GitOpsApp(), 'prod');
  new Addon(target, 'argo', echo(TEXTS));
  const objects = target.toJson() as { kind: string; spec: { source: { helm: { values: string } } } }[];
  const file = join(await rig.tempDir(), 'values.yaml');
  await writeFile(file, objects.find(({ kind }) => kind === 'Application')?.spec.source.helm.values ?? '');
  await rig.run('helm', ['install', 'argo', ECHO, `--values=${file}`]);
  await expectEchoed('argo', TEXTS);
});

test("kubectl reads a team's object unchanged, but for the nulls that a client-side apply drops", async () => {
  const project = await GitOpsProject.create(rig, (app) => {
    revision(new ArgoCdTarget(app, 'client'), 'client', TEXTS);
    revision(new ArgoCdTarget(app, 'server'), 'server', FOR_SERVER);
  });
  await project.apply('client');
  await project.apply('server', '--server-side');
  await expectRevision('client', TEXTS, {});
  await expectRevision('server', FOR_SERVER);
});

test("Terraform delivers values and an object's text unchanged", async () => {
  const project = await TerraformProject.create(rig, (app) => {
    const { target } = new ClusterStack(app, 'exact', { kubeconfigPath: rig.kubeconfig, consul: { path: 'exact' } });
    new Addon(target, 'terraform', echo(FOR_PROVIDER));
    revision(target, 'carried', TEXTS);
    new ApiObject(target, 'texts', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'texts' }, data: DATA });
  });
  await project.apply();
  await expectEchoed('terraform', FOR_PROVIDER);
  await expectRevision('carried', TEXTS);
  expect(await dataOf('texts')).toEqual(DATA);
});
