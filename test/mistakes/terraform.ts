import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { NamespaceV1 } from '@cdktf/provider-kubernetes/lib/namespace-v1';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App as Cdk8sApp } from 'cdk8s';
import {
  ConsulBackend,
  DataResource,
  Fn,
  TerraformCount,
  TerraformIterator,
  TerraformLocal,
  TerraformStack,
  TerraformVariable,
  Token,
} from 'cdktf';
import { Construct } from 'constructs';
import { Addon, dependsOn, ManagedSecret, SecretRef } from '../../lib';
import { GitOpsApp } from '../../lib/gitops';
import { ClusterStack, TerraformTarget } from '../../lib/terraform';
import { TalosPlatformStack } from '../../stacks';
import { CHART, tempDir } from '../support';
import { addObject, untyped, type Mistake } from './mistake';

type Row<Given> = readonly [name: string, given: Given, says: Mistake['says']];

const KUBECONFIG = { kubeconfigPath: '/kubeconfig' };
const SENSITIVE = { sensitive: true };
const EXPOSED = 'the sensitive variable "input" is used outside';

const input = (scope: Construct, props = {}) => new TerraformVariable(TerraformStack.of(scope), 'input', props);
const addon = (scope: Construct, props = {}) => new Addon(scope, 'app', { ...CHART, ...props });
const otherStack = (scope: Construct) => new TerraformStack(scope.node.root, 'other');
const secret = (scope: Construct, a: unknown) =>
  new ManagedSecret(scope, 's', { namespace: 'a', data: untyped({ a }) });

const stackProps: Row<object>[] = [
  ["the providers' configPath", { configPath: '/k' }, 'Did you mean "kubeconfigPath"'],
  ['the content of a kubeconfig', { kubeconfigPath: 'kind: Config\nusers: []\n' }, 'is the content of a kubeconfig'],
  ['a kubeconfig as JSON', { kubeconfigPath: '{"kind":"Config"}' }, 'is the content of a kubeconfig'],
  ['a server in place of a kubeconfig', { kubeconfigPath: 'https://192.0.2.1:6443' }, 'is a URL'],
  ['several kubeconfigs', { kubeconfigPath: '/a/config:/b/config' }, 'is a list of files'],
  ['$HOME in a path', { kubeconfigPath: '$HOME/.kube/config' }, 'nothing will expand'],
  ['HCL in a path', { kubeconfigPath: '${var.kubeconfig}' }, 'nothing will expand'],
  ['an empty context', { kubeconfigContext: '' }, '`kubeconfigContext` is ""'],
  ['another backend', { backend: 's3' }, 'Use one of: consul, local'],
  ['an address in place of the Consul settings', { consul: 'consul.example.com' }, '`consul` is "consul.example.com"'],
  ['a template as the state path', { consul: { path: 'states/${env}' } }, '`consul.path` is "states/${env}"'],
  ['a file as the state path', { consul: { path: './terraform.tfstate' } }, '`consul.path` is "./terraform.tfstate"'],
  ['a port as the address', { consul: { address: '8500' } }, 'a host and port'],
  ['an address with an unset port', { consul: { address: 'consul.example.com:undefined' } }, 'a host and port'],
  ['two schemes', { consul: { address: 'http://consul.example.com', scheme: 'https' } }, 'Give the scheme once'],
  ['locking switched off', { consul: { lock: false } }, '`consul.lock` is not a known property'],
  ['a list of what to leave', { leaveInCluster: ['shop'] }, 'an object with `namespaces`, `addons`'],
  ['one name to leave', { leaveInCluster: { addons: 'db' } }, '`leaveInCluster.addons` is "db"'],
];

const platformProps: Row<unknown>[] = [
  ['a misspelt option of the platform', { adresses: [] }, 'Did you mean "addresses"'],
  ['one existing part as text', { existing: 'metallb' }, '`existing` is "metallb"'],
  ['an existing Traefik', { existing: ['traefik'] }, 'Use one of: metallb, longhorn'],
  ['a flag from the environment', { allowDeletion: 'false' }, '`allowDeletion` is "false"'],
  ["a platform's kubeconfig as a prop", KUBECONFIG, 'Set the Terraform variable kubeconfig_path'],
  ['a variable as a prop', { traefik_lb_ip: '192.0.2.10' }, 'Set the Terraform variable traefik_lb_ip'],
  ['a variable as a prop in camel case', { longhornHost: 'a.lan' }, 'Set the Terraform variable longhorn_host'],
  ["a platform's props as a function", () => ({}), '`props` is a function'],
];

