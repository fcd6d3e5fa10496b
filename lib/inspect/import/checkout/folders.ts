// Reads the folders of a checkout as Argo CD does.
import { posix } from 'node:path';
import { append, remember } from '../../../values/collections';
import { mapAt, textAt, textsIn, type JsonMap } from '../../../values/json';
import {
  isArgo,
  isBelow,
  kustomizationIn,
  objectsIn,
  pathIn,
  plainFilesOf,
  reachOf,
  sourcesOf,
  type Found,
  type Surroundings,
} from './repository';

/** The objects of a kustomization, or of a plain folder. */
export interface Folder {
  readonly objects: readonly Found[];
  readonly files: readonly string[];
  /** Whether `objects` has all that Argo CD would make of it. */
  readonly isWhole: boolean;
}

export class Folders {
  private readonly kustomizations = new Map<string, Folder>();

  constructor(
    private readonly around: Surroundings,
    private readonly note: (file: string, message: string) => void,
  ) {}

  /** The outermost kustomizations that hold Argo CD's objects, and the folders of those that none lists. */
  rootsBelow(top: string, argoFiles: readonly string[]): Folder[] {
    const { repository } = this.around;
    const all = [...repository.folders].filter((folder) => isBelow(top, folder) && kustomizationIn(repository, folder));
    const reaches = new Map(all.map((folder) => [folder, reachOf(repository, folder)]));
    const bases = new Set([...reaches.values()].flatMap(({ folders }) => folders.slice(1)));
    const hasArgo = (file: string): boolean =>
      repository.read(file).includes('argoproj.io/') &&
      objectsIn(this.around.repository, [file]).some(({ object }) => isArgo(object));
    const outermost = all.filter((folder) => !bases.has(folder) && reaches.get(folder)?.files.some(hasArgo));
    const patches = all.flatMap((folder) =>
      textsIn(kustomizationIn(repository, folder)?.content).map((text) => pathIn(folder, text)),
    );
    const listed = new Set(patches);
    const loose = new Map<string, string[]>();
    for (const file of argoFiles) if (!listed.has(file) && hasArgo(file)) append(loose, posix.dirname(file), file);
    const plain = [...loose].map(([path, own]) =>
      this.plain(kustomizationIn(repository, path) ? own : plainFilesOf(repository, { path })),
    );
    return [...outermost.map((folder) => this.kustomization(folder)), ...plain];
  }

  syncedBy(application: JsonMap): Folder[] {
    const { repository, isOwn } = this.around;
    const sources = sourcesOf(mapAt(application, 'spec')).filter(({ path, repoURL }) => path && isOwn(textAt(repoURL)));
    return sources.map((source) => {
      const folder = pathIn('.', textAt(source, 'path'));
      if (repository.files.has(pathIn(folder, 'Chart.yaml')))
        return { objects: [], files: [...repository.files].filter((file) => isBelow(folder, file)), isWhole: false };
      const found = kustomizationIn(repository, folder)
        ? this.kustomization(folder)
        : this.plain(plainFilesOf(repository, source));
      return source.plugin || source.kustomize ? { ...found, isWhole: false } : found;
    });
  }

  private plain(files: readonly string[]): Folder {
    return {
      objects: objectsIn(this.around.repository, files),
      files,
      isWhole: files.every((file) => typeof this.around.repository.objectsIn(file) !== 'string'),
    };
  }

  private kustomization(folder: string): Folder {
    return remember(this.kustomizations, folder, () => {
      const { repository } = this.around;
      const { files: listed, folders, isLocal } = reachOf(repository, folder);
      const contents = folders.flatMap((each) =>
        textsIn(kustomizationIn(repository, each)?.content).map((text) => pathIn(each, text)),
      );
      const [objects, files] = [
        objectsIn(this.around.repository, listed),
        contents.filter((file) => repository.files.has(file)),
      ];
      if (!objects.some(({ object }) => isArgo(object))) return { objects, files, isWhole: false };
      const file = kustomizationIn(repository, folder)?.file ?? folder;
      const built = isLocal ? repository.build(folder) : undefined;
      if (built)
        return {
          objects: built.map((object) => ({
            ...(objects.find((each) => isSame(each.object, object)) ?? { file }),
            object,
          })),
          files,
          isWhole: true,
        };
      const why = isLocal
        ? '`kubectl kustomize` fails on it, or kubectl is not installed'
        : 'it needs files from elsewhere';
      this.note(file, `Its Applications are read without its changes, since ${why}.`);
      return { objects, files, isWhole: false };
    });
  }
}

export function isSame(a: JsonMap, b: JsonMap): boolean {
  return a.kind === b.kind && textAt(a, 'metadata', 'name') === textAt(b, 'metadata', 'name');
}

/** Whether it is there to hold Argo CD's objects, so that the app can take its place. */
export function isHubFolder({ objects, isWhole }: Folder, argoObjects: number): boolean {
  return isWhole && argoObjects > objects.filter(({ object }) => !isArgo(object) && object.kind !== 'Namespace').length;
}
