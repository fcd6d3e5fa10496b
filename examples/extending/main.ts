// A team's own service and house rule, under Argo CD and under Terraform.
import { App } from 'cdktf';
import type { Construct } from 'constructs';
import { Addon, SecretRef, skipChecks } from 'keelson';
import { ArgoCdTarget, GitOpsApp } from 'keelson/gitops';
import { ClusterStack } from 'keelson/terraform';
import { ExternalDns } from './external-dns';
import { addHouseRules } from './house-rules';

function addServices(cluster: Construct, clusterName: string, sandboxVersion: string): void {
  new ExternalDns(cluster, 'external-dns', {
    domains: ['example.com'],
    token: SecretRef.named('cloudflare_token'),
    values: { policy: 'sync', txtOwnerId: clusterName },
  });
  const sandbox = new Addon(cluster, 'sandbox', {
    chart: 'podinfo',
    repoUrl: 'https://stefanprodan.github.io/podinfo',
    version: sandboxVersion,
    namespace: 'sandbox',
  });
  skipChecks(sandbox, 'acme/pinned-versions');
}

const gitops = new GitOpsApp();
addHouseRules(gitops);
addServices(new ArgoCdTarget(gitops, 'prod', { secretStore: { name: 'vault' } }), 'prod', '6.x');
gitops.synth();

const app = new App();
addHouseRules(app);
addServices(new ClusterStack(app, 'lab', { kubeconfigPath: '~/.kube/config' }).target, 'lab', '6.9.2');
app.synth();
