import { App } from 'cdktf';
import type { Construct } from 'constructs';
import { Addon, dependsOn, ManagedSecret, MetalLb, SecretRef, Traefik } from '../../lib';
import { ArgoCd, ArgoCdTarget, GitOpsApp, RootApplication } from '../../lib/gitops';
import { ClusterStack } from '../../lib/terraform';
import { CHART, errors, messages, synth, tempDir, type Loose } from '../support';
import * as m from '../support/manifests';
import { randomModel } from '../support/random-model';
import { failuresOf } from '../support/sweep';

const HOOK = 'argocd.argoproj.io/hook';
const REMOTE = { destination: 'edge', repository: { url: 'https://git.example.com/fleet.git', path: 'clusters' } };
const secret = m.manifest('v1', 'Secret', 'shop/login');
const web = m.deployment('shop/web', m.mounting(m.ofSecret('login')));
const stateful = m.deployment('shop/web', m.mounting(m.ofClaim('data')));

type Model = (cluster: Construct) => unknown;

function underTerraform(build: Model, severity: 'error' | 'warning' = 'error'): string[] {
  const { target } = new ClusterStack(new App({ outdir: tempDir() }), 'prod', { kubeconfigPath: '/kubeconfig' });
  build(target);
  return messages(target, severity);
}

/** A model in which `later` is declared to follow `earlier`. */
const declared = (later: Loose, earlier: Loose) => (cluster: Construct) =>
  dependsOn(m.add(cluster, later), m.add(cluster, earlier));

describe('an object that is declared to come before what it needs', () => {
  test('is an error that shows the circle', () => {
    expect(errors(declared(secret, web))).toEqual([
      expect.stringContaining(
        [
          'prod/Deployment-web: a first install cannot finish:',
          'Deployment shop/web does not become ready without Secret shop/login: `spec.template.spec.volumes[0].secret.secretName` names the Secret "login".',
          'Secret shop/login is in wave 1, after Deployment shop/web: a `dependsOn` says so.',
          'Argo CD does not go past wave 0 until Deployment shop/web has finished its rollout.',
        ].join('\n    '),
      ),
    ]);
    expect(errors(declared(secret, web), REMOTE)).toHaveLength(1);
    expect(errors(declared(secret, web), { skipChecks: ['deadlock'] })).toEqual([]);
  });

  test('is an error under Terraform too, if Helm waits for it', () => {
    expect(underTerraform(declared(secret, web))).toEqual([
      expect.stringContaining('Secret shop/login is applied only when Deployment shop/web has finished its rollout'),
    ]);
    const ingress = m.ingress('shop/web', { ingressClassName: 'public' });
    expect(underTerraform(declared(m.ingressClass('public'), ingress))).toEqual([]);
    expect(errors(declared(m.ingressClass('public'), ingress))).toHaveLength(1);
  });

  test.each([
    ['an optional volume', m.deployment('shop/web', m.mounting({ secret: { secretName: 'login', optional: true } }))],
    ['no replicas', { ...web, spec: { ...web.spec, replicas: 0 } }],
    [
      'a DaemonSet that is updated on delete',
      m.manifest('apps/v1', 'DaemonSet', 'shop/web', { spec: { ...web.spec, updateStrategy: { type: 'OnDelete' } } }),
    ],
    ['a schedule', m.cronJob('shop/web', m.mounting(m.ofSecret('login')))],
  ])('is fine with %s', (_, workload) => expect(errors(declared(secret, workload))).toEqual([]));

  test('is fine if someone creates the Secret by hand', () => {
    const found = errors((cluster) => {
      const login = new ManagedSecret(cluster, 'login', { namespace: 'shop', data: { a: SecretRef.named('a') } });
      dependsOn(login, m.add(cluster, web));
    });
    expect(found).toEqual([]);
  });
});

test('waves that are set by hand are played too, and each circle is reported once', () => {
  const found = errors((cluster) => {
    const other = m.deployment('shop/other', m.mounting(m.ofSecret('login')));
    for (const object of [m.inWave(1, web), m.inWave(1, other), m.inWave(2, secret)]) m.add(cluster, object);
  });
  expect(found).toEqual([expect.stringContaining('Secret shop/login is in wave 2.')]);
});

