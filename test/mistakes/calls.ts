// The calls to sweep that no domain's file has. mistakes.test.ts holds the union of them to the API report.
import { TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import * as k from '../../lib';
import { addRule } from '../../lib/extend';
import * as gitops from '../../lib/gitops';
import { ClusterStack, TerraformTarget } from '../../lib/terraform';
import { TalosPlatformStack, YandexCloudStack } from '../../stacks';
import { CHART } from '../support';
import { Built, type Call } from './sweep-calls';
import { SHOP } from './yandex';

type Class = new (...args: never[]) => unknown;
type Options = Pick<Call, 'under' | 'alsoTakes'>;

const CLUSTER = new Built((cluster) => cluster);
const APP = new Built((cluster) => cluster.node.root);
const TERRAFORM: Options = { under: 'terraform' };
const PATCHING: Options = { ...TERRAFORM, alsoTakes: /as an object/ };
const OPERATOR: Options = { under: 'operator' };

function made(type: Class, args: unknown[], options?: Options): Call {
  return { name: type.name, args, make: (_, ...given) => new type(...given), ...options };
}

function invoke(self: object, member: string, args: unknown[]): never {
  return (Reflect.get(self, member) as (...args: unknown[]) => never).apply(self, args);
}

function method(name: string, on: (cluster: Construct) => object, args: unknown[], options?: Options): Call {
  return { name, args, make: (cluster, ...given) => invoke(on(cluster), name.split('.')[1]!, given), ...options };
}

function existing(type: Class, props: object): Call {
  return method(`${type.name}.existing`, () => type, [CLUSTER, 'it', props]);
}

function condition(name: keyof typeof k.Condition, args: unknown[], alsoTakes?: RegExp): Call {
  const make: Call['make'] = (cluster, ...given) =>
    new k.Addon(cluster, 'it', { ...CHART, waitFor: [invoke(k.Condition, name, given)] });
  return { name: `Condition.${name}`, args: [...args, { keep: false }], make, alsoTakes, ...OPERATOR };
}

const secret = k.SecretRef.named('a');
const labels = { a: 'b' };
const metadata = { labels, annotations: labels };
const ref = { apiVersion: 'v1', kind: 'ConfigMap', name: 'a', namespace: 'a' };
const addresses = ['192.0.2.0/28'];
const repository = { url: 'https://git.example.com/a.git', path: 'a', revision: 'main' };
const delivery = {
  project: 'a',
  finalizer: true,
  syncPolicy: { automated: { prune: true }, syncOptions: ['Replace=true'], managedNamespaceMetadata: metadata },
  ignoreDifferences: [{ group: '', kind: 'A', jsonPointers: ['/a'] }],
};
const installer = { skipCrds: true, helm: { timeout: 600, wait: true, atomic: false, maxHistory: 5 } };
const chart = {
  ...installer,
  name: 'a',
  releaseName: 'a',
  namespace: 'a',
  repoUrl: CHART.repoUrl,
  values: {},
  dependsOn: [],
};
const target = { existingNamespaces: ['a'], allowNamespaceDeletion: true, stateFile: 'a.json', skipChecks: ['zone'] };
const hub = { ...target, ...delivery, chartMirror: CHART.repoUrl, destination: 'a', argoCdNamespace: 'a', repository };
const cloud = {
  folderId: 'b1g',
  zones: ['ru-central1-a'],
};
const images = { node: 'https://storage.yandexcloud.net/a/b' };
const aCloud = (cluster: Construct) => new YandexCloudStack(cluster.node.root, 'cloud', { ...cloud, images });
const route = {
  host: 'a.example.com',
  basicAuth: secret,
  tls: { secretName: 'a' },
  dependsOn: [],
  additionalHosts: ['b.example.com'],
  path: '/a',
  annotations: labels,
  middlewares: [
    { allowList: addresses },
    { headers: { request: labels } },
    { forwardAuth: { address: 'http://a', responseHeaders: ['a'] } },
    { stripPrefix: '/a' },
    { rateLimit: { average: 1, period: '1s' } },
    { existing: { name: 'a' } },
  ],
};
const service = { name: 'a', namespace: 'a', port: 80 };
const consul = { path: 'a', address: '127.0.0.1:8500', scheme: 'http', gzip: true, caFile: '/a' };
const traefikValues = {
  service: { annotations: labels, spec: { type: 'LoadBalancer' } },
  ingressClass: { name: 'a' },
  providers: { kubernetesCRD: { safeNaming: true, namespaces: ['a'] } },
  ports: { websecure: { exposedPort: 443 } },
  extraObjects: [{ kind: 'A' }],
  certificatesResolvers: { a: {} },
  additionalArguments: ['--a'],
  env: [{ name: 'A' }],
  topologySpreadConstraints: [{ labelSelector: { matchLabels: labels } }],
};
const metalLbValues = { speaker: { enabled: true }, configInline: {}, loadBalancerClass: 'a' };
const longhornValues = { ingress: { annotations: labels }, defaultSettings: { defaultDataPath: '/var/mnt/a' } };
const addon = {
  ...CHART,
  ...chart,
  ...delivery,
  namespaceLabels: labels,
  metadata: { ...metadata, name: 'a' },
  phaseMetadata: metadata,
  variables: labels,
  sources: { a: k.ValueRef.field(ref, '.data.a') },
  waitFor: [],
  apiGroups: ['a.io'],
  holdsData: false,
};

const anAddon = (cluster: Construct) => new k.Addon(cluster, 'it', CHART);
const aMetalLb = (cluster: Construct) => new k.MetalLb(cluster, 'it', { addresses });
const aTraefik = (cluster: Construct) => new k.Traefik(cluster, 'traefik');
const OTHER = new Built((cluster) => k.Addon.existing(cluster, 'other'));
const TLS_FLAG = /\.tls as a boolean/;
const job = { schedule: '0 3 * * *', retain: 3, concurrency: 2, groups: ['a'] };
const VOLUME_CALLS = {
  addRecurringJob: { ...job, task: 'snapshot' },
  addStorageClass: { replicas: 2, reclaimPolicy: 'Retain', isDefault: true, groups: ['a'] },
};
const ISSUER_CALLS = {
  addAcmeIssuer: { email: 'a@example.com', staging: true, ingressClass: 'a' },
  addCaIssuer: { commonName: 'a' },
};
const store = { name: 'a', provider: { fake: { data: [] } } };
const dashboard = [new Built(aTraefik), { ...route, name: 'a' }];

export const calls: Call[] = [
  made(k.Addon, [CLUSTER, 'it', addon], { ...OPERATOR, alsoTakes: /releaseName as null/ }),
  made(k.Addon, [CLUSTER, 'it', { ...CHART, namespaceLabels: labels, values: { a: [1] }, valueFiles: [] }], TERRAFORM),
  existing(k.Addon, { name: 'a' }),
  existing(k.Traefik, { ingressClass: 'a', namespace: 'a', values: {} }),
  method(
    'ExistingTraefik.expose',
    (cluster) => k.Traefik.existing(cluster, 'traefik'),
    ['a', { host: route.host, service }],
    { alsoTakes: /port as text/ },
  ),
  method('Addon.addLayer', anAddon, ['a', { template: 'a: 1', rule: 'a' }]),
  method('Addon.addLayer', anAddon, ['a', { select: { 'addons.in-cloud.io/a': 'b' } }], OPERATOR),
  method('Addon.addLayer', anAddon, ['a', { layer: new Built((c) => new k.ValueLayer(c, 'shared', { values: {} })) }]),
  method('Addon.patch', anAddon, [{ kind: 'Deployment', name: 'a' }, 'spec: { replicas: 2 }'], PATCHING),
  method('ChartComponent.patch', aTraefik, [{ kind: 'Service' }, 'spec: { type: NodePort }'], PATCHING),
  method('ChartComponent.addLayer', aTraefik, ['a', { values: traefikValues }]),
  made(
    k.ManagedSecret,
    [CLUSTER, 'it', { name: 'a', namespace: 'a', type: 'Opaque', data: { a: secret }, ...metadata }],
    { ...TERRAFORM, alsoTakes: /data.a misspelt|data as an object/ },
  ),
  {
    name: 'SecretRef.named',
    args: ['a', { key: 'a', property: 'a' }],
    make: (c, name, at) => new k.ManagedSecret(c, 'it', { namespace: 'a', data: { a: k.SecretRef.named(name, at) } }),
    // These read as left out.
    alsoTakes: /argument 2 as null|argument 2\.\w+ as a function/,
    ...TERRAFORM,
  },
  condition('addonReady', [OTHER]),
  condition('addonDeployed', [OTHER]),
  condition('objectExists', [ref]),
  condition('fieldEquals', [ref, '$.data.a', 'a'], /argument 3 as a number/),
  condition('field', [ref, '$.data.a', 'In', ['a']], /argument 4\[0\]|argument 4 as a list/),
  {
    name: 'dependsOn',
    args: [new Built(anAddon), new Built(aTraefik)],
    make: (_, later, earlier) => k.dependsOn(later, earlier),
  },
  made(
    k.Manifests,
    [
      CLUSTER,
      'it',
      {
        ...delivery,
        name: 'a',
        metadata: { labels: { a: 'b' } },
        repoUrl: repository.url,
        version: 'v1',
        path: 'a',
        namespace: 'a',
        recurse: true,
        images: [{ name: 'a', newTag: 'b' }],
        patches: [{ target: { kind: 'A' }, patch: 'a: b' }],
        dependsOn: [],
      },
    ],
    { alsoTakes: /\.patch as (an object|a list)/ },
  ),
  { name: 'adopt', args: [new Built(anAddon)], make: (_, construct) => k.adopt(construct) },
  made(
    k.RepositoryLogin,
    [CLUSTER, 'it', { url: 'oci://registry.example.com', username: 'a', password: secret }],
    TERRAFORM,
  ),
  {
    name: 'skipChecks',
    args: [new Built(anAddon), 'dotted-key'],
    make: (_, construct, name) => k.skipChecks(construct, name),
  },
  {
    name: 'addRule',
    args: [APP, 'acme/rule', () => undefined],
    make: (_, scope, name, rule) => addRule(scope, name, rule),
  },
  {
    name: 'explain',
    args: [new Built((cluster) => new k.Addon(cluster, 'it', { ...CHART, values: { a: 1 } })), 'a'],
    make: (_, addon, key) => k.explain(addon, key),
  },

  made(k.MetalLb, [CLUSTER, 'it', { ...chart, ...delivery, version: '0.16.1', addresses, values: metalLbValues }]),
  existing(k.MetalLb, { namespace: 'a', addresses, version: '0.14.0' }),
  method('MetalLb.addPool', aMetalLb, [
    'a',
    { addresses: ['::1/128'], autoAssign: true, interfaces: ['a'], nodeSelector: labels },
  ]),
  method('MetalLb.reserve', aMetalLb, ['192.0.2.5'], TERRAFORM),
  method('ExistingMetalLb.reserve', (cluster) => k.MetalLb.existing(cluster, 'it'), ['192.0.2.5']),
  {
    name: 'Traefik',
    args: [
      CLUSTER,
      'it',
      {
        ...chart,
        version: '41.3.0',
        address: new Built((c) => k.MetalLb.existing(c, 'lb').reserve('192.0.2.5')),
        values: traefikValues,
      },
    ],
    make: (_, scope, id, props) =>
      new k.Traefik(scope, id, props).expose('a', { ...route, service, tls: { certResolver: 'a' } }),
  },
  method('Traefik.expose', aTraefik, ['a', { ...route, service }], {
    ...TERRAFORM,
    alsoTakes: /tls as a boolean|port as text/,
  }),
  made(k.Longhorn, [
    CLUSTER,
    'it',
    { ...chart, allowDeletion: true, talosVersion: '1.10', diskSelector: '!system_disk', values: longhornValues },
  ]),
  existing(k.Longhorn, { namespace: 'a' }),
  method('Longhorn.backUp', (c) => new k.Longhorn(c, 'it'), [{ url: 'nfs://192.0.2.5:/a', ...job }]),
  ...[k.Longhorn, k.CertManager].flatMap((type) =>
    [type.name, `Existing${type.name}`].flatMap((name) => {
      const on = (cluster: Construct) => (name === type.name ? new type(cluster, 'it') : type.existing(cluster, 'it'));
      return Object.entries(type === k.Longhorn ? VOLUME_CALLS : ISSUER_CALLS).map(([member, props]) =>
        method(`${name}.${member}`, on, ['a', props]),
      );
    }),
  ),
  method('MetalLb.addPeer', aMetalLb, [
    'a',
    { address: '192.0.2.1', asn: 1, localAsn: 2, port: 179, holdTime: 9, multiHop: true },
  ]),
  made(k.CertManager, [CLUSTER, 'it', { ...chart, version: 'v1.21.1' }]),
  existing(k.CertManager, { namespace: 'a' }),
  made(k.Cilium, [CLUSTER, 'it', { replaceKubeProxy: true, talosVersion: '1.14' }]),
  made(k.ExternalSecrets, [CLUSTER, 'it', { store }], { alsoTakes: /provider/ }),
  { ...existing(k.ExternalSecrets, { namespace: 'a', store }), alsoTakes: /provider/ },
  made(k.GatewayApi, [
    CLUSTER,
    'it',
    { version: 'v1.6.1', channel: 'experimental', repoUrl: 'https://git.example.com/a.git' },
  ]),
  ...[k.Cilium, k.GatewayApi].map((type) => method(`${type.name}.existing`, () => type, [CLUSTER, 'it'])),
  method('Longhorn.exposeDashboard', (c) => new k.Longhorn(c, 'it'), dashboard, { alsoTakes: TLS_FLAG }),
  method('ExistingLonghorn.exposeDashboard', (c) => k.Longhorn.existing(c, 'it'), dashboard, { alsoTakes: TLS_FLAG }),

  made(k.ClusterAccess, [CLUSTER, 'it', { controller: new Built((c) => k.TkeAuthController.existing(c, 'tke')) }]),
  method('Cni.addLayer', (cluster) => new k.YandexCluster(cluster, 'it', SHOP).cni!, ['a', { values: { a: 1 } }]),

  // Its props are cdk8s's, and cdk8s does not check them.
  {
    name: 'GitOpsApp',
    alsoTakes: /./,
    args: [{ outdir: 'a', resolvers: [] }],
    make: (_, props) => new gitops.GitOpsApp(props),
  },
  made(gitops.ArgoCdTarget, [
    APP,
    'it',
    { ...hub, secretStore: { name: 'a', kind: 'SecretStore', refreshInterval: '1h' } },
  ]),
  made(gitops.AddonOperatorTarget, [APP, 'it', hub]),
  made(gitops.FluxTarget, [
    APP,
    'it',
    {
      ...target,
      repository,
      source: { kind: 'OCIRepository', name: 'a' },
      fluxNamespace: 'a',
      secretStore: { name: 'a' },
      sopsSecret: 'a',
      substituteFrom: [{ kind: 'Secret', name: 'a' }],
    },
  ]),
  made(gitops.RootApplication, [
    CLUSTER,
    'it',
    { repository, name: 'a', namespace: 'a', project: 'a', finalizer: true, dependsOn: [] },
  ]),
  made(gitops.AddonOperator, [
    CLUSTER,
    'it',
    { ...chart, chart: 'a', image: { repository: 'a', tag: 'a' }, certManager: OTHER },
  ]),
  made(
    gitops.AddonClaim,
    [
      CLUSTER,
      'it',
      {
        template: new Built((cluster) => new gitops.AddonTemplate(cluster, 'template', { addon: () => CHART })),
        cluster: { kubeconfigSecretName: 'a', namespace: 'a' },
      },
    ],
    { alsoTakes: /template as text|cluster\.\w+ misspelt/ },
  ),
  made(
    ClusterStack,
    [APP, 'it', { ...target, kubeconfigPath: 'a', kubeconfigContext: 'a', backend: 'consul', consul }],
    TERRAFORM,
  ),
  {
    name: 'TerraformTarget',
    args: [new Built((cluster) => TerraformStack.of(cluster)), 'it', { ...target, addressPrefix: 'a' }],
    make: (_, scope, id, props) => anAddon(new TerraformTarget(scope, id, props)),
    ...TERRAFORM,
  },
  made(TalosPlatformStack, [APP, 'it', { existing: ['metallb'], addresses, tls: true, talosVersion: '1.9', consul }], {
    ...TERRAFORM,
    alsoTakes: /consul.path as null/,
  }),
  made(
    YandexCloudStack,
    [
      APP,
      'it',
      {
        ...cloud,
        name: 'a',
        subnetCidrs: { 'ru-central1-a': '10.0.0.0/24' },
        apiPorts: [6443],
        management: { version: '1.32', nodes: 1, machine: { cores: 4 }, publicApi: false, allowFrom: addresses },
        jumpHost: { sshKeys: ['ssh-ed25519 AAAA me'], allowFrom: addresses },
        existing: { networkId: 'enp', securityGroupRules: true, serviceAccountIds: { provider: 'aje' } },
        allowDeletion: true,
        consul,
      },
    ],
    { ...TERRAFORM, alsoTakes: /management as a boolean|central1-a misspelt/ },
  ),
  method('YandexCloudStack.placement', aCloud, ['ru-central1-a'], TERRAFORM),
  method('YandexCloudStack.imageId', aCloud, ['node'], TERRAFORM),
  method(
    'YandexCloudStack.managementStack',
    aCloud,
    ['management', { consul, credentials: { exec: { command: 'a' } } }],
    TERRAFORM,
  ),
];
