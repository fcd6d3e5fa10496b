import { App, TerraformVariable } from 'cdktf';
import type { Construct } from 'constructs';
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import {
  Addon,
  ClusterAccess,
  Condition,
  GatewayApi,
  Longhorn,
  MetalLb,
  Principal,
  SecretRef,
  Traefik,
  YandexCluster,
} from '../../lib';
import { AddonOperatorTarget, ArgoCdTarget, GitOpsApp } from '../../lib/gitops';
import { ClusterStack } from '../../lib/terraform';
import { CHART, tempDir, type Loose } from '../support';
import { folderWith, keelson } from '../support/cli';

const KINDS = ['argocd', 'operator', 'terraform'] as const;

function output(kind: (typeof KINDS)[number], build: (cluster: Construct) => void): string {
  const outdir = join(tempDir(), 'out');
  if (kind === 'terraform') {
    const app = new App({ outdir });
    build(new ClusterStack(app, 'prod', { kubeconfigPath: '/kubeconfig' }).target);
    app.synth();
  } else {
    const app = new GitOpsApp({ outdir });
    build(new (kind === 'argocd' ? ArgoCdTarget : AddonOperatorTarget)(app, 'prod'));
    app.synth();
  }
  return outdir;
}

function diff(before: string, after: string): Loose {
  const { stdout, stderr } = keelson('.', ['diff', before, after, '--json']);
  if (stdout === '') throw new Error(stderr);
  return JSON.parse(stdout);
}

function model({ replicas = 2, login = true, groups = ['sre'] } = {}) {
  return (cluster: Construct) => {
    const metallb = new MetalLb(cluster, 'metallb', { addresses: ['192.0.2.0/28'] });
    const traefik = new Traefik(cluster, 'traefik', { address: metallb.reserve('192.0.2.10') });
    const web = new Addon(cluster, 'web', { ...CHART, values: { text: '${a} $${b} %{c}', gone: null } });
    web.addLayer('scale', { priority: 50, when: [Condition.addonReady(traefik)], values: { replicas } });
    const basicAuth = login ? SecretRef.named('users') : undefined;
    traefik.expose('web', {
      host: 'web.example.lan',
      service: { name: 'web', namespace: 'apps', port: 80 },
      basicAuth,
    });
    const to = [...groups.map((name) => Principal.group(name)), Principal.serviceAccount('apps', 'ci')];
    new ClusterAccess(cluster, 'access').grant('admins', { role: 'admin', to });
  };
}

test.each([
  ['HTTPRoute', false, ['HTTPRoute apps/web']],
  ['Ingress', false, ['HTTPRoute apps/web']],
  ['Ingress', true, []],
] as const)('an %s that becomes an HTTPRoute with login %s is called out as %j', (from, keeps, subjects) => {
  const routed = (kind, guarded) =>
    output('argocd', (cluster) => {
      GatewayApi.existing(cluster, 'gateway-api');
      const middlewares = guarded ? [{ allowList: ['192.0.2.0/24'] }] : [];
      const service = { name: 'web', namespace: 'apps', port: 80 };
      new Traefik(cluster, 'traefik', { gateway: true }).expose('web', {
        kind,
        host: 'a.example',
        service,
        middlewares,
      });
    });
  const { destructive } = diff(routed(from, true), routed('HTTPRoute', keeps));
  expect(destructive.filter(({ kind }) => kind === 'access').map(({ subject }) => subject)).toEqual(subjects);
});

describe.each(KINDS)('under %s', (kind) => {
  test('a changed value, a new subject and a removed login are found', () => {
    const changed = model({ replicas: 3, login: false, groups: ['sre', 'all'] });
    const { clusters, destructive } = diff(output(kind, model()), output(kind, changed));
    expect(clusters).toMatchObject([{ name: 'prod' }]);
    expect(clusters[0].addons).toMatchObject([{ name: 'web', values: [{ path: 'replicas', before: 2, after: 3 }] }]);
    expect(destructive.filter((each: Loose) => each.kind === 'access')).toMatchObject([
      { detail: 'Group all as ClusterRole admin' },
      { subject: 'Ingress apps/web', message: 'A login is removed' },
    ]);
  });

  test('a removed addon is said to be protected or not, and a moved one is called out', () => {
    const before = output(kind, (cluster) => {
      new Longhorn(cluster, 'longhorn');
      for (const name of ['api', 'web']) new Addon(cluster, name, CHART);
    });
    const after = output(kind, (cluster) => void new Addon(cluster, 'web', { ...CHART, namespace: 'shop' }));
    expect(diff(before, after).destructive).toMatchObject([
      { subject: 'api', message: expect.stringContaining('is not protected') },
      { subject: 'longhorn', message: expect.stringContaining('is protected') },
      { subject: 'web', kind: 'moved', detail: 'apps -> shop' },
      { subject: 'Namespace longhorn-system', kind: 'removed-data' },
    ]);
  });
});

