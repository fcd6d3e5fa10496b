import { ChartRepository, Workbench, type Files, type RunResult } from '../support';

let bench: Workbench;
let repository: ChartRepository;

const LABELS = 'labels: { helm.sh/chart: "web-{{ .Chart.Version }}" }';

function workload(container: string, selector = 'web'): string {
  return `
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, ${LABELS} }
spec:
  selector: { matchLabels: { app: ${selector} } }
  template:
    metadata: { labels: { app: ${selector} } }
    spec: { containers: [{ name: web, ${container} }] }`;
}

function role(verbs: string): string {
  return `{ apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: { name: web },
            rules: [{ apiGroups: [""], resources: [secrets], verbs: [${verbs}] }] }`;
}

function crd(...versions: string[]): object {
  const schema = { openAPIV3Schema: { type: 'object' } };
  return {
    ...{ apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' },
    metadata: { name: 'sites.acme.example' },
    spec: {
      ...{ group: 'acme.example', scope: 'Namespaced', names: { kind: 'Site', plural: 'sites' } },
      versions: versions.map((name) => ({ name, served: true, storage: name === 'v1', schema })),
    },
  };
}

const FIRST: Files = {
  'values.yaml': { level: 'info', workers: 1, auth: { password: '' }, broken: false },
  'crds/site.yaml': crd('v1', 'v1beta1'),
  'templates/web.yaml': workload(
    'image: "web:1", args: [--level={{ .Values.level }}, --workers={{ .Values.workers }}, "--db=u:{{ .Values.auth.password }}"]',
  ),
  'templates/role.yaml': role('get'),
  'templates/claim.yaml': `{ apiVersion: v1, kind: PersistentVolumeClaim, metadata: { name: data } }`,
  'templates/service.yaml': `{ apiVersion: v1, kind: Service, metadata: { name: web, ${LABELS} } }`,
  'templates/secret.yaml': `
apiVersion: v1
kind: Secret
metadata: { name: web }
data: { password: {{ .Values.auth.password | default (randAlphaNum 24) | b64enc }} }`,
  'templates/check.yaml': '{{ if .Values.broken }}{{ fail "it is broken" }}{{ end }}',
};

beforeAll(async () => {
  bench = await Workbench.start();
  repository = await ChartRepository.empty(bench);
  await repository.publish('web', '1.0.0', FIRST);
  await repository.publish('web', '1.1.0', { ...FIRST, 'templates/web.yaml': workload('image: "web:1.1"') });
  await repository.publish('web', '2.0.0', {
    ...FIRST,
    'values.yaml': { level: 'info', auth: { password: '' } },
    'crds/site.yaml': crd('v1'),
    'templates/web.yaml': workload('image: "web:2", args: [--level={{ .Values.level }}]', 'site'),
    'templates/role.yaml': role('get, delete'),
    'templates/claim.yaml': '',
  });
});
afterAll(() => bench.stop());

/** Each side has the props of the addon in each cluster. */
async function diff(before: object[], after: object[], ...flags: string[]): Promise<RunResult> {
  const project = await bench.project(`
    require('./clusters.json').forEach((props, index) => {
      const target = new gitops.ArgoCdTarget(app, 'eu-' + index);
      keelson.skipChecks(target, 'literal-secret');
      new Addon(target, 'web', { chart: 'web', repoUrl: '${repository.url}', version: '1.0.0', namespace: 'web', ...props });
    });`);
  for (const [folder, clusters] of Object.entries({ before, after })) {
    await project.write({ 'clusters.json': clusters });
    expect(await project.keelson(['synth', '--into', folder])).toMatchObject({ status: 0 });
  }
  return project.keelson(['diff', 'before', 'after', '--rendered', ...flags]);
}

test('one edit to 40 clusters is read once, without the password that the chart makes anew', async () => {
  const clusters = (level: string): object[] =>
    Array.from({ length: 40 }, (_, at) => ({ values: { level, workers: at % 3 } }));
  const { stdout } = await diff(clusters('info'), clusters('debug'));
  expect(stdout.split('\n').slice(1)).toEqual([
    '~ addon web',
    '~     values: level: "info" -> "debug"',
    '~   Deployment web/web',
    '~       spec.template.spec.containers[web].args: "--level=info" -> "--level=debug"',
    '#   Not shown: fields that differ at every rendering.',
    '#   Pods restart: Deployment web/web.',
    '',
    'Changes to 40 addons, 40 rendered objects and 0 other objects in 40 clusters; 0 destructive.',
    '',
  ]);
  expect(stdout).toMatch(/^40 clusters: eu-0, /);
});

test('a setting that cannot be followed is named, and a failure without it does not fail the diff', async () => {
  const overrides = { argoCd: { spec: { source: { helm: { valueFiles: ['prod.yaml'] } } } } };
  const { stdout, status } = await diff([{}, {}], [{ overrides }, { overrides, values: { broken: true } }]);
  expect(stdout).toContain('Not shown: the effect of valueFiles');
  expect(stdout).not.toContain('the same objects');
  expect(stdout).toMatch(/eu-1: web: The new side cannot be rendered.*without its `valueFiles`.*it is broken/);
  expect(status).toBe(0);
});

test('a CRD that is no longer rendered stays under Argo CD', async () => {
  const { stdout, status } = await diff([{}], [{ skipCrds: true }], '--fail-on-destructive');
  expect(stdout).toContain('sites.acme.example: It is no longer rendered, but stays in the cluster');
  expect(status).toBe(0);
});

test('an upgrade hides its version labels, and raises no alarm', async () => {
  const { stdout, status } = await diff([{}], [{ version: '1.1.0' }], '--fail-on-destructive');
  expect(stdout).toContain('"web:1" -> "web:1.1"');
  expect(stdout).toMatch(/Not shown: .*version labels/);
  expect(stdout).not.toMatch(/Service|Secret|helm.sh/);
  expect(status).toBe(0);
});

test('a dangerous upgrade is called out, as text, as JSON and as a comment', async () => {
  const sides: [object[], object[]] = [[{ values: { workers: 4 } }], [{ values: { workers: 4 }, version: '2.0.0' }]];
  const json = await diff(...sides, '--json', '--fail-on-destructive');
  const { destructive, cautions } = JSON.parse(json.stdout) as Record<string, Record<string, string>[]>;
  expect(destructive!.map(({ subject, kind }) => `${subject}: ${kind}`).sort()).toEqual([
    'ClusterRole web: access',
    'CustomResourceDefinition sites.acme.example: removed-api',
    'Deployment web/web: immutable',
    'PersistentVolumeClaim web/data: removed-data',
  ]);
  expect(cautions).toMatchObject([{ kind: 'unread-value', detail: 'workers' }]);
  expect(json.status).toBe(1);
  expect((await diff(...sides)).stdout).toContain('the new chart no longer reads it: workers');
  expect((await diff(...sides, '--markdown')).stdout).toMatch(/### Destructive[^]*<details>[^]*```diff/);
});

test('a changed password is listed and masked, also beside a cluster whose password is random', async () => {
  const [old, current] = ['first-hunter2-password-x', 'other-hunter3-password-y'];
  const sides = [old, current].map((password, at) => [
    { values: { workers: at } },
    { values: { workers: at, auth: { password } } },
  ]) as [object[], object[]];
  const { stdout } = await diff(...sides, '--json');
  const secrets = JSON.parse(stdout).clusters.map(
    ({ addons }: { addons: { rendered: { objects: { kind: string }[] } }[] }) =>
      addons[0]!.rendered.objects.filter(({ kind }) => kind === 'Secret').length,
  );
  expect(secrets).toEqual([0, 1]);
  const printed = stdout + (await diff(...sides)).stdout + (await diff(...sides, '--markdown')).stdout;
  for (const text of ['hunter', btoa(old), btoa(current)]) expect(printed).not.toContain(text);
});

test('tokens in headers and webhooks are masked, and the routine settings in a Secret are not', async () => {
  await repository.publish('web', '4.0.0', {
    'templates/open.yaml':
      '{ apiVersion: v1, kind: ConfigMap, metadata: { name: a }, data: { file: {{ toYaml .Values.open | quote }} } }',
    'templates/kept.yaml':
      '{ apiVersion: v1, kind: Secret, metadata: { name: a }, data: { file: {{ toYaml .Values.kept | b64enc }} } }',
  });
  const side = (mark: string): object[] => {
    const open = {
      secureJsonData: { anyName: `Zq8${mark}` },
      headers: { 'X-Auth': `Bearer glsa_Zq8${mark}_5b1e9c21`, Authorization: `Token Zq8${mark}` },
      url: `https://chat.example.com/hooks/Zq8${mark}r2LmX9vT4kYw7NpBs1Hd1`,
    };
    return [
      {
        version: '4.0.0',
        values: { open, kept: { target: `${mark}:9100`, channel: `#${mark}-alerts`, other: `Zq8-${mark}` } },
      },
    ];
  };
  const { stdout } = await diff(side('old'), side('new'));
  expect(stdout).not.toContain('Zq8');
  expect(stdout).toContain('kept.target: "old:9100" -> "new:9100"');
  expect(stdout).toContain('kept.channel: "#old-alerts" -> "#new-alerts"');
});

test('a password that becomes random is a change', async () => {
  const { stdout } = await diff([{ values: { auth: { password: 'a-password-of-24-letters' } } }], [{}]);
  expect(stdout).toContain('~   Secret web/web');
});

test("an addon that is not edited is listed if another chart's CRD makes it render more", async () => {
  const site = '{ apiVersion: acme.example/v1, kind: Site, metadata: { name: blog } }';
  await repository.publish('blog', '1.0.0', {
    'templates/site.yaml': `{{ if .Capabilities.APIVersions.Has "acme.example/v1" }}${site}{{ end }}`,
  });
  const addon = (name: string): string =>
    `new Addon(prod, '${name}', { chart: '${name}', repoUrl: '${repository.url}', version: '1.0.0', namespace: 'web' });`;
  const project = await bench.project(addon('blog'));
  await project.keelson(['synth', '--into', 'before']);
  await project.setApp(addon('blog') + addon('web'));
  for (const args of [['lock'], ['synth', '--into', 'after', '--no-render']])
    expect(await project.keelson(args)).toMatchObject({ status: 0 });
  expect((await project.keelson(['diff', 'before', 'after', '--rendered'])).stdout).toMatch(
    /~ addon blog\n\+ +Site blog/,
  );
});

test('a new side that fails to render fails the command', async () => {
  const { stdout, status } = await diff([{}], [{ values: { broken: true } }]);
  expect(stdout).toMatch(/The new side fails to render.*it is broken/);
  expect(status).toBe(1);
});

test('a comment stays within the size that GitHub takes, and keeps its call-outs', async () => {
  const many = (word: string): string =>
    `{{ range until 3000 }}\n---\n{ apiVersion: v1, kind: ConfigMap, metadata: { name: n{{ . }} }, data: { a: ${word} } }{{ end }}`;
  await repository.publish('web', '3.0.0', { ...FIRST, 'templates/many.yaml': many('old') });
  await repository.publish('web', '3.1.0', {
    ...FIRST,
    'templates/many.yaml': many('new'),
    'templates/claim.yaml': '',
  });
  const { stdout } = await diff([{ version: '3.0.0' }], [{ version: '3.1.0' }], '--markdown');
  expect(stdout.length).toBeLessThan(65_536);
  expect(stdout).toMatch(/### Destructive\n+- .*PersistentVolumeClaim[^]*more lines do not fit/);
});
