import { refined, text, type Problem } from '../../extend';
import type { Format } from '../../kubernetes/names';
import { compact } from '../../values/collections';
import { lazy } from '../../values/lazy';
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

const diskSelectors = lazy(() => require('./disk-selector') as typeof import('./disk-selector'));

export const DISK_SELECTOR = refined<string>(text(), (selector, at) => {
  const mistake = diskSelectors().diskSelectorMistake(selector);
  const fix = `Write it as '!system_disk', 'disk.size > 100u * GB' or 'disk.dev_path == "/dev/sdb"'.`;
  return mistake !== undefined && { message: `\`${at}\` is not a Talos disk selector. ${mistake}`, fix };
});

/** Talos will not reach this minor version for years, so a version from here on is probably one of Kubernetes. */
const KUBERNETES_MINOR = 24;

export function talosVersionProblems(talosVersion: string | undefined): Problem[] {
  return compact<Problem>([
    talosVersion === '1.1' && {
      message: '`talosVersion` is "1.1", which is also what YAML and JSON make of the number 1.10.',
      fix: 'Write "1.10" in quotes, or "1.1.0" if that is meant.',
    },
    minorOf(talosVersion ?? '') >= KUBERNETES_MINOR && {
      check: 'version-support',
      message: `\`talosVersion\` is ${talosVersion}, which looks like a version of Kubernetes.`,
      fix: 'Give the version that `talosctl version` prints.',
    },
  ]);
}

/** From 1.14 on, a generated configuration has documents such as KubeletConfig, and Talos refuses the old fields beside them. */
export function hasKubernetesDocuments(talosVersion: string | undefined): boolean {
  return minorOf(talosVersion ?? '') >= 14;
}

function minorOf(talosVersion: string): number {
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

/**
 * A machine configuration patch that lets the kubelet share the data path, and provisions a volume for it if asked. It is
 * empty if Talos needs and allows neither.
 */
export function longhornPatch(
  talosVersion: string | undefined,
  path: string,
  volume?: { readonly name: string; readonly diskSelector: string },
): string {
  const mount = { destination: path, type: 'bind', source: path, options: ['bind', 'rshared', 'rw'] };
  return toYamlStream(
    compact<object>([
      // KubeletConfig has no extra mounts. The kubelet sees every user volume without one.
      !hasKubernetesDocuments(talosVersion) && { machine: { kubelet: { extraMounts: [mount] } } },
      volume && {
        apiVersion: 'v1alpha1',
        kind: 'UserVolumeConfig',
        name: volume.name,
        // Talos refuses a volume without any size.
        provisioning: { diskSelector: { match: volume.diskSelector }, minSize: '10GiB', grow: true },
      },
    ]),
  );
}

/** A patch for the control plane nodes, with which Talos installs no Flannel, and perhaps no kube-proxy. */
export function ciliumPatch(talosVersion: string | undefined, withoutKubeProxy: boolean): string {
  if (!hasKubernetesDocuments(talosVersion))
    return toYamlStream([
      { cluster: { network: { cni: { name: 'none' } }, ...(withoutKubeProxy && { proxy: { disabled: true } }) } },
    ]);
  const apiVersion = 'v1alpha1';
  return toYamlStream(
    compact<object>([
      { apiVersion, kind: 'KubeFlannelCNIConfig', $patch: 'delete' },
      withoutKubeProxy && { apiVersion, kind: 'KubeProxyConfig', enabled: false },
    ]),
  );
}
