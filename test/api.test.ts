import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

test('the API report and the API reference match the built declarations', () => {
  const script = join(__dirname, '../scripts/api.mjs');
  const { status, stderr } = spawnSync(process.execPath, [script, '--check'], { encoding: 'utf8' });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
});
