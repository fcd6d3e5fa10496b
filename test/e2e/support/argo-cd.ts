import { readFile } from 'node:fs/promises';
import { networkInterfaces } from 'node:os';
import { parse } from 'yaml';
import { ArgoCd, ArgoCdTarget, GitOpsApp } from 'keelson/gitops';
import { requestOk } from './http';
import { Rig, type RigOptions } from './rig';

/** An object as tests read it: any field may be followed. */
export type Loose = ReturnType<typeof JSON.parse>;

export const APPLICATIONS = '/apis/argoproj.io/v1alpha1/namespaces/argocd/applications';

// As in Argo CD's chart. With it, a change to a child's status alone reaches the root only if its health changes.
const CHART_SETTINGS = { 'resource.customizations.ignoreResourceUpdates.all': 'jsonPointers:\n  - /status\n' };

/** What `ArgoCd` gives the chart for `argocd-cm`. */
function keelsonSettings(): object {
  const target = new ArgoCdTarget(new GitOpsApp(), 'hub');
  new ArgoCd(target, 'argocd');
  const [application]: Loose[] = target.toJson();
  return parse(application.spec.source.helm.values).configs.cm;
}

/** Starts a rig in which the real application controller and repo server of Argo CD run. */
export async function startArgoCd(options: RigOptions = {}, controllerFlags: readonly string[] = []): Promise<Rig> {
  if (Object.keys(networkInterfaces()).some((name) => name !== 'lo')) {
    throw new Error(
      "Argo CD's metrics port listens on every address, so its tests need a network namespace of their own.\n" +
        '  Run them with `npm run test:argo-cd`.',
    );
  }
  const rig = await Rig.start({ ...options, tools: ['argo-cd'] });
  try {
    await configure(rig);
    await startServices(rig, controllerFlags);
    return rig;
  } catch (error) {
    await rig.stop();
    throw error;
  }
}

export async function apply(rig: Rig, ...items: object[]): Promise<void> {
  await rig.run('kubectl', ['apply', '--filename=-'], {
    input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
  });
}

async function configure(rig: Rig): Promise<void> {
  await rig.installCrds('argo-cd');
  const metadata = (name: string) => ({ name, namespace: 'argocd', labels: { 'app.kubernetes.io/part-of': 'argocd' } });
  const everything = [{ group: '*', kind: '*' }];
  await apply(
    rig,
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'argocd' } },
    {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: metadata('argocd-secret'),
      stringData: { 'server.secretkey': 'test' },
    },
    {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: metadata('argocd-cm'),
      data: { ...CHART_SETTINGS, ...keelsonSettings() },
    },
    {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'AppProject',
      metadata: metadata('default'),
      spec: {
        sourceRepos: ['*'],
        destinations: [{ server: '*', namespace: '*' }],
        clusterResourceWhitelist: everything,
      },
    },
  );
}

async function startServices(rig: Rig, controllerFlags: readonly string[]): Promise<void> {
  const home = await rig.tempDir();
  const port = async () => String(await rig.sandbox.ports.next());
  const [redis, repoServer, repoMetrics, metrics] = [await port(), await port(), await port(), await port()];
  const argocd = (program: string, flags: string[], healthPort: string) => {
    const env = {
      // The default is one path in /tmp, which the repo servers of tests that run side by side would share.
      ARGOCD_ASK_PASS_SOCK: `${home}/ask-pass.sock`,
      ARGOCD_BINARY_NAME: program,
      ARGOCD_FAKE_IN_CLUSTER: 'true',
      ARGOCD_GPG_ENABLED: 'false',
      ARGOCD_GNUPGHOME: `${home}/gpg`,
      ARGOCD_PLUGINSOCKFILEPATH: home,
      HOME: home,
      TMPDIR: home,
    };
    const common = [`--redis=127.0.0.1:${redis}`, `--metrics-port=${healthPort}`, '--loglevel=warn'];
    return rig
      .spawn('argocd', [...common, ...flags], { env })
      .ready(() => requestOk(`http://127.0.0.1:${healthPort}/healthz`));
  };
  await rig
    .spawn('redis-server', ['--bind', '127.0.0.1', '--port', redis, '--save', '', '--dir', home])
    .ready(() => rig.run('redis-cli', ['-h', '127.0.0.1', '-p', redis, 'ping']));
  const addresses = ['--address=127.0.0.1', '--metrics-address=127.0.0.1', `--port=${repoServer}`];
  await argocd('argocd-repo-server', ['--disable-tls', ...addresses], repoMetrics);
  const toRepoServer = [`--repo-server=127.0.0.1:${repoServer}`, '--repo-server-plaintext'];
  await argocd('argocd-application-controller', ['--namespace=argocd', ...toRepoServer, ...controllerFlags], metrics);
}

/** Makes another rig known to Argo CD under a name. */
export async function registerCluster(hub: Rig, name: string, cluster: Rig): Promise<void> {
  const { clusters, users } = JSON.parse(await readFile(cluster.kubeconfig, 'utf8'));
  const { server, 'certificate-authority-data': caData } = clusters[0].cluster;
  await apply(hub, {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name, namespace: 'argocd', labels: { 'argocd.argoproj.io/secret-type': 'cluster' } },
    stringData: {
      name,
      server,
      config: JSON.stringify({ bearerToken: users[0].user.token, tlsClientConfig: { caData } }),
    },
  });
}
