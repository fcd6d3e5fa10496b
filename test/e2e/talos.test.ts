// talosctl judges the machine patches. It knows Talos up to 1.12.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Cilium, Longhorn } from 'keelson';
import { ArgoCdTarget, GitOpsApp } from 'keelson/gitops';
import { Workbench, writeFiles } from './support';
import { installTools } from './support/tools';

let bench: Workbench;
let secrets: string;

beforeAll(async () => {
  bench = await Workbench.start();
  bench.sandbox.addToPath(join(await installTools('talos'), 'bin'));
  secrets = join(await bench.tempDir(), 'secrets.yaml');
  await bench.run('talosctl', ['gen', 'secrets', '--output-file', secrets]);
});
afterAll(() => bench.stop());

/** Gives the control plane's configuration, and throws if Talos refuses it or the workers'. */
async function configured(version: string, patches: readonly string[]): Promise<string> {
  const cwd = await bench.tempDir();
  const flags = [
    `--talos-version=v${version}`,
    `--with-secrets=${secrets}`,
    '--with-docs=false',
    '--with-examples=false',
  ];
  const patching = patches.map((file) => `--config-patch=@${file}`);
  await bench.run('talosctl', ['gen', 'config', 'test', 'https://127.0.0.1:6443', ...flags, ...patching], { cwd });
  for (const file of ['controlplane.yaml', 'worker.yaml'])
    await bench.run('talosctl', ['validate', '--strict', '--mode=metal', `--config=${file}`], { cwd });
  return (await bench.run('cat', ['controlplane.yaml'], { cwd })).stdout;
}

test.each([
  ['1.8', false],
  ['1.9', true],
  ['1.10', false],
  ['1.11', true],
  ['1.12', true],
])('Talos %s takes every patch, where replaceKubeProxy is %s', async (talosVersion, replaceKubeProxy) => {
  const app = new GitOpsApp({ outdir: join(await bench.tempDir(), 'dist') });
  const cluster = new ArgoCdTarget(app, 'prod');
  new Cilium(cluster, 'cilium', { talosVersion, replaceKubeProxy });
  new Longhorn(cluster, 'longhorn', { talosVersion });
  app.synth();
  const folder = `${app.outdir}.talos/prod`;
  const patches = (await readdir(folder)).filter((name) => name.endsWith('-patch.yaml'));
  expect(patches).toHaveLength(2);
  const config = await configured(
    talosVersion,
    patches.map((name) => join(folder, name)),
  );
  expect(config).toMatch(/cni:\s+name: none/);
  expect(/proxy:\s+disabled: true/.test(config)).toBe(replaceKubeProxy);
  expect(config).toContain('rshared');
});

test('synthesis refuses the disk selectors that Talos refuses, and no others', async () => {
  const selectors =
    `!system_disk | true | disk.size > 100u * GB && !system_disk | disk.size > 100GB | disk.size > 100 * GB
    | disk.size > 100 | disk.size >= 1000u | disk.transport = "nvme" | disk.transport == nvme | disk.transprot == 'nvme'
    | disk.size | disk.rotational | glob("Samsung*", disk.model) | '/dev/disk/by-id/a' in disk.symlinks | /dev/sdb
    | disk.symlinks.exists(link, link.startsWith("/dev/a")) | disk.model == 1 | disk.size > 1u * Gb | size > 1u
    | disk.serial.endsWith("1") ? system_disk : !disk.readonly`.split(/\s+\| /);
  const disagreements = [];
  for (const diskSelector of selectors) {
    const cluster = new ArgoCdTarget(new GitOpsApp(), 'prod');
    new Longhorn(cluster, 'longhorn', { diskSelector });
    const folder = await bench.tempDir();
    const provisioning = { diskSelector: { match: diskSelector }, minSize: '10GiB' };
    await writeFiles(folder, {
      'patch.yaml': { apiVersion: 'v1alpha1', kind: 'UserVolumeConfig', name: 'a', provisioning },
    });
    const refusal = await configured('1.12', [join(folder, 'patch.yaml')]).then(() => undefined, String);
    const [finding] = cluster.findings();
    if (Boolean(refusal) !== Boolean(finding)) disagreements.push({ diskSelector, refusal, finding });
  }
  expect(disagreements).toEqual([]);
});
