import { App, Testing } from 'cdktf';
import type { Construct } from 'constructs';
import { Addon, CertManager, Cilium, ExternalSecrets, GatewayApi, Longhorn, ManagedSecret, MetalLb } from 'keelson';
import { SecretRef, Traefik } from 'keelson';
import { ArgoCdTarget, GitOpsApp } from 'keelson/gitops';
import { TalosPlatformStack } from 'keelson/stacks';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { CHART, outputOf, readTree, synth, tempDir, terraform, underOperator } from '../support';

const ROUTE = { host: 'shop.example.com', service: { name: 'web', namespace: 'shop', port: 80 } };
const PEER = { address: '192.0.2.1', asn: 64512, localAsn: 64513 };
const vault = (tokenSecretRef: unknown) => ({
  vault: { server: 'https://vault.example.com', auth: { tokenSecretRef } },
});

function talosPatches(build: (cluster: Construct) => void) {
  const app = new GitOpsApp({ outdir: join(tempDir(), 'dist') });
  build(new ArgoCdTarget(app, 'prod'));
  app.synth();
  const files = Object.entries(readTree(`${app.outdir}.talos/prod`)).filter(([name]) => name.endsWith('-patch.yaml'));
  return Object.fromEntries(files.map(([name, text]) => [name, parseAllDocuments(text).map((each) => each.toJS())]));
}

describe('Cilium', () => {
  test('comes before every addon, and Gateway API before it only if it serves that', () => {
    const waves = (values: Record<string, unknown>) => {
      const { wave } = synth((cluster) => {
        new Addon(cluster, 'web', CHART);
        new GatewayApi(cluster, 'gateway-api');
        new Cilium(cluster, 'cilium', { values });
      });
      return ['gateway-api', 'cilium', 'web'].map((name) => wave('Application', name));
    };
    expect(waves({})).toEqual([0, 0, 1]);
    expect(waves({ gatewayAPI: { enabled: true } })).toEqual([0, 1, 2]);
  });

  test('on Talos 1.14, the patches use documents and none of the fields that it refuses', () => {
    const patches = talosPatches((cluster) => {
      new Cilium(cluster, 'cilium', { talosVersion: '1.14', replaceKubeProxy: true });
      new Longhorn(cluster, 'longhorn', { talosVersion: 'v1.14.0' });
    });
    expect(patches).toEqual({
      'cilium-patch.yaml': [
        { apiVersion: 'v1alpha1', kind: 'KubeFlannelCNIConfig', $patch: 'delete' },
        { apiVersion: 'v1alpha1', kind: 'KubeProxyConfig', enabled: false },
      ],
      'longhorn-patch.yaml': [expect.objectContaining({ kind: 'UserVolumeConfig' })],
    });
  });
});

describe('CertManager', () => {
  test("a DNS-01 issuer's secrets go to its namespace, and a route's certificate follows the issuer", () => {
    const { find, wave, warnings } = synth(
      (cluster) => {
        const dns01 = { route53: { region: 'a', secretAccessKeySecretRef: SecretRef.named('key') } };
        const issuer = new CertManager(cluster, 'cert-manager').addAcmeIssuer('le', { email: 'a@example.com', dns01 });
        new Traefik(cluster, 'traefik').expose('shop', {
          ...ROUTE,
          additionalHosts: ['*.example.com'],
          tls: { issuer },
        });
      },
      { secretStore: { name: 'vault' } },
    );
    expect(warnings).toEqual([]);
    expect(find('ClusterIssuer', 'le').spec.acme.solvers).toEqual([
      { dns01: { route53: { region: 'a', secretAccessKeySecretRef: { name: 'le-dns01', key: 'key' } } } },
    ]);
    expect(find('ExternalSecret', 'le-dns01').metadata.namespace).toBe('cert-manager');
    expect(find('Ingress', 'shop').spec.tls).toEqual([
      { hosts: [ROUTE.host, '*.example.com'], secretName: 'shop-tls' },
    ]);
    expect(wave('Application', 'cert-manager')).toBeLessThan(wave('ClusterIssuer', 'le'));
    expect(wave('ClusterIssuer', 'le')).toBeLessThan(wave('Certificate', 'shop-tls'));
  });

  test('a private CA is signed before its issuer, also beside an existing cert-manager', () => {
    const { objects, wave } = synth((cluster) => CertManager.existing(cluster, 'it').addCaIssuer('own'));
    expect(objects.map(({ kind }) => kind)).toEqual(['Certificate', 'ClusterIssuer', 'Issuer']);
    expect([wave('Issuer', 'own-root'), wave('Certificate', 'own-root'), wave('ClusterIssuer', 'own')]).toEqual([
      0, 1, 2,
    ]);
  });
});

