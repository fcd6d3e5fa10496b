import type { IConstruct } from 'constructs';
import { isDeferred } from '../core/deferred';
import { duplicate } from '../core/findings';
import { groupOf, identityOf, isCrd, isKind, titleOf, type KubeObject } from '../core/kinds';
import { shortHash, slug } from '../core/names';
import { LOCAL, type Plan, type ReleaseUnit, type Unit } from '../core/plan';
import { repeats } from '../values/collections';
import { compareText } from '../values/json';
import { hubNamespace } from '../core/hub';
import { externalSecret, missingSecret } from './external-secret';
import type { GitOpsTargetProps } from './gitops-target';
import { batchApplication, batchFolder, batchRemoteObjects, type Batch } from './remote';
import { assignWaves, earliestWave, ownWave, withSyncAnnotations } from './waves';

export interface ManifestFile {
  /** From the output folder, with forward slashes. */
  readonly folder: string;
  readonly name: string;
  /** The cluster that the object is for. An Application on the hub is for the cluster that it deploys to. */
  readonly destination: string;
  readonly object: KubeObject;
  readonly construct: IConstruct;
}

export interface GitOpsOutput {
  /** In the order of their paths. */
  readonly files: readonly ManifestFile[];
  readonly talosFiles: Plan['talosFiles'];
}

/** Matches the name of every file that a target writes. */
export const FILE_NAME = /^(0[01]-)?[a-z0-9]+\.[-a-z0-9.]+\.yaml$/;

type HubNode = Unit | Batch;

/** Gives every object of a plan its sync wave and its file. */
export function layOut(
  plan: Plan,
  hubFolder: string,
  settings: GitOpsTargetProps,
  install: (unit: ReleaseUnit) => KubeObject[],
): GitOpsOutput {
  const batchOf = batchRemoteObjects(plan.units);
  const onHub = (unit: Unit): HubNode => batchOf.get(unit) ?? unit;
  const earliest = (node: HubNode): number => {
    if (node.type === 'object') return earliestWave(node.object);
    return node.type === 'release' ? (ownWave(node.release.metadata) ?? 0) : 0;
  };
  const waves = assignWaves<HubNode>(
    plan.units.map(onHub),
    (node) =>
      (node.type === 'batch' ? node.units.flatMap((unit) => unit.after) : node.after)
        .map(onHub)
        .filter((other) => other !== node),
    earliest,
  );

  const placed: ManifestFile[] = [];
  const place = (folder: string, unit: Unit, wave: number): void => {
    const keep = unit.type === 'release' ? unit.release.holdsData === true : Boolean(unit.keep || unit.linger);
    const objects = unit.type === 'release' ? install(unit) : plainObjects(unit, plan, settings);
    objects.forEach((object) => placed.push(fileFor(withSyncAnnotations(object, wave, keep), folder, unit)));
  };

  for (const [node, wave] of waves) {
    if (node.type !== 'batch') {
      place(hubFolder, node, wave);
      continue;
    }
    const folder = batchFolder(hubFolder, node);
    const before = placed.length;
    const inner = assignWaves(
      node.units,
      (unit) => unit.after.filter((other) => batchOf.get(other) === node),
      earliest,
    );
    for (const [unit, innerWave] of inner) place(folder, unit, innerWave);
    const first = placed[before];
    if (!first) continue;
    const { repository } = settings;
    if (repository && !isDeferred(repository.url) && !isDeferred(repository.revision)) {
      const object = withSyncAnnotations(batchApplication(node, hubFolder, repository, settings), wave, false);
      placed.push(fileFor(object, hubFolder, first));
    } else {
      plan.report(first.construct, {
        message: `${titleOf(first.object)} is for the remote cluster "${node.destination}", and Argo CD can take it there only from Git.`,
        fix: 'Give the target `repository: { url, path }`, as plain text: where the output folder is committed.',
      });
    }
  }
  return { files: withDistinctNames(placed, plan).sort(byPath), talosFiles: plan.talosFiles };
}

function plainObjects(unit: Exclude<Unit, ReleaseUnit>, plan: Plan, settings: GitOpsTargetProps): KubeObject[] {
  if (unit.type === 'object') {
    const isArgoCds =
      unit.implied && unit.destination === LOCAL && unit.object.metadata.name === hubNamespace(settings);
    return isArgoCds ? [] : [unit.object];
  }
  if (settings.secretStore) return [externalSecret(unit, settings.secretStore)];
  plan.report(unit.construct, missingSecret(unit));
  return [];
}

/** A file is named after its object alone, so that it keeps its name whatever else changes. */
function fileFor(
  object: KubeObject,
  folder: string,
  { destination, construct }: Pick<Unit, 'destination' | 'construct'>,
): ManifestFile {
  return { folder, name: `${stemOf(object)}.yaml`, destination, object, construct };
}

function pathOf({ folder, name }: ManifestFile): string {
  return `${folder}/${name}`;
}

function byPath(a: ManifestFile, b: ManifestFile): number {
  return compareText(a.folder, b.folder) || compareText(a.name, b.name);
}

/** Objects that differ only in their API group get its hash in their files' names. */
function withDistinctNames(files: ManifestFile[], plan: Plan): ManifestFile[] {
  const contested = new Set(repeats(files, pathOf).flat());
  if (contested.size === 0) return files;
  for (const [file, first] of repeats(files, ({ folder, object }) => `${folder}/${identityOf(object)}`))
    plan.report(file.construct, duplicate(titleOf(file.object), first.construct.node.path));
  return files.map((file) =>
    contested.has(file) ? { ...file, name: `${stemOf(file.object)}.${shortHash(groupOf(file.object))}.yaml` } : file,
  );
}

/** kubectl applies a folder in the order of its names, so namespaces and CRDs start with digits. */
function stemOf(object: KubeObject): string {
  const { name, namespace } = object.metadata;
  const rank = isKind(object, '', 'Namespace') ? '00-' : isCrd(object) ? '01-' : '';
  const safeName = /^[a-z0-9][-a-z0-9.]{0,99}$/.test(name) ? name : slug(name);
  return `${rank}${object.kind.toLowerCase()}.${namespace ? `${namespace}.` : ''}${safeName}`;
}
