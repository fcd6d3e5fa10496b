// Finds props and values with which Longhorn would not install on Talos, or would lose a guard against deletion.
import type { Problem } from '../../extend';
import { compact } from '../../values/collections';
import { getPath, listAt, type TreeMap } from '../../values/json';
import type { ChartKeys } from '../chart-keys';
import { isOlderThan } from '../chart-versions';
import { hasKubernetesDocuments, hasUserVolumes, talosVersionProblems, userVolumeAt } from '../talos/machine-config';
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

export function talosProblems({ talosVersion, diskSelector }: Settings): Problem[] {
  return compact<Problem>([
    ...talosVersionProblems(talosVersion),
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
  if (hasKubernetesDocuments(talosVersion) && path.startsWith('/var/') && !userVolumeAt(path)) {
    const message = `Talos ${talosVersion} cannot mount ${path} into the kubelet, so there is no machine patch for it.`;
    return { severity: 'warning', message, fix: 'Use the default data path, which is a user volume.' };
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

/** The settings that chart 1.8 moved to `defaultBackupStore`, with their names there. */
const MOVED = {
  backupTarget: 'backupTarget',
  backupTargetCredentialSecret: 'backupTargetCredentialSecret',
  backupstorePollInterval: 'pollInterval',
};
const TOLERATION = /^[^:]*:(NoSchedule|PreferNoSchedule|NoExecute)?$/;

/** Settings that Longhorn ignores or refuses. */
export function settingProblems(values: TreeMap, version: string): Problem[] {
  const moved = Object.entries(hasBackupStore(version) ? MOVED : {})
    .filter(([key]) => getPath(values, 'defaultSettings', key))
    .map(([key, name]): Problem => ({
      check: 'service-value',
      message: `a layer sets defaultSettings.${key}, which this chart ignores, so backups would not use it.`,
      fix: `Call \`backUp\`, or set defaultBackupStore.${name}.`,
    }));
  const tolerations = literalAt(values, 'defaultSettings', 'taintToleration');
  const wrong = tolerations
    ?.replaceAll(' ', '')
    .split(';')
    .find((each) => !TOLERATION.test(each));
  const managerTolerates = ['global', 'longhornManager'].some((key) => listAt(values, key, 'tolerations').length > 0);
  return compact<Problem>([
    ...moved,
    wrong !== undefined && {
      check: 'service-value',
      message: `defaultSettings.taintToleration has "${wrong}", which Longhorn refuses.`,
      fix: 'Write each as key=value:NoSchedule or key:NoSchedule, with ";" between them.',
    },
    managerTolerates &&
      !getPath(values, 'defaultSettings', 'taintToleration') && {
        check: 'service-value',
        severity: 'warning',
        message:
          'its manager tolerates a taint, and the pods that it starts do not, so such a node could not mount volumes.',
        fix: 'Give the same tolerations in defaultSettings.taintToleration.',
      },
  ]);
}

export function hasBackupStore(version: string): boolean {
  return !isOlderThan(version, '1.8.0');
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
