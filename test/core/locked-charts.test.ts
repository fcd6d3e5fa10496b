import { App, TerraformVariable } from 'cdktf';
import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { Addon, Condition, skipChecks, ValueRef, type AddonProps } from '../../lib';
import { dumpOf } from '../../lib/core/synthesis/dump';
import { compile } from '../../lib/core/synthesis/compile';
import { ArgoCdTarget, FluxTarget, GitOpsApp } from '../../lib/gitops';
import { ClusterStack } from '../../lib/terraform';
import { errors, outputOf, synth, terraform, underOperator } from '../support';
import { lockCharts, REPO_URL, type TestChart } from '../support/locked';

const WEB: TestChart = {
  name: 'web',
  defaults: { replicas: 1, metrics: { enabled: false }, crds: { enabled: true } },
  templates: ['{{ .Values.replicas }}{{ if .Values.metrics.enabled }}{{ end }}{{ if .Values.crds.enabled }}{{ end }}'],
};
const STRICT: TestChart = {
  name: 'web',
  templates: ['{{ .Values.host }}{{ .Values.replicas }}'],
  schema: { required: ['host'], properties: { host: { type: 'string' }, replicas: { type: 'integer' } } },
};

function addon(cluster: Construct, props: Partial<AddonProps> = {}, chart = 'web') {
  return new Addon(cluster, chart, { chart, repoUrl: REPO_URL, version: '1.0.0', namespace: chart, ...props });
}

function findingsUnder(key: 'argoCd' | 'flux' | 'terraform', props: Partial<AddonProps>) {
  const repository = { url: 'https://git.example.com/a.git', path: 'clusters' };
  const target =
    key === 'terraform'
      ? new ClusterStack(new App(), 'prod', { kubeconfigPath: '/kubeconfig' }).target
      : new (key === 'flux' ? FluxTarget : ArgoCdTarget)(new GitOpsApp(), 'prod', { repository });
  addon(target, props);
  return target.findings();
}

const warnings = (build: (cluster: Construct) => void) => synth(build).warnings;

describe('versions', () => {
  test('every target emits the version that a range is locked to', () => {
    lockCharts({ ...WEB, version: '1.4.2', requested: '^1.0.0' });
    const build = (cluster: Construct) => void addon(cluster, { version: '^1.0.0', repoUrl: `${REPO_URL}/` });
    expect(synth(build).find('Application', 'web').spec.source.targetRevision).toBe('1.4.2');
    expect(outputOf(underOperator(build)).find('Addon', 'web').spec.version).toBe('1.4.2');
    expect(terraform(build).resource.helm_release.web.version).toBe('1.4.2');
  });

  test('a mirror does not change which entry a chart has', () => {
    lockCharts({ ...WEB, version: '1.4.2', requested: '1.x' });
    const output = synth((cluster) => addon(cluster, { version: '1.x' }), { chartMirror: 'https://mirror.example' });
    expect(output.find('Application', 'web').spec.source).toMatchObject({ targetRevision: '1.4.2' });
    expect(output.warnings).toEqual([]);
  });

  test('a chart that the lock lacks keeps its version, and says that it is not checked', () => {
    lockCharts(WEB);
    const output = synth((cluster) => addon(cluster, { version: '2.0.0', values: { replcas: 2 } }));
    expect(output.find('Application', 'web').spec.source.targetRevision).toBe('2.0.0');
    expect(output.warnings).toEqual([expect.stringMatching(/lacks web 2\.0\.0.*\n.*`keelson lock`/)]);
  });

  test('a version that is a token says that it cannot be locked', () => {
    lockCharts(WEB);
    terraform((cluster, stack) => {
      addon(cluster, { version: new TerraformVariable(stack, 'v', { type: 'string' }).stringValue });
      expect(stack.target.findings()).toMatchObject([
        { severity: 'warning', message: expect.stringContaining('`version` is a Terraform token') },
      ]);
    });
  });

  test.each([
    ['>=1.30.0-0', '1.29', true],
    ['>=1.30.0-0', 'v1.30.2-gke.1', false],
    ['>=1.30.4', '1.30', false],
    ['>=1.30.4', '1.30.3', true],
    ['>= 1.19, < 1.25', undefined, true],
    ['>= 1.19, < 1.30', undefined, false],
    ['>=1.34.0', undefined, false],
  ])('kubeVersion %s on Kubernetes %s: an error is %s', (kubeVersion, kubernetesVersion, refused) => {
    lockCharts({ ...WEB, kubeVersion });
    expect(errors((cluster) => addon(cluster), { kubernetesVersion })).toEqual(
      refused ? [expect.stringContaining(`the chart web 1.0.0 needs Kubernetes ${kubeVersion}`)] : [],
    );
  });
});

