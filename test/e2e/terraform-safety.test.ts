import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { ApiObject } from 'cdk8s';
import { App, TerraformVariable } from 'cdktf';
import { Construct } from 'constructs';
import { Addon, ManagedSecret, SecretRef } from 'keelson';
import { ClusterStack } from 'keelson/terraform';
import { ChartRepository, CHECKOUT, printed, Rig, TerraformProject, variableEnv } from './support';

const CHART = join(CHECKOUT, 'test/e2e/fixtures/labelled');
const REFUSED = 'not a label';

let rig: Rig;
let charts: ChartRepository;

beforeAll(async () => {
  rig = await Rig.start({ controllers: false });
  charts = await ChartRepository.start(rig);
  await charts.add(CHART);
});

afterAll(() => rig.stop());

function stackOf(app: App, id: string): ClusterStack {
  return new ClusterStack(app, id, { kubeconfigPath: rig.kubeconfig, consul: { path: id } });
}

function addon(scope: Construct, name: string, owner: string, holdsData = false): void {
  const chart = { chart: 'labelled', repoUrl: charts.url, version: '1.0.0', namespace: 'default' };
  new Addon(scope, name, { ...chart, values: { owner }, holdsData });
}

function object(scope: Construct, kind: string, name: string, owner: string, spec?: object): void {
  new ApiObject(scope, name, { apiVersion: 'v1', kind, metadata: { name, labels: { owner } }, spec });
}

/** A stack whose objects are labelled with the variable `owner`. */
function withOwner(id: string, build: (cluster: Construct, owner: string) => void): Promise<TerraformProject> {
  return TerraformProject.create(rig, (app) => {
    const stack = stackOf(app, id);
    build(stack.target, new TerraformVariable(stack, 'owner', { type: 'string' }).stringValue);
  });
}

async function ownerOf(kind: string, name: string): Promise<string | undefined> {
  return (await rig.get(kind, name)).metadata.labels?.owner;
}

async function statusOf(release: string): Promise<string[]> {
  const { stdout } = await rig.run('helm', ['list', '--all', '--filter', `^${release}`, '--output=json']);
  return (JSON.parse(stdout) as { status: string }[]).map(({ status }) => status);
}

test('moving constructs in the tree, and the project to another folder, plans no change', async () => {
  const model = (scope: Construct): void => {
    addon(scope, 'moved', 'us');
    object(scope, 'ConfigMap', 'moved-typed', 'us');
    object(scope, 'LimitRange', 'moved-carried', 'us');
    new ManagedSecret(scope, 'moved-secret', { namespace: 'implied', data: { key: SecretRef.named('key') } });
  };
  const variables = { key: 'value' };
  const project = await TerraformProject.create(rig, (app) => model(stackOf(app, 'move').target), { variables });
  await project.apply();

  const app = new App({ outdir: await rig.tempDir() });
  model(new Construct(new Construct(stackOf(app, 'move').target, 'team'), 'shop'));
  app.synth();
  const moved = join(await rig.tempDir(), 'elsewhere');
  await rename(app.outdir, moved);
  await rename(project.outdir, `${project.outdir}-gone`);

  const options = { cwd: join(moved, 'stacks/move'), env: variableEnv(variables) };
  await rig.run('terraform', ['init', '-input=false'], options);
  expect(printed(await rig.run('terraform', ['plan', '-input=false', '-no-color'], options))).toContain('No changes.');
});

