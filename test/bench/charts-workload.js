// Clusters of six real charts, as a keelson app, as `helm template` calls and as a helmfile.
const { execFileSync } = require('node:child_process');
const { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } = require('node:fs');
const { join, resolve } = require('node:path');
const semver = require('semver');
const { parse, stringify } = require('yaml');

/** The values of each chart, with labels for the pods of one of its workloads. */
const CHARTS = {
  cilium: (podLabels) => ({ podLabels }),
  'cert-manager': (podLabels) => ({ podLabels, crds: { enabled: true } }),
  'external-secrets': (podLabels) => ({ podLabels }),
  'ingress-nginx': (podLabels) => ({ controller: { podLabels } }),
  'kube-prometheus-stack': (podLabels) => ({ prometheusOperator: { podLabels } }),
  traefik: (podLabels) => ({ deployment: { podLabels } }),
};

const APP = `
  const { Addon } = require('keelson');
  const { ArgoCdTarget, GitOpsApp } = require('keelson/gitops');
  const app = new GitOpsApp();
  const targets = {};
  for (const { cluster, chart, version, repoUrl, values } of require('./releases.json')) {
    targets[cluster] ??= new ArgoCdTarget(app, cluster);
    new Addon(targets[cluster], chart, { chart, version, repoUrl, namespace: chart, values });
  }
  app.synth();`;

/** Fills `repository` with the charts of `source`, and gives the newest archive of each. */
function gatherCharts(source, repository) {
  mkdirSync(repository);
  for (const name of readdirSync(source).filter((each) => Object.keys(CHARTS).some((it) => each.startsWith(it)))) {
    const path = resolve(source, name);
    if (name.endsWith('.tgz')) symlinkSync(path, join(repository, name));
    else if (existsSync(join(path, 'Chart.yaml'))) execFileSync('helm', ['package', path, '-d', repository]);
  }
  execFileSync('helm', ['repo', 'index', repository]);
  const { entries } = parse(readFileSync(join(repository, 'index.yaml'), 'utf8'));
  return Object.keys(CHARTS).map((chart) => {
    if (!entries[chart]) throw new Error(`KEELSON_CHARTS names ${source}, which lacks the chart ${chart}.`);
    const [{ version, urls }] = entries[chart].sort((a, b) => semver.rcompare(a.version, b.version));
    return { chart, version, archive: join(repository, urls[0]) };
  });
}

/** No two releases have the same values. `edited` names the charts that have one more label in the first two clusters. */
function releasesOf(charts, clusters, repoUrl, edited = []) {
  return Array.from({ length: clusters }, (_, index) =>
    charts.map((each) => {
      const cluster = `cluster-${index}`;
      const labels = { cluster, ...(index < 2 && edited.includes(each.chart) && { edited: 'today' }) };
      return { ...each, cluster, repoUrl, values: CHARTS[each.chart](labels) };
    }),
  ).flat();
}

function writeProject(project, releases) {
  if (!existsSync(project)) {
    mkdirSync(join(project, 'node_modules'), { recursive: true });
    symlinkSync(join(__dirname, '../..'), join(project, 'node_modules/keelson'));
  }
  writeFileSync(join(project, 'cdk8s.yaml'), 'app: node main.js\n');
  writeFileSync(join(project, 'main.js'), APP);
  writeFileSync(join(project, 'releases.json'), JSON.stringify(releases));
}

/** Writes template.sh and helmfile.yaml, which read the archives from disk as keelson does. */
function writePeers(folder, releases) {
  mkdirSync(folder);
  const lines = releases.map(({ cluster, chart, archive, values }) => {
    const file = join(folder, `${cluster}.${chart}.json`);
    writeFileSync(file, JSON.stringify(values));
    return `helm template ${chart} '${archive}' -n ${chart} -f '${file}' --include-crds --skip-tests\n`;
  });
  writeFileSync(join(folder, 'template.sh'), `set -e\n${lines.join('')}`);
  // helmfile tells releases of one name apart by their context, which `helm template` does not use.
  const entries = releases.map(({ cluster, chart, archive, values }) => ({
    ...{ name: chart, namespace: chart, kubeContext: cluster },
    ...{ chart: archive, values: [values] },
  }));
  writeFileSync(join(folder, 'helmfile.yaml'), stringify({ releases: entries }));
}

module.exports = { gatherCharts, releasesOf, writePeers, writeProject };
