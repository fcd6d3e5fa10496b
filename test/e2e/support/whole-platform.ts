// What examples/whole-platform needs around it: its charts, Gateway API's repository, and stand-ins for two controllers.
import { cp, mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Loose } from './argo-cd';
import { ChartRepository, realCharts } from './charts';
import { GitRepository } from './git';
import { LOGIN } from './login';
import { CHECKOUT } from './paths';
import type { Rig } from './rig';
import { crdFile } from './upstream';
import { projectIn, type ChartProject } from './workbench';

export const SECRETS = {
  cloudflare_token: 'canary-dns',
  bgp_password: 'canary-bgp',
  backup_key_id: 'canary-id',
  backup_secret_key: 'canary-key',
  longhorn_basic_auth: LOGIN.htpasswd,
};

export class WholePlatform {
  /** With `KEELSON_GATEWAY_CRDS`, serves that copy of Gateway API's folder config/crd. */
  static async create(rig: Rig): Promise<WholePlatform> {
    const git = await GitRepository.start(rig);
    const folder = join(git.folder, 'config/crd');
    await mkdir(folder, { recursive: true });
    const real = process.env.KEELSON_GATEWAY_CRDS;
    await (real ? cp(real, folder, { recursive: true }) : cp(await crdFile('gateway-api'), join(folder, 'crds.yaml')));
    await git.commit();
    await git.git('tag', 'v1.6.1');
    Object.assign(rig.env, { GATEWAY_API_MIRROR: git.url, KEELSON_CACHE: await rig.tempDir() });
    // The fixtures read few of the real charts' values.
    const skipChecks = (await realCharts()).length > 0 ? [] : ['unknown-value'];
    const settings = { chartMirror: (await ChartRepository.start(rig)).url, kubernetesVersion: '1.31', skipChecks };
    return new WholePlatform(await projectIn(rig, ''), settings);
  }

  private constructor(
    readonly project: ChartProject,
    private readonly settings: object,
  ) {}

  /**
   * @param target An expression that makes `app` and gives the target, with `settings` in scope.
   * @param more Statements that see `cluster`, `traefik` and `keelson`.
   */
  write(target: string, more = ''): Promise<void> {
    return this.project.write({
      'main.js': `
        const [keelson, settings] = [require('keelson'), ${JSON.stringify(this.settings)}];
        const peer = (name) => require(require.resolve(name, { paths: [${JSON.stringify(CHECKOUT)}] }));
        let app;
        const cluster = ${target};
        require(${JSON.stringify(join(CHECKOUT, 'build/examples/whole-platform/platform.js'))}).platform(cluster);
        const traefik = cluster.node.findChild('traefik');
        ${more}
        app.synth();`,
    });
  }
}

/** Stands in for cert-manager and External Secrets until the rig ends: each object is ready once what it names is. */
export async function startIssuingSecrets(rig: Rig): Promise<void> {
  const folder = await rig.tempDir();
  const subject = ['-subj', '/CN=issued', '-addext', 'subjectAltName=DNS:*.example.com'];
  await rig.run(
    'openssl',
    ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', ...subject, '-keyout', 'key', '-out', 'crt'],
    { cwd: folder },
  );
  const tls = {
    'tls.crt': await readFile(join(folder, 'crt'), 'utf8'),
    'tls.key': await readFile(join(folder, 'key'), 'utf8'),
  };

  const list = async (path: string): Promise<Loose[]> =>
    JSON.parse(await rig.api('GET', path).catch(() => '{"items":[]}')).items;
  const isReady = (object: Loose) => object?.status?.conditions?.[0].status === 'True';
  const reconcile = async (): Promise<void> => {
    const secrets = await list('/api/v1/secrets?fieldSelector=type!%3Dhelm.sh/release.v1');
    const hasSecret = (name: string, namespace: string) =>
      secrets.some(({ metadata }) => metadata.name === name && metadata.namespace === namespace);
    const judge = async (
      api: string,
      plural: string,
      works: (object: Loose) => unknown,
      secretOf?: (spec: Loose) => Loose,
    ) => {
      const objects = await list(`/apis/${api}/${plural}`);
      for (const object of objects.filter((each) => !isReady(each))) {
        const { name, namespace } = object.metadata;
        const status = works(object) ? 'True' : 'False';
        const secret = status === 'True' && secretOf?.(object.spec);
        if (secret && !hasSecret(secret.metadata.name, namespace))
          await rig.api('POST', `/api/v1/namespaces/${namespace}/secrets`, secret);
        const path = `/apis/${api}${namespace ? `/namespaces/${namespace}` : ''}/${plural}/${name}/status`;
        await rig.api('PATCH', path, { status: { conditions: [{ type: 'Ready', status, message: status }] } });
      }
      return (wanted: string) => isReady(objects.find(({ metadata }) => metadata.name === wanted));
    };
    const [eso, certManager] = ['external-secrets.io/v1', 'cert-manager.io/v1'];
    const hasStore = await judge(eso, 'clustersecretstores', () => true);
    await judge(eso, 'externalsecrets', ({ spec }) => hasStore(spec.secretStoreRef.name), filled);
    const hasSigner = await judge(certManager, 'issuers', () => true);
    const hasIssuer = await judge(
      certManager,
      'clusterissuers',
      ({ spec }) => !spec.ca || hasSecret(spec.ca.secretName, 'cert-manager'),
    );
    await judge(
      certManager,
      'certificates',
      ({ spec: { issuerRef } }) => (issuerRef.kind === 'Issuer' ? hasSigner : hasIssuer)(issuerRef.name),
      ({ secretName }) => ({ metadata: { name: secretName }, type: 'kubernetes.io/tls', stringData: tls }),
    );
  };
  let running = true;
  const loop = (async () => {
    // An object may change in mid-pass. The next pass catches up.
    for (; running; await sleep(300)) await reconcile().catch(() => undefined);
  })();
  rig.sandbox.defer(() => {
    running = false;
    return loop;
  });
}

function filled({ target: { name, template } }: Loose): Loose {
  const text = JSON.stringify(template.data).replace(
    /\{\{ \.(\w+)_\d+ \}\}/g,
    (_, key: keyof typeof SECRETS) => SECRETS[key],
  );
  return { metadata: { name }, type: template.type, stringData: JSON.parse(text) };
}