describe('ExternalSecrets', () => {
  const model = (credential: unknown) => (cluster: Construct) => {
    new ManagedSecret(cluster, 'db', { namespace: 'shop', data: { password: SecretRef.named('db') } });
    new ExternalSecrets(cluster, 'eso', { store: { provider: vault(credential) } });
  };

  test('its store fills the Secrets of either GitOps target, unless the target names another', () => {
    const build = model({ name: 'vault', key: 'token' });
    for (const { find, wave, warnings } of [synth(build), outputOf(underOperator(build))]) {
      expect(warnings).toEqual([]);
      expect(find('ClusterSecretStore', 'default').spec.provider).toEqual(
        vault({ name: 'vault', key: 'token', namespace: 'external-secrets' }),
      );
      expect(find('ExternalSecret', 'db').spec.secretStoreRef).toEqual({ kind: 'ClusterSecretStore', name: 'default' });
      expect(wave('ClusterSecretStore', 'default')).toBeLessThan(wave('ExternalSecret', 'db'));
    }
    expect(synth(build, { secretStore: { name: 'other' } }).find('ExternalSecret', 'db').spec.secretStoreRef.name).toBe(
      'other',
    );
  });

  test('Terraform creates its credential from a SecretRef, and under GitOps a warning gives the command', () => {
    const build = model(SecretRef.named('token'));
    expect(terraform(build).variable).toHaveProperty('token');
    expect(synth(build).warnings).toEqual([
      expect.stringContaining(
        'kubectl create secret generic default-store-credentials --namespace=external-secrets --from-file=token`',
      ),
    ]);
  });
});

describe('Gateway API', () => {
  test("a shared certificate in another namespace gets its grant, and serves an app team's route", () => {
    const gateway = { certificate: { secretName: 'wildcard', namespace: 'certificates' } };
    const { find, wave } = synth((cluster) => {
      new Traefik(cluster, 'traefik', { gateway });
      new GatewayApi(cluster, 'gateway-api');
    });
    expect(wave('Application', 'gateway-api')).toBeLessThan(wave('Application', 'traefik'));
    expect(wave('ReferenceGrant', 'traefik-gateway-traefik')).toBeLessThan(wave('Gateway', 'traefik-gateway'));
    expect(find('ReferenceGrant', 'traefik-gateway-traefik')).toMatchObject({
      metadata: { namespace: 'certificates' },
      spec: { from: [{ kind: 'Gateway', namespace: 'traefik' }], to: [{ kind: 'Secret', name: 'wildcard' }] },
    });
    const team = synth((cluster) =>
      Traefik.existing(cluster, 'traefik', { gateway }).expose('shop', { ...ROUTE, kind: 'HTTPRoute', tls: true }),
    );
    expect(
      ['shop', 'shop-redirect'].map((name) => team.find('HTTPRoute', name).spec.parentRefs[0].sectionName),
    ).toEqual(['websecure', 'web']);
  });
});

