// `keelson cluster` against a real API server. The test writes the status that Cluster API's controllers would.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { YandexCluster } from 'keelson';
import { ArgoCdTarget, GitOpsApp } from 'keelson/gitops';
import { eventually, Rig } from '../support';
import { apply } from '../support/argo-cd';
import { STAND_IN_CRDS } from '../support/provider-repositories';
import { projectIn, type ChartProject } from '../support/workbench';
import { CLOUD } from '../yandex-fixtures';

let rig: Rig;
let project: ChartProject;

beforeAll(async () => {
  rig = await Rig.start({ controllers: false });
  project = await projectIn(rig, '');
});
afterAll(() => rig.stop());

const cluster = (...args: string[]) => project.keelson(['cluster', ...args]);
const holding = (...types: string[]) => ({ conditions: types.map((type) => ({ type, status: 'True' })) });
const counts = { observedGeneration: 1, replicas: 1, readyReplicas: 1, updatedReplicas: 1 };

async function setStatus(object: string, status: object): Promise<void> {
  await rig.kubectl('patch', object, '--subresource=status', '--type=merge', `--patch=${JSON.stringify({ status })}`);
}

function owned(apiVersion: string, kind: string, name: string, labels: object) {
  const metadata = { name, labels: { 'cluster.x-k8s.io/cluster-name': 'shop', ...labels } };
  return { apiVersion, kind, metadata, spec: { version: 'v1.31.4' } };
}

test('says so if kubectl does not talk to a management cluster, or to one without that cluster', async () => {
  expect(await cluster('status', 'shop')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not installed'),
  });
  await apply(rig, ...STAND_IN_CRDS);
  const target = new ArgoCdTarget(new GitOpsApp(), 'management', { skipChecks: ['missing-secret'] });
  new YandexCluster(target, 'shop', {
    ...CLOUD,
    controlPlane: { replicas: 1 },
    jumpHost: 'me@192.0.2.7',
  }).addWorkerPool('a');
  await eventually(() => apply(rig, ...target.toJson()));
  for (const command of ['status', 'kubeconfig'])
    expect(await cluster(command, 'shob')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('It has shop.'),
    });
});

test('status points at the part that holds the others up', async () => {
  const hints = async () => {
    const { status, stdout } = await cluster('status', 'shop');
    expect(status).toBe(1);
    return stdout
      .split('stays so:\n')[1]
      ?.trimEnd()
      .split('\n')
      .map((line) => line.trim());
  };
  await setStatus('cluster/shop', { phase: 'Provisioning' });
  expect(await hints()).toEqual([expect.stringMatching(/^balancer: .*capy-controller-manager.*quotas/)]);

  await setStatus('yandexcluster/shop', { ready: true });
  await apply(
    rig,
    owned('cluster.x-k8s.io/v1beta1', 'Machine', 'plane-x', { 'cluster.x-k8s.io/control-plane': '' }),
    owned('cluster.x-k8s.io/v1beta1', 'Machine', 'a-x', { 'cluster.x-k8s.io/deployment-name': 'shop-a' }),
  );
  await setStatus('machine/plane-x', { bootstrapReady: true, infrastructureReady: true });
  expect(await hints()).toEqual([expect.stringMatching(/^plane-x: .*serial console/)]);

  await setStatus('cluster/shop', holding('ControlPlaneInitialized'));
  await setStatus('clusterresourceset/shop-cloud-controller', holding('ResourcesApplied'));
  expect((await hints())?.slice(1)).toEqual([
    expect.stringMatching(/^cloud controller: .*yandex-cloud-controller-manager/),
    expect.stringMatching(/^CNI: .*caaph-controller-manager/),
  ]);
  expect(await cluster('status', 'shop', '--wait', '--timeout=1')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('still waiting after 1 s'),
  });
});

test('--wait ends once all is ready, and prints the tree', async () => {
  const waiting = cluster('status', 'shop', '--wait');
  const labels = { 'helmreleaseproxy.addons.cluster.x-k8s.io/helmchartproxy-name': 'shop-cni' };
  await apply(rig, owned('addons.cluster.x-k8s.io/v1alpha1', 'HelmReleaseProxy', 'cilium', labels));
  await rig.kubectl(
    'patch',
    'yandexcluster/shop',
    '--type=merge',
    '--patch={"spec":{"controlPlaneEndpoint":{"host":"10.0.0.5","port":8443}}}',
  );
  await setStatus('helmreleaseproxy/cilium', holding('Ready'));
  for (const name of ['plane-x', 'a-x'])
    await setStatus(`machine/${name}`, {
      bootstrapReady: true,
      infrastructureReady: true,
      nodeRef: { name },
      ...holding('NodeHealthy'),
    });
  for (const object of ['kubeadmcontrolplane/shop-control-plane', 'machinedeployment/shop-a'])
    await setStatus(object, counts);
  const { status, stdout } = await waiting;
  expect([status, ...stdout.split('\n')]).toEqual([
    0,
    'default/shop         ready',
    '├─ balancer          ready  10.0.0.5:8443',
    '├─ control plane     ready  1 of 1 ready',
    '│  └─ plane-x        ready  v1.31.4',
    '├─ pool shop-a       ready  1 of 1 ready',
    '│  └─ a-x            ready  v1.31.4',
    '├─ cloud controller  ready',
    '└─ CNI               ready  cilium 1.18.2',
    '',
  ]);
});

test('a machine that has failed ends the wait', async () => {
  await setStatus('machine/a-x', { failureMessage: 'quota exceeded' });
  const { status, stdout } = await cluster('status', 'shop', '--wait', '--json');
  expect([status, JSON.parse(stdout).state]).toEqual([1, 'failed']);
  expect(stdout).toContain('quota exceeded');
});

test('kubeconfig writes a private file, never prints it, and overwrites no other without --force', async () => {
  expect(await cluster('kubeconfig', 'shop')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no kubeconfig yet'),
  });
  await rig.kubectl('create', 'secret', 'generic', 'shop-kubeconfig', '--from-literal=value=canary');
  const file = join(project.dir, 'shop.kubeconfig');
  writeFileSync(file, 'mine', { mode: 0o644 });
  expect([(await cluster('kubeconfig', 'shop')).status, readFileSync(file, 'utf8')]).toEqual([2, 'mine']);

  const { stdout, stderr } = await cluster('kubeconfig', 'shop', '--force');
  expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual(['canary', 0o600]);
  expect(stderr).toContain('ssh -f -N -D 127.0.0.1:1080 me@192.0.2.7');
  expect(stdout + stderr).not.toContain('canary');
});

test('--wait on a cluster that is being deleted ends when it is gone', async () => {
  const setFinalizers = (list: string) =>
    rig.kubectl('patch', 'cluster/shop', '--type=merge', `--patch={"metadata":{"finalizers":[${list}]}}`);
  await setFinalizers('"example.com/hold"');
  await rig.kubectl('delete', 'cluster/shop', '--wait=false');
  const waiting = project.spawn(['cluster', 'status', 'shop', '--wait']);
  await waiting.ready(async () => expect(waiting.stderr).toContain('Deleting, machines left: 2.'));
  await setFinalizers('');
  expect(await waiting.done).toMatchObject({ status: 0, stdout: 'shop  gone\n' });
});
