import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dependsOn, Longhorn, SecretRef, Traefik, type LonghornProps } from 'keelson';
import { ArgoCdTarget, GitOpsApp } from 'keelson/gitops';
import { parseAllDocuments } from 'yaml';
import { errors, synth, tempDir } from '../support';

const dashboard = { host: 'longhorn.example.lan', basicAuth: SecretRef.named('longhorn_basic_auth') };

function talosFile(name: string, props?: LonghornProps): unknown[] {
  const folder = tempDir();
  const app = new GitOpsApp({ outdir: join(folder, 'dist') });
  new Longhorn(new ArgoCdTarget(app, 'prod'), 'longhorn', props);
  app.synth();
  return parseAllDocuments(readFileSync(join(folder, 'dist.talos', 'prod', name), 'utf8')).map((document) =>
    document.toJS(),
  );
}

const mountOf = (path: string): object => ({
  machine: {
    kubelet: { extraMounts: [{ source: path, destination: path, type: 'bind', options: ['bind', 'rshared', 'rw'] }] },
  },
});

test('under Argo CD the pre-upgrade hook is off, and uninstalling is refused until it is allowed', () => {
  expect(synth((cluster) => new Longhorn(cluster, 'longhorn')).values('longhorn')).toEqual({
    defaultSettings: { defaultDataPath: '/var/mnt/longhorn', deletingConfirmationFlag: false },
    preUpgradeChecker: { jobEnabled: false },
    extraObjects: [expect.objectContaining({ items: [expect.objectContaining({ kind: 'Job' })] })],
  });
  const allowed = synth((cluster) => new Longhorn(cluster, 'longhorn', { allowDeletion: true }));
  expect(allowed.values('longhorn')).toHaveProperty('defaultSettings.deletingConfirmationFlag', true);
});

test('the schematic has both extensions', () => {
  expect(talosFile('longhorn-schematic.yaml')[0]).toHaveProperty('customization.systemExtensions.officialExtensions', [
    'siderolabs/iscsi-tools',
    'siderolabs/util-linux-tools',
  ]);
});

test('Talos 1.10 gets a user volume at the data path, also one that a layer sets', () => {
  const props = {
    diskSelector: 'disk.transport == "nvme"',
    values: { defaultSettings: { defaultDataPath: '/var/mnt/fast' } },
  };
  expect(talosFile('longhorn-patch.yaml', props)).toMatchObject([
    mountOf('/var/mnt/fast'),
    { kind: 'UserVolumeConfig', name: 'fast', provisioning: { diskSelector: { match: props.diskSelector } } },
  ]);
});

test('Talos 1.9 gets the mount alone', () => {
  expect(talosFile('longhorn-patch.yaml', { talosVersion: 'v1.9.5' })).toEqual([mountOf('/var/lib/longhorn')]);
});

test('an existing Longhorn gets its dashboard, and neither chart nor namespace', () => {
  const { objects } = synth((cluster) =>
    Longhorn.existing(cluster, 'longhorn').exposeDashboard(new Traefik(cluster, 'traefik'), dashboard),
  );
  expect(objects.map(({ kind, metadata }) => `${kind} ${metadata.name}`).sort()).toEqual([
    'Application traefik',
    'Ingress longhorn',
    'Middleware longhorn-auth',
    'Namespace traefik',
  ]);
});

test('Traefik may depend on the Longhorn whose dashboard it serves', () => {
  const found = errors((cluster) => {
    const [traefik, longhorn] = [new Traefik(cluster, 'traefik'), new Longhorn(cluster, 'longhorn')];
    longhorn.exposeDashboard(traefik, dashboard);
    dependsOn(traefik, longhorn);
  });
  expect(found).toEqual([]);
});

test('the dashboard needs a login and a Traefik', () => {
  const found = errors((cluster) =>
    new Longhorn(cluster, 'longhorn').exposeDashboard(undefined as never, { host: 'longhorn.lan' } as never),
  );
  expect(found).toEqual([
    expect.stringContaining('`dashboard.basicAuth` is missing'),
    expect.stringContaining('a Traefik construct'),
  ]);
});

test.each<[string, LonghornProps]>([
  ['needs Talos 1.10', { talosVersion: '1.9', diskSelector: '!system_disk' }],
  ['`talosVersion` is 1.1', { talosVersion: 1.1 as never }],
  ['not an absolute path', { values: { defaultSettings: { defaultDataPath: 'data' } } }],
  [
    'is not on the disk',
    { diskSelector: '!system_disk', values: { defaultSettings: { defaultDataPath: '/var/lib/data' } } },
  ],
])('reports: %s', (message, props) => {
  expect(errors((cluster) => new Longhorn(cluster, 'longhorn', props))).toEqual([expect.stringContaining(message)]);
});
