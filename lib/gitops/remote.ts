import { posix } from 'node:path';
import { identityOf, type KubeObject } from '../core/kinds';
import { shortHash, slug } from '../core/names';
import { LOCAL, type Unit } from '../core/plan';
import { remember } from '../values/collections';
import { compareText } from '../values/json';
import { application } from '../operator/application';
import { AUTOMATED, hubNamespace, type HubSettings } from '../core/hub';
import type { GitRepository } from './repository';

/** Plain objects for a remote cluster that one Application delivers. */
export interface Batch {
  readonly type: 'batch';
  readonly destination: string;
  readonly name: string;
  readonly units: Unit[];
}

/** Something on the hub that remote objects wait for. */
interface Milestone {
  readonly name: string;
  readonly destination: string;
  readonly depth: number;
}

/**
 * Groups remote objects by the last addon that they wait for. One Application for all of them would never become
 * healthy: a namespace has to precede the very addon whose CRD a pool needs. A batch is named after that addon, and
 * not numbered, so that an object stays in its Application when something else joins the order.
 */
export function batchRemoteObjects(units: readonly Unit[]): Map<Unit, Batch> {
  const batchOf = new Map<Unit, Batch>();
  if (!units.some(isRemoteObject)) return batchOf;
  const batches = new Map<string, Batch>();
  const milestones = new Map<Unit, Milestone | undefined>();
  for (const unit of units) {
    const last = unit.after.map((other) => milestones.get(other)).reduce(later, undefined);
    const own = milestoneName(unit);
    const { destination } = unit;
    milestones.set(unit, own === undefined ? last : { name: own, destination, depth: (last?.depth ?? 0) + 1 });
    if (!isRemoteObject(unit)) continue;
    const name = batchName(destination, last);
    const batch = remember(batches, `${destination}\n${name}`, (): Batch => ({
      type: 'batch',
      destination,
      name,
      units: [],
    }));
    batch.units.push(unit);
    batchOf.set(unit, batch);
  }
  return batchOf;
}

/** A plain object on the hub counts if it follows a remote one: one batch cannot be both before and after it. */
function milestoneName(unit: Unit): string | undefined {
  if (unit.type === 'release') return unit.release.name;
  if (isRemoteObject(unit) || !unit.after.some(isRemoteObject)) return undefined;
  return `${slug(unit.object.metadata.name)}.${shortHash(identityOf(unit.object))}`;
}

/** Two clusters may each have an addon of one name, at different places in the order. */
function batchName(destination: string, last: Milestone | undefined): string {
  if (!last) return 'objects';
  return `objects-after-${last.name}${last.destination === destination ? '' : `.${slug(last.destination)}`}`;
}

function isRemoteObject(unit: Unit): boolean {
  return unit.type !== 'release' && unit.destination !== LOCAL;
}

function later(a: Milestone | undefined, b: Milestone | undefined): Milestone | undefined {
  if (!a || !b) return a ?? b;
  return (a.depth - b.depth || compareText(a.name, b.name) || compareText(a.destination, b.destination)) > 0 ? a : b;
}

/** Beside the target's own folder, so that syncing that one never puts these objects on the hub. */
export function remoteFolder(targetFolder: string): string {
  return `${targetFolder}.remote`;
}

export function batchFolder(targetFolder: string, { destination, name }: Batch): string {
  return `${remoteFolder(targetFolder)}/${slug(destination)}/${name}`;
}

/** It has two dots, where an addon's Application has at most one; and it fits in a label. */
function applicationName({ destination, name }: Batch, target: string): string {
  const prefix = `${slug(destination, 30)}.${slug(target, 16)}.`;
  return prefix + slug(name, 63 - prefix.length);
}

export function batchApplication(
  batch: Batch,
  targetFolder: string,
  repository: GitRepository,
  settings: HubSettings,
): KubeObject {
  return application({
    name: applicationName(batch, targetFolder),
    source: {
      repoURL: repository.url,
      path: posix.join(repository.path, batchFolder(targetFolder, batch)),
      targetRevision: repository.revision ?? 'HEAD',
    },
    destination: batch.destination,
    backend: {
      namespace: hubNamespace(settings),
      project: settings.project ?? 'default',
      syncPolicy: { automated: settings.syncPolicy ? settings.syncPolicy.automated : AUTOMATED },
      finalizer: settings.finalizer ?? true,
    },
  });
}
