import { ChartRepository, Workbench } from '../support';

let bench: Workbench;

beforeAll(async () => {
  bench = await Workbench.start();
});
afterAll(() => bench.stop());

test('a range is locked to its newest version', async () => {
  const repository = await ChartRepository.empty(bench);
  await repository.publish('web', '1.2.0', { 'values.yaml': { replicas: 1 } });
  const project = await bench.project(
    `new Addon(prod, 'web', { chart: 'web', repoUrl: '${repository.url}', version: '1.x', namespace: 'web' });`,
  );
  expect(await project.keelson(['lock'])).toMatchObject({ status: 0 });
  expect(JSON.parse(await project.read('keelson.lock.json')).charts).toMatchObject([{ version: '1.2.0' }]);
});
