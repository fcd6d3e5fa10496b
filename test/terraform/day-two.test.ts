import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { App, TerraformStack, Testing } from 'cdktf';
import { Construct } from 'constructs';
import { Addon, dependsOn } from '../../lib';
import { TerraformTarget } from '../../lib/terraform';
import { CHART, messages, tempDir, terraform, type Loose } from '../support';
import { addObject } from '../support/objects';

const object = (
  scope: Construct,
  apiVersion: string,
  kind: string,
  name: string,
  { metadata, ...content }: Loose = {},
) => addObject(scope, apiVersion, kind, name, { metadata: { namespace: 'apps', ...metadata }, ...content });

function warnings(build: (cluster: Construct) => unknown): string[] {
  let found: string[] = [];
  terraform((cluster, stack) => {
    build(cluster);
    found = messages(stack.target, 'warning');
  });
  return found;
}

test.each([
  ['follow any addon that could define them', false],
  ['depend on a construct of many addons', true],
])('the output grows in proportion where custom resources %s', (_, declared) => {
  const bytes = (size: number) =>
    JSON.stringify(
      terraform((cluster) => {
        const [addons, widgets] = [new Construct(cluster, 'addons'), new Construct(cluster, 'widgets')];
        for (let index = 0; index < size; index++) new Addon(addons, `addon-${index}`, CHART);
        for (let index = 0; index < 3 * size; index++) object(widgets, 'example.com/v1', 'Widget', `widget-${index}`);
        if (declared) dependsOn(widgets, addons);
      }),
    ).length;
  expect(bytes(160) / bytes(40)).toBeLessThan(4.1);
});

test("warns of the metadata that Helm overwrites, and not on a typed resource or where it is Helm's own", () => {
  const managedBy = (value: string) => ({ metadata: { labels: { 'app.kubernetes.io/managed-by': value } } });
  expect(
    warnings((cluster) => {
      object(cluster, 'v1', 'Service', 'own', managedBy('platform-team'));
      object(cluster, 'v1', 'Service', 'helm', managedBy('Helm'));
      object(cluster, 'v1', 'ConfigMap', 'typed', managedBy('platform-team'));
      object(cluster, 'v1', 'Service', 'copied', { metadata: { annotations: { 'meta.helm.sh/release-name': 'old' } } });
    }),
  ).toEqual([
    expect.stringContaining('Service apps/own is applied through Helm, which overwrites app.kubernetes.io/managed-by'),
    expect.stringContaining('Service apps/copied is applied through Helm, which overwrites meta.helm.sh/release-name'),
  ]);
});

test.each([
  ['Deployment', { minReadySeconds: 20 }, 'minReadySeconds'],
  ['StatefulSet', { minReadySeconds: 20 }, 'minReadySeconds'],
  ['Deployment', { replicas: 2, strategy: { rollingUpdate: { maxUnavailable: 2 } } }, 'maxUnavailable'],
  ['DaemonSet', { updateStrategy: { rollingUpdate: { maxUnavailable: '100%' } } }, 'maxUnavailable'],
  ['StatefulSet', { updateStrategy: { type: 'OnDelete' } }, 'OnDelete'],
])('warns that Helm does not wait for a %s with %j, if anything depends on it', (kind, spec, word) => {
  const workload = (cluster: Construct) => object(cluster, 'apps/v1', kind, 'database', { spec });
  expect(warnings(workload)).toEqual([]);
  expect(warnings((cluster) => new Addon(cluster, 'web', { ...CHART, dependsOn: [workload(cluster)] }))).toEqual([
    expect.stringContaining(word),
  ]);
});

test('waits for a Job that something depends on, and does not run one again that removes itself', () => {
  const { helm_release: releases } = terraform((cluster) => {
    new Addon(cluster, 'web', { ...CHART, dependsOn: [object(cluster, 'batch/v1', 'Job', 'migrate')] });
    object(cluster, 'batch/v1', 'Job', 'once', { spec: { ttlSecondsAfterFinished: 60 } });
  }).resource;
  expect(releases.job_apps_migrate).toMatchObject({ wait: true, wait_for_jobs: true, set: [{ name: 'stamp' }] });
  expect([releases.job_apps_once.wait, releases.job_apps_once.set]).toEqual([false, undefined]);
});

test('reads nothing with `readCluster: false`, or in a stack without a Kubernetes provider', () => {
  const model = (cluster: Construct) => [
    new Addon(cluster, 'web', CHART),
    object(cluster, 'v1', 'Service', 'checkout'),
  ];
  expect(terraform(model).data).toBeDefined();
  expect(terraform(model, { readCluster: false }).data).toBeUndefined();

  const stack = new TerraformStack(new App({ outdir: tempDir() }), 'own');
  new HelmProvider(stack, 'helm');
  model(new TerraformTarget(stack, 'cluster'));
  expect(JSON.parse(Testing.synth(stack)).data).toBeUndefined();
});

test('a namespace is imported if it exists, and no other resource is', () => {
  const stack = terraform((cluster) => {
    new Addon(cluster, 'web', { ...CHART, namespaceLabels: { team: 'shop' } });
    object(cluster, 'v1', 'ConfigMap', 'settings');
  });
  expect(stack.import).toEqual([
    {
      to: 'kubernetes_namespace.apps',
      id: '${each.value}',
      for_each: expect.stringMatching(/setintersection\(.*, \["apps"\]\)/),
    },
  ]);
});

test('warns that an object is applied through Helm where its typed resource lacks a field', () => {
  expect(
    warnings((cluster) =>
      object(cluster, 'v1', 'ConfigMap', 'settings', { metadata: { finalizers: ['example.com/keep'] } }),
    ),
  ).toEqual([expect.stringMatching(/cannot express .*finalizers.*ConfigMap apps\/settings is applied through Helm/)]);
});
