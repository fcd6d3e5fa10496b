import { App } from 'cdktf';
import type { Construct } from 'constructs';
import { Addon } from '../../lib';
import { ArgoCdTarget, GitOpsApp } from '../../lib/gitops';
import { ClusterStack } from '../../lib/terraform';
import { CHART, errors, synth, tempDir } from '../support';
import * as m from '../support/manifests';

test('an object that several clusters have is judged by the version and the namespaces of each', () => {
  const app = new GitOpsApp();
  const web = m.deployment('shop/web', { hostNetwork: true, resources: { limits: { cpu: '1' } } });
  const cluster = (id: string, kubernetesVersion: string, level: string) => {
    const target = new ArgoCdTarget(app, id, { kubernetesVersion });
    const labels = { 'pod-security.kubernetes.io/enforce': level };
    m.add(target, m.manifest('v1', 'Namespace', 'shop', { metadata: { labels } }));
    m.add(target, web);
    return target;
  };
  const first = cluster('first', '1.34', 'privileged');
  cluster('same', '1.34', 'privileged');
  cluster('strict', '1.34', 'baseline');
  cluster('old', '1.31', 'privileged');
  cluster('also-old', '1.31', 'privileged');
  expect(first.findings().map(({ path, check }) => `${path} ${check}`)).toEqual([
    'strict/Deployment-web pod-security',
    'old/Deployment-web unknown-field',
    'also-old/Deployment-web unknown-field',
  ]);
});

const errorsOf = (...objects: object[]) => errors((cluster) => objects.forEach((object) => m.add(cluster, object)));
const withOptions = (options: string, object: object) =>
  m.annotate(object, { 'argocd.argoproj.io/sync-options': options });

test('an object that Argo CD applies as a patch may lack fields, and may not have wrong ones', () => {
  const patch = (spec: object) =>
    withOptions(
      'ServerSideApply=true,Validate=false',
      m.manifest('apps/v1', 'Deployment', 'kube-system/coredns', { spec }),
    );
  expect(errorsOf(patch({ replicas: 3 }))).toEqual([]);
  expect(errorsOf(patch({ replicas: '3', pasued: true }))).toHaveLength(2);
});

test("a Secret's data may hold another tool's placeholders", () => {
  const secret = m.manifest('v1', 'Secret', 'shop/login', { data: { password: '<path:secret/data/shop#password>' } });
  expect(errors((cluster) => m.add(cluster, secret), { skipChecks: ['literal-secret'] })).toEqual([]);
});

test.each([
  ['network.k8s.io/v1', 'NetworkPolicy', 1],
  ['rbac.authorization.io/v1', 'Role', 1],
  ['scheduler.k8s.io/v1', 'PriorityClass', 1],
  ['networking.istio.io/v1', 'Ingress', 0],
  ['apps.kruise.io/v1', 'StatefulSet', 0],
])('%s is a slip for the group of %s, or a group of its own', (apiVersion, kind, count) => {
  expect(errorsOf(m.manifest(apiVersion, kind, 'shop/web'))).toHaveLength(count);
});

test('a part of a value that has become a key is not quoted', () => {
  const found = errorsOf(m.deployment('shop/web', { container: { env: [{ name: 'A', 'value:CANARY': 1 }] } }));
  expect(found).toEqual([expect.stringContaining('env[0]` has a field that is not known')]);
  expect(found.join()).not.toContain('CANARY');
});

test('a misspelt field is one error, also under Pod Security and under Terraform', () => {
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  const pod = m.deployment('shop/web', { securitycontext: {} });
  expect(errorsOf(m.manifest('v1', 'Namespace', 'shop', { metadata: { labels } }), pod)).toHaveLength(1);
  const { target } = new ClusterStack(new App({ outdir: tempDir() }), 'prod', { kubeconfigPath: '/kubeconfig' });
  m.add(target, m.manifest('v1', 'ConfigMap', 'shop/pages', { date: { a: 'b' } }));
  expect(target.findings().map(({ check }) => check)).toEqual(['unknown-field']);
});

describe('a large object', () => {
  const widget = (text: string) => m.manifest('example.com/v1', 'Widget', 'shop/one', { spec: { text } });
  const addon = (text: string) => (cluster: Construct) => new Addon(cluster, 'one', { ...CHART, values: { text } });
  const isServerSide = (kind: string, build: (cluster: Construct) => unknown) =>
    /ServerSideApply=true/.test(synth(build).find(kind, 'one').metadata.annotations['argocd.argoproj.io/sync-options']);

  test("is applied server-side, if Go's JSON of it may not fit in an annotation", () => {
    const texts = ['x'.repeat(100_000), '<b>x'.repeat(25_000), 'x'.repeat(300_000)];
    expect(texts.map((text) => isServerSide('Widget', (cluster) => m.add(cluster, widget(text))))).toEqual([
      false,
      true,
      true,
    ]);
    expect(texts.map((text) => isServerSide('Application', addon(text)))).toEqual([false, true, true]);
  });

  test('is an error if etcd cannot store it', () => {
    const tooLarge = [expect.stringContaining('etcd stores no object of more than 1.5 MiB')];
    expect(errorsOf(widget('x'.repeat(1_600_000)))).toEqual(tooLarge);
    expect(errors(addon('x'.repeat(1_600_000)))).toEqual(tooLarge);
  });
});
