import type { Construct } from 'constructs';
import { CertManager, SecretRef, YandexCluster, YandexProvider, type YandexProviderProps } from '../../lib';
import { errors, outputOf, synth, terraform, underOperator, type Loose } from '../support';

const key = SecretRef.named('key');
const PARTS = ['capi', 'capi-kubeadm-bootstrap', 'capi-kubeadm-control-plane', 'caaph', 'capy'];
const STORE = { secretStore: { name: 'vault' } };
const SHOP = {
  folderId: 'b1g',
  networkId: 'enp',
  imageId: 'fd8',
  version: 'v1.31.4',
  subnet: { id: 'e9b', zone: 'ru-central1-a' },
};

const provider =
  (props: Partial<YandexProviderProps> = {}) =>
  (scope: Construct) =>
    new YandexProvider(scope, 'capi', { key, ...props });

function both(scope: Construct): void {
  new YandexCluster(scope, 'shop', SHOP).addWorkerPool('general');
  provider()(scope);
}

test.each([
  ['Argo CD', () => synth(both, STORE), 'Application'],
  ['the addon operator', () => outputOf(underOperator(both, STORE)), 'Addon'],
])('under %s, cert-manager comes first, and a cluster last in one wave', (_, build, chartKind) => {
  const { wave, objects, warnings } = build();
  const waves = PARTS.map((name) => wave('Application', name));
  expect(Math.min(...waves)).toBeGreaterThan(wave(chartKind, 'cert-manager'));
  expect(wave('Application', 'capy')).toBeGreaterThan(wave('ExternalSecret', 'yc-sa-key'));
  for (const { kind, metadata } of objects.filter(({ apiVersion }) => apiVersion.includes('cluster.x-k8s.io')))
    expect(wave(kind, metadata.name)).toBeGreaterThan(Math.max(...waves));
  expect(wave('MachineDeployment', 'shop-general')).toBe(wave('Cluster', 'shop'));
  expect(wave('HelmChartProxy', 'shop-cni')).toBe(wave('Cluster', 'shop'));
  expect(warnings).toEqual([]);
});

test('it uses the cert-manager that the target has', () => {
  const names = (before: (scope: Construct) => unknown) =>
    synth((scope) => (before(scope), provider()(scope)))
      .objects.filter(({ spec }) => spec?.source?.chart)
      .map(({ metadata }) => metadata.name);
  expect(names((scope) => new CertManager(scope, 'certificates'))).toEqual(['certificates']);
  expect(names((scope) => CertManager.existing(scope, 'theirs'))).toEqual([]);
  expect(errors((scope) => (provider()(scope), new CertManager(scope, 'late')))).toEqual([
    expect.stringContaining('unless the target has one by then'),
  ]);
});

test('it is protected, since its CRDs hold every cluster', () => {
  const guards = (allowDeletion: boolean) => {
    const { metadata } = synth(provider({ allowDeletion })).find('Application', 'capi');
    return [metadata.finalizers?.length, metadata.annotations['argocd.argoproj.io/sync-options']];
  };
  expect(guards(false)).toEqual([undefined, 'Prune=false,Delete=false']);
  expect(guards(true)).toEqual([1, undefined]);
  expect(errors((scope) => (provider({ allowDeletion: true })(scope), new YandexCluster(scope, 'shop', SHOP)))).toEqual(
    [expect.stringMatching(/^prod\/shop: it is protected, but prod\/capi may be deleted/)],
  );
});

test.each([
  ['localhost:5000/capy:v1', 'controller=localhost:5000/capy:v1'],
  ['localhost:5000/capy@sha256:0a', 'controller=localhost:5000/capy@sha256:0a'],
])('mirrors replace every address, with the image %s', (image, expected) => {
  const url = 'https://git.example.com/mirror.git';
  const repoUrls = { clusterApi: url, helm: url, yandex: url };
  const { find } = synth(provider({ image, imageRegistry: 'mirror.example.com/k8s', repoUrls }));
  const sources: Loose[] = PARTS.map((name) => find('Application', name).spec.source);
  expect(new Set(sources.map(({ repoURL }) => repoURL))).toEqual(new Set([url]));
  const images: string[] = sources.flatMap(({ kustomize }) => kustomize.images);
  expect(images.filter((each) => !each.includes('=mirror.example.com/k8s/'))).toEqual([expected]);
});

test('it warns of a management cluster that Cluster API does not support', () => {
  expect(synth(provider(), { ...STORE, kubernetesVersion: '1.33' }).warnings).toEqual([]);
  expect(synth(provider(), { ...STORE, kubernetesVersion: '1.34' }).warnings).toEqual([
    expect.stringContaining('Kubernetes 1.34 in a management cluster'),
  ]);
});

test('under Terraform it asks for the lock', () => {
  expect(() => terraform(provider())).toThrow('Run `keelson lock`');
});
