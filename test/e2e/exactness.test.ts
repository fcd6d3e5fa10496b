import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ApiObject } from 'cdk8s';
import fc from 'fast-check';
import { Addon } from 'keelson';
import { ArgoCdTarget, GitOpsApp } from 'keelson/gitops';
import { ClusterStack } from 'keelson/terraform';
import { ChartRepository, CHECKOUT, Rig, TerraformProject } from './support';

const ECHO = join(CHECKOUT, 'test/e2e/fixtures/charts/echo');
const TEXTS = [
  ...['0o17', '0X1F', '0B11', 'no', '~', '<<', '<no value>', '${x}', '%{ if }', '{{ x }}', '-1.888154589708815e+289'],
  ...['\tx\ny', 'a\x7fb', 'a\x80b', 'a\x85b', 'a\u2028b', 'a\uffffb', 'a\0b', 'e\u0301', 'long '.repeat(1000)],
  ...fc.sample(fc.string({ unit: 'binary', minLength: 1 }), { seed: 1, numRuns: 50 }),
];
const FOR_PROVIDER = TEXTS.filter((text) => !/[\x7f-\x84\x86-\x9f\ufffe\uffff]/.test(text));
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

test("Terraform delivers values and an object's text unchanged", async () => {
  const project = await TerraformProject.create(rig, (app) => {
    const { target } = new ClusterStack(app, 'exact', { kubeconfigPath: rig.kubeconfig, consul: { path: 'exact' } });
    new Addon(target, 'terraform', echo(FOR_PROVIDER));
    new ApiObject(target, 'texts', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'texts' }, data: DATA });
  });
  await project.apply();
  await expectEchoed('terraform', FOR_PROVIDER);
  expect(await dataOf('texts')).toEqual(DATA);
});
