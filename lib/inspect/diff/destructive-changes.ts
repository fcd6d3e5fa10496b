// Changes that delete data, replace machines, or that a cluster refuses.
import { unsupportedUpgrade } from '../../charts/known-charts';
import { getKey, getPath, listAt, mapAt, same, textAt, type Json, type JsonMap } from '../../values/json';
import { CLUSTER_CONFIGURATION, refusedByClusterApi, versionDangers, withoutEmptyConfiguration } from './cluster-api';
import type { AddonItem, Danger, ObjectItem, Placed } from './types';

const HOLDS_DATA = [
  ...['Namespace', 'PersistentVolume', 'PersistentVolumeClaim', 'StatefulSet', 'Secret', 'ExternalSecret'],
  ...['CustomResourceDefinition', 'VolumeSnapshot', 'Application', 'AddonClaim', 'HelmChartProxy'],
  ...['Cluster', 'YandexCluster', 'KubeadmControlPlane', 'MachineDeployment'],
];

type PathsByKind = Readonly<Record<string, readonly string[]>>;

const inSpec = (...keys: string[]): string[] => keys.map((key) => `spec.${key}`);

const IMMUTABLE: PathsByKind = {
  RoleBinding: ['roleRef'],
  ClusterRoleBinding: ['roleRef'],
  Deployment: inSpec('selector'),
  DaemonSet: inSpec('selector'),
  ReplicaSet: inSpec('selector'),
  StatefulSet: inSpec('selector', 'serviceName', 'volumeClaimTemplates', 'podManagementPolicy'),
  Job: inSpec('selector', 'template', 'completionMode'),
  Service: inSpec('clusterIP', 'loadBalancerClass'),
  Secret: ['type'],
  PersistentVolumeClaim: inSpec('accessModes', 'storageClassName', 'volumeMode', 'selector', 'dataSource'),
  StorageClass: ['provisioner', 'parameters', 'reclaimPolicy', 'volumeBindingMode'],
  IngressClass: inSpec('controller'),
  PriorityClass: ['value'],
  CustomResourceDefinition: inSpec('scope'),
  YandexCluster: inSpec('loadBalancer'),
  KubeadmControlPlane: [
    ...['networking', 'clusterName', 'controlPlaneEndpoint', 'certificatesDir', 'kubernetesVersion'].map(
      (key) => `${CLUSTER_CONFIGURATION}.${key}`,
    ),
  ],
  HelmChartProxy: inSpec('reconcileStrategy'),
  YandexMachineTemplate: ['spec'],
  MachineDeployment: inSpec('selector', 'clusterName'),
  MachineHealthCheck: inSpec('clusterName'),
  ClusterResourceSet: inSpec('strategy', 'clusterSelector'),
};

/** Default values by kind and path. Adding a field with its default value is not a change. */
const DEFAULTS: JsonMap = {
  'ClusterResourceSet spec.strategy': 'ApplyOnce',
  'StatefulSet spec.podManagementPolicy': 'OrderedReady',
  'PersistentVolumeClaim spec.volumeMode': 'Filesystem',
  'StorageClass reclaimPolicy': 'Delete',
  'StorageClass volumeBindingMode': 'Immediate',
};

/** The cluster accepts a change to these, and what runs already is cut off by it. */
const FIXED_AT_CREATION: PathsByKind = {
  Cluster: inSpec('clusterNetwork'),
  YandexCluster: inSpec('folderID', 'network'),
};

const ROLLS_MACHINES: PathsByKind = {
  KubeadmControlPlane: inSpec('version', 'machineTemplate.infrastructureRef.name', 'kubeadmConfigSpec', 'rolloutAfter'),
  MachineDeployment: inSpec(
    ...['version', 'infrastructureRef.name', 'bootstrap.configRef.name', 'failureDomain'].map(
      (key) => `template.spec.${key}`,
    ),
    'rolloutAfter',
  ),
};

function removalOutcome({ protected: kept, installer }: Placed): string {
  if (!kept) return 'It is not protected, so it is deleted from the cluster';
  return `It is protected, so ${installer.onProtectedRemoval}`;
}

function lostProtection(before: Placed, after: Placed): Danger[] {
  const lost = before.protected && !after.protected && before.installer === after.installer;
  return lost ? [{ kind: 'unprotected', message: 'It is no longer protected from deletion' }] : [];
}

