import type { Format } from '../../kubernetes/names';
import { toYaml, toYamlStream } from '../../values/yaml/writer';

/** Talos enforces the `baseline` Pod Security level everywhere but in kube-system. */
export const PRIVILEGED = {
  'pod-security.kubernetes.io/enforce': 'privileged',
  'pod-security.kubernetes.io/audit': 'privileged',
  'pod-security.kubernetes.io/warn': 'privileged',
};

export const TALOS_VERSION: Format = {
  pattern: /^v?1\.\d+(\.\d+(-[\w.]+)?)?$/,
  expected: 'a Talos version as text, such as "1.10" or "v1.9.5"',
};

/** Talos reads a disk selector as a CEL condition on `disk` and `system_disk`. */
export const DISK_SELECTOR: Format = {
  // The pattern requires `disk`, `system_disk` or `true`, and refuses a single "=" outside quotes.
  pattern: /^(?=[^]*\b(disk\s*\.|system_disk|true))(?!\/)([^='"]|==|(?<=[!<>])=|"(\\.|[^"\\])*"|'(\\.|[^'\\])*')*$/,
  expected: `a Talos disk selector, such as '!system_disk' or 'disk.dev_path == "/dev/sdb"'`,
};

export function minorOf(talosVersion: string): number {
  return Number(talosVersion.split('.')[1]);
}

export function hasUserVolumes(talosVersion: string | undefined): boolean {
  return talosVersion === undefined || minorOf(talosVersion) >= 10;
}

/** The name of the user volume that Talos would mount at the path. */
export function userVolumeAt(path: string): string | undefined {
  return /^\/var\/mnt\/([A-Za-z0-9-]{1,34})\/?$/.exec(path)?.[1];
}

/** For the Image Factory: the system extensions that Longhorn needs on each node. */
export function longhornSchematic(): string {
  const officialExtensions = ['siderolabs/iscsi-tools', 'siderolabs/util-linux-tools'];
  return toYaml({ customization: { systemExtensions: { officialExtensions } } });
}

/** A machine configuration patch that lets the kubelet share the data path, and provisions a volume for it if asked. */
export function longhornPatch(path: string, volume?: { readonly name: string; readonly diskSelector: string }): string {
  const mount = { destination: path, type: 'bind', source: path, options: ['bind', 'rshared', 'rw'] };
  const documents: object[] = [{ machine: { kubelet: { extraMounts: [mount] } } }];
  if (volume) {
    documents.push({
      apiVersion: 'v1alpha1',
      kind: 'UserVolumeConfig',
      name: volume.name,
      // Talos refuses a volume without any size.
      provisioning: { diskSelector: { match: volume.diskSelector }, minSize: '10GiB', grow: true },
    });
  }
  return toYamlStream(documents);
}
