import { mkdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Addon } from 'keelson';
import { readLocalChart } from '../../lib/core/synthesis/files/local-chart';
import { tempDir, terraform } from '../support';

function localChart(manifest = ''): { chart: string; repoUrl: string; version: string; namespace: string } {
  const folder = tempDir();
  mkdirSync(join(folder, 'web'));
  writeFileSync(join(folder, 'web/Chart.yaml'), `\ufeffname: web\r\nversion: 1.2.0\r\n${manifest}`);
  return { chart: 'web', repoUrl: `./${relative('.', folder)}`, version: '1.x', namespace: 'web' };
}

test("the release names a copy beside the stack, with the chart's own version", () => {
  const { web } = terraform((cluster) => new Addon(cluster, 'web', localChart())).resource.helm_release;
  expect(web).toMatchObject({ chart: expect.stringMatching(/^\.\/keelson-charts\/\w+\/web$/), version: '1.2.0' });
  expect(web).not.toHaveProperty('repository');
});

test('the files that .helmignore names are left out of the copy', () => {
  const chart = localChart();
  const folder = join(chart.repoUrl, 'web');
  writeFileSync(join(folder, '.helmignore'), '\ufeff*.dec.yaml\r\n# a comment\r\n');
  const read = () => readLocalChart(chart as never, (problem) => expect(problem).toBeUndefined());
  const clean = read();
  writeFileSync(join(folder, 'secrets.dec.yaml'), 'password: hunter2');
  expect(read()).toEqual({ ...clean, files: ['.helmignore', 'Chart.yaml'] });
});

test.each([
  ['a missing folder', '', { chart: 'wbe' }, /wbe cannot be read/],
  ['another version', '', { version: '2.0.0' }, /asks for version 2.0.0, and .*Chart.yaml has 1.2.0/],
  ['a dependency that is not built', 'dependencies: [{ name: redis }]', {}, /helm dependency build/],
])('%s is an error', (_, manifest, props, message) => {
  expect(() => terraform((cluster) => new Addon(cluster, 'web', { ...localChart(manifest), ...props }))).toThrow(
    message,
  );
});
