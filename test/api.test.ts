import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

test.each([
  ['the API report and the API reference match the built declarations', 'api.mjs'],
  ['the CLI reference matches the help of the built commands', 'cli-reference.mjs'],
  ['the list of checks matches their declarations', 'checks-reference.mjs'],
])('%s', (_, name) => {
  const script = join(__dirname, '../scripts', name);
  const { status, stderr } = spawnSync(process.execPath, [script, '--check'], { encoding: 'utf8' });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
});
