import { join } from 'node:path';
import type { App } from 'cdktf';
import type { Construct } from 'constructs';
import { ClusterAccess, Principal, SecretRef, TkeAuthController, TkeIdentities } from 'keelson';
import { ArgoCdTarget } from 'keelson/gitops';
import { ClusterStack } from 'keelson/terraform';
import { CHECKOUT, eventually, GitOpsProject, printed, Rig, TerraformProject, variableEnv } from './support';

const RBAC = 'rbac.authorization.k8s.io';
const LOCK_FILE = join(CHECKOUT, 'examples/access/tke.lock.json');
const ADMIN = { id: '200000000001', commonName: '200000000001-1700000001' };
const ROBOT = 'system:serviceaccount:shop:robot';

type Model = (cluster: Construct) => void;
type Grants = Record<string, Parameters<ClusterAccess['grant']>[1]>;

let rig: Rig;

function useCluster(): void {
  beforeAll(async () => {
    // The built-in roles `view` and `edit` have no rules until they are aggregated.
    rig = await Rig.start({ controllers: ['clusterrole-aggregation'] });
    await rig.kubectl('create', 'namespace', 'shop');
  });
  afterAll(() => rig.stop());
}

/** `question` is what follows `kubectl auth can-i`. */
async function canI(user: string, question: string): Promise<boolean> {
  const args = ['auth', 'can-i', `--as=${user}`, ...question.split(' ')];
  const { stdout, stderr } = await rig.run('kubectl', args, { allowFailure: true });
  if (!/^(yes|no)\b/.test(stdout)) throw new Error(stdout + stderr);
  return stdout.startsWith('yes');
}

/** Retries, because the authorizer reads bindings from a cache. */
async function expectAccess(user: string, expected: Record<string, boolean>): Promise<void> {
  await eventually(async () => {
    const answers = Object.keys(expected).map(async (question) => [question, await canI(user, question)]);
    expect({ [user]: Object.fromEntries(await Promise.all(answers)) }).toEqual({ [user]: expected });
  }, 10_000);
}

async function bindingsOf(grant: string): Promise<string[]> {
  const names = await rig.kubectl('get', 'rolebindings,clusterrolebindings', '--all-namespaces', '--output=name');
  return names.split('\n').flatMap((line) => line.split('/').filter((name) => name.startsWith(`${grant}-`)));
}

/** Deploys as Argo CD does: applies the folder, then deletes what has left it and is not marked to stay. */
async function throughYaml(): Promise<(model: Model) => Promise<void>> {
  const project = await GitOpsProject.create(rig, (app) => new ArgoCdTarget(app, 'prod'));
  let owned: string[] = [];
  return async (model) => {
    project.synth((app) =>
      model(new ArgoCdTarget(app, 'prod', { secretStore: { name: 'vault' }, skipChecks: ['tke-controller'] })),
    );
    const applied = JSON.parse((await project.apply('prod', '--output=json')).stdout) as Applied & {
      items?: Applied[];
    };
    const current = (applied.items ?? [applied])
      .filter(({ metadata }) => !metadata.annotations?.['argocd.argoproj.io/sync-options']?.includes('Prune=false'))
      .map(({ kind, metadata }) => `${kind}/${metadata.name} --namespace=${metadata.namespace ?? 'default'}`);
    for (const gone of owned.filter((object) => !current.includes(object))) {
      await rig.kubectl('delete', '--wait=false', ...gone.split(' '));
    }
    owned = current;
    await rig.kubectl('diff', '--recursive', '--filename', join(project.outdir, 'prod'));
  };
}

interface Applied {
  readonly kind: string;
  readonly metadata: { name: string; namespace?: string; annotations?: Record<string, string> };
}

async function throughTerraform(): Promise<(model: Model) => Promise<void>> {
  const target = (app: App) =>
    new ClusterStack(app, 'access', { kubeconfigPath: rig.kubeconfig, consul: { path: 'access' } }).target;
  const project = await TerraformProject.create(rig, target);
  return async (model) => {
    await project.synth((app) => model(target(app)));
    await project.apply();
    expect(printed(await project.plan())).toContain('No changes.');
  };
}