test('a PreSync hook can need only other hooks', () => {
  const hook = m.annotate(m.job('shop/migrate', m.mounting(m.ofSecret('login'))), { [HOOK]: 'PreSync' });
  const beside = (login: Loose) => errors((cluster) => [m.add(cluster, hook), m.add(cluster, login)]);
  expect(beside(secret)).toEqual([
    expect.stringContaining('does not go past PreSync wave 0 until Job shop/migrate has completed'),
  ]);
  expect(beside(m.annotate(secret, { 'helm.sh/hook': 'pre-install' }))).toEqual([]);
});

test('a store cannot log in with a secret that it holds itself', () => {
  const model = (cluster: Construct) => [
    m.add(cluster, m.store('shop/vault', 'token')),
    m.add(cluster, m.externalSecret('shop/token', 'vault')),
  ];
  expect(errors(model)).toEqual([
    expect.stringMatching(/cannot finish:[^]*SecretStore shop\/vault[^]*ExternalSecret shop\/token/),
  ]);
  // An apply does not wait for either.
  expect(underTerraform(model)).toEqual([]);
  expect(underTerraform(model, 'warning')).toEqual([expect.stringContaining('these never become ready')]);
});

test('MetalLB cannot depend on a Traefik that waits for an address', () => {
  const model = (values?: object) => (cluster: Construct) =>
    new MetalLb(cluster, 'metallb', {
      addresses: ['192.0.2.16/28'],
      dependsOn: [new Traefik(cluster, 'traefik', { values })],
    });
  const circle = [
    expect.stringContaining('addon "traefik" does not become ready without IPAddressPool metallb-system/default'),
  ];
  expect(errors(model())).toEqual(circle);
  expect(underTerraform(model())).toEqual(circle);
  expect(errors(model({ service: { enabled: false } }))).toEqual([]);
});

test("an addon cannot depend on an object of its own CRDs, unless they are the installer's", () => {
  const widget = m.manifest('example.com/v1', 'Widget', 'shop/one');
  const model = (cluster: Construct) =>
    new Addon(cluster, 'widgets', { ...CHART, apiGroups: ['example.com'], dependsOn: [m.add(cluster, widget)] });
  expect(errors(model)).toEqual([expect.stringContaining('Widget shop/one cannot be applied without addon "widgets"')]);
  const argoCd = (cluster: Construct) =>
    new ArgoCd(cluster, 'argocd', { dependsOn: [m.add(cluster, m.project('shop'))] });
  expect(errors(argoCd)).toEqual([]);
  expect(underTerraform(argoCd)).toHaveLength(1);
});

describe('a claim that waits for its first pod', () => {
  const storage = (cluster: Construct, mode = 'WaitForFirstConsumer') => {
    m.add(cluster, m.storageClass('local', mode));
    return m.add(cluster, m.claim('shop/data', 'local'));
  };
  const late = (cluster: Construct) =>
    new Addon(cluster, 'late', { ...CHART, dependsOn: [new Addon(cluster, 'base', CHART)] });

  test('is in the wave of its first user, also where its class is unknown', () => {
    const { wave } = synth((cluster) => {
      storage(cluster);
      m.add(cluster, m.claim('shop/logs'));
      const first = m.add(cluster, m.deployment('shop/web', m.mounting(m.ofClaim('data'), m.ofClaim('logs'))));
      dependsOn(first, late(cluster));
      dependsOn(m.add(cluster, m.job('shop/backup', m.mounting(m.ofClaim('data')))), first);
    });
    const claims = ['data', 'logs'].map((name) => wave('PersistentVolumeClaim', name));
    expect([...claims, wave('Deployment', 'web'), wave('Job', 'backup')]).toEqual([2, 2, 2, 3]);
  });

  test('is in the wave of an addon whose values name it', () => {
    const { wave } = synth((cluster) => {
      storage(cluster);
      const values = { persistence: { existingClaim: 'data' } };
      new Addon(cluster, 'db', { ...CHART, namespace: 'shop', values, dependsOn: [late(cluster)] });
    });
    expect([wave('PersistentVolumeClaim', 'data'), wave('Application', 'db')]).toEqual([2, 2]);
  });

  test('is in the last wave if no pod starts with it', () => {
    const { wave, warnings } = synth((cluster) => {
      storage(cluster);
      m.add(cluster, m.cronJob('shop/report', m.mounting(m.ofClaim('data'))));
      late(cluster);
    });
    expect([wave('PersistentVolumeClaim', 'data'), warnings]).toEqual([1, []]);
  });

  test('cannot be declared to come first under Argo CD', () => {
    const model = (mode?: string) => (cluster: Construct) =>
      dependsOn(m.add(cluster, stateful), storage(cluster, mode));
    expect(errors(model())).toEqual([
      expect.stringContaining('its class has WaitForFirstConsumer, so it waits for a pod'),
    ]);
    expect(errors(model('Immediate'))).toEqual([]);
    expect(underTerraform(model())).toEqual([]);
  });

  test('stops an addon that depends on it', () => {
    const model = (namespace: string) => (cluster: Construct) =>
      new Addon(cluster, 'db', { ...CHART, namespace, dependsOn: [storage(cluster)] });
    expect(errors(model('shop'))).toEqual([expect.stringContaining('does not become ready without addon "db"')]);
    expect(errors(model('other'))).toEqual([
      expect.stringContaining('and no pod that starts with the install mounts it'),
    ]);
  });
});

