// Synthesis of C clusters x 20 addons x 3 layers, beside its peers.
const { deepStrictEqual } = require('node:assert');
const { execFileSync } = require('node:child_process');
const { readdirSync, readFileSync, rmSync } = require('node:fs');
const { join } = require('node:path');
const { render } = require('../../build/lib/inspect/render');
const { parseDocuments, parseValues } = require('../../build/lib/values/yaml/reader');
const { lockFleet } = require('./fleet-charts');
const { measure, node, report } = require('./measure');
const { ADDONS, load, merged } = require('./workload');

const WORKLOAD = join(__dirname, 'workload.js');
const HELM = process.env.HELM ?? 'helm';

function job(name, dir) {
  const before = () => rmSync(join(dir, name), { recursive: true, force: true });
  if (name === 'helm') return { command: HELM, args: ['template', 'x', join(dir, 'chart')], stdout: join(dir, name) };
  return { ...(name === 'cdk8s' ? node(WORKLOAD, name, dir) : node(join(__dirname, 'apps.js'), name, dir)), before };
}

/** The values in a job's output, by "cluster/addon". */
function valuesOf(name, dir) {
  const output = join(dir, name);
  const read = (...path) => readFileSync(join(output, ...path), 'utf8');
  if (name === 'terraform' || name === 'cdktf') {
    return readdirSync(join(output, 'stacks')).flatMap((stack) =>
      Object.values(JSON.parse(read('stacks', stack, 'cdk.tf.json')).resource.helm_release)
        .filter(({ chart }) => ADDONS.includes(chart))
        .map((release) => [`${stack}/${release.chart}`, parseValues(release.values[0])]),
    );
  }
  const files =
    name === 'helm' ? [''] : readdirSync(output, { recursive: true }).filter((file) => file.endsWith('.yaml'));
  const objects = files.flatMap((file) => parseDocuments(read(file)).flatMap(({ value }) => value ?? []));
  const applications =
    name === 'operator' ? Object.values(render(objects).addons).map((addon) => addon.application) : objects;
  return applications.map(({ spec }) => [
    `${spec.destination.name}/${spec.source.chart}`,
    parseValues(spec.source.helm.values),
  ]);
}

async function run(folder, clusters, names, { runs, verified = [] } = {}) {
  const dir = join(folder, `c${clusters}`);
  execFileSync(process.execPath, [WORKLOAD, 'input', String(clusters), dir]);
  const jobs = Object.fromEntries(names.map((name) => [name, job(name, dir)]));
  if (jobs.locked) Object.assign(jobs.locked, await lockFleet(dir, HELM));
  const results = measure(jobs, runs);
  const fleet = load(dir);
  const wanted = new Map(
    fleet.clusters.flatMap((cluster) =>
      ADDONS.map((addon) => [`${cluster.name}/${addon}`, merged(fleet, cluster, addon)]),
    ),
  );
  for (const name of verified) deepStrictEqual(new Map(valuesOf(name, dir)), wanted, `${name} gives other values`);
  if (verified.length > 0) console.log(`C=${clusters}: the same values from ${verified.join(', ')}`);
  rmSync(dir, { recursive: true });
  return results;
}

function fasterPeer({ cdk8s, helm }) {
  return cdk8s.seconds < helm.seconds ? cdk8s : helm;
}

module.exports = async function fleet(folder) {
  try {
    execFileSync(HELM, ['version']);
  } catch {
    throw new Error('The fleet benchmark needs Helm. Put `helm` on PATH, or name it in HELM.');
  }
  const targets = ['argocd', 'operator', 'terraform'];
  const compared = ['argocd', 'locked', 'stock', 'terraform', 'cdk8s', 'helm', 'cdktf'];
  const c100 = await run(folder, 100, compared, { runs: 15, verified: compared });
  report('GitOpsApp, C=100, against the faster of cdk8s and Helm', c100.argocd, fasterPeer(c100), 0.33);
  report('The same with every chart locked', c100.locked, fasterPeer(c100), 0.33);
  report('Under a stock App, C=100, against cdk8s', c100.stock, c100.cdk8s, 0.6);
  report('ClusterStack, C=100, against CDKTF', c100.terraform, c100.cdktf, 0.6);

  const c50 = await run(folder, 50, targets, { verified: ['operator'] });
  const c500 = await run(folder, 500, [...targets, 'cdk8s', 'helm']);
  report('GitOpsApp, C=500, against the faster of cdk8s and Helm', c500.argocd, fasterPeer(c500), 0.25);
  report('Peak memory, C=500, against cdk8s', c500.argocd, c500.cdk8s, 1, 'mebibytes');
  for (const name of targets) report(`C=500 against C=50, target ${name}`, c500[name], c50[name], 11);

  // The shorter the job, the more its time varies.
  const small = await run(folder, 1, ['chained', 'independent', 'one-addon', 'one-object'], { runs: 31 });
  report('200 addons after 5 others each, against independent ones', small.chained, small.independent, 1.5);
  report('One addon, against one cdk8s object', small['one-addon'], small['one-object'], 1.3);
};