test('what someone else made is neither overwritten nor uninstalled, whether it is deployed or failed', async () => {
  const helm = (verb: string, name: string, owner: string) =>
    rig.run('helm', [verb, name, CHART, `--set=owner=${owner}`], { allowFailure: owner === REFUSED });
  for (const name of ['deployed', 'failed', 'failed-data']) await helm('install', name, 'them');
  for (const name of ['failed', 'failed-data']) await helm('upgrade', name, REFUSED);
  await helm('install', 'never-worked', REFUSED);
  for (const name of ['by-hand', 'by-hand-typed']) await rig.kubectl('create', 'configmap', name);
  await rig.kubectl('create', 'quota', 'by-hand-carried');
  await rig.kubectl('create', 'service', 'loadbalancer', 'by-hand-balancer', '--tcp=80');

  const other = await withOwner('other', (cluster, owner) => object(cluster, 'LimitRange', 'other-stack', owner));
  await other.apply({ variables: { owner: 'them' } });
  const [carrier = ''] = (await rig.run('helm', ['list', '--short', '--filter=other-stack'])).stdout.split('\n');
  const manifest = {
    apiVersion: 'v1',
    kind: 'LimitRange',
    metadata: { name: 'other-stack', labels: { owner: REFUSED } },
  };
  const upgrade = ['upgrade', carrier, join(other.stackDir(), 'keelson-object'), '--values=-'];
  await rig.run('helm', upgrade, {
    input: JSON.stringify({ manifest: `${JSON.stringify(manifest)}\n` }),
    allowFailure: true,
  });
  expect(await statusOf(carrier)).toEqual(['failed']);
  expect(await statusOf('(failed|never-worked)')).toEqual(['failed', 'failed', 'failed']);

  // Helm's records are Secrets, so this covers each release's history too.
  const everything = () => rig.kubectl('get', 'secrets,configmaps,quota,limitranges,services', '--output=yaml');
  const before = await everything();
  const project = await withOwner('ours', (cluster, owner) => {
    for (const name of ['deployed', 'failed', 'never-worked', 'by-hand']) addon(cluster, name, owner);
    addon(cluster, 'failed-data', owner, true);
    object(cluster, 'ConfigMap', 'by-hand-typed', owner);
    object(cluster, 'ResourceQuota', 'by-hand-carried', owner);
    object(cluster, 'Service', 'by-hand-balancer', owner, { type: 'LoadBalancer', ports: [{ port: 80 }] });
    object(cluster, 'LimitRange', 'other-stack', owner);
  });
  const output = printed(await project.apply({ variables: { owner: 'us' }, allowFailure: true }));

  expect(output.match(/cannot re-use a name that is still in use/g)).toHaveLength(5);
  expect(output.match(/exists and cannot be imported into the current release/g)).toHaveLength(3);
  expect(output).toContain('"by-hand-typed" already exists');
  expect(await everything()).toBe(before);
  // What is not in state, no later destroy can reach.
  expect((await project.run(['state', 'list'])).stdout).not.toMatch(/^(helm|kubernetes)_/m);
});

describe('a first install that the API server refused', () => {
  const GOOD = { variables: { owner: 'us' } };
  let project: TerraformProject;
  let retry: string;

  beforeAll(async () => {
    project = await withOwner('retry', (cluster, owner) => {
      addon(cluster, 'retried', owner);
      addon(cluster, 'data', owner, true);
      object(cluster, 'LimitRange', 'retried-carried', owner);
      const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
      object(cluster, 'PersistentVolumeClaim', 'retried-claim', owner, claim);
    });
    const first = printed(await project.apply({ variables: { owner: REFUSED }, allowFailure: true }));
    expect(first.match(/Error: /g)).toHaveLength(4);
    retry = printed(await project.apply({ ...GOOD, allowFailure: true }));
  });

  test.each([
    ['an addon', 'configmap', 'retried'],
    ['a carried object', 'limitrange', 'retried-carried'],
    ['a carried object that must not be awaited', 'pvc', 'retried-claim'],
  ])('is retried by the next apply, for %s', async (_, kind, name) => {
    expect(await ownerOf(kind, name)).toBe('us');
  });

  test('stays for an addon that holds data, and is retried once it has been imported', async () => {
    expect(retry.match(/Error: /g)).toHaveLength(1);
    expect(retry).toContain('cannot re-use a name that is still in use');
    expect(await statusOf('data')).toEqual(['failed']);

    await project.run(['import', '-input=false', 'helm_release.data', 'default/data'], GOOD);
    expect(printed(await project.apply(GOOD))).toContain('1 changed, 0 destroyed');
    expect(await ownerOf('configmap', 'data')).toBe('us');
    expect(await project.changes(GOOD)).toEqual([]);
  });
});
