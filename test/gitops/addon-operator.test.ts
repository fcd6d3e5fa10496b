import type { Construct } from 'constructs';
import { Addon } from '../../lib';
import { AddonOperator, AddonOperatorTarget, GitOpsApp } from '../../lib/gitops';
import { CHART, errors, messages, synth, terraform, type Loose } from '../support';

const image = { repository: 'registry.example.com:5000/addon-operator', tag: 'v0.0.6' };
const PACKAGED = { chart: 'addon-operator', repoUrl: 'https://charts.example.com' };

function install(cluster: Construct, props: Loose = {}): void {
  const certManager = new Addon(cluster, 'cert-manager', CHART);
  new AddonOperator(cluster, 'operator', { image, certManager, ...props });
}

test("installs the chart from Git with the user's image, after cert-manager and the current CRDs", () => {
  const { find, values, wave } = synth(install);
  expect(find('Application', 'operator').spec.source).toMatchObject({ path: 'dist/chart', targetRevision: 'v0.0.6' });
  expect(values('operator')).toEqual({ manager: { image } });
  const waves = ['cert-manager', 'operator-crds', 'operator'].map((name) => wave('Application', name));
  expect(waves).toEqual([0, 1, 2]);
});

test("keeps the chart's outdated CRDs from replacing the current ones, and never deletes those", () => {
  const { find } = synth((cluster) => install(cluster, { syncPolicy: { automated: { prune: true } } }));
  expect(find('Application', 'operator').spec).toMatchObject({
    syncPolicy: { syncOptions: expect.arrayContaining(['RespectIgnoreDifferences=true']) },
    ignoreDifferences: [{ kind: 'CustomResourceDefinition', jsonPointers: expect.arrayContaining(['/spec']) }],
  });
  const crds = find('Application', 'operator-crds');
  expect(crds.spec.source).toMatchObject({ path: 'config/crd/bases', targetRevision: 'v0.0.6' });
  expect(crds.spec.syncPolicy.automated).toEqual({ selfHeal: true });
  expect(crds.metadata.finalizers).toBeUndefined();
});

test('under Terraform it needs a packaged chart', () => {
  expect(() => terraform((cluster) => install(cluster))).toThrow('from a Git `path`');
  const releases = terraform((cluster) => install(cluster, PACKAGED)).resource.helm_release;
  expect(Object.keys(releases).filter((name) => !name.startsWith('keelson__'))).toEqual(['cert-manager', 'operator']);
  expect(releases.operator).toMatchObject({ chart: 'addon-operator', repository: PACKAGED.repoUrl, version: '0.2.0' });
});

test.each([
  [undefined, [expect.stringContaining('install itself')]],
  ['edge', []],
])('under the operator it can go only to another cluster (destination %s)', (destination, expected) => {
  const target = new AddonOperatorTarget(new GitOpsApp(), 'prod', {
    destination,
    repository: { url: 'https://git.example.com/fleet.git', path: 'dist' },
  });
  install(target);
  expect(messages(target, 'error')).toEqual(expected);
});

test.each([
  [{ image: undefined }, '`image` is missing'],
  [{ image: { ...image, repository: 'example.com/operator:v1' } }, 'without its tag'],
  [{ certManager: undefined }, '`certManager` is missing'],
  [{ chart: 'addon-operator' }, 'no `repoUrl`'],
])('refuses %j', (props, message) => {
  expect(errors((cluster) => install(cluster, props))).toEqual([expect.stringContaining(message)]);
});
