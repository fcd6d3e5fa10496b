import { ApiObject, type App } from 'cdk8s';
import { ClusterAccess, Principal, type AddonProps } from 'keelson';
import { ArgoCdTarget } from 'keelson/gitops';
import { ChartRepository, type Rig } from '../support';
import { startArgoCd } from '../support/argo-cd';
import { IMAGE_THAT_NEVER_STARTS, runningStatus } from '../support/fake-kubelet';
import { Fleet } from '../support/fleet';
import { publishWorkload, workload } from './charts';

let rig: Rig;
let charts: ChartRepository;

async function start(...controllerFlags: string[]): Promise<void> {
  rig = await startArgoCd({}, controllerFlags);
  charts = await ChartRepository.start(rig);
  await publishWorkload(charts, 'workload', '1.0.0', '1.1.0');
}

const versionOf = async (name: string) => (await rig.get('deployment', name)).metadata.annotations?.version;
const bindings = () => rig.kubectl('get', 'rolebindings', '--output=name');
const deadline = (seconds: number) => ({ metadata: { annotations: { 'keelson/deadline-seconds': String(seconds) } } });

const FAULTS: Record<string, Partial<AddonProps>> = {
  missing: { version: '9.9.9' },
  // One retry, since a repair waits for the last. The tests would otherwise take three minutes more.
  refused: { values: { replicas: -1 }, syncPolicy: { automated: { prune: true }, retry: { limit: 1 } } },
  pending: { values: { image: IMAGE_THAT_NEVER_STARTS }, ...deadline(10) },
};

describe('with the default settings', () => {
  beforeAll(() => start());
  afterAll(() => rig.stop());

  test.concurrent.each([
    ['a version that does not exist', 'missing'],
    ['a refused object', 'refused'],
    ['pods that never start', 'pending'],
  ])('%s holds back its dependents alone, until a commit repairs it', async (_, id) => {
    const fleet = await Fleet.create(rig, `${id}-root`);
    const model = (version: string, fault: Partial<AddonProps>, granted: boolean) => (app: App) => {
      const cluster = new ArgoCdTarget(app, 'prod', { chartMirror: charts.url });
      const base = workload(cluster, `${id}-base`, { version, ...fault });
      workload(cluster, `${id}-dependent`, { version, dependsOn: [base] });
      workload(cluster, `${id}-bystander`, { version });
      // With a role of the model, the binding has something to wait for.
      const role = new ApiObject(cluster, 'role', {
        apiVersion: 'rbac.authorization.k8s.io/v1',
        kind: 'ClusterRole',
        metadata: { name: id },
        rules: [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }],
      });
      const to = granted ? [Principal.user('leaver')] : [];
      new ClusterAccess(cluster, 'access').grant('staff', { role, namespaces: ['default'], to });
    };
    await fleet.push(model('1.0.0', {}, true));
    await fleet.bootstrap('prod');
    await fleet.settled();
    expect(await bindings()).toContain(`staff-${id}`);

    await fleet.push(model('1.1.0', FAULTS[id]!, true));
    await fleet.until(async () => expect(await versionOf(`${id}-bystander`)).toBe('1.1.0'));
    await fleet.push(model('1.1.0', FAULTS[id]!, false));
    await fleet.until(async () => expect(await bindings()).not.toContain(`staff-${id}`), [fleet.root]);
    expect(await versionOf(`${id}-dependent`)).toBe('1.0.0');

    await fleet.push(model('1.1.0', {}, false));
    await fleet.settled([fleet.root]);
    expect([await versionOf(`${id}-base`), await versionOf(`${id}-dependent`)]).toEqual(['1.1.0', '1.1.0']);
  });

  test.concurrent('a broken addon that nothing depends on holds back no later wave', async () => {
    const fleet = await Fleet.create(rig, 'leaves-root');
    await fleet.push((app) => {
      const cluster = new ArgoCdTarget(app, 'prod', { chartMirror: charts.url });
      for (const [id, fault] of Object.entries(FAULTS)) workload(cluster, `${id}-leaf`, fault);
      workload(cluster, 'second', { dependsOn: [workload(cluster, 'first')] });
    });
    await fleet.bootstrap('prod');
    await fleet.until(async () => expect(await versionOf('second')).toBe('1.0.0'));
    expect((await fleet.application(fleet.root)).status.operationState.retryCount).toBeUndefined();
  });

  test.concurrent('an install that is slower than its deadline still finishes, in order', async () => {
    const fleet = await Fleet.create(rig, 'slow-root');
    await fleet.push((app) => {
      const cluster = new ArgoCdTarget(app, 'prod', { chartMirror: charts.url });
      const slow = workload(cluster, 'slow', FAULTS.pending);
      workload(cluster, 'after-slow', { dependsOn: [slow] });
    });
    await fleet.bootstrap('prod');
    const retries = async () => (await fleet.application(fleet.root)).status.operationState.retryCount;
    await fleet.until(async () => expect(await retries()).toBeGreaterThan(0), [fleet.root]);
    expect(await fleet.application('after-slow')).toBeUndefined();

    const pod = await rig.kubectl('get', 'pods', '--selector=app=slow', '--output=jsonpath={.items[0].metadata.name}');
    await rig.api('PATCH', `/api/v1/namespaces/default/pods/${pod}/status`, { status: runningStatus() });
    await fleet.settled([fleet.root]);
    expect(await versionOf('after-slow')).toBe('1.0.0');
  });

  test.concurrent('an upgrade keeps its order when the chart repository is slow', async () => {
    await publishWorkload(charts, 'distant', '1.0.0', '1.1.0');
    charts.delays.set('distant-1.1.0.tgz', 15_000);
    const fleet = await Fleet.create(rig, 'upgrade-root');
    const model = (version: string) => (app: App) => {
      const cluster = new ArgoCdTarget(app, 'prod', { chartMirror: charts.url });
      const database = workload(cluster, 'database', { chart: 'distant', version });
      workload(cluster, 'shop', { version, dependsOn: [database] });
    };
    await fleet.push(model('1.0.0'));
    await fleet.bootstrap('prod');
    await fleet.settled();

    await fleet.push(model('1.1.0'));
    await fleet.until(async () => expect(await versionOf('shop')).toBe('1.1.0'));
    expect(await versionOf('database')).toBe('1.1.0');
    await fleet.settled();
  });
});

describe("with a short limit on a sync's time, in place of an hour", () => {
  beforeAll(() => start('--sync-timeout=20'));
  afterAll(() => rig.stop());

  test('a chart whose hook waits for pods that never start takes the repair', async () => {
    const fleet = await Fleet.create(rig, 'root');
    const model = (values: object) => (app: App) => {
      workload(new ArgoCdTarget(app, 'prod', { chartMirror: charts.url }), 'hooked', {
        values: { hook: true, ...values },
      });
    };
    await fleet.push(model({ image: IMAGE_THAT_NEVER_STARTS }));
    await fleet.bootstrap('prod');
    await fleet.until(async () => {
      expect((await fleet.application('hooked')).status.operationState.message).toContain('waiting for healthy state');
    });
    await fleet.push(model({}));
    await fleet.settled(['hooked']);
    expect((await rig.get('configmap', 'hooked-done')).kind).toBe('ConfigMap');
  });
});
