import { existsSync } from 'node:fs';
import { chmod, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { same, textAt, type JsonMap } from '../../../lib/values/json';
import { parseDocuments } from '../../../lib/values/yaml/reader';
import { ChartRepository, Workbench, type ChartProject } from '../support';

let bench: Workbench;
let repository: ChartRepository;

const configMap = (name: string, data: string, metadata = ''): string =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n${metadata}data:\n${data.replace(/^/gm, '  ')}\n`;
const hook = (name: string, events: string): string =>
  configMap(name, 'a: b', `  annotations:\n    "helm.sh/hook": ${events}\n`);
const crd = (plural: string, kind: string): string =>
  `apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: ${plural}.acme.example}\n` +
  `spec:\n  group: acme.example\n  scope: Namespaced\n  names: {kind: ${kind}, plural: ${plural}}\n  versions:\n` +
  '  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}\n';

const WEB = {
  'values.yaml': { image: 'nginx:1.27', replicas: 1, gone: 'default' },
  'values.schema.json': { properties: { replicas: { type: 'integer' } } },
  'templates/deployment.yaml': `
apiVersion: apps/v1
kind: Deployment
metadata: { name: "{{ .Release.Name }}", namespace: "{{ .Release.Namespace }}" }
spec:
  replicas: {{ .Values.replicas }}
  template:
    spec:
      initContainers: [{ name: wait, image: "busybox:1" }]
      containers: [{ name: web, image: {{ .Values.image | quote }} }]`,
  'templates/seen.yaml': configMap(
    'seen',
    `values: {{ toJson .Values | quote }}
version: {{ .Capabilities.KubeVersion.Version }}
widgets: "{{ .Capabilities.APIVersions.Has "acme.example/v1/Widget" }}"
policies: "{{ .Capabilities.APIVersions.Has "admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy" }}"`,
  ),
  'templates/hooks.yaml': [hook('setup', 'pre-install'), hook('probe', 'test')].join('---\n'),
  'templates/empty.yaml': '# Nothing here.\n---\n---\n',
  'templates/list.yaml': 'apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: Service, metadata: {name: one}}',
  'templates/check.yaml': '{{ if .Values.broken }}{{ fail (printf "cannot use %s" .Values.broken.password) }}{{ end }}',
};

beforeAll(async () => {
  bench = await Workbench.start();
  repository = await ChartRepository.empty(bench);
  await repository.publish('web', '1.0.0', WEB);
  await repository.publish('widgets', '1.0.0', {
    'crds/all.yaml': `\ufeff# Two in one file.\r\n---\r\n${crd('widgets', 'Widget')}--- # next\n${crd('gears', 'Gear')}`,
    'templates/both.yaml': hook('both', 'test,post-install'),
  });
});
afterAll(() => bench.stop());

function chart(name: string): string {
  return `chart: '${name}', repoUrl: '${repository.url}', version: '1.0.0', namespace: '${name}'`;
}

function objectsIn(yaml: string): JsonMap[] {
  return parseDocuments(yaml).map(({ value }) => value as JsonMap);
}

function titlesIn(yaml: string): string[] {
  return objectsIn(yaml).map((object) => `${textAt(object, 'kind')} ${textAt(object, 'metadata', 'name')}`.trim());
}

function seenIn(yaml: string): JsonMap {
  return objectsIn(yaml).find((object) => textAt(object, 'metadata', 'name') === 'seen')?.data as JsonMap;
}

async function template(project: ChartProject, ...args: string[]): Promise<string> {
  const result = await project.keelson(['template', ...args]);
  expect(result).toMatchObject({ status: 0 });
  return result.stdout;
}

const TARGETS = {
  'Argo CD': `const target = new gitops.ArgoCdTarget(app, 'edge', { ...settings, secretStore: { name: 'vault' } });`,
  'the operator': `const target = new gitops.AddonOperatorTarget(app, 'edge', { ...settings, secretStore: { name: 'vault' } });`,
  Terraform: `
    const { App } = require('node:module').createRequire(require.resolve('keelson'))('cdktf');
    const terraform = new App({ outdir: process.env.CDKTF_OUTDIR ?? 'out' });
    const { target } = new (require('keelson/terraform').ClusterStack)(terraform, 'edge', { ...settings, kubeconfigPath: 'config' });`,
};

