import { dirname, join } from 'node:path';
import ts from 'typescript';
import type { Explanation } from '../../lib';
import { addon } from '../operator/support';
import { folderWith, keelson, MAIN, project } from '../support/cli';

function places(folder: string, ...args: string[]): Record<string, string> {
  const { stdout, stderr } = keelson(folder, ['explain', '--json', ...args]);
  if (stdout === '') throw new Error(stderr);
  return Object.fromEntries((JSON.parse(stdout) as Explanation).values.map((v) => [v.key, `${v.file}:${v.line}`]));
}

const VALUE = `apiVersion: addons.in-cloud.io/v1alpha1
kind: AddonValue
metadata: {name: v, labels: {addons.in-cloud.io/addon: web, addons.in-cloud.io/values: default}}
spec:
  values: `;

test.each([
  ['a block', '|\n    # note\n    a:\n      b: 1\n', 8],
  [
    'a template',
    '|\r\n    a:\r\n    {{- if true }}\r\n      b: 1\r\n    {{- else }}\r\n      b: 2\r\n    {{- end }}\r\n',
    8,
  ],
  ['quoted text', '"a:\\n  b: 1"\n', 5],
])('the line of a key in %s', (_, text, line) => {
  const folder = folderWith({ 'web.json': JSON.stringify(addon('web')), 'v.yaml': VALUE + text });
  expect(places(folder, 'web', '-f', '.')).toEqual({ 'a.b': `v.yaml:${line}` });
});

test.each(['js', 'ts'])('layers of an app in %s have the lines of its source', (language) => {
  const source = `${language === 'ts' ? 'interface Gone {\n}' : '\n'}
    const { Traefik } = require(${JSON.stringify(join(dirname(MAIN), '..'))});
    const { ArgoCdTarget, GitOpsApp } = require(${JSON.stringify(join(dirname(MAIN), '../gitops'))});
    const app = new GitOpsApp();
    const traefik = new Traefik(new ArgoCdTarget(app, 'prod', { skipChecks: ['chart-key'] }), 'traefik');
    traefik.addLayer('prod', { values: { mine: 1 } });
    traefik.addLayer('filed', { file: 'values.yaml' });
    app.synth();`;
  const compiled = ts.transpileModule(source, { fileName: 'main.ts', compilerOptions: { sourceMap: true } });
  const files = { 'main.ts': source, 'main.js': compiled.outputText, 'main.js.map': compiled.sourceMapText! };
  const folder = folderWith({
    ...(language === 'ts' ? files : { 'main.js': source }),
    'values.yaml': '\na:\n  b: 1\n',
  });
  const { mine, 'a.b': filed, ...builtIn } = places(folder, 'traefik', '--app', 'node main.js');
  expect([mine, filed]).toEqual([`main.${language}:7`, 'values.yaml:3']);
  expect(new Set(Object.values(builtIn))).toEqual(new Set([`main.${language}:6`]));
});

test('an app whose addon reads a Secret is explained and rolled out', () => {
  const folder = folderWith(
    project(`const secret = { apiVersion: 'v1', kind: 'Secret', name: 'db', namespace: 'web' };
      new Addon(new AddonOperatorTarget(app, 'prod'), 'web', { ...chart, values: { pw: ValueRef.field(secret, '.data.pw') } });`),
  );
  expect(keelson(folder, ['explain', 'web'])).toMatchObject({
    stderr: expect.stringMatching(/^warning: prod\/web: layer "default" takes a value from Secret[^\n]*\n[^\n]*\n$/),
    stdout: expect.stringContaining('pw: (secret)'),
  });
  expect(keelson(folder, ['rollout'])).toMatchObject({ status: 0, stdout: expect.stringContaining('install web') });
});

test('an unknown addon exits 2, and one that never installs makes rollout exit 1', () => {
  const folder = folderWith({ 'web.json': JSON.stringify(addon('web', ['db'])) });
  expect(keelson(folder, ['explain', 'wbe', '-f', '.'])).toMatchObject({ status: 2, stdout: '' });
  expect(keelson(folder, ['rollout', '.'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('db does not exist'),
  });
});

test('the addon and the key may follow -f, unless they could be paths', () => {
  const folder = folderWith({ 'in/web.json': JSON.stringify(addon('web')), 'v.yaml': `${VALUE}"{a: 1, b: 2}"` });
  expect(places(folder, '-f', 'in', 'v.yaml', 'web', 'b')).toEqual({ b: 'v.yaml:5' });
  expect(keelson(folder, ['explain', '-f', 'v.yaml', 'in'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('-f took the words after it for paths'),
  });
});

test('the conditions that have a name are put in plain words', () => {
  const app = project(`const prod = new AddonOperatorTarget(app, 'prod');
    const [db, web] = ['db', 'web'].map((id) => new Addon(prod, id, chart));
    db.addLayer('metrics', { when: [Condition.crdExists('probes.example.com')], values: {} });
    web.addLayer('metrics', { when: [Condition.layerActive(db, 'metrics')], values: {} });`);
  const { stdout } = keelson(folderWith(app), ['rollout']);
  expect(stdout).toContain('needs CustomResourceDefinition "probes.example.com" to exist, but the object does not');
  expect(stdout).toContain('needs the layer "metrics" of Addon "db" to be on, but that layer is off');
});
