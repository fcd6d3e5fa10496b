// Reads the folders of a checkout as Argo CD does.
import { posix } from 'node:path';
import { sourcesOf } from '../../../operator/application';
import { append, remember } from '../../../values/collections';
import { mapAt, textAt, textsIn, type JsonMap } from '../../../values/json';
import { parseDocuments } from '../../../values/yaml/reader';
import { attempt, Refusal } from '../refusal';
import { orRefuse } from '../values';
import { applicationCharts, requestOf, WITH_DEFAULTS } from './application-charts';
import {
  contentOf,
  isArgo,
  isBelow,
  isChartSource,
  kustomizationIn,
  objectsIn,
  pathIn,
  plainFilesOf,
  reachOf,
  type ChartRequest,
  type Found,
  type RenderedChart,
  type Surroundings,
} from './repository';

/** The objects of a kustomization, a chart or a plain folder. */
export interface Folder {
  readonly objects: readonly Found[];
  readonly files: readonly string[];
  /** Whether `objects` has all that Argo CD would make of it. */
  readonly isWhole: boolean;
}

export class Folders {
  private readonly kustomizations = new Map<string, Folder>();

  private readonly renderings = new Map<RenderedChart | string, Folder>();
  private readonly charts: readonly string[];

  constructor(
    private readonly around: Surroundings,
    private readonly note: (file: string, message: string) => void,
  ) {
    this.charts = applicationCharts(around.repository);
  }

  /**
   * The charts of Applications that no Application renders, which someone installs by hand.
   * @param applicationsIn Gives the Applications among objects, and those that the ApplicationSets among them make.
   */
  chartsBelow(top: string, roots: readonly Folder[], applicationsIn: (found: Found) => JsonMap[]): Folder[] {
    const { repository } = this.around;
    const rendered = new Map(this.charts.map((chart) => [chart, repository.render(chart, WITH_DEFAULTS).objects]));
    const all = [...roots.flatMap(({ objects }) => objects), ...[...rendered.values()].flat()];
    const synced = new Map<Found, string[]>();
    const foldersOf = (found: Found): string[] =>
      remember(synced, found, () => applicationsIn(found).flatMap((each) => this.sourcesIn(each).map(folderOf)));
    return [...rendered].flatMap(([chart, own]) => {
      const parents = all.filter((found) => foldersOf(found).includes(chart));
      if (!isBelow(top, chart) || parents.some((found) => !own.includes(found))) return [];
      // A chart that holds its own Application gets its values from that.
      if (parents.length > 0) return { objects: parents, files: [], isWhole: false };
      const message =
        'No Application renders this chart, so it is read with its default values. For others, add one that does.';
      this.note(chart, `${message} If it is a Helm release, do not uninstall it, or its Applications are deleted.`);
      return this.chart(chart, WITH_DEFAULTS);
    });
  }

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
    const patches = all.flatMap((folder) => textsIn(contentOf(repository, folder)).map((text) => pathIn(folder, text)));
    const listed = new Set(patches);
    const loose = new Map<string, string[]>();
    for (const file of argoFiles) if (!listed.has(file) && hasArgo(file)) append(loose, posix.dirname(file), file);
    const plain = [...loose].map(([path, own]) =>
      this.plain(kustomizationIn(repository, path) ? own : plainFilesOf(repository, { path })),
    );
    return [...outermost.map((folder) => this.kustomization(folder)), ...plain];
  }

  syncedBy(application: JsonMap): Folder[] {
    const { repository } = this.around;
    return this.sourcesIn(application).map((source) => {
      const folder = folderOf(source);
      if (isChartSource(repository, folder, source)) {
        if (this.charts.includes(folder)) return this.chart(folder, requestOf(application, source, this.around));
        return { objects: [], files: this.filesBelow(folder), isWhole: false };
      }
      const found = kustomizationIn(repository, folder)
        ? this.kustomization(folder)
        : this.plain(plainFilesOf(repository, source));
      const hasJsonnet = plainFilesOf(repository, source, repository.allFiles).some((file) =>
        file.endsWith('.jsonnet'),
      );
      return source.plugin || source.kustomize || hasJsonnet ? { ...found, isWhole: false } : found;
    });
  }

  private sourcesIn(application: JsonMap): JsonMap[] {
    const sources = sourcesOf(mapAt(application, 'spec'));
    return sources.filter(({ path, repoURL }) => path && this.around.isOwn(textAt(repoURL)));
  }

  private filesBelow(folder: string): string[] {
    return [...this.around.repository.files].filter((file) => isBelow(folder, file));
  }

  private chart(folder: string, request: ChartRequest | undefined): Folder {
    const rendered = request && this.around.repository.render(folder, request);
    return remember(this.renderings, rendered ?? folder, () => {
      const { objects, problem } = rendered ?? { objects: [], problem: 'its values are not all in the checkout.' };
      if (problem) this.note(folder, `The Applications of this chart may be missing from the app: ${problem}`);
      const files = this.filesBelow(folder);
      if (files.some((file) => this.around.repository.read(file).includes('.Capabilities.')))
        this.note(
          folder,
          'This chart asks what the cluster serves. An Application that depends on that may be missing.',
        );
      return { objects, files, isWhole: problem === undefined };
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
        textsIn(contentOf(repository, each)).map((text) => pathIn(each, text)),
      );
      const [objects, files] = [
        objectsIn(this.around.repository, listed),
        contents.filter((file) => repository.files.has(file)),
      ];
      for (const file of folders.flatMap((each) => kustomizationIn(repository, each)?.file ?? [])) {
        const parsed = attempt(() => orRefuse(() => parseDocuments(repository.read(file)), 'it'));
        if (parsed instanceof Refusal)
          this.note(file, `Its charts and Applications are not imported: ${parsed.message}.`);
      }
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

function folderOf(source: JsonMap): string {
  return pathIn('.', textAt(source, 'path'));
}

export function isSame(a: JsonMap, b: JsonMap): boolean {
  return a.kind === b.kind && textAt(a, 'metadata', 'name') === textAt(b, 'metadata', 'name');
}

/** Whether it is there to hold Argo CD's objects, so that the app can take its place. */
export function isHubFolder({ objects, isWhole }: Folder, argoObjects: number): boolean {
  return isWhole && argoObjects > objects.filter(({ object }) => !isArgo(object) && object.kind !== 'Namespace').length;
}
