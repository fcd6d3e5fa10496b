import { ChartRepository, Rig, type ChartProject } from '../support';
import { projectIn } from '../support/workbench';

let rig: Rig;
let charts: ChartRepository;

const WEB = {
  'values.yaml': { app: 'web', replicas: 1 },
  'templates/web.yaml': `
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: {{ .Values.replicas }}
  selector: { matchLabels: { app: {{ .Values.app }} } }
  template:
    metadata: { labels: { app: {{ .Values.app }} }, annotations: { checksum/secret: {{ randAlphaNum 8 | sha256sum }} } }
    spec: { containers: [{ name: web, image: "web:1", resources: { requests: { cpu: 0.5 } } }] }`,
  'templates/secret.yaml': `{ apiVersion: v1, kind: Secret, metadata: { name: web },
    stringData: { generated: {{ randAlphaNum 16 | quote }}, given: "{{ .Values.password }}" } }`,
  'templates/role.yaml': { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', metadata: { name: 'web' } },
  'templates/hook.yaml': {
    ...{ apiVersion: 'v1', kind: 'ConfigMap' },
    metadata: {
      name: 'hook',
      annotations: { 'helm.sh/hook': 'pre-install', 'helm.sh/hook-delete-policy': 'hook-succeeded' },
    },
  },
};

beforeAll(async () => {
  rig = await Rig.start({ controllers: false });
  rig.env.KEELSON_CACHE = await rig.tempDir();
  charts = await ChartRepository.empty(rig);
  await charts.publish('web', '1.0.0', WEB);
  const flags = ['--repo', charts.url, '--namespace=shop', '--create-namespace', '--set=password=first-hunter2'];
  await rig.run('helm', ['install', 'web', 'web', ...flags]);
});
afterAll(() => rig.stop());

function model(values: string, more = ''): string {
  return `
    new keelson.Addon(prod, 'web', { chart: 'web', repoUrl: '${charts.url}', version: '1.0.0', namespace: 'shop', values: ${values} });
    ${more}`;
}

async function terraformProject(body: string): Promise<ChartProject> {
  const project = await projectIn(rig, '');
  await project.write({
    'main.js': `
      const keelson = require('keelson');
      const { App } = require('node:module').createRequire(require.resolve('keelson'))('cdktf');
      const app = new App({ outdir: process.env.CDKTF_OUTDIR });
      const { target: prod } = new (require('keelson/terraform').ClusterStack)(app, 'prod', { kubeconfigPath: 'config' });
      ${body}
      app.synth();`,
  });
  return project;
}

test("a model of what runs shows no difference, and then the drift in its chart's objects", async () => {
  for (const password of [`'first-hunter2'`, `keelson.SecretRef.named('password')`]) {
    const project = await terraformProject(model(`{ password: ${password} }`));
    expect(await project.keelson(['diff', '--live', '--check'])).toMatchObject({
      status: 0,
      stdout: 'No differences.\n',
    });
  }
  await rig.kubectl('scale', 'deployment/web', '--namespace=shop', '--replicas=5');
  await rig.kubectl('delete', 'clusterrole', 'web');
  const project = await terraformProject(model(`{ password: 'other-hunter2' }`));
  const { status, stdout } = await project.keelson(['diff', '--live', '--check']);
  expect(stdout.split('\n').slice(0, 7)).toEqual([
    'Cluster prod',
    '~ addon web',
    '~   Secret shop/web',
    '~       data.given: "(secret)" -> "(secret)"',
    '+   ClusterRole web',
    '~   Deployment shop/web',
    '~       spec.replicas: 5 -> 1',
  ]);
  expect(status).toBe(1);
  expect((await rig.get('deployment', 'web', 'shop')).spec).toMatchObject({ replicas: 5 });
});

test('before a first sync, it lists what is missing and what the server would refuse', async () => {
  const project = await projectIn(rig, model(`{ password: 'first-hunter2', app: 'other' }`));
  const { status, stdout } = await project.keelson(['diff', '--live', '--json', '--fail-on-destructive']);
  const { clusters, destructive } = JSON.parse(stdout);
  expect(clusters[0].objects).toMatchObject([{ kind: 'Application', name: 'web', status: 'added' }]);
  expect(destructive).toMatchObject([
    { subject: 'Deployment shop/web', kind: 'immutable', detail: expect.stringContaining('field is immutable') },
  ]);
  expect(status).toBe(1);
});

test('a cluster that cannot be reached is an error, and no empty diff', async () => {
  const project = await projectIn(rig, model('{}'));
  expect(await project.keelson(['diff', '--live', '--context', 'none'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Check --kubeconfig and --context'),
  });
});
