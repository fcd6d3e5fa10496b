import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { Chart } from 'cdk8s';
import { TerraformProvider, TerraformStack } from 'cdktf';
import { Construct } from 'constructs';
import { Addon, Condition, dependsOn, ManagedSecret, SecretRef, ValueRef } from '../../lib';
import { ArgoCd, ArgoCdTarget, GitOpsApp, RootApplication } from '../../lib/gitops';
import { ClusterStack, TerraformTarget } from '../../lib/terraform';
import { CHART } from '../support';
import { addObject, untyped, type Mistake } from './mistake';

type Row<Given> = readonly [name: string, given: Given, says: Mistake['says']];

const PSA = 'pod-security.kubernetes.io';

const addons: Row<object>[] = [
  ['a version as a number', { version: 1.2 }, '`version` is 1.2'],
  ['the version "latest"', { version: 'latest' }, 'neither a version nor a range'],
  ['a range that does not parse', { version: '>=1.0 and <2' }, 'neither a version nor a range'],
  ["Argo CD's repoURL", { repoURL: 'x' }, 'Did you mean "repoUrl"'],
  ["Terraform's repository", { repository: 'x' }, 'Did you mean "repoUrl"'],
  ["the operator's targetNamespace", { targetNamespace: 'x' }, 'Did you mean "namespace"'],
  ['a repository without a scheme', { repoUrl: 'charts.example.com' }, 'starts with https://'],
  ['an OCI URL with a tag', { repoUrl: 'oci://r.example.com/charts/echo:1.0.0' }, 'ends in a tag'],
  ['the URL of an archive', { repoUrl: 'https://example.com/echo-1.0.0.tgz' }, 'names a file'],
  ['a Git URL with a chart', { repoUrl: 'https://example.com/charts.git' }, 'is a Git repository'],
  ['a chart with its repository', { chart: 'stable/echo' }, 'without its repository'],
  ['values as YAML text', { values: 'a: 1' }, '`values` is text.'],
  ['values as a list', { values: [{ a: 1 }] }, '`values` is a list'],
  ['values that were not awaited', { values: Promise.resolve({}) }, 'instance of Promise'],
  ['a secret in a key of values', { values: { [`${SecretRef.named('a')}`]: 'a' } }, 'holds a SecretRef'],
  ['a label that is a boolean', { namespaceLabels: { a: true } }, '`namespaceLabels["a"]` is true'],
  ['a repository on GitHub with a chart', { repoUrl: 'https://github.com/acme/charts' }, 'is a Git repository'],
  ["a catalogue's page", { repoUrl: 'https://artifacthub.io/packages/helm/acme/echo' }, "is a catalogue's page"],
  ['an API server without https', { destination: '192.0.2.1:6443' }, "take for a cluster's name"],
  ['a misspelt sync option', { syncPolicy: { syncOptions: ['CreateNamspace=true'] } }, 'mean "CreateNamespace"'],
  ['a sync option set to True', { syncPolicy: { syncOptions: ['Replace=True'] } }, 'one of: true, false'],
  ['a difference without fields', { ignoreDifferences: [{ kind: 'Secret' }] }, 'it names no field'],
  [
    'a dotted JSON pointer',
    { ignoreDifferences: [{ kind: 'Secret', jsonPointers: ['data.a'] }] },
    'not a JSON pointer',
  ],
  [
    'a difference without its group',
    { ignoreDifferences: [{ kind: 'Job', jsonPointers: ['/spec'] }] },
    "group: 'batch'",
  ],
  [
    'an API version as a group',
    { ignoreDifferences: [{ group: 'batch/v1', kind: 'Job', jsonPointers: ['/spec'] }] },
    'is an API version',
  ],
  ['a misspelt level', { namespaceLabels: { [`${PSA}/enforce`]: 'priviledged' } }, 'Did you mean "privileged"'],
  ['a misspelt mode', { namespaceLabels: { [`${PSA}/enforced`]: 'baseline' } }, 'Did you mean "enforce"'],
  ['a level without its v', { namespaceLabels: { [`${PSA}/warn-version`]: '1.31' } }, 'such as "v1.31"'],
  ['a private key as a version', { version: '-----BEGIN PRIVATE KEY-----\nabc' }, '`version` is a private key.'],
  ['a dependency by name', { dependsOn: ['db'] }, '`dependsOn[0]` is "db"'],
  ['a dependency that is not there yet', { dependsOn: [undefined] }, '`dependsOn[0]` is undefined'],
];