const values: Row<(scope: Construct) => unknown>[] = [
  ['a variable in place of its value', (c) => input(c), 'an instance of TerraformVariable'],
  ['an item of a list token', (c) => input(c).listValue[0], /cluster\/app: .*list token.*Fn\.element/s],
  ['a list token with an item added', (c) => [...input(c).listValue, 'b'], /cluster\/app: .*list token/],
  [
    'a token for numbers with one added',
    (c) => [...Token.asNumberList(input(c).value), 1],
    'list token was taken apart',
  ],
  [
    'a map token with a key added',
    (c) => ({ ...Token.asStringMap(input(c).value), a: 1 }),
    /cluster\/app: .*map token/,
  ],
  ['a token in lower case', (c) => input(c).stringValue.toLowerCase(), 'changed the case'],
  ["a count's index", () => TerraformCount.of(2).index, 'it uses count.index'],
  ["an iterator's value", () => TerraformIterator.fromList(['a']).value, 'it uses each.value'],
  ['a backslash in a function', () => Fn.jsonencode({ pattern: 'a\\d+' }), 'Terraform cannot parse'],
  ['CRLF in a function', () => Fn.yamlencode({ text: 'a\r\nb' }), 'Terraform cannot parse'],
  ['a sensitive variable', (c) => input(c, SENSITIVE).stringValue, EXPOSED],
  ['a sensitive variable in a function', (c) => Fn.base64encode(input(c, SENSITIVE).stringValue), EXPOSED],
  ['a sensitive variable in a local', (c) => new TerraformLocal(c, 'l', input(c, SENSITIVE).value).asString, EXPOSED],
  ["another stack's sensitive variable", (c) => input(otherStack(c), SENSITIVE).stringValue, EXPOSED],
  ['a value marked as sensitive', (c) => Fn.sensitive(input(c).stringValue), 'Fn.sensitive is used outside'],
  [
    'an ephemeral variable',
    (c) => {
      const variable = input(c);
      variable.addOverride('ephemeral', true);
      return variable.stringValue;
    },
    EXPOSED,
  ],
];

