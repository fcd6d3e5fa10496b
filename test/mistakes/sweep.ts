import { TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import * as k from '../../lib';
import * as gitops from '../../lib/gitops';
import { ClusterStack, TerraformTarget } from '../../lib/terraform';
import { isMap } from '../../lib/values/json';
import { TalosPlatformStack } from '../../stacks';
import { CHART } from '../support';
import type { TargetKind } from './mistake';

/** A correct call, to be spoilt in every way. */
interface Call {
  readonly name: string;
  readonly args: unknown[];
  call(cluster: Construct, args: never[], app: Construct): unknown;
  readonly under?: TargetKind;
}

const WRONG = [undefined, null, 7, true, 'text', '', [], [null], {}, { other: 1 }, () => 1];

/** The value with one part of it, at any depth, missing, of another type or misspelt. */
export function* variants(value: unknown, at = 'arguments'): Generator<[what: string, value: unknown]> {
  if (!Array.isArray(value) && !isMap(value)) return;
  for (const [key, item] of Object.entries(value)) {
    const put = (other: unknown) => Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: other });
    for (const wrong of WRONG) yield [`${at}.${key} = ${JSON.stringify(wrong)}`, put(wrong)];
    if (isMap(value)) yield [`${at}.${key} misspelt`, { ...put(undefined), [`${key}x`]: item }];
    for (const [what, inner] of variants(item, `${at}.${key}`)) yield [what, put(inner)];
  }
}

type Callable = (...args: never[]) => unknown;

function made(type: new (...args: never[]) => unknown, props: object, under?: TargetKind): Call {
  return { name: `new ${type.name}`, args: ['it', props], under, call: (c, args) => new type(c as never, ...args) };
}

function inApp(type: new (...args: never[]) => unknown, props: object, under?: TargetKind): Call {
  return { ...made(type, props, under), call: (_, args, app) => new type(app as never, ...args) };
}

function method(name: string, args: unknown[], on: (cluster: Construct) => object, under?: TargetKind): Call {
  const call = (cluster: Construct, given: never[]) => {
    const self = on(cluster);
    return (Reflect.get(self, name.split('.')[1]!) as Callable).apply(self, given);
  };
  return { name, args, under, call };
}

function existing(type: { name: string; existing: Callable }, props: object): Call {
  return { name: `${type.name}.existing`, args: ['it', props], call: (c, args) => type.existing(c as never, ...args) };
}

function condition(name: keyof typeof k.Condition, args: unknown[]): Call {
  const call = (cluster: Construct, given: never[]) =>
    new k.Addon(cluster, 'it', { ...CHART, waitFor: [(k.Condition[name] as Callable)(...given) as k.Condition] });
  return { name: `Condition.${name}`, args, under: 'operator', call };
}

function reference(name: 'field' | 'variable', args: unknown[]): Call {
  const call = (cluster: Construct, given: never[]) =>
    new k.Addon(cluster, 'it', {
      ...CHART,
      variables: { a: 'b' },
      values: { a: (k.ValueRef[name] as Callable)(...given) },
    });
  return { name: `ValueRef.${name}`, args, under: 'operator', call };
}

function principal(name: 'user' | 'group' | 'serviceAccount', args: unknown[]): Call {
  const call = (cluster: Construct, given: never[]) =>
    new k.ClusterAccess(cluster, 'it').grant('a', {
      role: 'view',
      to: [(k.Principal[name] as Callable)(...given) as k.Principal],
    });
  return { name: `Principal.${name}`, args, call };
}

/** Adds the props that are constructs, which exist only once there is a target. */
function withProps(props: unknown, more: object): never {
  return (isMap(props) ? { ...more, ...props } : props) as never;
}

const cloud = {
  folderId: 'b1gexample',
  networkId: 'enpexample',
  imageId: 'fd8example',
  version: 'v1.31.4',
  subnet: { id: 'e9bexample', zone: 'ru-central1-a' },
};
const secret = k.SecretRef.named('a');
const labels = { a: 'b' };
const metadata = { labels, annotations: labels };
const ref = { apiVersion: 'v1', kind: 'ConfigMap', name: 'a', namespace: 'a' };
const addresses = ['192.0.2.0/28'];
const repository = { url: 'https://git.example.com/a.git', path: 'a', revision: 'main' };
const delivery = {
  project: 'a',
  finalizer: true,
  syncPolicy: { automated: { prune: true }, syncOptions: ['A=b'], managedNamespaceMetadata: metadata },
  ignoreDifferences: [{ group: '', kind: 'A', jsonPointers: ['/a'] }],
};
const chart = { name: 'a', releaseName: 'a', namespace: 'a', repoUrl: CHART.repoUrl, values: { a: 1 }, dependsOn: [] };
const target = { existingNamespaces: ['a'], allowNamespaceDeletion: true, stateFile: 'a.json', skipChecks: ['zone'] };
const hub = { ...target, ...delivery, chartMirror: CHART.repoUrl, destination: 'a', argoCdNamespace: 'a', repository };
const route = { host: 'a.example.com', basicAuth: secret, tls: { secretName: 'a' }, dependsOn: [] };
const consul = { path: 'a', address: '127.0.0.1:8500', scheme: 'http', gzip: true, caFile: '/a' };
const traefikValues = {
  service: { annotations: labels, spec: { type: 'LoadBalancer' } },
  ingressClass: { name: 'a' },
  providers: { kubernetesCRD: { safeNaming: true } },
  ports: { websecure: { exposedPort: 443 } },
  extraObjects: [{ kind: 'A' }],
};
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

