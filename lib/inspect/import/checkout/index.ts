// Reads a GitOps checkout as Argo CD does, and gives the objects that belong in Argo CD's own cluster and folder.
import { posix } from 'node:path';
import { isClusterScoped, type KubeObject } from '../../../kubernetes/kinds';
import { append, remember } from '../../../values/collections';
import { listAt, mapAt, textAt, textsIn, without, type JsonMap } from '../../../values/json';
import type { Origin } from '../objects';
import { attempt, Refusal } from '../refusal';
import { mostCommon } from '../settings';
import { generate, type Surroundings } from './application-sets';
import { resolveSources } from './chart-sources';
import {
  isArgo,
  isBelow,
  kustomizationIn,
  NO_REPOSITORY,
  pathIn,
  plainFilesOf,
  reachOf,
  repositoryKey,
  RESOURCE_LISTS,
  sourcesOf,
  type Found,
  type Repository,
} from './repository';

type Entry = Found & Origin;

export interface Checkout {
  readonly entries: readonly Entry[];
  readonly around: Surroundings;
  /** What became of the things that are not among the entries. */
  readonly notes: readonly (Omit<Found, 'object'> & { readonly message: string })[];
}

/** The objects of a kustomization, or of a plain folder. */
interface Folder {
  readonly objects: readonly Found[];
  readonly files: readonly string[];
  /** Whether `objects` has all that Argo CD would make of it. */
  readonly isWhole: boolean;
}

const isCluster = (object: JsonMap): boolean =>
  textAt(object, 'metadata', 'labels', 'argocd.argoproj.io/secret-type') === 'cluster' && object.kind === 'Secret';
const nameOf = (object: JsonMap): string => textAt(object, 'metadata', 'name');

/** For manifests that come without their repository. */
export function withoutRepository(found: readonly Found[]): Checkout {
  const clusters = found.map(({ object }) => object).filter(isCluster);
  const reader = new Reader({ repository: NO_REPOSITORY, isOwn: () => false, clusters });
  return { entries: found.flatMap((each) => reader.expand(each)), around: reader.around, notes: reader.notes };
}

/** Gives nothing if the Applications below `top` refer to no file of the repository, and no kustomization there changes objects. */
export function readCheckout(repository: Repository, top: string): Checkout | undefined {
  const mentioning = (word: string, folder: string): string[] =>
    [...repository.files].filter((file) => isBelow(folder, file) && repository.read(file).includes(word));
  const objectsIn = (files: readonly string[]): Found[] =>
    files.map((file) => repository.objectsIn(file)).flatMap((found) => (typeof found === 'string' ? [] : found));
  const files = mentioning('argoproj.io/v1alpha1', top);
  const argo = objectsIn(files)
    .map(({ object }) => object)
    .filter((object) => isArgo(object));
  const own = ownRepository(argo, repository);
  const isChanged = (folder: string): boolean =>
    Object.keys(without(kustomizationIn(repository, folder)?.content ?? {}, 'apiVersion', 'kind', ...RESOURCE_LISTS))
      .length > 0;
  const needsKustomize = [...repository.folders].some((folder) => isBelow(top, folder) && isChanged(folder));
  if (argo.length === 0 || (own === undefined && !needsKustomize)) return undefined;
  const clusters = objectsIn(mentioning('argocd.argoproj.io/secret-type', '.'))
    .map(({ object }) => object)
    .filter(isCluster);
  return new Reader({ repository, isOwn: (url) => repositoryKey(url) === own, clusters }).read(top, files);
}