test('a Certificate shares the wave of its route only if it may need that for a challenge', () => {
  const wavesWith = (spec: object) => {
    const listeners = [{ name: 'https', port: 443, protocol: 'HTTPS', tls: { certificateRefs: [{ name: 'web' }] } }];
    const gateway = m.manifest('gateway.networking.k8s.io/v1', 'Gateway', 'shop/web', { spec: { listeners } });
    const objects = [gateway, m.certificate('shop/web', 'ca'), m.issuer('shop/ca', spec)];
    const { wave } = synth((cluster) => objects.forEach((object) => m.add(cluster, object)));
    return [wave('Certificate', 'web'), wave('Gateway', 'web')];
  };
  expect(wavesWith({ selfSigned: {} })).toEqual([1, 2]);
  expect(wavesWith({ acme: { solvers: [{ http01: { gatewayHTTPRoute: {} } }] } })).toEqual([1, 1]);
});

test("a Certificate needs what its issuer's solver needs, and the issuer does not", () => {
  const acme = m.issuer('public', { acme: { solvers: [{ http01: { ingress: {} } }] } });
  const model = (first: 'issuer' | 'certificate') => (cluster: Construct) => {
    const issuer = m.add(cluster, acme);
    const certificate = m.add(cluster, m.certificate('shop/web', 'public', 'ClusterIssuer'));
    new Traefik(cluster, 'traefik', { dependsOn: [{ issuer, certificate }[first]] });
  };
  const { wave } = synth(model('issuer'));
  expect([wave('ClusterIssuer', 'public'), wave('Application', 'traefik'), wave('Certificate', 'web')]).toEqual([
    0, 1, 1,
  ]);
  expect(errors(model('certificate'))).toEqual([
    expect.stringContaining('ClusterIssuer public needs the default IngressClass'),
  ]);
});

test('nothing waits for the default project, which Argo CD creates', () => {
  expect(errors((cluster) => dependsOn(m.add(cluster, m.project('default')), new ArgoCd(cluster, 'argocd')))).toEqual(
    [],
  );
});

test('a suspended Job goes where Argo CD does not wait for it', () => {
  const job = m.job('shop/restore');
  const { wave } = synth((cluster) => {
    m.add(cluster, { ...job, spec: { ...job.spec, suspend: true } });
    new RootApplication(cluster, 'root', { repository: { ...REMOTE.repository, path: 'clusters/prod' } });
  });
  expect([wave('Job', 'restore'), wave('Application', 'root')]).toEqual([1000, 1000]);
});

test('a random model without declared order always finishes, and has the same waves in any order of constructs', () => {
  const seeds = Array.from({ length: 150 }, (_, seed) => seed);
  const failures = failuresOf(seeds, String, (seed) => {
    const { build, objects } = randomModel(seed);
    const target = new ArgoCdTarget(new GitOpsApp(), 'prod');
    build(target);
    expect(target.findings()).toEqual([]);
    const wavesOf = (some: readonly Loose[]) => {
      const { wave } = synth((cluster) => some.forEach((object) => m.add(cluster, object)));
      return objects.map(({ kind, metadata }) => wave(kind, metadata.name));
    };
    if (seed % 5 === 0) expect(wavesOf(objects.toReversed())).toEqual(wavesOf(objects));
  });
  expect(failures).toEqual([]);
});