describe('the committed files', () => {
  test('are read with a byte order mark and CRLF', () => {
    const [stem] = lockCharts(WEB);
    for (const file of ['keelson.lock.json', `${stem}.json`])
      writeFileSync(file, `\ufeff${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`);
    expect(warnings((cluster) => addon(cluster, { values: { replcas: 2 } }))).toEqual([
      expect.stringContaining('replcas'),
    ]);
  });

  test('a damaged lock file is an error, since the locked versions would be lost', () => {
    lockCharts(WEB);
    writeFileSync('keelson.lock.json', '{\n<<<<<<< HEAD\n');
    expect(errors((cluster) => addon(cluster))).toEqual([
      expect.stringMatching(/keelson.lock.json cannot be used: it has merge conflicts/),
    ]);
  });

  test.each([
    ['is missing', (file: string) => rmSync(file)],
    ['is not what `keelson lock` wrote', (file: string) => writeFileSync(file, '{"version":1}')],
  ])("a chart's file that %s is a warning, and the version stays locked", (cause, damage) => {
    const [stem] = lockCharts({ ...WEB, requested: '1.x' });
    damage(`${stem}.json`);
    const output = synth((cluster) => addon(cluster, { version: '1.x' }));
    expect(output.find('Application', 'web').spec.source.targetRevision).toBe('1.0.0');
    expect(output.warnings).toEqual([expect.stringContaining(cause)]);
  });
});

describe('values', () => {
  test('a finding names the layer that set the value', () => {
    lockCharts(WEB);
    const found = warnings((cluster) => {
      const web = addon(cluster, { values: { metrics: { enabled: 'false' } } });
      web.addLayer('prod', { values: { replcas: 3 } });
      web.addLayer('text', { template: 'metrics: { enbled: true }' });
    });
    expect(found.toSorted()).toEqual([
      expect.stringMatching(/^prod\/web: layer "default": the chart web 1\.0\.0 .*metrics\.enabled/),
      expect.stringMatching(/^prod\/web: layer "prod": .*replcas.*\n.*"replicas"/),
      expect.stringMatching(/^prod\/web: layer "text": .*metrics\.enbled/),
    ]);
  });

  test("what the chart's schema refuses is an error", () => {
    lockCharts(STRICT);
    expect(errors((cluster) => addon(cluster, { values: { replicas: '2' } })).toSorted()).toEqual([
      expect.stringMatching(/^prod\/web: layer "default": .*replicas/),
      expect.stringMatching(/^prod\/web: the chart web 1\.0\.0 .*host/),
    ]);
  });

  test('a value that the schema requires, and that the defaults lack, must come from some layer', () => {
    lockCharts(STRICT);
    for (const values of [undefined, { replicas: 2 }])
      expect(errors((cluster) => addon(cluster, { values }))).toEqual([expect.stringContaining('host is required')]);
    expect(errors((cluster) => addon(cluster, { values: { host: 'a' } }))).toEqual([]);
  });

  test.each([
    ['argoCd', { spec: { source: { helm: { parameters: [{ name: 'host', value: 'a' }] } } } }],
    ['argoCd', { spec: { source: { helm: { valueFiles: ['values-prod.yaml'] } } } }],
    ['flux', { spec: { valuesFrom: [{ kind: 'ConfigMap', name: 'web' }] } }],
    ['terraform', { set: [{ name: 'host', value: 'a' }] }],
  ] as const)('a required value may come from overrides.%s: %j', (key, patch) => {
    lockCharts(STRICT);
    const overrides = { [key]: patch };
    expect(findingsUnder(key, { overrides })).toEqual([]);
    expect(findingsUnder(key, { overrides, values: { replicas: '2' } })).toMatchObject([
      { check: 'chart-schema', severity: 'error', message: expect.stringContaining('replicas') },
    ]);
  });

  test('a wrong value that an override replaces is no finding', () => {
    lockCharts(STRICT);
    const flux = { spec: { valuesFrom: [{ kind: 'ConfigMap', name: 'web', valuesKey: 'a', targetPath: 'replicas' }] } };
    expect(findingsUnder('flux', { overrides: { flux }, values: { replicas: '' } })).toEqual([]);
  });

  test("Argo CD's `kubeVersion` is what the chart's is compared with", () => {
    lockCharts({ ...WEB, kubeVersion: '>=1.30.0' });
    const under = (kubeVersion: string) => ({ overrides: { argoCd: { spec: { source: { helm: { kubeVersion } } } } } });
    expect(errors((cluster) => addon(cluster, under('1.31.0')), { kubernetesVersion: '1.29' })).toEqual([]);
    expect(findingsUnder('argoCd', under('1.29.0'))).toMatchObject([{ check: 'kube-version' }]);
  });

  test.each(['a: 1', '', null])('an override of `helm.values` with %j warns that the layers are lost', (values) => {
    lockCharts(WEB);
    const overrides = { argoCd: { spec: { source: { helm: { values } } } } };
    expect(findingsUnder('argoCd', { overrides })).toMatchObject([{ check: 'overridden-prop', severity: 'warning' }]);
  });

  const UNVALIDATED = { disableSchemaValidation: true };
  test.each([
    ['warning', 'argoCd', { spec: { source: { helm: { skipSchemaValidation: true } } } }],
    ['warning', 'flux', { spec: { install: UNVALIDATED, upgrade: UNVALIDATED } }],
    ['error', 'flux', { spec: { install: UNVALIDATED } }],
  ] as const)('what the schema refuses is a %s with overrides.%s: %j', (severity, key, patch) => {
    lockCharts(STRICT);
    expect(findingsUnder(key, { overrides: { [key]: patch }, values: { host: 1 } })).toMatchObject([
      { check: 'chart-schema', severity },
    ]);
  });

  test('a key with a dot is right if the chart has it', () => {
    lockCharts({ ...WEB, defaults: { ...WEB.defaults, 'web.ini': {} } });
    expect(warnings((cluster) => addon(cluster, { values: { 'web.ini': { a: 1 }, 'metrics.enabled': true } }))).toEqual(
      [expect.stringContaining('has the key "metrics.enabled"')],
    );
  });

  test('a layer that is off is checked too, and gives warnings', () => {
    lockCharts(STRICT);
    const found = warnings((cluster) => {
      const web = addon(cluster, { values: { host: 'a' } });
      const never = Condition.fieldEquals(web, '$.spec.version', '2.0.0');
      web.addLayer('large', { when: [never], values: { replicas: 'many' } });
    });
    expect(found).toEqual([expect.stringMatching(/layer "large": .*replicas.*once layer "large" is on/)]);
  });

  test('under the operator, a required value may come from the cluster', () => {
    lockCharts(STRICT);
    const host = ValueRef.field({ apiVersion: 'v1', kind: 'ConfigMap', namespace: 'a', name: 'b' }, '.data.host');
    for (const layer of [{ values: { host } }, { select: { 'addons.in-cloud.io/values': 'web' } }])
      expect(underOperator((cluster) => addon(cluster).addLayer('host', layer)).findings()).toEqual([]);
  });

  test('skipChecks switches a finding off', () => {
    lockCharts(WEB);
    expect(warnings((cluster) => skipChecks(addon(cluster, { values: { x: 1 } }), 'unknown-value'))).toEqual([]);
  });
});