async function projectOf(target: keyof typeof TARGETS, body: string): Promise<ChartProject> {
  const project = await bench.project('');
  await project.write({
    'main.js': `
      const [keelson, gitops] = [require('keelson'), require('keelson/gitops')];
      const app = new gitops.GitOpsApp({ outdir: process.env.CDK8S_OUTDIR ?? 'out' });
      const settings = { kubernetesVersion: '1.29' };
      ${TARGETS[target]}
      ${body}
      target.node.root.synth();`,
  });
  return project;
}

test.each(Object.keys(TARGETS) as (keyof typeof TARGETS)[])(
  'under %s, the app and its output give the same objects, in deployment order',
  async (target) => {
    const project = await projectOf(
      target,
      `const web = new keelson.Addon(target, 'a-web', { ${chart('web')}, values: { gone: null, big: 12345678, text: '0o17' } });
       const data = { password: keelson.SecretRef.named('password') };
       const secret = new keelson.ManagedSecret(target, 'login', { namespace: 'web', data, plainData: { user: 'marker' } });
       keelson.dependsOn(secret, new keelson.Addon(target, 'widgets', { ${chart('widgets')} }));
       keelson.dependsOn(web, secret);`,
    );
    expect(await project.keelson(['lock'])).toMatchObject({ status: 0 });
    await bench.run('node', ['main.js'], { cwd: project.dir });
    for (const yaml of [await template(project), await template(project, 'out', '--kubernetes-version', '1.29')]) {
      expect(titlesIn(yaml).filter((title) => !title.startsWith('Namespace'))).toEqual([
        'CustomResourceDefinition widgets.acme.example',
        'CustomResourceDefinition gears.acme.example',
        'ConfigMap both',
        target === 'Terraform' ? 'Secret login' : 'ExternalSecret login',
        'ConfigMap seen',
        'Deployment a-web',
        'List',
        'ConfigMap setup',
      ]);
      expect(seenIn(yaml)).toEqual({
        values: '{"big":12345678,"image":"nginx:1.27","replicas":1,"text":"0o17"}',
        version: 'v1.29',
        widgets: 'true',
        policies: 'false',
      });
      expect(yaml).toContain('# target: edge, cluster: in-cluster, addon: a-web\n# Source: web/templates/seen.yaml\n');
      expect(yaml).not.toContain('marker');
    }
  },
);

test('a value that only Terraform knows is rendered as a stand-in, even where the schema wants a number', async () => {
  const project = await projectOf(
    'Terraform',
    `const { TerraformVariable } = require('node:module').createRequire(require.resolve('keelson'))('cdktf');
     const size = new TerraformVariable(target.node.scope, 'size', { type: 'number' });
     const version = new TerraformVariable(target.node.scope, 'release', { type: 'string' }).stringValue;
     new keelson.Addon(target, 'web', { ${chart('web')}, values: { replicas: size.numberValue } });
     new keelson.Addon(target, 'widgets', { ${chart('widgets')}, version });`,
  );
  await bench.run('node', ['main.js'], { cwd: project.dir });
  for (const paths of [[], ['out']]) {
    const { status, stdout, stderr } = await project.keelson(['template', ...paths]);
    expect(stderr).toContain('edge/widgets: it is left out, because only Terraform will know its chart.');
    expect(stderr).toContain('the charts are not locked');
    expect(stdout).toContain('replicas: (known to Terraform)');
    expect(status).toBe(0);
  }
});

