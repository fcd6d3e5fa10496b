// How the Applications of a checkout treat the Applications that they sync.
import { SYNC_OPTIONS } from '../../../kubernetes/kinds';
import { isFilled } from '../../../kubernetes/secret-fields';
import { IN_CLUSTER, IN_CLUSTER_SERVER } from '../../../operator/application';
import { sourcesOf } from '../../../operator/application';
import { listAt, mapAt, textAt, type JsonMap } from '../../../values/json';
import { attempt, Refusal } from '../refusal';
import { generate } from './application-sets';
import { isSame, type Folder, type Folders } from './folders';
import { isArgo, type Found, type Surroundings } from './repository';

const SERVER_SIDE = 'ServerSideApply=true';

/** The Applications that an object is or makes. */
export function applicationsIn({ object }: Found, around: Surroundings): JsonMap[] {
  const made = isArgo(object, 'ApplicationSet') ? attempt(() => generate(object, around)) : [object];
  return made instanceof Refusal ? [] : made.filter((each) => isArgo(each, 'Application'));
}

export class Parents {
  /** Each Application of the roots, and of all that those sync, with the objects that it syncs. */
  private readonly synced = new Map<Found, readonly Found[]>();

  constructor(roots: readonly Folder[], folders: Folders, around: Surroundings) {
    const reached = new Set(roots.flatMap(({ objects }) => objects));
    // The loop also visits the objects that it adds.
    for (const found of reached) {
      for (const object of applicationsIn(found, around)) {
        const objects = folders.syncedBy(object).flatMap((folder) => folder.objects);
        this.synced.set({ ...found, object }, objects);
        for (const each of objects) reached.add(each);
      }
    }
  }

  /** The files whose objects get a server-side apply from their parent. */
  serverSideFiles(): Set<string> {
    const parents = [...this.synced].filter(([{ object }]) =>
      listAt(object, 'spec', 'syncPolicy', 'syncOptions').includes(SERVER_SIDE),
    );
    return new Set(parents.flatMap(([, objects]) => objects.map(({ file }) => file)));
  }

  /**
   * The files of the Applications that a parent sends to another Argo CD, or changes on the way, and of theirs.
   * @param onHolder Called for each outermost such parent.
   */
  heldFiles(onHolder: (parent: Found) => void): Set<string> {
    const all = [...this.synced.keys()];
    const [held, holders] = [new Set<string>(), new Set(all.filter(keepsChildren))];
    for (const holder of holders) {
      const objects = this.synced.get(holder) ?? [];
      const children = objects.filter(({ object }) => isArgo(object) && !isSame(object, holder.object));
      if (children.length > 0 && !held.has(holder.file)) onHolder(holder);
      for (const { file } of children) held.add(file);
      for (const each of all) if (held.has(each.file)) holders.add(each);
    }
    return held;
  }
}

export function asksForServerSide(object: JsonMap): boolean {
  return textAt(object, 'metadata', 'annotations', SYNC_OPTIONS).includes(SERVER_SIDE);
}

function keepsChildren({ object }: Found): boolean {
  const { server, name } = mapAt(object, 'spec', 'destination');
  const isLocal = [IN_CLUSTER, IN_CLUSTER_SERVER].includes(textAt(server || name).replace(/\/$/, ''));
  return (
    !isLocal ||
    sourcesOf(mapAt(object, 'spec')).some(({ kustomize, plugin }) => isFilled(kustomize) || isFilled(plugin))
  );
}
