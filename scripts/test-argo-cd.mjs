// Runs the tests of test/e2e/argo-cd in a network namespace that has only loopback: the metrics port of Argo CD's
// controller cannot be bound to one address.
import { spawnSync } from 'node:child_process';

function run(command, ...args) {
  const { status, error } = spawnSync(command, args, { stdio: 'inherit' });
  if (error) console.error(`${command} could not be started: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

// Nothing can be downloaded from inside. This test needs no namespace, and installs the tools on its way.
run('jest', '--config', 'jest.e2e.config.js', 'test/e2e/argo-cd-health.test.ts');
const inside = 'PATH="$PATH:/usr/sbin" ip link set lo up && exec jest --config jest.argo-cd.config.js "$@"';
run('unshare', '--map-root-user', '--net', 'sh', '-c', inside, 'sh', ...process.argv.slice(2));
