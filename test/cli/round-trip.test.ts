// One model, as `import` and `diff` see the outputs of its targets.
import { join } from 'node:path';
import { folderWith, keelson, project } from '../support/cli';

const SITE = { apiVersion: 'v1', kind: 'ConfigMap', namespace: 'default', name: 'site' };

function output(target: string): string {
  const folder = folderWith({
    ...project(`new Addon(new ${target}(app, 'prod'), 'web', chart)
      .addLayer('ha', { when: [Condition.objectExists(${JSON.stringify(SITE)})], values: { replicas: 2 } });`),
    'keelson.prod.state.json': JSON.stringify({ version: 1, objects: [{ ...SITE, exists: true, readings: {} }] }),
  });
  expect(keelson(folder, ['synth']).status).toBe(0);
  return join(folder, 'dist');
}

test("diff warns that a value is missing from the operator's side for want of an object", () => {
  const { stdout, stderr } = keelson('.', ['diff', output('ArgoCdTarget'), output('AddonOperatorTarget')]);
  expect(stdout).toContain('-     values: replicas: 2');
  expect(stderr).toMatch(/new values of "prod\/web" lack the layer "ha".*"default\/site".*not in the input/);
});

test('an imported target keeps its name', () => {
  expect(keelson(output('ArgoCdTarget'), ['import', '.']).stdout).toContain("new ArgoCdTarget(app, 'prod'");
});
