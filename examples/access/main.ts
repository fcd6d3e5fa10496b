// Who may do what in a TKE cluster: as YAML for Argo CD, and as a stack for `cdktf deploy`.
import { App, TerraformVariable } from 'cdktf';
import type { Construct } from 'constructs';
import { ClusterAccess, Principal, TkeIdentities } from 'keelson';
import { ArgoCdTarget, GitOpsApp } from 'keelson/gitops';
import { ClusterStack } from 'keelson/terraform';

function addAccess(cluster: Construct): void {
  const access = new ClusterAccess(cluster, 'access', {
    identities: TkeIdentities.fromLockFile('examples/access/tke.lock.json'),
  });
  access.grant('platform-admins', {
    role: 'cluster-admin',
    to: [Principal.tkeSubAccount('200000000001'), Principal.group('sre')],
  });
  access.grant('developers', {
    role: 'edit',
    namespaces: ['shop'],
    to: Principal.fromUsersFile('examples/access/developers.yaml'),
  });
}

const gitops = new GitOpsApp();
addAccess(new ArgoCdTarget(gitops, 'prod'));
gitops.synth();

const app = new App();
const stack = new ClusterStack(app, 'access', (scope) => ({
  kubeconfigPath: new TerraformVariable(scope, 'kubeconfig_path', { type: 'string', default: '~/.kube/config' })
    .stringValue,
  consul: { path: 'terraform/states/access' },
}));
addAccess(stack.target);
app.synth();
