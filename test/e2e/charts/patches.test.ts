import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import type { App } from 'cdktf';
import { Addon } from 'keelson';
import { ClusterStack } from 'keelson/terraform';
import { parseAllDocuments } from 'yaml';
import { publishWorkload } from '../argo-cd/charts';
import { CHECKOUT, ChartRepository, printed, Rig, TerraformProject, writeChart, type ChartProject } from '../support';
import { projectIn } from '../support/workbench';

let rig: Rig;
let chart: { chart: string; repoUrl: string; version: string; namespace: string; values: Record<string, unknown> };

beforeAll(async () => {
  rig = await Rig.start();
  rig.env.KEELSON_CACHE = await rig.tempDir();
  const charts = await ChartRepository.empty(rig);
  await publishWorkload(charts, 'workload', '1.0.0');
  chart = { chart: 'workload', repoUrl: charts.url, version: '1.0.0', namespace: 'default', values: { hook: true } };
});
afterAll(() => rig.stop());

const withEnv = (value: string) => ({
  spec: { template: { spec: { containers: [{ name: 'main', env: [{ name: 'A', value }] }] } } },
});

const ARGO_CD = `new gitops.ArgoCdTarget(app, 'edge', { repository: { url: 'https://git.example.com/a.git', path: '.' } })`;
const TERRAFORM = `new (require('keelson/terraform').ClusterStack)(
  globalThis.other = new (require(require.resolve('cdktf', { paths: [require.resolve('keelson')] })).App)(), 'edge', { kubeconfigPath: '/none' }).target`;

function app(target: string, patches: [object, object][], props: object = chart): string {
  return `const web = new Addon(${target}, 'web', ${JSON.stringify(props)});
    for (const patch of ${JSON.stringify(patches)}) web.patch(...patch);
    globalThis.other?.synth();`;
}

async function run(project: ChartProject, status: number, ...args: string[]): Promise<string> {
  const result = await project.keelson(args);
  expect({ status: result.status, printed: printed(result) }).toMatchObject({ status });
  return args[0] === 'template' ? result.stdout : printed(result);
}

test('Terraform applies a patch, keeps its text, and follows an edit to it', async () => {
  const build = (value: string) => (app: App) => {
    const { target } = new ClusterStack(app, 'patched', { kubeconfigPath: rig.kubeconfig });
    new Addon(target, 'web', chart).patch({ kind: 'Deployment' }, withEnv(value));
  };
  const container = async () => (await rig.get('deployment', 'web')).spec.template.spec.containers[0];
  const text = '${a} %{b} $(touch c) `d` \'e\' "f" \\n %s';
  const project = await TerraformProject.create(rig, build(text));
  await project.apply();
  expect(await container()).toMatchObject({ image: 'example.com/app:1', env: [{ name: 'A', value: text }] });
  expect(await project.changes()).toEqual([]);
  const { stdout } = await rig.run('node', [join(CHECKOUT, 'build/lib/cli/main.js'), 'template', project.outdir]);
  const rendered = parseAllDocuments(stdout).map((each) => each.toJS());
  expect(rendered.find((each) => each?.kind === 'Deployment').spec.template.spec.containers[0].env[0].value).toBe(text);

  await project.synth(build('second'));
  await project.apply();
  expect((await container()).env).toEqual([{ name: 'A', value: 'second' }]);
});

test.each([
  ['Argo CD', ARGO_CD],
  ['Terraform', TERRAFORM],
])('under %s, `check` judges the patched objects, with no lock file', async (_, target) => {
  const labelled: [object, object] = [{ kind: 'Deployment' }, { metadata: { labels: { tier: 'web' } } }];
  const project = await projectIn(
    rig,
    app(target, [labelled, [{ labelSelector: 'tier=web' }, { spec: { replicas: 1 } }]]),
  );
  await run(project, 0, 'check');
  await project.setApp(app(target, [[{ kind: 'Deployment', name: 'wbe' }, withEnv('a')]]));
  expect(await run(project, 1, 'check')).toContain('its patch for kind Deployment, name wbe matches no object');
  await project.setApp(app(target, [[{ kind: 'Deployment' }, { spec: { replicas: 'two' } }]]));
  expect(await run(project, 1, 'check')).toMatch(/templates\/deployment\.yaml.*spec\.replicas/s);
  await project.setApp(app(target, [[{ kind: 'Deployment' }, [{ op: 'remove', path: '/spec/paused' }]]]));
  expect(await run(project, 1, 'check')).toContain('kustomize cannot apply its patches');
});

