import { randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { requestOk } from './http';
import type { Sandbox, Service } from './sandbox';

export type KubeApi = (method: 'GET' | 'POST' | 'PATCH', path: string, body?: object) => Promise<string>;

export interface Cluster {
  readonly kubeconfig: string;
  readonly api: KubeApi;
  readonly etcd: Service;
  readonly apiserver: Service;
  readonly controllerManager: Service;
}

// What Talos configures.
const ADMISSION = {
  apiVersion: 'apiserver.config.k8s.io/v1',
  kind: 'AdmissionConfiguration',
  plugins: [
    {
      name: 'PodSecurity',
      configuration: {
        apiVersion: 'pod-security.admission.config.k8s.io/v1',
        kind: 'PodSecurityConfiguration',
        defaults: { enforce: 'baseline', audit: 'restricted', warn: 'restricted' },
        exemptions: { namespaces: ['kube-system'] },
      },
    },
  ],
};

/** Writes a control plane's credentials and configuration. Its services are not started. */
export async function prepareCluster(
  sandbox: Sandbox,
  bin: string,
  controllers: readonly string[],
  moreFlags: Record<string, string> = {},
): Promise<Cluster> {
  const file = (name: string) => join(sandbox.dir, name);
  const etcdUrl = `http://127.0.0.1:${String(await sandbox.ports.next())}`;
  const peerUrl = `http://127.0.0.1:${String(await sandbox.ports.next())}`;
  const port = String(await sandbox.ports.next());
  const server = `https://127.0.0.1:${port}`;
  const token = randomBytes(16).toString('hex');

  await sandbox.run('openssl', ['genrsa', '-out', file('sa.key'), '2048']);
  await sandbox.run('openssl', [
    ...['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-days', '2', '-subj', '/CN=rig'],
    ...['-addext', 'subjectAltName=IP:127.0.0.1', '-keyout', file('tls.key'), '-out', file('tls.crt')],
  ]);
  const ca = await readFile(file('tls.crt'));
  await writeFile(file('tokens.csv'), `${token},admin,admin,system:masters\n`);
  await writeFile(file('admission.json'), JSON.stringify(ADMISSION));
  await writeFile(file('kubeconfig'), kubeconfig(server, ca, token), { mode: 0o600 });

  const api: KubeApi = (method, path, body) => {
    const type = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    const headers = { authorization: `Bearer ${token}`, 'content-type': type };
    return requestOk(`${server}${path}`, { method, ca, headers }, body && JSON.stringify(body));
  };
  const etcdFlags = flags({
    'data-dir': file('etcd'),
    'listen-client-urls': etcdUrl,
    'advertise-client-urls': etcdUrl,
    'listen-peer-urls': peerUrl,
    'initial-advertise-peer-urls': peerUrl,
    'initial-cluster': `default=${peerUrl}`,
  });
  const apiserverFlags = flags({
    'etcd-servers': etcdUrl,
    'bind-address': '127.0.0.1',
    'advertise-address': '127.0.0.1',
    'secure-port': port,
    'endpoint-reconciler-type': 'none',
    'tls-cert-file': file('tls.crt'),
    'tls-private-key-file': file('tls.key'),
    'authorization-mode': 'RBAC',
    'token-auth-file': file('tokens.csv'),
    'allow-privileged': 'true',
    'service-account-key-file': file('sa.key'),
    'service-account-signing-key-file': file('sa.key'),
    'service-account-issuer': server,
    'service-cluster-ip-range': '10.96.0.0/16',
    'admission-control-config-file': file('admission.json'),
    // No pod runs, so no webhook could answer. With aggregator routing, no ClusterIP is ever dialled.
    'disable-admission-plugins': 'ValidatingAdmissionWebhook,MutatingAdmissionWebhook',
    'enable-aggregator-routing': 'true',
    ...moreFlags,
  });
  const managerFlags = flags({
    kubeconfig: file('kubeconfig'),
    'secure-port': '0',
    'leader-elect': 'false',
    // Always on: no pod is admitted without its account, and the default account is the sign of readiness.
    controllers: ['serviceaccount', ...controllers].join(','),
  });

  return {
    kubeconfig: file('kubeconfig'),
    api,
    etcd: sandbox.service('etcd', etcdFlags, () => requestOk(`${etcdUrl}/health`)),
    apiserver: sandbox.service(join(bin, 'kube-apiserver'), apiserverFlags, () => api('GET', '/readyz')),
    controllerManager: sandbox.service(join(bin, 'kube-controller-manager'), managerFlags, () =>
      api('GET', '/api/v1/namespaces/default/serviceaccounts/default'),
    ),
  };
}

function flags(values: Record<string, string>): string[] {
  return Object.entries(values).map(([name, value]) => `--${name}=${value}`);
}

function kubeconfig(server: string, ca: Buffer, token: string): string {
  return JSON.stringify({
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': 'rig',
    clusters: [{ name: 'rig', cluster: { server, 'certificate-authority-data': ca.toString('base64') } }],
    users: [{ name: 'rig', user: { token } }],
    contexts: [{ name: 'rig', context: { cluster: 'rig', user: 'rig' } }],
  });
}