describe('CRDs', () => {
  const spec = { type: 'object', description: 'Prose.', properties: { description: { type: 'string' } } };
  const crd = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'sites.web.example.com' },
    spec: {
      group: 'web.example.com',
      scope: 'Namespaced',
      names: { kind: 'Site', plural: 'sites' },
      versions: [{ name: 'v1', served: true, schema: { openAPIV3Schema: { type: 'object', properties: { spec } } } }],
    },
  };
  const setting = (is: boolean) => ({ path: ['crds', 'enabled'], is });
  const ON = { ...WEB, objects: [crd], trials: [{ setting: setting(false), objects: [] }] };
  const OFF = { ...WEB, trials: [{ setting: setting(true), objects: [crd] }] };
  const site = (cluster: Construct, spec: object = {}, kind = 'Site') =>
    new ApiObject(cluster, 's', {
      apiVersion: 'web.example.com/v1',
      kind,
      metadata: { name: 's', namespace: 'default' },
      spec,
    });

  test('a custom resource follows the chart that has its CRD, and no other', () => {
    lockCharts(ON, { name: 'late' });
    const { wave } = synth((cluster) => {
      site(cluster, { description: 'a field of that name' });
      addon(cluster, { dependsOn: [addon(cluster)] }, 'late');
    });
    expect(wave('Site', 's')).toBeGreaterThan(wave('Application', 'web'));
    expect(wave('Site', 's')).toBe(wave('Application', 'late'));
  });

  test.each([
    ['by default', ON, {}, true],
    ['unless it is switched off', ON, { crds: { enabled: false } }, false],
    ['not by default', OFF, {}, false],
    ['once it is switched on', OFF, { crds: { enabled: true } }, true],
  ])('a custom resource is validated against a CRD that the chart installs: %s', (_, chart, values, validated) => {
    lockCharts(chart);
    const found = errors((cluster) => [addon(cluster, { values }), site(cluster, { descripton: 'a' })]);
    expect(found).toEqual(validated ? [expect.stringMatching(/spec\.descripton` is not a known field/)] : []);
  });

  test('a chart that waits for its own custom resource is a deadlock, and one that waits for another kind is not', () => {
    lockCharts(ON);
    const waitingFor = (kind: string) => errors((cluster) => addon(cluster, { dependsOn: [site(cluster, {}, kind)] }));
    expect(waitingFor('Site')).toEqual([expect.stringContaining("'deadlock'")]);
    expect(waitingFor('Certificate')).toEqual([]);
  });

  test('each release is told the API versions of its cluster', () => {
    lockCharts(ON, { name: 'other' });
    const cluster = new ArgoCdTarget(new GitOpsApp(), 'prod');
    addon(cluster);
    addon(cluster, { destination: 'edge' }, 'other');
    new ApiObject(cluster, 'x', { apiVersion: 'acme.io/v2', kind: 'Thing', metadata: { name: 'x' } });
    const [[draft, plan]] = [...compile(cluster.node.root).plans];
    expect(dumpOf(draft, plan).releases.map(({ apiVersions }) => apiVersions)).toEqual([
      ['acme.io/v2', 'acme.io/v2/Thing', 'web.example.com/v1', 'web.example.com/v1/Site'],
      [],
    ]);
  });
});