// Each test starts from what the one before it deployed.
describe.each([
  { output: 'YAML', start: throughYaml, accountsAsUsers: false },
  { output: 'Terraform', start: throughTerraform, accountsAsUsers: true },
])('grants through $output', ({ start, accountsAsUsers }) => {
  const [ann, bob] = [Principal.user('ann'), Principal.user('bob')];
  const admin = Principal.tkeSubAccount(ADMIN.id);
  const robot = Principal.serviceAccount('shop', 'robot');
  const namespaces = ['shop', 'fresh'];
  let deployModel: (model: Model) => Promise<void>;

  /** Also grants `view` to `mixed`, such as "Group/a", cluster-wide and in a namespace, and compares what is stored. */
  async function deploy(grants: Grants, mixed: readonly string[]): Promise<void> {
    const given = mixed.map((text) => text.split('/') as [kind: string, name: string]);
    const to = given.map(([kind, name]) => {
      if (kind === 'ServiceAccount') return Principal.serviceAccount('shop', name);
      return kind === 'User' ? Principal.user(name) : Principal.group(name);
    });
    const subjects = given.map(([kind, name]) => {
      if (kind !== 'ServiceAccount') return { apiGroup: RBAC, kind, name };
      if (accountsAsUsers) return { apiGroup: RBAC, kind: 'User', name: `system:serviceaccount:shop:${name}` };
      return { kind, name, namespace: 'shop' };
    });
    await deployModel((cluster) => {
      const access = new ClusterAccess(cluster, 'access', { identities: TkeIdentities.fromLockFile(LOCK_FILE) });
      for (const [name, grant] of Object.entries(grants)) access.grant(name, grant);
      access.grant('mixed', { role: 'view', to });
      access.grant('mixed-here', { role: 'view', namespaces: ['shop'], to });
    });
    for (const [kind, name] of [
      ['clusterrolebinding', 'mixed-view'],
      ['rolebinding', 'mixed-here-view'],
    ] as const) {
      expect((await rig.get<{ subjects: unknown }>(kind, name, 'shop')).subjects).toEqual(subjects);
    }
  }

  useCluster();

  beforeAll(async () => {
    deployModel = await start();
  });

  test('gives access cluster-wide, or only in the namespaces named, whether they exist or not', async () => {
    await expectAccess('ann', { 'create deployments -n shop': false });
    await deploy(
      {
        admins: { role: 'cluster-admin', to: [admin] },
        developers: { role: 'edit', namespaces, to: [bob, robot, ann] },
        auditors: { role: 'view', to: [Principal.group('audit')] },
      },
      ['Group/a', 'Group/b', 'ServiceAccount/c', 'ServiceAccount/d', 'User/e', 'User/f'],
    );
    await expectAccess(ADMIN.commonName, { 'delete nodes': true });
    await expectAccess(ADMIN.id, { 'delete nodes': false });
    await expectAccess('ann', {
      'create deployments -n shop': true,
      'create deployments -n fresh': true,
      'list pods -n default': false,
      'list pods -A': false,
    });
    await expectAccess('bob', { 'create deployments -n shop': true });
    await expectAccess(ROBOT, { 'create deployments -n fresh': true });
    await expectAccess('eve', { 'list pods -A --as-group=audit': true, 'list pods -A': false });
  });

  test('revokes one person, and subjects of each kind from the middle of a list', async () => {
    await deploy(
      {
        admins: { role: 'cluster-admin', to: [admin] },
        developers: { role: 'edit', namespaces, to: [bob, robot] },
        auditors: { role: 'view', to: [Principal.group('audit')] },
      },
      ['Group/a', 'ServiceAccount/d', 'User/f'],
    );
    await expectAccess('ann', { 'list pods -n shop': false, 'list pods -n fresh': false });
    await expectAccess('bob', { 'create deployments -n shop': true });
  });

  test('changes a role although roleRef is immutable, and inserts subjects in the middle of a list', async () => {
    await deploy(
      {
        admins: { role: 'view', to: [admin] },
        developers: { role: 'view', namespaces, to: [bob, robot] },
        auditors: { role: 'view', to: [Principal.group('audit')] },
      },
      ['Group/a', 'Group/b', 'ServiceAccount/c', 'ServiceAccount/d', 'User/e', 'User/f'],
    );
    await expectAccess(ADMIN.commonName, { 'delete nodes': false, 'list pods -A': true });
    await expectAccess('bob', { 'create deployments -n shop': false, 'list pods -n shop': true });
    expect(await bindingsOf('developers')).toEqual(['developers-view', 'developers-view']);
  });

  test('revokes the last person of a grant, and whole grants, and keeps their namespaces', async () => {
    await deploy({ admins: { role: 'view', to: [] } }, ['ServiceAccount/d']);
    await expectAccess(ADMIN.commonName, { 'list pods -A': false });
    await expectAccess('bob', { 'list pods -n shop': false, 'list pods -n fresh': false });
    await expectAccess('eve', { 'list pods -A --as-group=audit': false });
    expect([
      ...(await bindingsOf('developers')),
      ...(await bindingsOf('auditors')),
      ...(await bindingsOf('admins')),
    ]).toEqual([]);
    for (const name of namespaces) expect((await rig.get('namespace', name)).status).toEqual({ phase: 'Active' });
  });
});

