// Argo CD's own Lua interpreter, on states that a running cluster shows too briefly or too rarely to wait for.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ARGO_CD_HEALTH_CHECKS } from 'keelson/gitops';
import { Child } from './support/child';
import { installTools } from './support/tools';

const ago = (minutes: number) => new Date(Date.now() - minutes * 60_000).toISOString().replace(/\.\d+/, '');
const source = { chart: 'web', targetRevision: '1.0.0', helm: { values: 'a: 1\n' } };

const application = (status: object, fields: object = {}) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  metadata: { name: 'web' },
  spec: { source },
  status: { sync: { status: 'Synced', comparedTo: { source } }, health: { status: 'Healthy' }, ...status },
  ...fields,
});
const outOfSync = { status: 'OutOfSync', comparedTo: { source } };
const progressing = (minutes: number) => ({ health: { status: 'Progressing', lastTransitionTime: ago(minutes) } });
const annotated = (annotations: object) => ({ metadata: { name: 'web', annotations } });
const addon = (...conditions: object[]) => ({
  apiVersion: 'addons.in-cloud.io/v1alpha1',
  kind: 'Addon',
  metadata: { name: 'web', generation: 2 },
  status: { conditions },
});
const crd = (...conditions: object[]) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'widgets.example.com' },
  status: { conditions },
});
const clusterApi = (kind: string, type: string, status: string, minutes: number, more: object = {}) => ({
  apiVersion: `${kind === 'ClusterResourceSet' ? 'addons.' : ''}cluster.x-k8s.io/v1beta1`,
  kind,
  metadata: { name: 'shop' },
  spec: {},
  status: { conditions: [{ type, status, lastTransitionTime: ago(minutes) }], ...more },
});

let folder: string;
let argocd: string;

beforeAll(async () => {
  argocd = join(await installTools('argo-cd'), 'bin/argocd');
  folder = await mkdtemp(join(tmpdir(), 'keelson-health-'));
  const settings = {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'argocd-cm' },
    data: ARGO_CD_HEALTH_CHECKS,
  };
  await writeFile(join(folder, 'cm.json'), JSON.stringify(settings));
});
afterAll(() => rm(folder, { recursive: true }));

test.each<[string, string, object]>([
  ['an Application that is ready', 'Healthy', application({})],
  ['a Cluster that is provisioning', 'Progressing', clusterApi('Cluster', 'Ready', 'False', 20)],
  ['a Cluster that is stuck', 'Degraded', clusterApi('Cluster', 'Ready', 'False', 40)],
  ['a Cluster that has failed', 'Degraded', clusterApi('Cluster', 'Ready', 'False', 1, { failureMessage: 'no' })],
  ['a Cluster that is up', 'Healthy', clusterApi('Cluster', 'Ready', 'True', 40)],
  ['a pool that is stuck', 'Degraded', clusterApi('MachineDeployment', 'Ready', 'False', 40)],
  [
    'a resource set without its cluster',
    'Progressing',
    clusterApi('ClusterResourceSet', 'ResourcesApplied', 'False', 1),
  ],
  [
    'a health check whose machines are starting',
    'Healthy',
    clusterApi('MachineHealthCheck', 'RemediationAllowed', 'True', 1, { expectedMachines: 3, currentHealthy: 1 }),
  ],
  ['a new one', 'Progressing', application({}, { status: undefined })],
  [
    'one whose new values are not rendered yet',
    'Progressing',
    application({}, { spec: { source: { ...source, helm: {} } } }),
  ],
  [
    'one whose second source is new',
    'Progressing',
    application(
      { sync: { status: 'Synced', comparedTo: { sources: [source] } } },
      { spec: { sources: [source, source] } },
    ),
  ],
  [
    'one whose source has empty fields',
    'Healthy',
    application({}, { spec: { source: { ...source, path: '', directory: { recurse: false } } } }),
  ],
  [
    'one whose sync is about to start',
    'Progressing',
    application({ sync: outOfSync, operationState: { finishedAt: ago(60) } }, { operation: { sync: {} } }),
  ],
  [
    'one whose hooks still run',
    'Progressing',
    application({ operationState: { phase: 'Running', startedAt: ago(1) } }),
  ],
  ['one whose hooks never end', 'Degraded', application({ operationState: { phase: 'Running', startedAt: ago(6) } })],
  [
    'one without its project',
    'Degraded',
    application({ sync: { comparedTo: { source: {} } }, conditions: [{ type: 'InvalidSpecError' }] }),
  ],
  ['one whose sync has given up', 'Degraded', application({ sync: outOfSync, conditions: [{ type: 'SyncError' }] })],
  [
    'one that heals itself without end',
    'Degraded',
    application({
      sync: outOfSync,
      health: { status: 'Healthy', lastTransitionTime: ago(60) },
      operationState: { finishedAt: ago(0), operation: { sync: { autoHealAttemptsCount: 3 } } },
    }),
  ],
  ['one that is within its deadline', 'Progressing', application(progressing(4))],
  ['one that is past it', 'Degraded', application(progressing(6))],
  [
    'one with a longer deadline',
    'Progressing',
    application(progressing(6), annotated({ 'keelson/deadline-seconds': '600' })),
  ],
  [
    'one that nothing depends on',
    'Healthy',
    application(progressing(6), annotated({ 'keelson/no-dependents': 'true' })),
  ],
  ['an Addon that is ready', 'Healthy', addon({ type: 'Ready', status: 'True', observedGeneration: 2 })],
  [
    'one that was ready before its last change',
    'Progressing',
    addon({ type: 'Ready', status: 'True', observedGeneration: 1 }),
  ],
  ['one that is past its deadline', 'Degraded', addon({ type: 'Ready', status: 'False', lastTransitionTime: ago(6) })],
  ['a CRD that is not established yet', 'Healthy', crd({ type: 'Established', status: 'False' })],
  ['one whose names are refused', 'Degraded', crd({ type: 'NamesAccepted', status: 'False' })],
])('%s is %s', async (_, expected, object) => {
  await writeFile(join(folder, 'object.json'), JSON.stringify(object));
  const args = ['admin', 'settings', 'resource-overrides', 'health', 'object.json', '--argocd-cm-path=cm.json'];
  const { stdout } = await new Child(argocd, args, { cwd: folder, env: { HOME: folder } }).result();
  expect(stdout).toContain(`STATUS: ${expected}\n`);
});
