// What `check`, `rollout` and `synth` find in the objects that locked charts render.
import { ChartRepository, Workbench, type ChartProject } from '../support';

let bench: Workbench;
let repository: ChartRepository;

const when = (key: string, text: string): string => `{{ if .Values.${key} }}\n${text}\n{{ end }}`;
const ENV = 'envFrom: [{ secretRef: { name: {{ .Values.secret }} } }],';

const WEB = {
  'values.yaml': {
    ...{ replicas: 1, privileged: false, secret: '', storageClass: '' },
    ...{ broken: false, role: false, monitor: false, generate: false, discover: false },
  },
  'templates/web.yaml': `
apiVersion: apps/v1
kind: Deployment
metadata: { name: {{ .Release.Name }} }
spec:
  replicas: {{ .Values.replicas }}
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      containers:
        - { name: web, {{ if .Values.secret }}${ENV}{{ end }} image: "web:latest",
            securityContext: { privileged: {{ .Values.privileged }} } }`,
  'templates/claim.yaml': when(
    'storageClass',
    `{ apiVersion: v1, kind: PersistentVolumeClaim, metadata: { name: data }, spec: { accessModes: [ReadWriteOnce],
       storageClassName: {{ .Values.storageClass }}, resources: { requests: { storage: 1Gi } } } }`,
  ),
  'templates/broken.yaml': when('broken', '{{ fail "set a hostname" }}'),
  'templates/role.yaml': when(
    'role',
    '{ apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: { name: web } }',
  ),
  'templates/monitor.yaml': when(
    'monitor',
    '{ apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: { name: web }, spec: { port: 80 } }',
  ),
  'templates/secret.yaml': when(
    'generate',
    '{ apiVersion: v1, kind: Secret, metadata: { name: login }, data: { password: {{ randAlphaNum 16 | b64enc }} } }',
  ),
  // The chart would make this object itself under other values.
  'templates/ports.yaml': '{{ $_ := lookup "v1" "ConfigMap" .Release.Namespace (print .Release.Name "-ports") }}',
  'templates/discovered.yaml': when(
    'discover',
    `{ apiVersion: v1, kind: ConfigMap, metadata: { name: found },
       data: { uid: "{{ dig "metadata" "uid" "" (lookup "v1" "Namespace" "" "kube-system") }}" } }`,
  ),
};

const spec = { type: 'object', properties: { port: { type: 'integer' } } };
const PLATFORM = {
  'crds/monitor.yaml': {
    ...{ apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' },
    metadata: { name: 'servicemonitors.monitoring.coreos.com' },
    spec: {
      ...{ group: 'monitoring.coreos.com', scope: 'Namespaced' },
      names: { kind: 'ServiceMonitor', plural: 'servicemonitors' },
      versions: [
        {
          name: 'v1',
          served: true,
          storage: true,
          schema: { openAPIV3Schema: { type: 'object', properties: { spec } } },
        },
      ],
    },
  },
  'templates/class.yaml': {
    apiVersion: 'storage.k8s.io/v1',
    kind: 'StorageClass',
    metadata: { name: 'fast' },
    provisioner: 'acme.example/disk',
  },
  'templates/secret.yaml': { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'token', namespace: 'web' } },
};

beforeAll(async () => {
  bench = await Workbench.start();
  repository = await ChartRepository.empty(bench);
  await repository.publish('web', '1.0.0', WEB);
  await repository.publish('platform', '1.0.0', PLATFORM);
});
afterAll(() => bench.stop());

const TARGETS = {
  'Argo CD': `const app = new (require('keelson/gitops').GitOpsApp)();
              const prod = new (require('keelson/gitops').ArgoCdTarget)(app, 'prod');`,
  Terraform: `const { App } = require('node:module').createRequire(require.resolve('keelson'))('cdktf');
              const app = new App({ outdir: process.env.CDKTF_OUTDIR });
              const { target: prod } = new (require('keelson/terraform').ClusterStack)(app, 'prod', { kubeconfigPath: 'config' });`,
};
type Target = keyof typeof TARGETS;

let locked: Promise<ChartProject> | undefined;

/** One project with both charts locked, whose app is now `body`. It can call `web(values, props, id)` and `platform(props)`. */
async function projectWith(body: string, target: Target = 'Argo CD'): Promise<ChartProject> {
  const app = (text: string): Record<string, string> => ({
    'main.js': `
      const keelson = require('keelson');
      ${TARGETS[target]}
      const addon = (chart, id, props) =>
        new keelson.Addon(prod, id, { chart, repoUrl: '${repository.url}', version: '1.0.0', namespace: 'web', ...props });
      const web = (values, props, id = 'web') => addon('web', id, { values, ...props });
      const platform = (props) => addon('platform', 'platform', props);
      ${text}
      app.synth();`,
  });
  locked ??= bench.project('').then(async (project) => {
    await project.write(app('web(); platform();'));
    expect(await project.keelson(['lock'])).toMatchObject({ status: 0 });
    return project;
  });
  await (await locked).write(app(body));
  return locked;
}