test("a chart that fails is named with Helm's cause and without its secret, and the others are printed", async () => {
  const project = await bench.project(`
    keelson.skipChecks(prod, 'literal-secret');
    new Addon(prod, 'bad', { ${chart('web')}, values: { broken: { password: 'opensesame' } } });
    new Addon(prod, 'good', { ${chart('web')} });`);
  const { status, stdout, stderr } = await project.keelson(['template', '--json']);
  expect(stderr).toMatch(/prod\/bad: the chart web 1.0.0 does not render: .*check.yaml.*: cannot use \(secret\)\n/);
  expect(stdout + stderr).not.toContain('opensesame');
  const { objects, failures } = JSON.parse(stdout) as Record<string, JsonMap[]>;
  expect(failures).toMatchObject([{ target: 'prod', addon: 'bad' }]);
  expect(objects).toContainEqual({
    ...{ target: 'prod', cluster: 'in-cluster', addon: 'good', source: 'web/templates/list.yaml' },
    object: { apiVersion: 'v1', kind: 'Service', metadata: { name: 'one' } },
  });
  expect(status).toBe(1);
  expect(titlesIn(await template(project, '--addon', 'good'))).toEqual([
    'ConfigMap seen',
    'Deployment good',
    'List',
    'ConfigMap setup',
  ]);
  expect(await project.keelson(['template', '--addon', 'god'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"good"'),
  });
});

test("an Application's own settings are followed, or named in a warning", async () => {
  const project = await bench.project('');
  const application = (name: string, helm: object): object => ({
    ...{ apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata: { name } },
    spec: {
      destination: { namespace: name },
      source: { repoURL: repository.url, chart: name, targetRevision: '1.0.0', helm },
    },
  });
  const parameters = [
    { name: 'gone', value: 'a,b' },
    { name: 'image', value: '7', forceString: true },
  ];
  await project.write({
    'web.json': application('web', { parameters, kubeVersion: '1.30.2', valueFiles: ['prod.yaml'] }),
    'widgets.json': application('widgets', { skipCrds: true }),
  });
  const { stdout, stderr } = await project.keelson(['template', 'web.json', 'widgets.json']);
  expect(seenIn(stdout)).toMatchObject({
    values: '{"gone":"a,b","image":"7","replicas":1}',
    version: 'v1.30.2',
    policies: 'true',
  });
  expect(stdout).not.toContain('CustomResourceDefinition');
  expect(stderr).toContain('web: it is rendered without its `valueFiles`');
});

test("an app's overrides reach the chart, and one that cannot is named and excuses a failure", async () => {
  const app = (helm: object, values = {}) =>
    `new Addon(prod, 'web', { ${chart('web')}, ...${JSON.stringify({ values, overrides: { argoCd: { spec: { source: { helm } } } } })} });`;
  const project = await bench.project(app({ kubeVersion: '1.30.2', valueFiles: ['prod.yaml'] }));
  await project.keelson(['lock']);
  const { stdout, stderr } = await project.keelson(['template']);
  expect(seenIn(stdout)).toMatchObject({ version: 'v1.30.2' });
  expect(stderr).toContain('prod/web: it is rendered without its `valueFiles`');

  const severityWith = async (helm: object) => {
    await project.setApp(app(helm, { broken: { password: 'a' } }));
    const { findings } = JSON.parse((await project.keelson(['check', '--json'])).stdout);
    return findings.find(({ check }: { check: string }) => check === 'chart-render').severity;
  };
  expect([await severityWith({}), await severityWith({ valueFiles: ['prod.yaml'] })]).toEqual(['error', 'warning']);
});

test('images lists each image once, with the objects and clusters that use it', async () => {
  const project = await bench.project(`
    new Addon(prod, 'web', { ${chart('web')} });
    new Addon(new gitops.ArgoCdTarget(app, 'lab'), 'web', { ${chart('web')}, values: { image: 'nginx:1.29' } });`);
  expect((await project.keelson(['images'])).stdout.split('\n').map((line) => line.split(/ {2,}/))).toEqual([
    ['IMAGE', 'ADDON', 'OBJECT', 'CLUSTERS'],
    ['busybox:1', 'web', 'Deployment web', 'prod, lab'],
    ['nginx:1.27', 'web', 'Deployment web', 'prod'],
    ['nginx:1.29', 'web', 'Deployment web', 'lab'],
    [''],
  ]);
  expect(JSON.parse((await project.keelson(['images', '--json', '--target', 'lab'])).stdout).images[1]).toEqual({
    image: 'nginx:1.29',
    usedBy: [{ target: 'lab', cluster: 'in-cluster', addon: 'web', kind: 'Deployment', namespace: 'web', name: 'web' }],
  });
});

test('equal releases are rendered once, also for the output, and again after the cache is damaged', async () => {
  const project = await bench.project(`
    for (const target of [prod, new gitops.ArgoCdTarget(app, 'lab')])
      new Addon(target, 'counted', { ${chart('web')}, values: { z: 'x'.repeat(20000), a: 1 } });`);
  const log = join(project.dir, 'calls');
  const { PATH } = bench.sandbox.env;
  await project.write({ 'bin/helm': `#!/bin/sh\necho "$1" >>${log}\nPATH='${PATH}' exec helm "$@"\n` });
  await chmod(join(project.dir, 'bin/helm'), 0o755);
  const cache = join(project.dir, 'cache');
  const env = { PATH: `${join(project.dir, 'bin')}:${PATH}`, KEELSON_CACHE: cache };
  const outputs = new Set<string>();
  const renderings = async (...paths: string[]): Promise<number> => {
    await rm(log, { force: true });
    outputs.add(JSON.stringify(seenIn((await project.keelson(['template', ...paths], { env })).stdout)));
    return (await readFile(log, 'utf8')).split('\n').filter((command) => command === 'template').length;
  };
  await project.keelson(['synth', '--into', 'out']);
  expect([await renderings(), await renderings('out')]).toEqual([1, 0]);
  // Only the large document is damaged, so the rendering's own entry still looks whole.
  for (const name of await readdir(join(cache, 'renderings'))) {
    const file = join(cache, 'renderings', name);
    await writeFile(file, (await readFile(file, 'utf8')).replace('xxxx', 'xyxx'));
  }
  expect([await renderings(), await renderings('out')]).toEqual([1, 0]);
  expect([...outputs]).toEqual([expect.stringContaining('x'.repeat(20000))]);
});

test('template equals helm template, object for object, on every chart', async () => {
  const folder = process.env.KEELSON_CHARTS;
  const charts = await ChartRepository.empty(bench);
  const paths = (await readdir(folder ?? repository.dir)).map((name) => resolve(folder ?? repository.dir, name));
  await charts.add(...paths.filter((path) => path.endsWith('.tgz') || existsSync(join(path, 'Chart.yaml'))));
  const [index] = objectsIn(await readFile(join(charts.dir, 'index.yaml'), 'utf8'));
  const entries = Object.values(index?.entries as Record<string, { name: string; version: string }[]>).flat();
  const failures: string[] = [];
  for (const { name, version } of entries) {
    const project = await projectOf(
      'Argo CD',
      `settings.kubernetesVersion = '1.33';
       const props = { chart: '${name}', repoUrl: '${charts.url}', version: '${version}', namespace: 'there' };
       new keelson.Addon(new gitops.ArgoCdTarget(app, 'real', settings), 'it', props);`,
    );
    const flags = [
      '-n',
      'there',
      '--include-crds',
      '--kube-version',
      '1.33',
      ...(name === 'widgets' ? [] : ['--skip-tests']),
    ];
    const kinds = ['admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy', 'policy/v1/PodDisruptionBudget'];
    const args = [
      'template',
      'it',
      join(charts.dir, `${name}-${version}.tgz`),
      ...flags,
      '--api-versions',
      kinds.join(),
    ];
    const helm = (): Promise<{ status: number | null; stdout: string }> => bench.sandbox.spawn('helm', args).done;
    const [first, second, ours] = await Promise.all([helm(), helm(), project.keelson(['template', '--addon', 'it'])]);
    const [a, b, c] = [first, second, ours].map(({ stdout }) => objectsIn(stdout)) as [JsonMap[], JsonMap[], JsonMap[]];
    // An object that Helm itself makes anew each time is compared by its name.
    const agrees = (object: JsonMap, at: number): boolean =>
      same(object, b[at]) ? same(object, c[at]) : same(object.metadata, c[at]?.metadata);
    if (ours.status !== first.status || a.length !== c.length || !a.every(agrees)) failures.push(`${name} ${version}`);
  }
  expect(entries.length).toBeGreaterThan(1);
  expect(failures).toEqual([]);
});
