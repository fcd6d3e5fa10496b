import { posix } from 'node:path';
import type { KubeObject } from '../core/kinds';
import { slug } from '../core/names';
import { LOCAL, type ReleaseUnit, type Unit } from '../core/plan';
import { remember } from '../values/collections';
import { application } from '../operator/application';
import { AUTOMATED, hubName, hubNamespace, type HubSettings } from '../core/hub';
import type { GitRepository } from './repository';

/** Plain objects for a remote cluster that one Application delivers. */
export interface Batch {
  readonly type: 'batch';
  readonly destination: string;
  readonly name: string;
  readonly units: Unit[];
}

interface Milestone {
  readonly addon: ReleaseUnit;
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
    milestones.set(unit, unit.type === 'release' ? { addon: unit, depth: (last?.depth ?? 0) + 1 } : last);
    if (!isRemoteObject(unit)) continue;
    const { destination } = unit;
    const name = last ? `objects-after-${last.addon.release.name}` : 'objects';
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

function isRemoteObject(unit: Unit): boolean {
  return unit.type !== 'release' && unit.destination !== LOCAL;
}

function later(a: Milestone | undefined, b: Milestone | undefined): Milestone | undefined {
  if (!a || !b) return a ?? b;
  return (a.depth - b.depth || (a.addon.release.name > b.addon.release.name ? 1 : -1)) > 0 ? a : b;
}

/** Beside the target's own folder, so that syncing that one never puts these objects on the hub. */
export function remoteFolder(targetFolder: string): string {
  return `${targetFolder}.remote`;
}

export function batchFolder(targetFolder: string, { destination, name }: Batch): string {
  return `${remoteFolder(targetFolder)}/${slug(destination)}/${name}`;
}

export function batchApplication(
  batch: Batch,
  folder: string,
  repository: GitRepository,
  settings: HubSettings,
): KubeObject {
  return application({
    name: hubName(batch.destination, batch.name),
    source: {
      repoURL: repository.url,
      path: posix.join(repository.path, folder),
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
