// The same cluster for `cdktf deploy`. The two keys are sensitive Terraform variables.
import { App, TerraformVariable } from 'cdktf';
import { ClusterStack } from 'keelson/terraform';
import { addShop } from './shop';

const app = new App();
const stack = new ClusterStack(app, 'management', (scope) => ({
  kubeconfigPath: new TerraformVariable(scope, 'kubeconfig_path', { type: 'string', default: '~/.kube/config' })
    .stringValue,
  consul: { path: 'terraform/states/yandex_clusters' },
}));
addShop(stack.target);
app.synth();
