import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'yaml';
import { ClusterAccess, MetalLb, Principal } from 'keelson';
import { AddonOperatorTarget, RootApplication } from 'keelson/gitops';
import { CHECKOUT, eventually, GitOpsProject, Rig } from './support';

interface Manifest {
  readonly kind: string;
  readonly metadata: { readonly name: string; readonly annotations: Record<string, string> };
}

interface ApplicationSpec {
  readonly source: { readonly path?: string; readonly chart?: string };
  readonly destination: { readonly name?: string; readonly server?: string };
}

let hub: Rig;
let remote: Rig;

beforeEach(async () => {
  hub = await Rig.start({ controllers: false });
  remote = await Rig.start({ controllers: false });
  await hub.installCrds('argo-cd', 'addons-operator');
  await hub.kubectl('create', 'namespace', 'argocd');
});
afterEach(() => Promise.all([hub.stop(), remote.stop()]));

/** Plays Argo CD, to which only the cluster `registered` is known. A chart stands for its CRDs. */
async function sync(checkout: string, path: string, rig: Rig, registered: string, seen = new Set([path])) {
  const files = (await readdir(join(checkout, path)))
    .filter((name) => name.endsWith('.yaml'))
    .map((name) => join(checkout, path, name));
  const objects = await Promise.all(
    files.map(async (file) => ({ file, ...(parse(await readFile(file, 'utf8')) as Manifest) })),
  );
  const wave = ({ metadata }: Manifest) => Number(metadata.annotations['argocd.argoproj.io/sync-wave']);
  // Against the order of the names within a wave, so that only waves can put things right.
  for (const { file, kind, metadata } of objects.reverse().sort((a, b) => wave(a) - wave(b))) {
    await rig.kubectl('apply', '--validate=strict', '--filename', file);
    if (kind === 'Addon') {
      const { spec } = await rig.get<{ spec: { chart: string; targetCluster: string } }>('addon', metadata.name);
      if (spec.targetCluster === registered) await install(spec.chart);
    } else if (kind === 'Application') {
      const { spec } = await rig.get<{ spec: ApplicationSpec }>('application', metadata.name, 'argocd');
      const { source, destination } = spec;
      const local = destination.server === 'https://kubernetes.default.svc';
      if (!local && destination.name !== registered) continue;
      if (source.path === undefined) await install(source.chart);
      else if (!seen.has(source.path))
        await sync(checkout, source.path, local ? hub : remote, registered, seen.add(source.path));
    }
  }
}

async function install(chart: string | undefined): Promise<void> {
  if (chart === 'metallb') await remote.kubectl('get', 'namespace', 'metallb-system');
  if (chart === 'metallb' || chart === 'external-secrets') await remote.installCrds(chart);
}

async function names(rig: Rig, kinds: string): Promise<string[]> {
  const template = '--output=jsonpath={.items[*].metadata.name}';
  return (await rig.kubectl('get', kinds, '--all-namespaces', template)).split(' ');
}

async function expectDelivered(pool: string): Promise<void> {
  expect((await remote.get('ipaddresspool', 'default', 'metallb-system')).spec?.addresses).toEqual([pool]);
  const question = ['auth', 'can-i', 'get', 'pods', '--namespace=shop', '--as=dev', '--as-group=developers'];
  // No controller aggregates the rules of `view` here.
  await remote.kubectl(
    'patch',
    'clusterrole',
    'view',
    '--patch={"rules":[{"apiGroups":[""],"resources":["pods"],"verbs":["get"]}]}',
  );
  await eventually(() => remote.kubectl(...question));
  const onHub = await names(hub, 'namespaces,rolebindings');
  expect(onHub.filter((name) => /shop|metallb|traefik|developers/.test(name))).toEqual([]);
}

test('the fleet example reaches a remote cluster from one root Application', async () => {
  const checkout = await hub.tempDir();
  const app = '--app=node build/examples/fleet/main.js';
  await hub.run('node', ['build/lib/cli/main.js', 'synth', app, `--into=${checkout}/clusters`], { cwd: CHECKOUT });
  await sync(checkout, 'clusters/hub', hub, 'prod-eu');

  await expectDelivered('198.51.100.10-198.51.100.19');
  expect((await remote.get('externalsecret', 'database', 'shop')).spec).toMatchObject({
    data: [{ remoteRef: { key: 'prod-eu/database' } }],
  });
  // One root for the hub, and for each cluster a root, three addons and seven plain objects.
  expect(await names(hub, 'applications')).toHaveLength(1 + 3 * 11);
  for (const [cluster, replicas, cpu] of [
    ['staging', 1, '50m'],
    ['prod-us', 3, '100m'],
  ] as const) {
    type Helm = { spec: { source: { helm: { releaseName: string; values: string } } } };
    const { helm } = (await hub.get<Helm>('application', `${cluster}.traefik`, 'argocd')).spec.source;
    expect(helm.releaseName).toBe('traefik');
    expect(parse(helm.values)).toMatchObject({
      deployment: { replicas },
      resources: { requests: { cpu, memory: '128Mi' } },
    });
  }
});

test('Addons stay on the hub while their plain objects reach the remote cluster', async () => {
  const repository = { url: 'https://git.example.com/fleet.git', path: '.' };
  const { outdir } = await GitOpsProject.create(hub, (app) => {
    const roots = new AddonOperatorTarget(app, 'hub');
    for (const [id, destination, pool] of [
      ['edge', 'edge', '192.0.2.0/28'],
      ['far', `https://${'far-'.repeat(12)}away.example:6443`, '198.51.100.0/28'],
    ] as const) {
      new RootApplication(roots, id, { repository: { ...repository, path: id } });
      const cluster = new AddonOperatorTarget(app, id, { destination, repository });
      new MetalLb(cluster, 'metallb', { addresses: [pool] });
      const to = [Principal.group('developers')];
      new ClusterAccess(cluster, 'access').grant('developers', { role: 'view', namespaces: ['shop'], to });
    }
  });
  await sync(outdir, 'hub', hub, 'edge');
  await expectDelivered('192.0.2.0/28');
  expect(await names(hub, 'addons')).toEqual(['edge.metallb', expect.stringMatching(/^https-far-.*\.metallb$/)]);
});
