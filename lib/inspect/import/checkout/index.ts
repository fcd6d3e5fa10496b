// Reads a GitOps checkout as Argo CD does, and gives the objects that belong in Argo CD's own cluster and folder.
import { posix } from 'node:path';
import { isClusterScoped, type KubeObject } from '../../../kubernetes/kinds';
import { sourcesOf } from '../../../operator/application';
import { remember } from '../../../values/collections';
import { mapAt, textAt, without, type JsonMap } from '../../../values/json';
import type { Origin } from '../objects';
import { attempt, Refusal } from '../refusal';
import { mostCommon } from '../settings';
import { applicationCharts, isPartOf, WITH_DEFAULTS } from './application-charts';
import { generate, LEFT_TO_PEOPLE } from './application-sets';
import { resolveSources } from './chart-sources';
import { Folders, isHubFolder, isSame } from './folders';
import { allGenerators } from './generators';
import { ownRepository } from './own-repository';
import { applicationsIn, asksForServerSide, Parents } from './parents';
import {
  contentOf,
  filesMentioning,
  isArgo,
  isBelow,
  NO_REPOSITORY,
  objectsIn,
  repositoryKey,
  RESOURCE_LISTS,
  revisionNotes,
  type Found,
  type Repository,
  type Surroundings,
} from './repository';
import { hasNullValues } from './tidy';

type Entry = Found & Origin;

export interface Checkout {
  readonly entries: readonly Entry[];
  readonly around: Surroundings;
  /** Its own repository, if the Applications refer to its files. */
  readonly address?: string;
  /** What became of the things that are not among the entries. */
  readonly notes: readonly (Omit<Found, 'object'> & { readonly message: string })[];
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

/** Gives nothing if the Applications below `top` refer to no file of the repository, and neither kustomize nor Helm is needed there. */
export function readCheckout(repository: Repository, top: string): Checkout | undefined {
  const charts = applicationCharts(repository).filter((chart) => isBelow(top, chart));
  const files = filesMentioning(repository, 'argoproj.io/v1alpha1', top).filter(
    (file) => !charts.some((chart) => isPartOf(chart, file)),
  );
  const rendered = charts.flatMap((chart) => repository.render(chart, WITH_DEFAULTS).objects);
  const argo = [...objectsIn(repository, files), ...rendered]
    .map(({ object }) => object)
    .filter((object) => isArgo(object));
  const own = ownRepository(argo, repository);
  const isChanged = (folder: string): boolean =>
    Object.keys(without(contentOf(repository, folder), 'apiVersion', 'kind', ...RESOURCE_LISTS)).length > 0;
  const needsKustomize = [...repository.folders].some((folder) => isBelow(top, folder) && isChanged(folder));
  const needsHelm = charts.length > 0 && filesMentioning(repository, 'toolkit.fluxcd.io', top).length === 0;
  if (!needsHelm && (argo.length === 0 || (own === undefined && !needsKustomize))) return undefined;
  const clusters = objectsIn(repository, filesMentioning(repository, 'argocd.argoproj.io/secret-type'))
    .map(({ object }) => object)
    .filter(isCluster);
  const reader = new Reader({ repository, isOwn: (url) => repositoryKey(url) === own, clusters });
  if (own !== undefined)
    reader.notes.push({ file: top, message: `It is read as a checkout of ${own}, whose paths it has.` });
  return { ...reader.read(top, files), address: own };
}

class Reader {
  readonly notes: Checkout['notes'][number][] = [];
  private readonly folders: Folders;
  private readonly entries = new Map<Found, Entry[]>();
  private serverSideFiles = new Set<string>();
  private namespace = 'argocd';

  constructor(readonly around: Surroundings) {
    this.folders = new Folders(around, (file, message) => this.notes.push({ file, message }));
  }

  private note({ file, line, object }: Found, message: string): void {
    this.notes.push({ file, line, message: `${textAt(object, 'kind')} ${nameOf(object)} ${message}` });
  }

