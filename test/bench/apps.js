// One way of synthesizing the workload, in a process of its own: node apps.js NAME DIR. It writes to DIR/NAME.
const { join } = require('node:path');
const { ADDONS, load, merged } = require('./workload');

const CHART = { repoUrl: process.env.BENCH_REPOSITORY ?? 'https://charts.example', version: '1.2.3' };

function addAddons(target, fleet, cluster) {
  const { Addon } = require('keelson');
  for (const name of ADDONS) {
    const addon = new Addon(target, name, { ...CHART, chart: name, namespace: name, values: fleet.base[name] });
    addon.addLayer('environment', { priority: 10, values: fleet.envs[cluster.env][name] });
    addon.addLayer('cluster', { priority: 20, values: cluster.values[name] });
  }
}

function gitOps(app, kind, fleet) {
  const Target = require('keelson/gitops')[kind];
  for (const cluster of fleet.clusters)
    addAddons(new Target(app, cluster.name, { destination: cluster.name }), fleet, cluster);
  app.synth();
}

function gitOpsApp(outdir) {
  return new (require('keelson/gitops').GitOpsApp)({ outdir });
}

/** `count` addons, each after the `back` before it. */
function chain(outdir, count, back) {
  const { Addon } = require('keelson');
  const app = gitOpsApp(outdir);
  const target = new (require('keelson/gitops').ArgoCdTarget)(app, 'prod');
  const addons = [];
  for (let i = 0; i < count; i++) {
    const dependsOn = addons.slice(Math.max(0, i - back));
    addons.push(new Addon(target, `a${i}`, { ...CHART, chart: 'a', namespace: 'a', values: { i }, dependsOn }));
  }
  app.synth();
}

const APPS = {
  argocd: (outdir, dir) => gitOps(gitOpsApp(outdir), 'ArgoCdTarget', load(dir)),
  locked: (outdir, dir) => APPS.argocd(outdir, dir),
  operator: (outdir, dir) => gitOps(gitOpsApp(outdir), 'AddonOperatorTarget', load(dir)),
  stock: (outdir, dir) => gitOps(new (require('cdk8s').App)({ outdir }), 'ArgoCdTarget', load(dir)),
  chained: (outdir) => chain(outdir, 200, 5),
  independent: (outdir) => chain(outdir, 200, 0),
  'one-addon': (outdir) => chain(outdir, 1, 0),

  'one-object'(outdir) {
    const { ApiObject, App, Chart } = require('cdk8s');
    const app = new App({ outdir });
    new ApiObject(new Chart(app, 'prod'), 'a', { apiVersion: 'v1', kind: 'ConfigMap', data: { a: 'b' } });
    app.synth();
  },

  terraform(outdir, dir) {
    const { ClusterStack } = require('keelson/terraform');
    const app = new (require('cdktf').App)({ outdir });
    const fleet = load(dir);
    for (const cluster of fleet.clusters)
      addAddons(new ClusterStack(app, cluster.name, { kubeconfigPath: '/kubeconfig' }).target, fleet, cluster);
    app.synth();
  },

  // At its best: values rendered beforehand, and only the two classes that it needs loaded from the provider.
  cdktf(outdir, dir) {
    const { App, ConsulBackend, TerraformStack } = require('cdktf');
    const { HelmProvider } = require('@cdktf/provider-helm/lib/provider');
    const { Release } = require('@cdktf/provider-helm/lib/release');
    const { stringify } = require('yaml');
    const app = new App({ outdir });
    const fleet = load(dir);
    for (const cluster of fleet.clusters) {
      const stack = new TerraformStack(app, cluster.name);
      new ConsulBackend(stack, { path: `terraform/states/${cluster.name}` });
      new HelmProvider(stack, 'helm', { kubernetes: { configPath: '/kubeconfig' } });
      for (const name of ADDONS) {
        const values = [stringify(merged(fleet, cluster, name))];
        new Release(stack, name, {
          name,
          chart: name,
          namespace: name,
          repository: CHART.repoUrl,
          version: CHART.version,
          values,
        });
      }
    }
    app.synth();
  },
};

const [name, dir] = process.argv.slice(2);
APPS[name](join(dir, name), dir);