const replicas = (count: number) => ({
  target: { kind: 'Deployment' },
  patch: JSON.stringify([{ op: 'add', path: '/spec/replicas', value: count }]),
});
const UNMATCHED = { ...replicas(1), target: { kind: 'StatefulSet' } };
const images = [{ name: 'example.com/app', newTag: '2' }];

test.each([
  [
    'Argo CD',
    5,
    {
      argoCd: { spec: { source: { kustomize: { patches: [replicas(5), UNMATCHED], images: ['example.com/app:2'] } } } },
    },
  ],
  ['Flux', 4, { flux: { spec: { postRenderers: [{ kustomize: { patches: [replicas(5), UNMATCHED], images } }] } } }],
])(
  "under %s, the patches of an override are rendered in their order with the addon's own",
  async (name, count, overrides) => {
    const target = name === 'Flux' ? ARGO_CD.replace('ArgoCdTarget', 'FluxTarget') : ARGO_CD;
    const own: [object, object] = [{ kind: 'Deployment' }, { spec: { replicas: 4, minReadySeconds: 7 } }];
    const project = await projectIn(rig, app(target, [own], { ...chart, overrides }));
    await run(project, 0, 'check');
    await run(project, 0, 'synth');
    for (const paths of [[], ['dist']]) {
      const objects = parseAllDocuments(await run(project, 0, 'template', ...paths)).map((each) => each.toJS());
      const { spec } = objects.find((each) => each?.kind === 'Deployment');
      expect([spec.replicas, spec.minReadySeconds, spec.template.spec.containers[0].image]).toEqual([
        count,
        7,
        'example.com/app:2',
      ]);
    }
  },
);

test('a hook can be patched under Argo CD, and not under Terraform', async () => {
  const patches: [object, object][] = [[{ name: 'web-done' }, { data: { a: 'b' } }]];
  await run(await projectIn(rig, app(ARGO_CD, patches)), 0, 'check');
  expect(await run(await projectIn(rig, app(TERRAFORM, patches)), 1, 'check')).toContain('matches only hooks');
});

test("under Argo CD a chart can be patched whose List repeats an object, as Longhorn's uninstall guard does", async () => {
  const project = await projectIn(rig, '');
  const map = '{ apiVersion: v1, kind: ConfigMap, metadata: { name: notice } }';
  await writeChart(join(project.dir, 'charts/notice'), 'notice', '0.1.0', {
    'templates/a.yaml': map,
    'templates/b.yaml': `apiVersion: v1\nkind: List\nitems: [${map}]`,
  });
  const local = { chart: 'notice', repoUrl: './charts', version: '0.1.0', namespace: 'default' };
  await project.setApp(app(ARGO_CD, [[{ kind: 'ConfigMap' }, { data: { a: 'patched' } }]], local));
  expect(await run(project, 0, 'template')).toContain('a: patched');
});

test('`diff`, `template` and `check` read a patched addon and a local chart back from the output', async () => {
  const local = { chart: 'notice', repoUrl: './charts', version: '0.1.0', namespace: 'default' };
  const project = await projectIn(rig, '');
  const synth = async (text: string) => {
    await writeChart(join(project.dir, 'charts/notice'), 'notice', '0.1.0', {
      '.helmignore': 'ci/',
      'templates/a.yaml': `{ apiVersion: v1, kind: ConfigMap, metadata: { name: notice }, data: { says: ${text} } }`,
    });
    const patched = app(`globalThis.edge = ${ARGO_CD}`, [[{ kind: 'Deployment' }, withEnv(text)]]);
    await project.setApp(`${patched} new Addon(edge, 'notice', ${JSON.stringify(local)});`);
    await run(project, 0, 'lock');
    await run(project, 0, 'synth');
  };
  await synth('first');
  await cp(join(project.dir, 'dist'), join(project.dir, 'old'), { recursive: true });
  await synth('second');
  expect(
    Object.keys(await project.files()).filter((path) => /^dist.*(Chart|kustomization)\.yaml/.test(path)),
  ).toHaveLength(2);
  await run(project, 0, 'check', 'dist');
  const objects = async (...paths: string[]) =>
    new Set(parseAllDocuments(await run(project, 0, 'template', ...paths)).map((each) => each.toJS()));
  expect(await objects('dist')).toEqual(await objects());
  const diff = await run(project, 0, 'diff', 'old', 'dist', '--rendered');
  expect(diff).toMatch(/data\.says: "?first"? -> "?second/);
  expect(diff).toMatch(/env.*value: "?first"? -> "?second/);
  expect(diff).toContain('0 destructive');
  expect(diff).not.toContain('.charts');
});