  expand(found: Found): Entry[] {
    const keepsNulls = this.serverSideFiles.has(found.file) || asksForServerSide(found.object);
    const entry = (object: JsonMap, set?: string): Entry => {
      if (isArgo(object, 'Application') && hasNullValues(object)) {
        const fate = keepsNulls ? 'kept, as by a server-side apply' : 'dropped, as by a client-side apply';
        this.note(
          { ...found, object },
          `has nulls in \`valuesObject\`. They are ${fate}. Compare with \`diff --live\`.`,
        );
      }
      return { ...found, object, set, resolved: resolveSources(object, this.around, keepsNulls) };
    };
    if (!isArgo(found.object, 'ApplicationSet')) return [entry(found.object)];
    const generated = attempt(() => generate(found.object, this.around));
    if (generated instanceof Refusal)
      return [{ ...found, resolved: { object: found.object, valueFiles: [], notes: [], refusal: generated.message } }];
    this.note(
      found,
      'is replaced by the Applications that it makes today. Delete it with `kubectl delete --cascade=orphan`, or they are deleted with it.',
    );
    if (LEFT_TO_PEOPLE.some((key) => key in mapAt(found.object, 'spec')))
      this.note(
        found,
        'lets people change its Applications in the cluster. The app undoes such changes, which `diff --live` shows.',
      );
    for (const generator of allGenerators(found.object.spec))
      for (const note of revisionNotes('the repository', textAt(generator, 'git', 'revision'))) this.note(found, note);
    return generated.map((object) => entry(object, nameOf(found.object)));
  }

  read(top: string, files: readonly string[]): Checkout {
    const { repository } = this.around;
    const written = this.folders.rootsBelow(top, files);
    const roots = [
      ...written,
      ...this.folders.chartsBelow(top, written, (found) => applicationsIn(found, this.around)),
    ];
    const stated = roots
      .flatMap(({ objects }) => objects)
      .flatMap(({ object }) => (isArgo(object) && textAt(object, 'metadata', 'namespace')) || []);
    this.namespace = mostCommon(stated) ?? this.namespace;
    for (const file of files) {
      const problem = repository.objectsIn(file);
      if (typeof problem === 'string') this.notes.push({ file, message: `It is passed over: ${problem}` });
    }

    const treatment = new Parents(roots, this.folders, this.around);
    this.serverSideFiles = treatment.serverSideFiles();
    const held = treatment.heldFiles((holder) =>
      this.note(
        holder,
        'keeps the Applications that it syncs, since it changes them or sends them to another cluster. To import them, give their folder.',
      ),
    );
    const isFree = ({ object, file }: Found): boolean => isArgo(object) && !held.has(file);
    const [synced, parents, reached] = [new Set(held), new Set<Entry>(), new Set<Found>()];
    for (const { objects } of roots) for (const found of objects.filter(isFree)) this.add(found);
    // The loop also visits the entries that it adds.
    for (const entries of this.entries.values()) {
      for (const entry of entries.filter(({ object }) => isArgo(object, 'Application'))) {
        const folders = this.folders.syncedBy(entry.object);
        const children = folders
          .flatMap(({ objects }) => objects)
          .filter((found) => isFree(found) && !isSame(found.object, entry.object));
        const [only] = sourcesOf(mapAt(entry.object, 'spec')).length === 1 ? folders : [];
        for (const child of children) {
          reached.add(child);
          this.add(child);
        }
        for (const source of children.length > 0 ? sourcesOf(mapAt(entry.object, 'spec')) : [])
          for (const note of revisionNotes(textAt(source, 'path'), textAt(source, 'targetRevision')))
            this.note(entry, note);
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
    for (const [found, entries] of parents.size > 0 ? this.entries : []) {
      if (
        reached.has(found) ||
        !isArgo(found.object, 'Application', 'ApplicationSet') ||
        entries.some((entry) => parents.has(entry))
      )
        continue;
      this.note(found, 'is synced by no other Application. If it is not in the cluster, remove it from the app.');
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

  private noteUnused(top: string, used: ReadonlySet<string>): void {
    const { repository } = this.around;
    const taken = new Set([...this.entries.keys()].map(({ file }) => file));
    const unused = [...repository.files].filter(
      (file) => isBelow(top, file) && !used.has(file) && !taken.has(file) && objectsIn(repository, [file]).length > 0,
    );
    for (const file of new Set(unused.map((each) => posix.dirname(each))))
      this.notes.push({ file, message: 'It has objects that no Application syncs. They are left out.' });
  }
}
