import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ACCEPTED, NOT_READ, REFUSED } from '../support/go-yaml-cases';
import { Rig, type RunResult } from './support';

jest.setTimeout(180_000);

let rig: Rig;

beforeAll(async () => {
  rig = await Rig.start({ controllers: false });
});

afterAll(() => rig.stop());

/** kubectl reads a patch with sigs.k8s.io/yaml, the operator's library. A JSON patch keeps nulls. */
function readByKubectl(text: string): Promise<RunResult> {
  const [, directives = '', body = ''] = /^(%.*\n---\n)?([^]*)$/.exec(text) ?? [];
  const patch = `${directives}- op: add\n  path: /spec\n  value:\n${body.replace(/^|(?<=[\r\n])(?=[^])/g, '    ')}`;
  const input = '{"apiVersion": "v1", "kind": "Probe", "metadata": {"name": "probe"}}';
  const args = ['patch', '--local', '--filename=-', '--type=json', `--patch=${patch}`, '--output=json'];
  return rig.run('kubectl', args, { input, allowFailure: true });
}

test.each(ACCEPTED)('Go reads %j as the unit tests say', async (text, expected) => {
  expect(JSON.parse((await readByKubectl(text)).stdout)).toHaveProperty('spec', expected);
});

test.each(REFUSED)('Go refuses %j', async (text) => {
  expect((await readByKubectl(text)).stderr).toContain('unable to parse');
});

test.each(NOT_READ)('Helm reads %j as the unit tests say', async (text, expected) => {
  const chart = await rig.tempDir();
  await mkdir(join(chart, 'templates'));
  await writeFile(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: probe\nversion: 1.0.0');
  await writeFile(join(chart, 'templates/values.yaml'), 'values: {{ toJson .Values }}');
  await writeFile(join(chart, 'values.yaml'), text);
  const { stdout } = await rig.run('helm', ['template', chart]);
  expect(JSON.parse(stdout.slice(stdout.indexOf('{')))).toEqual(expected);
});