test.each(['operator', 'terraform'] as const)('switching to %s changes only the installer', (kind) => {
  const same = model({ login: false });
  const { clusters, destructive } = diff(output('argocd', same), output(kind, same));
  const settings = [{ path: 'installer', before: 'argocd', after: kind }];
  const addons = ['metallb', 'traefik', 'web'].map((name) => ({ name, settings, values: [] }));
  expect(clusters).toMatchObject([{ addons, objects: [] }]);
  expect(destructive).toEqual([]);
});

test('equal names in two targets and in a remote cluster stay apart', () => {
  const fleet = (version: string) => {
    const app = new GitOpsApp({ outdir: join(tempDir(), 'out') });
    new Addon(new ArgoCdTarget(app, 'a'), 'web', { ...CHART, version });
    new Addon(new AddonOperatorTarget(app, 'b'), 'web', CHART);
    const repository = { url: 'https://git.example.com/fleet.git', path: 'clusters' };
    const edge = new ArgoCdTarget(app, 'c', { destination: 'edge', repository });
    new Addon(edge, 'web', { ...CHART, version });
    new MetalLb(edge, 'metallb', { addresses: [`192.0.2.${version[0]}/32`] });
    app.synth();
    return app.outdir;
  };
  const addons = [{ name: 'web', settings: [{ path: 'version', before: '1.0.0', after: '2.0.0' }] }];
  expect(diff(fleet('1.0.0'), fleet('2.0.0')).clusters).toMatchObject([
    { name: 'a', addons, objects: [] },
    { name: 'c.remote/edge', addons, objects: [{ kind: 'IPAddressPool' }] },
  ]);
});

test('a lone target that is renamed is compared with its old self, and called out', () => {
  const [before, after] = [output('argocd', model()), output('argocd', model())];
  expect(diff(join(before, 'prod'), after).different).toBe(false);
  renameSync(join(after, 'prod'), join(after, 'live'));
  expect(diff(before, after)).toMatchObject({
    clusters: [{ name: 'live', addons: [], objects: [] }],
    destructive: [{ kind: 'moved', subject: 'Target prod' }],
  });
});

test('a stack can come from standard input, and broken input is named', () => {
  const out = output('terraform', model());
  const input = readFileSync(join(out, 'stacks/prod/cdk.tf.json'));
  expect(keelson('.', ['diff', '-', out, '--check'], { input })).toMatchObject({
    status: 0,
    stdout: 'No differences.\n',
  });
  expect(keelson('.', ['diff', '-', out], { input: 'a: [' })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('(stdin):1'),
  });
  expect(keelson('.', ['diff', '-', '-']).status).toBe(2);
});

function object(apiVersion: string, kind: string, body: object, name = 'x'): Loose {
  return { apiVersion, kind, ...body, metadata: { name, ...(body as Loose).metadata } };
}

/** Hand-written: a folder for each kind. */
function folder(...objects: Loose[]): string {
  return folderWith(Object.fromEntries(objects.map((each, at) => [`${each.kind}/${at}.json`, JSON.stringify(each)])));
}

function byHand({ password = 'hunter2', off = 1, keep = true, secret = true }): string {
  const api = 'addons.in-cloud.io/v1alpha1';
  const labels = (layer: string) => ({ 'addons.in-cloud.io/values': layer });
  const selector = (name: string) => ({ name, matchLabels: labels(name) });
  const value = (name: string, values: string) =>
    object(api, 'AddonValue', { metadata: { labels: labels(name) }, spec: { values } }, name);
  const sourceRef = { apiVersion: 'v1', kind: 'Secret', name: 'x' };
  const spec = {
    ...{ chart: 'web', repoURL: CHART.repoUrl, version: '1.0.0', targetCluster: 'in-cluster', targetNamespace: 'web' },
    backend: { type: 'argocd', namespace: 'argocd' },
    valuesSelectors: [selector('base')],
    valuesSources: [{ name: 's', sourceRef, extract: [{ jsonPath: '.data.key', as: 'key', decode: 'base64' }] }],
  };
  const criteria = [{ jsonPath: '$.spec.chart', operator: 'Equal', value: 'other', keep }];
  return folder(
    object(api, 'Addon', { spec }),
    object(api, 'AddonPhase', { spec: { rules: [{ name: 'later', criteria, selector: selector('later') }] } }),
    value('base', 'password: {{ .Values.key | b64enc }}'),
    value('later', `size: ${off}`),
    ...(secret ? [object('v1', 'Secret', { stringData: { key: password } })] : []),
  );
}