const configMap = { apiVersion: 'v1', kind: 'ConfigMap' };
const objects: Row<object>[] = [
  ['a misspelt kind', { ...configMap, kind: 'Configmap' }, 'Did you mean ConfigMap in v1'],
  ['a kind without its group', { apiVersion: 'v1', kind: 'Deployment' }, 'Did you mean Deployment in apps/v1'],
  ['a misspelt group', { apiVersion: 'app/v1', kind: 'Deployment' }, 'Did you mean Deployment in apps/v1'],
  ['a removed API version', { apiVersion: 'networking.k8s.io/v1beta1', kind: 'Ingress' }, 'Use networking.k8s.io/v1.'],
  ['a number in a ConfigMap', { ...configMap, data: { port: 80 } }, '`data.port` must be text'],
  ['a path as the key of a ConfigMap', { ...configMap, data: { 'a/b': '' } }, '`data["a/b"]` has a key'],
  ['a ConfigMap with a spec', { ...configMap, spec: { data: {} } }, '`spec` is not a known field'],
  ['a ConfigMap over 1 MiB', { ...configMap, data: { a: 'x'.repeat(2 ** 20 + 1) } }, 'the limit is 1 MiB'],
  ['a label that is a number', { ...configMap, metadata: { name: 'a', labels: { a: 1 } } }, 'labels.a` must be text'],
  ['a misspelt metadata field', { ...configMap, metadata: { name: 'a', lables: { a: 'b' } } }, 'mean "labels"'],
  ['a namespace beside metadata', { ...configMap, namespace: 'shop' }, 'mean "metadata.namespace"'],
  [
    'annotations over 256 KiB',
    { ...configMap, metadata: { name: 'a', annotations: { a: 'x'.repeat(2 ** 18) } } },
    'the limit is 256 KiB',
  ],
  ['a literal Secret', { apiVersion: 'v1', kind: 'Secret', stringData: { a: 'b' } }, 'holds literal data'],
  [
    'a selector that misses its pods',
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      spec: {
        selector: { matchLabels: { app: 'a' } },
        template: { metadata: { labels: { app: 'b' } }, spec: { containers: [{ name: 'a', image: 'a' }] } },
      },
    },
    'selects app=a',
  ],
];

const secrets: Row<() => unknown>[] = [
  ['new SecretRef(name)', () => Reflect.construct(SecretRef, ['a']), 'SecretRef.named('],
  ['new SecretRef()', () => Reflect.construct(SecretRef, []), 'SecretRef.named('],
  ['a SecretRef without a name', () => SecretRef.named(untyped(undefined)), 'name` is missing'],
  ['a location as text', () => SecretRef.named('a', untyped('b')), 'a name and a location'],
  ['a secret as text', () => 'hunter2', 'is not a SecretRef'],
];

const secretProps: Row<object>[] = [
  ['a Secret without keys', { data: {} }, '`data` is empty'],
  ['a user name as a secret', { data: { user: 'admin' } }, 'goes in `plainData`'],
  ['a key that is both secret and plain', { plainData: { a: 'b' } }, 'in both `data` and `plainData`'],
  ['a SecretRef in plainData', { plainData: { b: `${SecretRef.named('b')}` } }, '`plainData["b"]`'],
  ['the type "opaque"', { type: 'opaque' }, 'Did you mean "Opaque"'],
  ['a type without its prefix', { type: 'tls' }, 'Did you mean "kubernetes.io/tls"'],
  ['basic-auth without its keys', { type: 'kubernetes.io/basic-auth' }, 'needs username or password'],
];

class Helm2Provider extends TerraformProvider {
  constructor(scope: Construct) {
    const terraformGeneratorMetadata = { providerName: 'helm', providerVersion: '2.17.0' };
    super(scope, 'helm', { terraformResourceType: 'helm', terraformGeneratorMetadata });
  }
}

const teamStacks: Row<(stack: Construct) => object | void>[] = [
  ['no providers', () => undefined, 'it needs a helm provider'],
  ['Helm provider 2', (stack) => void new Helm2Provider(stack), 'Helm provider 2.17.0'],
  ['only an aliased provider', (stack) => void new HelmProvider(stack, 'h', { alias: 'a' }), 'as `helmProvider`'],
  ['swapped providers', (stack) => ({ helmProvider: new KubernetesProvider(stack, 'k') }), 'not a helm provider'],
];