/** A checkout may be a fork or have no remote, so its address is the one whose paths it has. */
function ownRepository(objects: readonly JsonMap[], { files, folders }: Repository): string | undefined {
  const exists = (path: string): boolean => path !== '.' && (files.has(path) || folders.has(path));
  const urls: string[] = [];
  const visit = (value: JsonMap): void => {
    const sources = sourcesOf(value);
    const valueFiles = sources.flatMap((source) => textsIn(mapAt(source, 'helm').valueFiles));
    const git = mapAt(value, 'git');
    for (const source of [...sources, git]) {
      const prefix = `$${textAt(source, 'ref')}/`;
      const paths = [
        textAt(source, 'path'),
        ...valueFiles.flatMap((file) => (file.startsWith(prefix) ? file.slice(prefix.length) : [])),
        ...[...listAt(source, 'directories'), ...listAt(source, 'files')].map((entry) => textAt(entry, 'path')),
      ];
      // A pattern or a template counts by the folder that it starts with.
      if (paths.some((path) => exists(pathIn('.', path.replace(/[^/]*[*{].*/s, '')))))
        urls.push(textAt(source, 'repoURL'));
    }
    for (const inner of [...listAt(value, 'generators'), value.matrix, mapAt(value, 'template').spec])
      if (inner) visit(mapAt(inner));
  };
  for (const object of objects) visit(mapAt(object, 'spec'));
  return mostCommon(urls.map(repositoryKey));
}

class Reader {
  readonly notes: Checkout['notes'][number][] = [];
  private readonly kustomizations = new Map<string, Folder>();
  private readonly entries = new Map<Found, Entry[]>();
  private namespace = 'argocd';

  constructor(readonly around: Surroundings) {}

  private note({ file, line, object }: Found, message: string): void {
    this.notes.push({ file, line, message: `${textAt(object, 'kind')} ${nameOf(object)} ${message}` });
  }

  expand(found: Found): Entry[] {
    const entry = (object: JsonMap, set?: string): Entry => ({
      ...found,
      object,
      set,
      resolved: resolveSources(object, this.around),
    });
    if (!isArgo(found.object, 'ApplicationSet')) return [entry(found.object)];
    const generated = attempt(() => generate(found.object, this.around));
    if (generated instanceof Refusal)
      return [{ ...found, resolved: { object: found.object, valueFiles: [], notes: [], refusal: generated.message } }];
    this.note(
      found,
      'is replaced by the Applications that it makes today. Delete it with `kubectl delete --cascade=orphan`, or they are deleted with it.',
    );
    return generated.map((object) => entry(object, nameOf(found.object)));
  }

  read(top: string, files: readonly string[]): Checkout {
    const { repository } = this.around;
    const roots = this.rootsBelow(top, files);
    const stated = roots
      .flatMap(({ objects }) => objects)
      .flatMap(({ object }) => (isArgo(object) && textAt(object, 'metadata', 'namespace')) || []);
    this.namespace = mostCommon(stated) ?? this.namespace;
    for (const file of files) {
      const problem = repository.objectsIn(file);
      if (typeof problem === 'string') this.notes.push({ file, message: `It is passed over: ${problem}` });
    }

    const [synced, parents] = [new Set<string>(), new Set<Entry>()];
    for (const { objects } of roots) for (const found of objects) if (isArgo(found.object)) this.add(found);
    // The loop also visits the entries that it adds.
    for (const entries of this.entries.values()) {
      for (const entry of entries.filter(({ object }) => isArgo(object, 'Application'))) {
        const folders = this.foldersOf(entry.object);
        const children = folders
          .flatMap(({ objects }) => objects)
          .filter(({ object }) => isArgo(object) && !isSame(object, entry.object));
        const [only] = sourcesOf(mapAt(entry.object, 'spec')).length === 1 ? folders : [];
        for (const child of children) this.add(child);
        if (only && isHubFolder(only, children.length)) {
          parents.add(entry);
          for (const found of only.objects) this.add(found, textAt(entry.object, 'spec', 'destination', 'namespace'));
          this.note(
            entry,
            'is left out, since what it syncs is now in the app. Remove its finalizer before you delete it, or all of that is deleted too.',
          );
          continue;
        }
        for (const file of folders.flatMap((folder) => folder.files)) synced.add(file);
        if (children.length > 0)
          this.note(
            entry,
            `also syncs ${children.map(({ object }) => nameOf(object)).join(', ')}, which are now in the app. Turn its pruning off, and take them out of its folder.`,
          );
      }
    }
    for (const root of roots) {
      if (!isHubFolder(root, root.objects.filter(({ object }) => isArgo(object)).length)) continue;
      if (!root.files.some((file) => synced.has(file))) for (const found of root.objects) this.add(found);
    }
    this.noteUnused(
      top,
      new Set([
        ...synced,
        ...roots.flatMap((root) => (root.objects.every((found) => this.entries.has(found)) ? root.files : [])),
      ]),
    );
    return {
      entries: [...this.entries.values()].flat().filter((entry) => !parents.has(entry)),
      around: this.around,
      notes: this.notes,
    };
  }

  private add(found: Found, fallback?: string): void {
    const { object } = found;
    const namespace = isArgo(object) ? this.namespace : !isClusterScoped(object as unknown as KubeObject) && fallback;
    const placed = namespace ? { ...object, metadata: { namespace, ...mapAt(object, 'metadata') } } : object;
    remember(this.entries, found, () => this.expand({ ...found, object: placed }));
  }

  /** The outermost kustomizations that hold Argo CD's objects, and the folders of those that none lists. */
  private rootsBelow(top: string, argoFiles: readonly string[]): Folder[] {
    const { repository } = this.around;
    const all = [...repository.folders].filter((folder) => isBelow(top, folder) && kustomizationIn(repository, folder));
    const reaches = new Map(all.map((folder) => [folder, reachOf(repository, folder)]));
    const bases = new Set([...reaches.values()].flatMap(({ folders }) => folders.slice(1)));
    const hasArgo = (file: string): boolean =>
      repository.read(file).includes('argoproj.io/') && this.objectsIn([file]).some(({ object }) => isArgo(object));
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

  private foldersOf(application: JsonMap): Folder[] {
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

  private objectsIn(files: readonly string[]): Found[] {
    return files
      .map((file) => this.around.repository.objectsIn(file))
      .flatMap((found) => (typeof found === 'string' ? [] : found));
  }

  private plain(files: readonly string[]): Folder {
    return {
      objects: this.objectsIn(files),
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
      const [objects, files] = [this.objectsIn(listed), contents.filter((file) => repository.files.has(file))];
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
      this.notes.push({ file, message: `Its Applications are read without its changes, since ${why}.` });
      return { objects, files, isWhole: false };
    });
  }

  private noteUnused(top: string, used: ReadonlySet<string>): void {
    const { repository } = this.around;
    const taken = new Set([...this.entries.keys()].map(({ file }) => file));
    const unused = [...repository.files].filter(
      (file) => isBelow(top, file) && !used.has(file) && !taken.has(file) && this.objectsIn([file]).length > 0,
    );
    for (const file of new Set(unused.map((each) => posix.dirname(each))))
      this.notes.push({ file, message: 'It has objects that no Application syncs. They are left out.' });
  }
}

function isSame(a: JsonMap, b: JsonMap): boolean {
  return a.kind === b.kind && nameOf(a) === nameOf(b);
}

/** Whether it is there to hold Argo CD's objects, so that the app can take its place. */
function isHubFolder({ objects, isWhole }: Folder, argoObjects: number): boolean {
  return isWhole && argoObjects > objects.filter(({ object }) => !isArgo(object) && object.kind !== 'Namespace').length;
}
