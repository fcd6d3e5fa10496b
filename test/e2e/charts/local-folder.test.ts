import { cp } from 'node:fs/promises';
import { join, relative } from 'node:path';
import type { App } from 'cdktf';
import { Addon } from 'keelson';
import { ClusterStack } from 'keelson/terraform';
import { CHECKOUT, Rig, TerraformProject, writeChart } from '../support';

let rig: Rig;

beforeAll(async () => {
  rig = await Rig.start();
});
afterAll(() => rig.stop());

test('Terraform installs a chart from a folder, and upgrades it after an edit to a template alone', async () => {
  const charts = await rig.tempDir();
  const write = (text: string): Promise<void> =>
    writeChart(join(charts, 'notice'), 'notice', '0.1.0', {
      'templates/a.yaml': `{ apiVersion: v1, kind: ConfigMap, metadata: { name: notice }, data: { says: ${text} } }`,
    });
  const build = (app: App): void => {
    const { target } = new ClusterStack(app, 'local', {
      kubeconfigPath: rig.kubeconfig,
      chartMirror: 'http://127.0.0.1:1',
    });
    const repoUrl = `./${relative('.', charts)}`;
    new Addon(target, 'notice', { chart: 'notice', repoUrl, version: '0.x', namespace: 'default', upgradeCrds: true });
  };
  const says = async (): Promise<string> =>
    (await rig.run('kubectl', ['get', 'configmap', 'notice', '--output=jsonpath={.data.says}'])).stdout;

  await write('first');
  const project = await TerraformProject.create(rig, build);
  await project.apply();
  expect(await says()).toBe('first');
  await project.synth(build);
  expect(await project.changes()).toEqual([]);

  const old = await rig.tempDir();
  await cp(project.outdir, old, { recursive: true, filter: (path) => !path.includes('.terraform') });
  await write('second');
  await project.synth(build);
  const diff = [join(CHECKOUT, 'build/lib/cli/main.js'), 'diff', old, project.outdir, '--rendered'];
  const { stdout } = await rig.run('node', diff, { env: { KEELSON_CACHE: await rig.tempDir() } });
  expect(stdout).toMatch(/data\.says: "?first"? -> "?second/);
  expect(await project.objectChanges()).toEqual(['update helm_release.notice']);
  await project.apply();
  expect(await says()).toBe('second');
});
