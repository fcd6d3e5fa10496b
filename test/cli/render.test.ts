import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseDocuments } from '../../lib/values/yaml/reader';
import { folderWith, keelson, MAIN, project, renderedValues } from '../support/cli';

function addon(name: string, values: string): string {
  return `---
apiVersion: addons.in-cloud.io/v1alpha1
kind: Addon
metadata: {name: ${name}}
spec:
  chart: web
  repoURL: https://charts.example.com
  version: 1.0.0
  targetCluster: in-cluster
  targetNamespace: web
  backend: {type: argocd, namespace: argocd}
  valuesSelectors: [{name: default, matchLabels: {addons.in-cloud.io/addon: ${name}}}]
---
apiVersion: addons.in-cloud.io/v1alpha1
kind: AddonValue
metadata: {name: ${name}-values, labels: {addons.in-cloud.io/addon: ${name}}}
spec: {values: ${JSON.stringify(values)}}
`;
}

describe('manifests', () => {
  test('standard input becomes Applications', () => {
    const { status, stdout } = keelson(folderWith({}), ['render', '-'], { input: addon('web', 'replicas: 2') });
    expect(status).toBe(0);
    expect(parseDocuments(stdout).map(({ value }) => value)).toMatchObject([
      { kind: 'Application', metadata: { name: 'web' }, spec: { source: { helm: { values: 'replicas: 2\n' } } } },
    ]);
  });

  test('a broken addon is named with its file and line, and does not hide the others', () => {
    const folder = folderWith({ 'a.yaml': addon('bad', 'a: ['), 'b.yaml': addon('web', 'a: yes') });
    const outcome = keelson(folder, ['render', '.', '--json']);
    expect(outcome.status).toBe(1);
    expect(renderedValues(outcome)).toEqual({ bad: undefined, web: { a: true } });
    expect(outcome.stderr).toMatch(/a\.yaml:14.*bad-values/);
  });

  test.each([
    [
      'kind: AddonValue',
      'kind: Addonvalue',
      '(stdin):15: The operator has no kind "Addonvalue". Did you mean "AddonValue"?',
    ],
    ['v1alpha1\nkind: AddonValue', 'v1\nkind: AddonValue', '(stdin):14: The operator has no apiVersion'],
  ])('a misspelt %j gets a warning', (right, wrong, warning) => {
    const input = addon('web', 'a: 1').replace(right, wrong);
    expect(keelson(folderWith({}), ['render', '-'], { input }).stderr).toContain(warning);
  });

  test('a reader that leaves early is no crash', async () => {
    const cwd = folderWith({ 'a.yaml': addon('web', `a: ${'x'.repeat(500_000)}`) });
    const child = spawn(process.execPath, [MAIN, 'render', '.'], { cwd });
    let stderr = '';
    child.stderr.on('data', (chunk) => (stderr += String(chunk)));
    child.stdout.once('data', () => child.stdout.destroy());
    expect([await once(child, 'close'), stderr]).toEqual([[0, null], '']);
  });
});

describe('an app', () => {
  const files = project(`
    console.log('hello from the app');
    for (const target of [new ArgoCdTarget(app, 'prod'), new AddonOperatorTarget(app, 'staging')]) {
      const db = new Addon(target, 'db', chart);
      new Addon(target, 'web', { ...chart, values: { env: target.node.id } })
        .addLayer('db', { priority: 10, when: [Condition.addonReady(db)], values: { db: true } });
    }`);

  test.each(['prod', 'staging'])('gives the converged values of the target %s, and writes nothing', (env) => {
    const folder = folderWith(files);
    const outcome = keelson(folder, ['render', '--json', '--target', env]);
    expect(renderedValues(outcome)).toEqual({ db: {}, web: { env, db: true } });
    expect(outcome.stderr).toContain('hello from the app');
    expect(readdirSync(folder)).toEqual(['cdk8s.yaml', 'main.js']);
  });

  test('with several targets needs one to be chosen', () => {
    const folder = folderWith(files);
    expect(keelson(folder, ['render'])).toMatchObject({ status: 2, stderr: expect.stringContaining('prod, staging') });
    expect(keelson(folder, ['render', '--target', 'prd']).stderr).toContain('Did you mean "prod"?');
  });

  test('under Terraform shows what only Terraform knows as a placeholder', () => {
    const app = `node ${JSON.stringify(join(MAIN, '../../../stacks/cdktf-app.js'))}`;
    const outcome = keelson(folderWith({ 'cdktf.json': JSON.stringify({ app }) }), ['render']);
    expect(outcome).toMatchObject({ status: 0, stdout: expect.stringContaining('(known to Terraform)') });
  });

  test('with a mistake exits 1 with the finding', () => {
    const folder = folderWith(project(`new Addon(new ArgoCdTarget(app, 'prod'), 'web', { ...chart, valeus: {} });`));
    expect(keelson(folder, ['render'])).toMatchObject({ status: 1, stderr: expect.stringContaining('valeus') });
  });

  test("cannot decide an addon that needs a Secret's data, nor one that waits for it", () => {
    const folder = folderWith(
      project(`const target = new AddonOperatorTarget(app, 'prod');
        const secret = { apiVersion: 'v1', kind: 'Secret', name: 'login', namespace: 'default' };
        const db = new Addon(target, 'db', { ...chart, waitFor: [Condition.fieldEquals(secret, '$.data.a', 'Yg==')] });
        new Addon(target, 'web', { ...chart, dependsOn: [db] });
        new Addon(target, 'other', chart);`),
    );
    expect(JSON.parse(keelson(folder, ['render', '--json']).stdout)).toMatchObject({
      addons: {
        db: { error: expect.stringContaining('never recorded') },
        web: { error: expect.stringContaining('"db", which is undecided') },
        other: { values: {} },
      },
    });
  });

  test('does not guess what the state file lacks', () => {
    const flags = `{ apiVersion: 'v1', kind: 'ConfigMap', name: 'flags', namespace: 'default' }`;
    const folder = folderWith(
      project(`new Addon(new ArgoCdTarget(app, 'prod'), 'web', chart).addLayer('on', {
        priority: 10, values: { on: true }, when: [Condition.fieldEquals(${flags}, '$.data.mode', 'on')] });`),
    );
    expect(keelson(folder, ['render'])).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('keelson snapshot'),
    });
  });
});
