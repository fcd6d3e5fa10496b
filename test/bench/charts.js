// `keelson template` and `keelson diff --rendered` on real charts, in wall time, against one `helm template` after another.
const { deepStrictEqual, ok } = require('node:assert');
const { execFile, spawnSync } = require('node:child_process');
const { createHash } = require('node:crypto');
const { cpSync, readFileSync, rmSync } = require('node:fs');
const { availableParallelism, devNull } = require('node:os');
const { delimiter, dirname, join } = require('node:path');
const { promisify } = require('node:util');
const { gatherCharts, releasesOf, writePeers, writeProject } = require('./charts-workload');
const { measure, node, report } = require('./measure');
const { withRepository } = require('./repository');

const CLI = join(__dirname, '../../build/lib/cli/main.js');
const CLUSTERS = Number(process.env.BENCH_CLUSTERS ?? 20);

module.exports = async function charts(folder) {
  const source = process.env.KEELSON_CHARTS;
  if (!source) throw new Error('The part "charts" needs real charts. Set KEELSON_CHARTS to a folder of them.');
  const at = (name) => join(folder, `charts-${name}`);
  const [project, renderings] = [at('project'), join(at('cache'), 'renderings')];
  if (process.env.HELM) process.env.PATH = `${dirname(process.env.HELM)}${delimiter}${process.env.PATH}`;
  Object.assign(process.env, {
    KEELSON_CACHE: at('cache'),
    KUBECONFIG: devNull,
    HELMFILE_UPGRADE_NOTICE_DISABLED: '1',
  });
  if (spawnSync('helmfile', ['--help']).error) throw new Error('The part "charts" needs `helmfile` on PATH.');

  const found = gatherCharts(source, at('repository'));
  const edits = { old: [], one: ['kube-prometheus-stack'], all: found.map(({ chart }) => chart) };
  const keelson = (...args) => promisify(execFile)(process.execPath, [CLI, ...args], { cwd: project });
  await withRepository(at('repository'), async (url) => {
    writePeers(at('peers'), releasesOf(found, CLUSTERS, url));
    writeProject(project, releasesOf(found, CLUSTERS, url));
    await keelson('lock');
    for (const name of ['one', 'all', 'old']) {
      writeProject(project, releasesOf(found, CLUSTERS, url, edits[name]));
      await keelson('synth', '--into', at(name));
    }
  });

  const forget = () => rmSync(renderings, { recursive: true, force: true });
  const onlyOld = () => {
    forget();
    cpSync(at('rendered'), renderings, { recursive: true });
  };
  const keep = () => cpSync(renderings, at('rendered'), { recursive: true });
  const job = (name, command, before) => [name, { ...command, cwd: project, stdout: at(`${name}.out`), before }];
  const diff = (edit) => node(CLI, 'diff', at('old'), at(edit), '--rendered');
  const helmfile = [
    '-f',
    join(at('peers'), 'helmfile.yaml'),
    'template',
    '--include-crds',
    '--skip-deps',
    '--skip-tests',
  ];
  const jobs = [
    job('helm', { command: 'bash', args: [join(at('peers'), 'template.sh')] }),
    job('helmfile', { command: 'helmfile', args: [...helmfile, '--concurrency', String(availableParallelism())] }),
    job('cold', node(CLI, 'template'), () => [forget(), rmSync(at('rendered'), { recursive: true, force: true })]),
    job('warm', node(CLI, 'template'), keep),
    job('one-cold', diff('one'), forget),
    job('one-warm', diff('one'), onlyOld),
    job('all-warm', diff('all'), onlyOld),
  ];
  const results = measure(Object.fromEntries(jobs));

  const expected = documentsIn(at('helm.out'));
  for (const name of ['helmfile', 'cold', 'warm'])
    deepStrictEqual(documentsIn(at(`${name}.out`)), expected, `${name} differs from Helm.`);
  for (const name of ['one-cold', 'one-warm', 'all-warm'])
    ok(
      /Deployment.*kube-prometheus-stack-operator/.test(readFileSync(at(`${name}.out`), 'utf8')),
      `${name} misses the edit.`,
    );

  console.log(`Wall time on ${CLUSTERS} clusters of ${found.length} charts, against one helm template after another:`);
  const row = (title, name, limit) => report(title, results[name], results.helm, limit, 'wall');
  row('keelson template, nothing rendered yet', 'cold', 0.85);
  row('keelson template, all rendered', 'warm');
  row('helmfile template', 'helmfile');
  row('diff --rendered, the largest chart in two clusters, cold', 'one-cold', 0.07);
  row('The same with OLD rendered', 'one-warm', 0.07);
  row('Every chart in two clusters, with OLD rendered', 'all-warm');
  report('keelson template, nothing rendered yet, in CPU time', results.cold, results.helm);
};

/** The digest of each document that comes from a chart, without comments and without what is random. */
function documentsIn(file) {
  const random = /^ *(ca\.crt|ca\.key|tls\.crt|tls\.key|admin-password|checksum\/secret): .*\n/gm;
  return readFileSync(file, 'latin1')
    .split(/^---.*\n/m)
    .filter((text) => !/^kind: Namespace$/m.test(text) || text.includes('# Source: '))
    .map((text) =>
      text
        .replace(/^#.*\n/gm, '')
        .replace(random, '')
        .trim(),
    )
    .filter(Boolean)
    .map((text) => createHash('sha256').update(text).digest('hex'))
    .sort();
}