async function findings(body: string, target?: Target): Promise<string[]> {
  const { stdout } = await (await projectWith(body, target)).keelson(['check', '--json']);
  const all = JSON.parse(stdout).findings as Record<string, string>[];
  return all.map(({ severity, check, object, message }) => `${severity} ${check} ${object}: ${message}`);
}

const after = (values: string): string => `platform({ dependsOn: [web(${values})] });`;
const before = (values: string): string => `web(${values}, { dependsOn: [platform()] });`;
const enforcing = (level: string): string =>
  `web({ privileged: true }, { namespaceLabels: { 'pod-security.kubernetes.io/enforce': '${level}' } });`;

/** What is wrong, an app that has it, the finding, and the app once it is mended. */
const CASES: [string, string, RegExp, string][] = [
  ['a chart that fails to render', 'web({ broken: true });', /^error chart-render \S*web: .*set a hostname/, 'web();'],
  ['an invalid object', 'web({ replicas: -1 });', /^error object-schema .*web.yaml.*replicas/, 'web({ replicas: 0 });'],
  [
    'two charts that own one object',
    `web({ role: true }); web({ role: true }, {}, 'other');`,
    /^error shared-object .*ClusterRole web/,
    `web({ role: true }); web({}, {}, 'other');`,
  ],
  [
    'a ServiceMonitor before its CRD',
    after('{ monitor: true }'),
    /needs the CRD of ServiceMonitor/,
    before('{ monitor: true }'),
  ],
  [
    'pods that Pod Security refuses',
    enforcing('baseline'),
    /^error pod-security .*privileged/,
    enforcing('privileged'),
  ],
  ['a Secret that comes later', after(`{ secret: 'token' }`), /the Secret "token"/, before(`{ secret: 'token' }`)],
  [
    'a StorageClass that comes later',
    after(`{ storageClass: 'fast' }`),
    /the StorageClass "fast"/,
    before(`{ storageClass: 'fast' }`),
  ],
];

describe.each(Object.keys(TARGETS) as Target[])('under %s', (target) => {
  test.each(CASES)('check finds %s, and nothing once it is mended', async (_, wrong, finding, mended) => {
    expect(await findings(wrong, target)).toEqual([expect.stringMatching(finding)]);
    expect(await findings(mended, target)).toEqual([]);
  });
});

test('a new password at each render and a lookup matter only under Argo CD', async () => {
  expect(await findings('web({ generate: true, discover: true });')).toEqual([
    expect.stringMatching(/^warning unstable-render [^]*Secret web\/login .*`data.password`/),
    expect.stringMatching(/^warning chart-lookup .*Namespace kube-system/),
  ]);
  expect(await findings('web({ generate: true, discover: true });', 'Terraform')).toEqual([]);
  const ignoreDifferences = `[{ kind: 'Secret', jsonPointers: ['/data/password'] }]`;
  const syncPolicy = `{ syncOptions: ['RespectIgnoreDifferences=true'] }`;
  expect(
    await findings(`web({ generate: true }, { ignoreDifferences: ${ignoreDifferences}, syncPolicy: ${syncPolicy} });`),
  ).toEqual([]);
});

test("a team's rule sees the rendered objects, and its finding names the template", async () => {
  const rule = `
    web();
    require('keelson/extend').addRule(prod, 'acme/no-latest', ({ objects, report }) => {
      for (const each of objects)
        if (JSON.stringify(each.manifest).includes(':latest')) report(each, { message: 'it uses latest.', fix: 'Pin it.' });
    });`;
  expect(await findings(rule)).toEqual([
    'error acme/no-latest prod/web: Deployment web/web (web/templates/web.yaml): it uses latest.',
  ]);
});

test('synth writes nothing for a chart that fails, unless it is told not to render', async () => {
  const project = await projectWith('web({ broken: true });');
  const files = await project.files();
  const synth = ['synth', '--into', 'out'];
  expect(await project.keelson(synth)).toMatchObject({ status: 1, stderr: expect.stringContaining('set a hostname') });
  expect(await project.files()).toEqual(files);
  expect(await project.keelson([...synth, '--no-render'])).toMatchObject({ status: 0 });
});

test("rollout says what a chart's objects wait for", async () => {
  const { stdout } = await (await projectWith(before(`{ secret: 'token' }`))).keelson(['rollout']);
  expect(stdout).toMatch(/Deployment web\/web .*the Secret "token"/);
});