/** @param others The addons of the new side in the same cluster, one of which may have taken over the release. */
export function addonDangers(before: AddonItem, after: AddonItem | undefined, others: () => AddonItem[]): Danger[] {
  if (!after) {
    const { namespace, releaseName } = before.release;
    const hasRelease = ({ installer, release }: AddonItem): boolean =>
      installer === before.installer && release.namespace === namespace && release.releaseName === releaseName;
    if (before.installer.keepsRenamedRelease && others().some(hasRelease)) return [];
    return [{ kind: 'removed-addon', message: `The addon is removed. ${removalOutcome(before)}` }];
  }
  const reinstall = 'it is installed anew, without its data';
  const moved = (what: string, result: string, was: Json | undefined, is: Json | undefined): Danger[] =>
    was === is
      ? []
      : [{ kind: 'moved', message: `Its ${what} changes, so ${result}`, detail: `${textAt(was)} -> ${textAt(is)}` }];
  const address = before.installer === after.installer && before.installer.address;
  const [from, to] = [textAt(before.release.version), textAt(after.release.version)];
  const unsupported =
    before.release.chart === after.release.chart && unsupportedUpgrade(textAt(after.release.chart), from, to);
  return [
    ...(unsupported ? [{ kind: 'upgrade-path', message: unsupported, detail: `${from} -> ${to}` } as const] : []),
    ...moved('namespace', reinstall, before.release.namespace, after.release.namespace),
    ...moved('release name', reinstall, before.release.releaseName, after.release.releaseName),
    ...(address ? moved(...address, before.delivery.real.address, after.delivery.real.address) : []),
    ...lostProtection(before, after),
  ];
}

/** Whether an Application deploys at most one remote object. The diff reports the removal of that object itself. */
function deliversAtMostOne(object: JsonMap): boolean {
  return /\.remote\/[^/]+(\/(?!objects(-after-|$))[^/]+)?$/.test(textAt(object, 'spec', 'source', 'path'));
}

export function removalDangers(item: ObjectItem): Danger[] {
  const kind = textAt(item.object, 'kind');
  if (kind === 'Application' && deliversAtMostOne(item.object)) return [];
  // Old machine templates hold no data. They are protected only so that they outlive a rollout.
  if (!HOLDS_DATA.includes(kind) && (!item.protected || kind.endsWith('Template'))) return [];
  return [{ kind: 'removed-data', message: `It is removed, and may hold data. ${removalOutcome(item)}` }];
}

/** `was` and `is` are the two objects in the form in which they are compared. */
export function changeDangers(before: ObjectItem, after: ObjectItem, was: JsonMap, is: JsonMap): Danger[] {
  const kind = textAt(is, 'kind');
  const compared = [was, is].map(withoutEmptyConfiguration);
  const differing = (paths: readonly string[] = []): string[] =>
    paths.filter((path) => {
      const [a, b] = compared.map((side) => getPath(side, ...path.split('.')) ?? getKey(DEFAULTS, `${kind} ${path}`));
      return !same(a, b);
    });
  const frozen = was.immutable === true ? ['data', 'binaryData', 'immutable'] : [];
  const immutable = [
    ...differing(getKey(IMMUTABLE, kind)),
    ...differing(frozen),
    ...(kind === 'AddonPhase' ? flippedKeeps(was, is) : []),
    ...refusedByClusterApi(was, is),
  ];
  const found = (danger: Danger, paths: readonly string[]): Danger[] =>
    paths.length > 0 ? [{ ...danger, detail: paths.join(', ') }] : [];
  return [
    ...found({ kind: 'rollout', message: 'A rollout replaces its machines' }, differing(getKey(ROLLS_MACHINES, kind))),
    ...found({ kind: 'immutable', message: 'An immutable field changes, which the cluster refuses' }, immutable),
    ...found(
      { kind: 'moved', message: 'The cluster accepts this change, and its running machines do not follow it' },
      differing(getKey(FIXED_AT_CREATION, kind)),
    ),
    ...(kind === 'KubeadmControlPlane' ? versionDangers(was, is) : []),
    ...lostProtection(before, after),
  ];
}

/** The operator's webhook pairs rules by name, and their criteria by position. */
function flippedKeeps(before: JsonMap, after: JsonMap): string[] {
  const old = new Map(listAt(before, 'spec', 'rules').map((rule) => [textAt(rule, 'name'), listAt(rule, 'criteria')]));
  const keeps = (criterion: Json): boolean => mapAt(criterion).keep !== false;
  return listAt(after, 'spec', 'rules').flatMap((rule) =>
    listAt(rule, 'criteria').flatMap((criterion, at) => {
      const was = old.get(textAt(rule, 'name'))?.[at];
      return was && keeps(was) !== keeps(criterion) ? [`criteria[${at}].keep of the rule ${textAt(rule, 'name')}`] : [];
    }),
  );
}