describe('the example, and the controller', () => {
  useCluster();

  test('cdktf deploy grants what the example says, and leaves nothing to plan', async () => {
    const outdir = await rig.tempDir();
    const env = { ...variableEnv({ kubeconfig_path: rig.kubeconfig }), CDK8S_OUTDIR: await rig.tempDir() };
    const app = 'node scripts/build.mjs && node build/examples/access/main.js';
    const args = ['cdktf', 'deploy', '--app', app, '--skip-provider-lock', '--output', outdir, '--auto-approve'];
    await rig.run('npx', args, { cwd: CHECKOUT, env });

    await expectAccess(ADMIN.commonName, { 'delete nodes': true });
    for (const developer of ['200000000002-1700000002', '200000000003-1700000003']) {
      await expectAccess(developer, { 'create deployments -n shop': true, 'list pods -n default': false });
    }
    const cwd = join(outdir, 'stacks/access');
    expect(printed(await rig.run('terraform', ['plan', '-input=false', '-no-color'], { cwd, env }))).toContain(
      'No changes.',
    );
  });

  describe("the controller's service account", () => {
    let account: string;

    const asController = (args: string[], object?: object) =>
      rig.run('kubectl', [`--as=${account}`, ...args], { input: JSON.stringify(object), allowFailure: true });

    const binding = (role: string, user: string) => ({
      apiVersion: `${RBAC}/v1`,
      kind: 'ClusterRoleBinding',
      metadata: { name: `support-${role}` },
      roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: role },
      subjects: [{ apiGroup: RBAC, kind: 'User', name: user }],
    });

    beforeAll(async () => {
      await rig.installCrds('external-secrets');
      const deploy = await throughYaml();
      await deploy((cluster) => {
        const controller = new TkeAuthController(cluster, 'tke-auth', {
          image: 'registry.example.com/tke-auth-controller:1',
          region: 'ap-seoul',
          clusterId: 'cls-example1',
          credentials: { secretId: SecretRef.named('tke_secret_id'), secretKey: SecretRef.named('tke_secret_key') },
        });
        const access = new ClusterAccess(cluster, 'access', { controller });
        access.grant('support', { role: 'view', to: [Principal.tkeSubAccount(ADMIN.id)] });
      });
      const path = '{.items[0].metadata.namespace}:{.items[0].spec.template.spec.serviceAccountName}';
      account = `system:serviceaccount:${await rig.kubectl('get', 'deployments', '-A', `-ojsonpath=${path}`)}`;
    });

    test('lists and watches ConfigMaps and bindings, and finds the grant', async () => {
      await expectAccess(account, { 'watch configmaps -A': true, 'watch clusterrolebindings': true });
      const { stdout } = await asController(['get', 'configmaps,clusterrolebindings', '-A', '--output=json']);
      const { items } = JSON.parse(stdout) as { items: (Applied & { data?: object })[] };
      expect(items.filter(({ metadata }) => 'tke-auth/binding' in (metadata.annotations ?? {}))).toMatchObject([
        { data: { bindingName: 'support-view', roleName: 'view', users: expect.stringContaining(ADMIN.id) } },
      ]);
    });

    test('creates, updates and deletes a binding to a granted role', async () => {
      const done = { status: 0, stderr: '' };
      expect(await asController(['create', '--filename=-'], binding('view', 'ann'))).toMatchObject(done);
      await expectAccess('ann', { 'list pods -A': true });
      expect(await asController(['replace', '--filename=-'], binding('view', 'bob'))).toMatchObject(done);
      await expectAccess('ann', { 'list pods -A': false });
      await expectAccess('bob', { 'list pods -A': true });
      expect(await asController(['delete', 'clusterrolebinding', 'support-view'])).toMatchObject(done);
      await expectAccess('bob', { 'list pods -A': false });
    });

    test.each(['edit', 'cluster-admin'])('cannot bind %s, which no grant names', async (role) => {
      expect(await asController(['create', '--filename=-'], binding(role, 'ann'))).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('attempting to grant RBAC permissions not currently held'),
      });
    });

    test('can neither read Secrets, nor write ConfigMaps, roles or namespaced bindings', async () => {
      await expectAccess(account, {
        [`get secrets -n ${account.split(':')[2] ?? ''}`]: false,
        'list secrets -A': false,
        'create configmaps -n shop': false,
        'update clusterroles': false,
        'escalate clusterroles': false,
        'create rolebindings -n shop': false,
      });
    });
  });
});
