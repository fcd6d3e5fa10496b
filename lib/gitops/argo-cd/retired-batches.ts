// A cluster may still have Applications that each deliver a batch of remote objects, named after the last addon that
// the batch waits for. If the root pruned one, its finalizer would delete those objects. So each name that a batch can
// have stays in the output, without a finalizer and without anything to sync, while the objects' own Applications
// adopt them. The names here must not change.
import { clusterFolder } from '../output/files';
import { LOCAL, stepsBefore, unitsOf, type Step, type Unit } from '../../core/model/units';
import { identityOf, type KubeObject } from '../../kubernetes/kinds';
import { shortHash, slug } from '../../kubernetes/names';
import { append } from '../../values/collections';
import { folderApplication, isRemoteObject, type RemoteSettings, type RemoteUnit } from './remote';

/** Returns each retired Application, paired with one of the units that go to its cluster. */
export function retiredBatches(objects: Iterable<RemoteUnit>, settings: RemoteSettings): [KubeObject, Unit][] {
  const byCluster = new Map<string, RemoteUnit[]>();
  for (const unit of objects) append(byCluster, unit.destination, unit);
  const { hubFolder } = settings;
  return [...byCluster].flatMap(([destination, units]) => {
    const prefix = `${slug(destination, 30)}.${slug(hubFolder, 16)}.`;
    // The cluster's folder holds only subfolders. Argo CD does not enter them, so there is nothing to sync.
    const empty = clusterFolder(hubFolder, destination);
    return batchNames(units, destination).map((batch): [KubeObject, Unit] => [
      folderApplication(prefix + slug(batch, 63 - prefix.length), empty, destination, settings, {}),
      units[0] as Unit,
    ]);
  });
}

/** Lists every name that a batch could have had. A name that the cluster never had does no harm. */
function batchNames(units: readonly RemoteUnit[], destination: string): string[] {
  const names = new Set(['objects']);
  const reached = new Set<Step>(units);
  for (const step of reached) {
    const name = batchNameAfter(step);
    if (name !== undefined && step.type !== 'barrier')
      names.add(`objects-after-${name}${step.destination === destination ? '' : `.${slug(step.destination)}`}`);
    if (step.type !== 'release') for (const earlier of step.after) reached.add(earlier);
  }
  return [...names];
}

/** A batch is named after an addon, or after a plain object on the hub that follows a remote one. */
function batchNameAfter(step: Step): string | undefined {
  if (step.type === 'release') return step.release.name;
  if (step.type === 'barrier' || step.destination !== LOCAL) return undefined;
  const followsRemote = stepsBefore(step).flatMap(unitsOf).some(isRemoteObject);
  return followsRemote ? `${slug(step.object.metadata.name)}.${shortHash(identityOf(step.object))}` : undefined;
}
