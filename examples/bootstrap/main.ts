// Terraform installs Argo CD and one Application. That Application syncs the GitOps folder, which holds all the rest.
import { App, TerraformVariable } from 'cdktf';
import { Addon } from 'keelson';
import { ArgoCd, ArgoCdTarget, GitOpsApp, RootApplication } from 'keelson/gitops';
import { ClusterStack } from 'keelson/terraform';

const gitops = new GitOpsApp();
const cluster = new ArgoCdTarget(gitops, 'prod');
new Addon(cluster, 'cert-manager', {
  chart: 'cert-manager',
  repoUrl: 'https://charts.jetstack.io',
  version: 'v1.16.2',
  namespace: 'cert-manager',
  values: { crds: { enabled: true } },
});
gitops.synth();

const app = new App();
const stack = new ClusterStack(app, 'bootstrap', (scope) => ({
  kubeconfigPath: new TerraformVariable(scope, 'kubeconfig_path', { type: 'string' }).stringValue,
  chartMirror: process.env.CHART_MIRROR,
  consul: { path: 'terraform/states/bootstrap' },
}));
const url = new TerraformVariable(stack, 'repository_url', {
  type: 'string',
  description: 'The Git repository whose folder clusters/ `keelson synth --into` writes',
});

const argoCd = new ArgoCd(stack.target, 'argocd');
new RootApplication(stack.target, 'root', {
  repository: { url: url.stringValue, path: `clusters/${cluster.node.id}`, revision: 'main' },
  namespace: argoCd.namespace,
});
app.synth();