test('a change to a Secret is reported, there and in the values, and shown in neither', () => {
  const result = diff(byHand({}), byHand({ password: 'swordfish' }));
  expect(result.clusters).toMatchObject([
    { addons: [{ values: [{ path: 'password' }] }], objects: [{ changes: [{ path: 'data.key' }] }] },
  ]);
  for (const text of ['hunter2', 'swordfish'])
    expect(JSON.stringify(result)).not.toMatch(new RegExp(`${text}|${btoa(text)}`));
});

test('a layer that is off is compared, also without the Secret that its addon reads', () => {
  const { clusters, destructive, warnings } = diff(
    byHand({ secret: false }),
    byHand({ secret: false, off: 2, keep: false }),
  );
  const offLayers = [{ name: 'later', values: [{ path: 'size', before: 1, after: 2 }] }];
  expect(clusters[0].addons).toMatchObject([{ values: [], offLayers }]);
  expect(destructive).toMatchObject([{ kind: 'immutable', detail: 'criteria[0].keep of the rule later' }]);
  expect(warnings).toEqual([]);
});

test('the three ways to give an Application its values are compared as values', () => {
  const application = (tool: object) =>
    folder(object('argoproj.io/v1alpha1', 'Application', { spec: { source: { chart: 'web', ...tool } } }));
  const text = application({ helm: { values: 'a: 1' } });
  expect(diff(text, application({ helm: { valuesObject: { a: 1 } } })).different).toBe(false);
  const plugin = application({ plugin: { env: [{ name: 'HELM_VALUES', value: btoa('a: 2') }] } });
  expect(diff(text, plugin).clusters[0].addons[0].values).toEqual([{ path: 'a', before: 1, after: 2 }]);
});

const rule = (...verbs: string[]) => ({ apiGroups: [''], resources: ['pods'], verbs });
const machines = (name: string) => ({ spec: { template: { spec: { infrastructureRef: { name } } } } });
const kubeadm = (clusterConfiguration?: object) => ({ spec: { kubeadmConfigSpec: { clusterConfiguration } } });
const tke = (...ids: string[]) => ({
  metadata: { annotations: { 'tke-auth/binding': 'true' } },
  data: { roleName: 'view', users: JSON.stringify({ users: ids.map((value) => ({ type: 'subAccountId', value })) }) },
});

test.each([
  ['MachineDeployment', machines('a'), machines('b'), ['rollout']],
  ['MachineDeployment', { spec: { replicas: 1 } }, { spec: { replicas: 2 } }, []],
  ['KubeadmControlPlane', { spec: { version: 'v1.30.0' } }, { spec: { version: 'v1.31.0' } }, ['rollout']],
  [
    'KubeadmControlPlane',
    { spec: { version: 'v1.30.9' } },
    { spec: { version: 'v1.32.0' } },
    ['rollout', 'upgrade-path'],
  ],
  [
    'KubeadmControlPlane',
    { spec: { version: 'v1.31.0' } },
    { spec: { version: 'v1.30.9' } },
    ['rollout', 'upgrade-path'],
  ],
  ['KubeadmControlPlane', kubeadm(), kubeadm({}), []],
  ['KubeadmControlPlane', kubeadm({}), kubeadm(), ['immutable']],
  ['KubeadmControlPlane', kubeadm({ apiServer: { certSANs: ['a'] } }), kubeadm({}), ['rollout']],
  ['KubeadmControlPlane', kubeadm({}), kubeadm({ networking: { dnsDomain: 'a' } }), ['rollout', 'immutable']],
  ['KubeadmControlPlane', kubeadm({}), kubeadm({ etcd: { external: { endpoints: [] } } }), ['rollout', 'immutable']],
  ['YandexCluster', { spec: {} }, { spec: { controlPlaneEndpoint: { port: 1 } } }, []],
  ['YandexCluster', { spec: { controlPlaneEndpoint: { port: 1 } } }, { spec: {} }, ['immutable']],
  ['YandexCluster', { spec: { folderID: 'a' } }, { spec: { folderID: 'b' } }, ['moved']],
  ['Cluster', { spec: { controlPlaneRef: { name: 'a' } } }, { spec: {} }, ['immutable']],
  ['HelmChartProxy', { spec: {} }, { spec: { reconcileStrategy: 'InstallOnce' } }, ['immutable']],
  ['ClusterResourceSet', { spec: {} }, { spec: { strategy: 'Reconcile' } }, ['immutable']],
  ['ClusterResourceSet', { spec: {} }, { spec: { strategy: 'ApplyOnce' } }, []],
  ['Secret', {}, { type: 'kubernetes.io/tls' }, ['immutable']],
  ['ClusterRole', { rules: [rule('get')] }, { rules: [rule('get', 'delete')] }, ['access']],
  ['ClusterRole', { rules: [rule('get'), rule('list')] }, { rules: [rule('list', 'get')] }, []],
  ['ConfigMap', tke('1'), tke('1', '2'), ['access']],
  ['ConfigMap', tke('1', '2'), tke('1'), []],
])('%s: %j to %j is %j', (kind, before, after, kinds) => {
  const api = kind === 'ClusterRole' ? 'rbac.authorization.k8s.io/v1' : 'v1';
  const result = diff(folder(object(api, kind, before)), folder(object(api, kind, after)));
  expect([result.different, result.destructive.map((each: Loose) => each.kind)]).toEqual([true, kinds]);
});