describe('MetalLB', () => {
  test('a peer gets each pool, whether that was added before it or after it, unless the pool declines', () => {
    const { objects, find } = synth((cluster) => {
      const metallb = new MetalLb(cluster, 'metallb', { addresses: ['192.0.2.16/28'] });
      metallb.addPool('lan', { addresses: ['192.0.2.32/28'], bgp: false, avoidBuggyIPs: true, namespaces: ['shop'] });
      metallb.addPeer('router', { ...PEER, holdTime: 90 });
      metallb.addPool('routed', { addresses: ['198.51.100.0/24'], layer2: false, bgp: { localPref: 50 } });
      metallb.addPool('late', { addresses: ['192.0.2.48/28'] });
    });
    const names = (kind: string) => objects.filter((each) => each.kind === kind).map(({ metadata }) => metadata.name);
    expect(names('BGPAdvertisement')).toEqual(['default', 'late', 'routed']);
    expect(names('L2Advertisement')).toEqual(['default', 'lan', 'late']);
    expect(find('IPAddressPool', 'lan').spec).toMatchObject({
      avoidBuggyIPs: true,
      serviceAllocation: { namespaces: ['shop'] },
    });
    expect(find('BGPPeer', 'router').spec).toEqual({
      peerAddress: '192.0.2.1',
      peerASN: 64512,
      myASN: 64513,
      holdTime: '1m30s',
    });
  });
});

describe('Longhorn', () => {
  const credentials = {
    AWS_ACCESS_KEY_ID: 'id',
    AWS_SECRET_ACCESS_KEY: SecretRef.named('key'),
    AWS_ENDPOINTS: 'https://s3.example.com',
  };
  const backup = { url: 's3://backups@us-east-1/', credentials, schedule: '0 3 * * *' };

  test.each([
    ['1.12.1', 'defaultBackupStore'],
    ['1.7.3', 'defaultSettings'],
  ])('backUp gives chart %s its target in %s, with a Secret and a job', (version, key) => {
    const { values, find } = synth((cluster) => new Longhorn(cluster, 'longhorn', { version }).backUp(backup), {
      secretStore: { name: 'a' },
    });
    expect(values('longhorn')[key]).toMatchObject({
      backupTarget: backup.url,
      backupTargetCredentialSecret: 'longhorn-backup',
    });
    expect(find('ExternalSecret', 'longhorn-backup').spec.target.template.data).toEqual({
      ...credentials,
      AWS_SECRET_ACCESS_KEY: '{{ .key_0 }}',
    });
    expect(find('RecurringJob', 'backup').spec).toMatchObject({
      task: 'backup',
      cron: '0 3 * * *',
      retain: 7,
      groups: ['default'],
    });
  });

  test('Helm waits for it only if an object needs one of its CRDs', () => {
    const waits = (more: (longhorn: Longhorn) => void) =>
      terraform((cluster) => more(new Longhorn(cluster, 'longhorn'))).resource.helm_release.longhorn.wait;
    expect([waits((it) => it.addStorageClass('a')), waits((it) => it.backUp(backup))]).toEqual([false, true]);
  });

  test("a default storage class takes the place of the chart's", () => {
    const { values, warnings } = synth((cluster) =>
      new Longhorn(cluster, 'longhorn').addStorageClass('fast', { isDefault: true }),
    );
    expect([values('longhorn').persistence, warnings]).toEqual([{ defaultClass: false }, []]);
  });
});

test('the options of TalosPlatformStack add resources, and move none', () => {
  const addresses = (props: object) => {
    const { resource } = JSON.parse(
      Testing.synth(new TalosPlatformStack(new App({ outdir: tempDir() }), 'it', { tls: true, ...props })),
    );
    return Object.entries<object>(resource).flatMap(([type, named]) =>
      Object.keys(named).map((name) => `${type}.${name}`),
    );
  };
  const backup = { url: 'nfs://192.0.2.5:/backups', schedule: '@daily' };
  const all = addresses({
    cilium: true,
    issuer: 'private-ca',
    tls: undefined,
    externalSecrets: true,
    peers: { router: PEER },
    backup,
  });
  expect(all).toEqual(expect.arrayContaining(addresses({})));
  for (const name of [
    'cilium',
    'cert-manager',
    'external-secrets',
    'bgppeer',
    'recurringjob',
    'certificate_.*longhorn-tls',
  ])
    expect(all).toContainEqual(expect.stringMatching(`^helm_release.${name}`));
});