const RBAC = 'rbac.authorization.k8s.io/v1';
const role = (rule: object) => ({
  apiVersion: RBAC,
  kind: 'Role',
  rules: [{ apiGroups: [''], resources: ['pods'], ...rule }],
});
const binding = { apiVersion: RBAC, kind: 'ClusterRoleBinding', subjects: [{ kind: 'ServiceAccount', name: 'a' }] };
const ingress = { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress' };

const objects: Row<object>[] = [
  ['a rule without verbs', role({}), '`rules[0].verbs` is required'],
  ['one verb as text', role({ verbs: 'get' }), '`rules[0].verbs` must be a list'],
  ['a binding without a role', binding, '`roleRef` is required'],
  [
    'an account without a namespace',
    { ...binding, roleRef: { kind: 'ClusterRole', name: 'view' } },
    '`subjects[0].namespace` is required',
  ],
  ['an Ingress without a spec', ingress, '`spec` is required'],
  [
    "a port's name as its number",
    { ...ingress, spec: { defaultBackend: { service: { name: 'a', port: { number: 'http' } } } } },
    'port.number` must be a whole number',
  ],
];

/** A target with an addon, in a stack of a cdk8s App. */
function synthesizeIn(app: Cdk8sApp): void {
  addon(new ClusterStack(app, 'prod', KUBECONFIG).target);
  app.synth();
}

function secondTarget(cluster: Construct, props?: object): TerraformTarget {
  return new TerraformTarget(TerraformStack.of(cluster), 'second', props);
}

const models: Row<Mistake['make']>[] = [
  ['a stack in a cdk8s App', () => synthesizeIn(new Cdk8sApp({ outdir: tempDir() })), 'stack is in a cdk8s App'],
  ['a stack in a GitOpsApp', () => synthesizeIn(new GitOpsApp({ outdir: tempDir() })), 'stack is in a cdk8s App'],
  ['a target in the App', (_, app) => new TerraformTarget(app, 'cluster'), 'outside any TerraformStack'],
  [
    'two stacks with one id',
    (_, app) => new ClusterStack(new Construct(app, 'eu'), 'prod', { ...KUBECONFIG, consul: { path: 'eu' } }),
    'eu/prod: the stack prod has the same id',
  ],
  [
    "a team's stack with the state of ours",
    (c) => new ConsulBackend(otherStack(c), untyped({ path: 'terraform/states/prod' })),
    'other: the stack prod keeps its state',
  ],
  [
    'two platforms with the default state',
    (_, app) => ['a', 'b'].map((id) => new TalosPlatformStack(app, id)),
    'keeps its state',
  ],
  [
    'a stack without the Kubernetes provider',
    (c) => addObject(new TerraformTarget(otherStack(c), 'cluster'), { apiVersion: 'v1', kind: 'ConfigMap' }),
    'Add a KubernetesProvider',
  ],
  [
    'a second default provider',
    (c) => new KubernetesProvider(TerraformStack.of(c), 'own'),
    'prod/kubernetes and prod/own',
  ],
  ['a provider by its name', (c) => secondTarget(c, { helmProvider: 'helm.edge' }), '`helmProvider` is "helm.edge"'],
  [
    "another stack's provider",
    (c) => addon(secondTarget(c, { helmProvider: new HelmProvider(otherStack(c), 'helm') })),
    'not a helm provider of this stack',
  ],
  [
    "only one of another cluster's providers",
    (c) => {
      const helmProvider = new HelmProvider(c, 'edge', { alias: 'edge', kubernetes: { configPath: '/edge' } });
      addon(secondTarget(c, { helmProvider }), { namespaceLabels: { a: 'b' } });
    },
    "`kubernetesProvider` is left to the stack's default",
  ],
  [
    'one addon in two targets of a stack',
    (c) => [c, secondTarget(c)].map((target) => addon(target)),
    'helm_release.app is taken',
  ],
  [
    'one addon under two prefixes in one cluster',
    (c) => [c, secondTarget(c, { addressPrefix: 'edge' })].map((target) => addon(target)),
    'deploys the release apps/app too',
  ],
  [
    "a resource at the guard's address",
    (c) => new DataResource(TerraformStack.of(c), 'holds-data'),
    'holds-data is taken',
  ],
  [
    "an addon in a resource's dependsOn",
    (c) => new DataResource(c, 'after', { dependsOn: [untyped(addon(c))] }),
    "call keelson's dependsOn",
  ],
  [
    'a resource that waits for an addon which reads it',
    (c) => {
      const resource = new DataResource(TerraformStack.of(c), 'own');
      dependsOn(resource, addon(c, { values: { id: resource.id } }));
    },
    'dependency cycle: prod/own -> prod/cluster/app -> prod/own',
  ],
  ['a token as a namespace', (c) => addon(c, { namespace: input(c).stringValue }), '`namespace` is a Terraform token'],
  ['a token as all the values', (c) => addon(c, { values: input(c).value }), '`values` is a Terraform token'],
  ['a token as a flag', (c) => addon(c, { holdsData: input(c).booleanValue }), '`holdsData` is a Terraform token'],
  [
    'a token as the state path',
    (c, app) => new ClusterStack(app, 'other', { ...KUBECONFIG, consul: { path: input(c).stringValue } }),
    '`consul.path` is a Terraform token',
  ],
  [
    'an item of a list token as the kubeconfig',
    (_, app) => new ClusterStack(app, 'other', (stack) => ({ kubeconfigPath: untyped(input(stack).listValue[0]) })),
    /other: .*list token/,
  ],
  [
    'a sensitive variable as the mirror',
    (c) => addon(secondTarget(c, { chartMirror: input(c, SENSITIVE).stringValue })),
    EXPOSED,
  ],
  [
    'a secret in a function',
    (c) => secret(c, Fn.base64encode(`${SecretRef.named('a')}`)),
    'inside a Terraform function',
  ],
  ['a variable without stringValue', (c) => addon(c, { version: input(c) }), 'not its `stringValue`'],
  ["keelson's dependsOn between stacks", (c) => dependsOn(otherStack(c), TerraformStack.of(c)), 'addDependency'],
  [
    'labels for a namespace that the stack creates',
    (c) => [
      new NamespaceV1(TerraformStack.of(c), 'own', { metadata: { name: 'apps' } }),
      addon(c, { namespaceLabels: { a: 'b' } }),
    ],
    'which prod/own creates too',
  ],
  ["a plain variable of a secret's name", (c) => [input(c), secret(c, SecretRef.named('input'))], 'is not sensitive'],
  [
    "a secret as its variable's default",
    (c) => [input(c, { ...SENSITIVE, default: 'hunter2' }), secret(c, SecretRef.named('input'))],
    'has a default, which would be written',
  ],
];

function table<Given>(
  rows: readonly Row<Given>[],
  make: (given: Given, cluster: Construct, app: Construct) => unknown,
): Mistake[] {
  return rows.map(([name, given, says]) => ({
    name,
    says,
    under: ['terraform'],
    make: (c, app) => make(given, c, app),
  }));
}

export const mistakes: Mistake[] = [
  ...table(stackProps, (props, _, app) => new ClusterStack(app, 'other', { ...KUBECONFIG, ...props })),
  ...table(platformProps, (props, _, app) => new TalosPlatformStack(app, 'platform', untyped(props))),
  ...table(values, (value, cluster) => addon(cluster, { values: { a: value(cluster) } })),
  ...table(objects, (object, cluster) => addObject(cluster, object)),
  ...table(models, (make, cluster, app) => make(cluster, app)),
];