test('under Terraform, a template whose name holds a token is compared like any other', () => {
  const withCores = (cores: number) =>
    output('terraform', (target) => {
      const imageId = new TerraformVariable(target, 'image', {}).stringValue;
      const subnet = { id: 'e9b', zone: 'ru-central1-a' };
      const props = { folderId: 'b1g', networkId: 'enp', subnet, imageId, version: 'v1.31.4' };
      new YandexCluster(target, 'shop', props).addWorkerPool('a', { machine: { cores } });
    });
  expect(diff(withCores(2), withCores(2)).different).toBe(false);
  expect(diff(withCores(2), withCores(4)).destructive).toMatchObject([{ kind: 'rollout' }]);
});

test('the exit code is 1 only where a flag asks for it', () => {
  const [none, claim] = [folder(), folder(object('v1', 'PersistentVolumeClaim', {}))];
  const statuses = (before: string, after: string) =>
    [[], ['--check'], ['--fail-on-destructive']].map((flags) => keelson('.', ['diff', before, after, ...flags]).status);
  expect(statuses(none, claim)).toEqual([0, 1, 0]);
  expect(statuses(claim, none)).toEqual([0, 1, 1]);
});

test('Markdown keeps text as text, and fits in a comment', () => {
  const data = Object.fromEntries(Array.from({ length: 3000 }, (_, at) => [`key${at}`, '\n```\n<b>'.repeat(9)]));
  const before = folder(object('v1', 'ConfigMap', {}), object('v1', 'Namespace', {}, '`@all\n\x1b# x'));
  const { stdout } = keelson('.', ['diff', before, folder(object('v1', 'ConfigMap', { data })), '--markdown']);
  expect(stdout).toContain('- `` Namespace `@all\\u000a\\u001b# x ``: It is removed');
  expect(stdout.match(/^ *```.*/gm)).toEqual(['```diff', '```']);
  expect(stdout).toMatch(/\d+ more lines do not fit/);
  expect(stdout.length).toBeLessThan(65_536);
});

test('a renamed addon that keeps its release is deleted by Argo CD, and not by Terraform', () => {
  const named = (id: string) => (cluster: Construct) => void new Addon(cluster, id, { ...CHART, releaseName: 'web' });
  const dangers = (kind: 'argocd' | 'terraform') =>
    diff(output(kind, named('web')), output(kind, named('shop'))).destructive;
  expect([dangers('argocd'), dangers('terraform')]).toMatchObject([[{ kind: 'removed-addon' }], []]);
});

test('a remote grant that is removed destroys no data, though its Application goes with it', () => {
  const granting = (to: Principal[]) => {
    const app = new GitOpsApp({ outdir: join(tempDir(), 'out') });
    const repository = { url: 'https://git.example.com/fleet.git', path: '.' };
    const edge = new ArgoCdTarget(app, 'edge', { destination: 'edge', repository });
    new Addon(edge, 'web', CHART);
    new ClusterAccess(edge, 'access').grant('staff', { role: 'view', to });
    app.synth();
    return app.outdir;
  };
  expect(diff(granting([Principal.group('staff')]), granting([]))).toMatchObject({ different: true, destructive: [] });
});