const stacks: Row<unknown>[] = [
  ['no kubeconfig', undefined, '`kubeconfigPath` is missing'],
  ['a Consul token', { kubeconfigPath: '/k', consul: { accessToken: 'x' } }, 'CONSUL_HTTP_TOKEN'],
  ["another stack's state", { kubeconfigPath: '/k', consul: { path: 'terraform/states/prod' } }, 'keeps its state'],
];

const apps: Row<object>[] = [
  ['an outdir that is a file', { outdir: __filename }, 'is not a folder'],
  ['an outdir below a file', { outdir: `${__filename}/dist` }, 'is not a folder'],
  ['a misspelt outdir', { outDir: 'out' }, 'Did you mean "outdir"'],
];

function table<Given>(
  rows: readonly Row<Given>[],
  make: (given: Given, cluster: Construct, app: Construct) => unknown,
  under?: Mistake['under'],
): Mistake[] {
  return rows.map(([name, given, says]) => ({ name, says, under, make: (...scopes) => make(given, ...scopes) }));
}

export const mistakes: Mistake[] = [
  ...table(addons, (props, cluster) => new Addon(cluster, 'app', { ...CHART, ...props })),
  ...table(objects, (object, cluster) => addObject(cluster, object)),
  ...table(
    secretProps,
    (props, cluster) =>
      new ManagedSecret(cluster, 's', { namespace: 'a', data: { a: SecretRef.named('a') }, ...props }),
  ),
  ...table(secrets, (a, cluster) => new ManagedSecret(cluster, 's', { namespace: 'a', data: { a: untyped(a()) } })),
  ...table(
    teamStacks,
    (prepare, _, app) => {
      const stack = new TerraformStack(app, 'team');
      new Addon(new TerraformTarget(stack, 'cluster', prepare(stack) ?? {}), 'app', CHART);
    },
    ['terraform'],
  ),
  ...table(stacks, (props, _, app) => new ClusterStack(app, 'other', untyped(props)), ['terraform']),
  ...table(
    apps,
    (props) => {
      const app = new GitOpsApp(props);
      new ArgoCdTarget(app, 'prod');
      app.synth();
    },
    ['argocd'],
  ),
  {
    name: 'the scope around the target',
    make: (cluster) => new Addon(cluster.node.scope as Construct, 'app', CHART),
    says: 'outside any target',
  },
  {
    name: 'a cdk8s chart in the stack, beside its target',
    make: (cluster) => addObject(new Chart(cluster.node.scope as Construct, 'own'), configMap),
    says: 'outside any target',
    under: ['terraform'],
  },
  {
    name: 'a secret as the props',
    make: (c) => new ManagedSecret(c, 's', untyped('hunter2')),
    says: '`props` is text.',
  },
  { name: 'new Condition()', make: () => Reflect.construct(Condition, []), says: 'not made with `new`' },
  { name: 'new ValueRef(name)', make: () => Reflect.construct(ValueRef, ['a']), says: 'not made with `new`' },
  {
    name: 'a layer on an existing addon',
    make: (cluster) => (Addon.existing(cluster, 'cni') as Addon).addLayer('own', { values: {} }),
    says: 'cannot change what someone else installed',
  },
  {
    name: 'a dependency in another app',
    make: (c) => dependsOn(new Addon(c, 'app', CHART), new Addon(new ArgoCdTarget(new GitOpsApp(), 'x'), 'db', CHART)),
    says: 'x/db, which is not in this app',
  },
  {
    name: 'a root Application outside the namespace of its Argo CD',
    make: (cluster) => {
      new ArgoCd(cluster, 'argo', { namespace: 'argo' });
      new RootApplication(cluster, 'root', { repository: { url: 'https://git.example.com/a.git', path: 'prod' } });
    },
    says: "Give it `namespace: 'argo'`",
  },
  {
    name: "Terraform's state as the stateFile",
    make: (_, app) => new ClusterStack(app, 'other', { kubeconfigPath: '/k', stateFile: 'terraform.tfstate' }),
    says: "It is not Terraform's state",
    under: ['terraform'],
  },
  { name: 'props in place of the id', make: (c) => new Addon(c, untyped(CHART), CHART), says: 'a scope and an id' },
  {
    name: 'a dependency on a construct that holds nothing',
    make: (cluster) => dependsOn(new Addon(cluster, 'app', CHART), new Construct(cluster, 'empty')),
    says: 'holds nothing to wait for',
  },
];
