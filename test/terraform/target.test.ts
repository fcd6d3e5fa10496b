import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, Testing, TerraformStack, TerraformVariable } from 'cdktf';
import { Addon, ManagedSecret, SecretRef } from 'keelson';
import { ClusterStack, TerraformTarget } from 'keelson/terraform';
import { CHART, messages, tempDir, terraform } from '../support';

const KUBECONFIG = { kubeconfigPath: '/kubeconfig' };
const LABELLED = { ...CHART, namespaceLabels: { team: 'shop' } };
const newApp = () => new App({ outdir: tempDir() });

test('one addon may be in two targets of a stack that have their own clusters', () => {
  const { resource } = terraform((cluster, stack) => {
    const access = { configPath: '/edge' };
    const edge = new TerraformTarget(stack, 'edge', {
      addressPrefix: 'edge',
      helmProvider: new HelmProvider(stack, 'edge-helm', { alias: 'edge', kubernetes: access }),
      kubernetesProvider: new KubernetesProvider(stack, 'edge-kubernetes', { alias: 'edge', ...access }),
    });
    for (const target of [cluster, edge]) new Addon(target, 'app', LABELLED);
  });
  expect(resource.helm_release.app.provider).toBeUndefined();
  expect(resource.helm_release.edge_app.provider).toBe('helm.edge');
  expect(resource.kubernetes_namespace.edge_apps.provider).toBe('kubernetes.edge');
});

test('one provider may be given alone if it reaches the cluster of the other', () => {
  const { resource } = terraform((_, stack) => {
    const helmProvider = new HelmProvider(stack, 'own', { alias: 'own', kubernetes: { configPath: '/kubeconfig' } });
    new Addon(new TerraformTarget(stack, 'second', { helmProvider }), 'app', LABELLED);
  });
  expect(resource.helm_release.app.provider).toBe('helm.own');
});

test('a target with releases alone needs no Kubernetes provider', () => {
  const stack = new TerraformStack(newApp(), 'team');
  const target = new TerraformTarget(stack, 'cluster');
  new Addon(target, 'app', CHART);
  new HelmProvider(stack, 'helm');
  expect(target.findings()).toEqual([]);
});

test('two targets of a stack share the variable of a secret', () => {
  const { variable } = terraform((cluster, stack) => {
    for (const target of [cluster, new TerraformTarget(stack, 'second', { addressPrefix: 'second' })])
      new ManagedSecret(target, target.node.id, { namespace: 'default', data: { key: SecretRef.named('key') } });
  });
  expect(variable.key.validation).toHaveLength(1);
});

test('an addon that depends on another stack makes its own stack wait', () => {
  const app = newApp();
  const [base, prod] = [new ClusterStack(app, 'base', KUBECONFIG), new ClusterStack(app, 'prod', KUBECONFIG)];
  new Addon(base.target, 'db', CHART);
  new Addon(prod.target, 'app', { ...CHART, dependsOn: [base] });
  app.synth();
  expect(app.manifest.stacks.prod?.dependencies).toEqual(['base']);
});

test('a second synthesis writes the same', () => {
  const stack = new ClusterStack(newApp(), 'prod', KUBECONFIG);
  const note = new TerraformVariable(stack, 'note', {}).stringValue;
  new Addon(stack.target, 'app', { ...CHART, values: { note }, dependsOn: [stack] });
  new ManagedSecret(stack.target, 'login', { namespace: 'default', data: { key: SecretRef.named('key') } });
  const first = Testing.synth(stack);
  expect(Testing.synth(stack)).toBe(first);
});

test("another stack's sensitive variable is refused also when the findings are asked for again", () => {
  const app = newApp();
  const key = new TerraformVariable(new TerraformStack(app, 'base'), 'key', { sensitive: true }).stringValue;
  const { target } = new ClusterStack(app, 'prod', KUBECONFIG);
  new Addon(target, 'app', { ...CHART, values: { key } });
  const refusal = [expect.stringContaining('the sensitive variable "key"')];
  expect([messages(target, 'error'), messages(target, 'error')]).toEqual([refusal, refusal]);
});

test('`leaveInCluster` warns about what is still in the model, unless that is protected', () => {
  const { target } = new ClusterStack(newApp(), 'prod', { ...KUBECONFIG, leaveInCluster: { addons: ['app', 'db'] } });
  new Addon(target, 'app', CHART);
  new Addon(target, 'db', { ...CHART, holdsData: true });
  expect(messages(target, 'warning')).toEqual([expect.stringContaining('prod/cluster/app still deploys')]);
});

test.each(['~/.kube/config', '/srv/a:b/config', '/srv/$team/config'])('the kubeconfig %s is taken as it is', (path) => {
  expect(terraform(() => undefined, { kubeconfigPath: path }).provider.kubernetes[0].config_path).toBe(path);
});

test('a kubeconfig that is given as its content is not printed', () => {
  const { target } = new ClusterStack(newApp(), 'prod', { kubeconfigPath: 'users:\n- token: hunter2\n' });
  expect(messages(target, 'error')).toEqual([expect.not.stringContaining('hunter2')]);
});

test('text beside a token in the context stays text', () => {
  const stack = new ClusterStack(newApp(), 'prod', (scope) => ({
    ...KUBECONFIG,
    kubeconfigContext: `\${a}@${new TerraformVariable(scope, 'name', {}).stringValue}`,
  }));
  const [{ config_context }] = JSON.parse(Testing.synth(stack)).provider.kubernetes;
  expect(config_context).toBe('${join("", ["\\u0024{a}@", var.name])}');
});

test('HCL output is refused', () => {
  const stack = new ClusterStack(newApp(), 'prod', KUBECONFIG);
  new Addon(stack.target, 'app', CHART);
  expect(() => Testing.synthHcl(stack)).toThrow('Synthesize without --hcl');
});
