// Finds props and values with which Longhorn would not install on Talos, or would lose a guard against deletion.
import type { Problem } from '../../extend';
import { compact } from '../../values/collections';
import { getPath, type TreeMap } from '../../values/json';
import type { ChartKeys } from '../chart-keys';
import { hasUserVolumes, minorOf, userVolumeAt } from '../talos/machine-config';
import { literalAt } from '../value-lookup';

/** The props of `Longhorn` that its values have to agree with. */
interface Settings {
  readonly namespace?: string;
  readonly allowDeletion?: boolean;
  readonly talosVersion?: string;
  readonly diskSelector?: string;
}

export const CHART_DATA_PATH = '/var/lib/longhorn';

export const LONGHORN_KEYS: ChartKeys = {
  chart: 'longhorn',
  keys: `annotations csi defaultBackupStore defaultSettings enableGoCoverDir enablePSP extraObjects global httproute
    image ingress longhornDriver longhornManager longhornUI metrics nameOverride namespaceOverride networkPolicies
    openshift persistence preUpgradeChecker privateRegistry service serviceAccount`.split(/\s+/),
};

/** Talos will not reach this minor version for years, so a version from here on is probably one of Kubernetes. */
const KUBERNETES_MINOR = 24;

export function talosProblems({ talosVersion, diskSelector }: Settings): Problem[] {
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
    diskSelector !== undefined &&
      !hasUserVolumes(talosVersion) && {
        message: `\`diskSelector\` needs Talos 1.10 or later, and \`talosVersion\` is ${talosVersion}.`,
        fix: `Remove it, and mount the disk at ${CHART_DATA_PATH} with machine.disks.`,
      },
  ]);
}

/** Longhorn's data path, or `undefined` unless it is an absolute path that is known at synthesis. */
export function dataPathOf(values: TreeMap): string | undefined {
  const path = getPath(values, 'defaultSettings', 'defaultDataPath') ?? CHART_DATA_PATH;
  return typeof path === 'string' && path.startsWith('/') ? path : undefined;
}

/** `values` lists the values without conditional layers, and then the values with each of those layers on. */
export function dataPathProblem(values: readonly TreeMap[], { talosVersion, diskSelector }: Settings): Problem | [] {
  const [path, ...later] = values.map(dataPathOf);
  if (path === undefined) {
    const message = 'defaultSettings.defaultDataPath is not an absolute path that is known at synthesis.';
    return { message, fix: 'The Talos machine patch has to name it. Give a path such as /var/mnt/longhorn.' };
  }
  if (later.some((other) => other !== path)) {
    const message = `a conditional layer changes defaultSettings.defaultDataPath, and the Talos machine patch mounts ${path}.`;
    return { message, fix: 'Set it in a layer without `when`.' };
  }
  if (diskSelector !== undefined && hasUserVolumes(talosVersion) && !userVolumeAt(path)) {
    const message = `the data path ${path} is not on the disk that \`diskSelector\` picks, which Talos mounts at /var/mnt/NAME.`;
    return { message, fix: 'Set defaultSettings.defaultDataPath to such a path, or remove `diskSelector`.' };
  }
  if (/^\/var\/mnt(\/|$)/.test(path) && hasUserVolumes(talosVersion) && !userVolumeAt(path)) {
    const message = `the Talos machine patch provisions no volume for the data path ${path}.`;
    return { severity: 'warning', message, fix: 'Use /var/mnt/NAME, with at most 34 letters, digits and "-".' };
  }
  if (path.startsWith('/var/')) return [];
  return {
    // Without a Talos version, the nodes may run something else.
    severity: talosVersion === undefined ? 'warning' : 'error',
    message: `the data path ${path} is read-only on Talos.`,
    fix: 'Set defaultSettings.defaultDataPath to a path in /var, such as /var/mnt/longhorn.',
  };
}

export function longhornValueProblems(values: TreeMap, { allowDeletion = false, namespace }: Settings): Problem[] {
  const flag = getPath(values, 'defaultSettings', 'deletingConfirmationFlag');
  const override = literalAt(values, 'namespaceOverride') ?? namespace;
  return compact<Problem>([
    (flag === !allowDeletion || flag === String(!allowDeletion)) && {
      message: `a layer sets defaultSettings.deletingConfirmationFlag to ${!allowDeletion}, and \`allowDeletion\` is ${allowDeletion}.`,
      fix: 'Remove it from the layer: `allowDeletion` sets it, together with the other guards.',
    },
    override !== namespace && {
      message: `namespaceOverride moves Longhorn to "${override}", and the privileged namespace is "${namespace}".`,
      fix: 'Remove it, and set `namespace`.',
    },
  ]);
}

/** Argo CD runs the pre-upgrade hook on a first install too, where it waits for ever. */
export function argoCdHookProblem({ preUpgradeChecker }: TreeMap): Problem | [] {
  if (getPath(preUpgradeChecker, 'jobEnabled') !== true) return [];
  if (getPath(preUpgradeChecker, 'upgradeVersionCheck') === false) return [];
  return {
    check: 'first-install',
    message: "a layer sets preUpgradeChecker.jobEnabled, and Argo CD's first sync would hang on that hook.",
    fix: "Remove it, or give that layer `installer: 'helm'`.",
  };
}
