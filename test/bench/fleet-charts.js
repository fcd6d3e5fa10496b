// A chart for each addon of the fleet workload, and their lock. Every second chart has a strict schema.
const { match, strictEqual } = require('node:assert');
const { execFile, execFileSync, spawnSync } = require('node:child_process');
const { mkdirSync, writeFileSync } = require('node:fs');
const { delimiter, dirname, join } = require('node:path');
const { promisify } = require('node:util');
const { stringify } = require('yaml');
const { withRepository } = require('./repository');
const { ADDONS, load, merged } = require('./workload');

const CLI = join(__dirname, '../../build/lib/cli/main.js');
const APPS = join(__dirname, 'apps.js');

function schemaOf(value) {
  if (typeof value !== 'object') return { type: typeof value === 'number' ? 'integer' : typeof value };
  const properties = Object.fromEntries(Object.entries(value).map(([key, item]) => [key, schemaOf(item)]));
  return { type: 'object', additionalProperties: false, properties };
}

function writeChart(folder, name, defaults, hasSchema) {
  const lines = Object.entries(defaults).flatMap(([group, parts]) =>
    Object.entries(parts).flatMap(([part, leaves]) =>
      Object.keys(leaves).map((leaf) => `  ${group}.${part}.${leaf}: {{ .Values.${group}.${part}.${leaf} | quote }}\n`),
    ),
  );
  mkdirSync(join(folder, 'templates'), { recursive: true });
  writeFileSync(join(folder, 'Chart.yaml'), stringify({ apiVersion: 'v2', name, version: '1.2.3' }));
  writeFileSync(join(folder, 'values.yaml'), stringify(defaults));
  if (hasSchema) writeFileSync(join(folder, 'values.schema.json'), JSON.stringify(schemaOf(defaults)));
  const head = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\ndata:\n';
  writeFileSync(join(folder, 'templates/settings.yaml'), head + lines.join(''));
}

/** Gives the folder and the environment in which the workload's app finds every chart locked. */
async function lockFleet(dir, helm) {
  const [fleet, cwd, repository] = [load(dir), join(dir, 'project'), join(dir, 'repository')];
  ADDONS.forEach((name, index) => {
    writeChart(join(repository, name), name, merged(fleet, fleet.clusters[0], name), index % 2 === 0);
  });
  execFileSync(helm, ['package', ...ADDONS], { cwd: repository });
  execFileSync(helm, ['repo', 'index', repository]);
  mkdirSync(cwd);
  const env = { PATH: `${dirname(helm)}${delimiter}${process.env.PATH}`, KEELSON_CACHE: join(dir, 'cache') };
  await withRepository(repository, (url) => {
    env.BENCH_REPOSITORY = url;
    const app = `'${process.execPath}' '${APPS}' locked '${dir}'`;
    return promisify(execFile)(process.execPath, [CLI, 'lock', '--app', app], { cwd, env: { ...process.env, ...env } });
  });

  // The measure counts only if synthesis does check the values, and finds nothing in them.
  const synthesize = (input) =>
    spawnSync(process.execPath, [APPS, 'locked', input], { cwd, env: { ...process.env, ...env }, encoding: 'utf8' });
  strictEqual(synthesize(dir).stderr, '');
  fleet.clusters.at(-1).values[ADDONS.at(-1)].group11.main.replcas = 1;
  writeFileSync(join(cwd, 'input.json'), JSON.stringify(fleet));
  match(synthesize(cwd).stderr, /replcas/);
  return { cwd, env };
}

module.exports = { lockFleet };
