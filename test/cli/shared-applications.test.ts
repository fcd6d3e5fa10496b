import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith, keelson, project } from '../support/cli';

const model = (cache: string, shop = '') =>
  project(`const prod = new ArgoCdTarget(app, 'prod');
    const shop = new Addon(prod, 'shop', { ...chart, ${shop} });
    new Addon(prod, 'cache', { ...chart, ${cache} });`);

function edited(before: ReturnType<typeof model>, after: ReturnType<typeof model>): string {
  const cwd = folderWith(before);
  expect(keelson(cwd, ['synth', '--into', 'old'])).toMatchObject({ status: 0 });
  writeFileSync(join(cwd, 'main.js'), after['main.js']);
  return cwd;
}

const SHARED = 'syncsWith: shop';

test('diff shows the values of each chart of an Application', () => {
  const cwd = edited(model(`${SHARED}, values: { size: 1 }`), model(`${SHARED}, values: { size: 2 }`));
  expect(keelson(cwd, ['synth', '--into', 'new'])).toMatchObject({ status: 0 });
  expect(keelson(cwd, ['diff', 'old', 'new']).stdout).toMatch(/addon shop\+cache\n.*size: 1 -> 2/);
});

test.each([
  ['into', model(''), model(SHARED), [model('finalizer: false'), model(SHARED)]],
  ['out of', model(SHARED), model(''), [model('', 'syncPolicy: { automated: { prune: false } }'), model('')]],
])("synth refuses to move a chart %s another's Application, until that deletes nothing", (_, before, after, steps) => {
  const cwd = edited(before, after);
  expect(keelson(cwd, ['synth', '--into', 'old'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Argo CD would delete the release web/cache'),
  });
  for (const step of steps) {
    writeFileSync(join(cwd, 'main.js'), step['main.js']);
    expect(keelson(cwd, ['synth', '--into', 'old'])).toMatchObject({ status: 0 });
  }
});