export const CALLS: Call[] = [
  made(k.Addon, addon, 'operator'),
  made(k.Addon, { ...CHART, namespaceLabels: labels, values: { a: [1] } }, 'terraform'),
  made(k.ManagedSecret, { name: 'a', namespace: 'a', type: 'Opaque', data: { a: secret }, ...metadata }, 'terraform'),
  made(k.MetalLb, { ...chart, ...delivery, version: '0.16.1', addresses }),
  made(k.Traefik, { ...chart, version: '41.3.0', address: undefined, values: traefikValues }),
  made(k.Longhorn, { ...chart, allowDeletion: true, talosVersion: '1.10', diskSelector: 'a', values: longhornValues }),
  made(gitops.ArgoCd, chart),
  made(gitops.RootApplication, { repository, name: 'a', namespace: 'a', project: 'a', finalizer: true, dependsOn: [] }),
  existing(k.Addon, { name: 'a' }),
  existing(k.MetalLb, { namespace: 'a', addresses, version: '0.14.0' }),
  existing(k.Longhorn, { namespace: 'a' }),
  inApp(gitops.ArgoCdTarget, { ...hub, secretStore: { name: 'a', kind: 'SecretStore', refreshInterval: '1h' } }),
  inApp(gitops.AddonOperatorTarget, hub),
  inApp(
    ClusterStack,
    { ...target, kubeconfigPath: 'a', kubeconfigContext: 'a', backend: 'consul', consul },
    'terraform',
  ),
  inApp(TalosPlatformStack, { existing: ['metallb'], addresses, tls: true, talosVersion: '1.9', consul }, 'terraform'),
  {
    ...made(TerraformTarget, { ...target, addressPrefix: 'a', helmProvider: undefined }, 'terraform'),
    call: (cluster, [id, props]) => anAddon(new TerraformTarget(TerraformStack.of(cluster), id!, props)),
  },
  { name: 'new GitOpsApp', args: [{ outdir: 'a', resolvers: [] }], call: (_, [props]) => new gitops.GitOpsApp(props) },
  method('addon.addLayer', ['a', { values: { a: 1 }, priority: 1, when: undefined, installer: 'argocd' }], anAddon),
  method('addon.addLayer', ['a', { template: 'a: 1', rule: 'a', file: undefined, layer: undefined }], anAddon),
  method('addon.addLayer', ['a', { select: { 'addons.in-cloud.io/a': 'b' } }], anAddon, 'operator'),
  method('metallb.addPool', ['a', { addresses: ['::1/128'], interfaces: ['a'], nodeSelector: labels }], aMetalLb),
  method('metallb.reserve', ['192.0.2.5'], aMetalLb, 'terraform'),
  method(
    'traefik.expose',
    ['a', { ...route, service: { name: 'a', namespace: 'a', port: 80 } }],
    (cluster) => new k.Traefik(cluster, 'it'),
    'terraform',
  ),
  {
    name: 'longhorn.exposeDashboard',
    args: [{ ...route, name: 'a' }],
    call: (cluster, [props]) => new k.Longhorn(cluster, 'it').exposeDashboard(new k.Traefik(cluster, 't'), props!),
  },
  {
    name: 'new ValueLayer',
    args: ['shared', { values: { a: 1 } }],
    call: (cluster, [id, props]) => anAddon(cluster).addLayer('a', { layer: new k.ValueLayer(cluster, id!, props!) }),
  },
  {
    name: 'SecretRef.named',
    args: ['a', { key: 'a', property: 'a' }],
    call: (c, [name, at]) =>
      new k.ManagedSecret(c, 'it', { namespace: 'a', data: { a: k.SecretRef.named(name!, at) } }),
    under: 'terraform',
  },
  {
    ...made(gitops.AddonOperator, { ...chart, chart: 'a', image: { repository: 'a', tag: 'a' } }),
    call: (cluster, [id, props]) =>
      new gitops.AddonOperator(cluster, id!, withProps(props, { certManager: new k.Addon(cluster, 'cm', CHART) })),
  },
  made(gitops.AddonTemplate, { name: 'a', addon: () => CHART }),
  {
    ...made(gitops.AddonClaim, { cluster: { kubeconfigSecretName: 'a', namespace: 'a' }, variables: labels }),
    call: (cluster, [id, props]) => {
      const template = new gitops.AddonTemplate(cluster, 'template', { addon: () => CHART });
      return new gitops.AddonClaim(cluster, id!, withProps(props, { template }));
    },
  },
  made(k.YandexCluster, { ...cloud, controlPlane: { replicas: 3 } }),
  made(k.YandexProviderCredentials, { key: secret }),
  method('yandex.addWorkerPool', ['a', { replicas: 1 }], (cluster) => new k.YandexCluster(cluster, 'it', cloud)),
  made(k.TkeAuthController, {
    image: 'registry.example.com/a:1',
    region: 'ap-seoul',
    clusterId: 'cls-one',
    credentials: { secretId: secret, secretKey: secret },
  }),
  existing(k.TkeAuthController, { namespace: 'a' }),
  made(k.ClusterAccess, { controller: undefined }),
  method('access.grant', ['a', { role: 'view', to: [k.Principal.user('a')] }], (c) => new k.ClusterAccess(c, 'it')),
  principal('user', ['a']),
  principal('group', ['a']),
  principal('serviceAccount', ['a', 'a']),
  condition('crdExists', ['as.example.com', { keep: false }]),
  condition('objectExists', [ref, { keep: false }]),
  condition('fieldEquals', [ref, '$.data.a', 'a', { keep: false }]),
  condition('field', [ref, '$.data.a', 'In', ['a'], { keep: false }]),
  reference('field', [ref, '.data.a', { decode: 'base64' }]),
  reference('variable', ['a']),
];
