const { spawnSync } = require('node:child_process');
const { readFileSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');

const MEMORY_FILE = join(tmpdir(), `keelson-bench-${process.pid}`);

function once({ command, args, cwd, env, before, stdout = '/dev/null', statuses = [0] }) {
  before?.();
  const isNode = command === process.execPath;
  const preload = isNode ? ['--require', join(__dirname, 'report-memory.js')] : [];
  // The shell's `time` counts every thread of any program, Helm included.
  const script = 'TIMEFORMAT="%3U %3S %3R"; time "$@" >"$BENCH_STDOUT"';
  const { status, stderr } = spawnSync('bash', ['-c', script, 'bash', command, ...preload, ...args], {
    cwd,
    env: { ...process.env, ...env, LC_ALL: 'C', BENCH_STDOUT: stdout, BENCH_MEMORY: MEMORY_FILE },
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  if (!statuses.includes(status)) throw new Error(`${command} ${args.join(' ')} ended with ${status}:\n${stderr}`);
  const [user, system, wall] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  const mebibytes = isNode ? Number(readFileSync(MEMORY_FILE, 'utf8')) / 1024 : NaN;
  rmSync(MEMORY_FILE, { force: true });
  return { seconds: user + system, wall, mebibytes };
}

function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
}

/** The median CPU time, wall time and peak memory of each job. Jobs take turns, so that a slow minute hits them all alike. */
function measure(jobs, runs = 3) {
  const rounds = Array.from({ length: Number(process.env.BENCH_RUNS ?? runs) }, () => Object.values(jobs).map(once));
  return Object.fromEntries(
    Object.keys(jobs).map((name, index) => {
      const of = (field) => median(rounds.map((round) => round[index][field]));
      return [name, { seconds: of('seconds'), wall: of('wall'), mebibytes: of('mebibytes') }];
    }),
  );
}

function node(...args) {
  return { command: process.execPath, args };
}

function report(title, ours, theirs, limit, field = 'seconds') {
  const ratio = ours[field] / theirs[field];
  const shown = (value) => (field === 'mebibytes' ? `${value.toFixed(0)} MiB` : `${value.toFixed(2)} s`);
  const verdict = limit === undefined ? 'no goal' : `at most ${limit}${ratio <= limit ? '' : ', MISSED'}`;
  console.log(
    `${title.padEnd(62)}${ratio.toFixed(ratio < 0.1 ? 3 : 2).padStart(6)}  (${shown(ours[field])} / ${shown(theirs[field])}; ${verdict})`,
  );
}

module.exports = { measure, node, report };
