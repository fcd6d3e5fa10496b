// The files of a GitOps checkout. Every path is from its top folder, with forward slashes.
import { posix } from 'node:path';
import { KUSTOMIZATION_FILES } from '../../../charts/folder-build';
import type { Installation } from '../../../charts/rendering';
import { isKind } from '../../../kubernetes/kinds';
import { isFilled } from '../../../kubernetes/secret-fields';
import { isEncrypted } from '../../../kubernetes/sops';
import { unlessThrows } from '../../../values/catch-error';
import { mapAt, textAt, textsIn, type JsonMap } from '../../../values/json';
import { parseDocuments, parseValues } from '../../../values/yaml/reader';

export interface Found {
  readonly object: JsonMap;
  readonly file: string;
  readonly line?: number;
}

export interface ChartRequest extends Pick<Installation, 'releaseName' | 'namespace' | 'values'> {
  readonly flags: readonly string[];
}

export interface RenderedChart {
  readonly objects: readonly Found[];
  /** Why some or all of its objects are missing. */
  readonly problem?: string;
}

export interface Repository {
  /** Its YAML and JSON files. */
  readonly files: ReadonlySet<string>;
  readonly allFiles: ReadonlySet<string>;
  readonly folders: ReadonlySet<string>;
  read(file: string): string;
  /** The Kubernetes objects in a file, or why it cannot be read. */
  objectsIn(file: string): readonly Found[] | string;
  /** What kustomize builds from a folder, or nothing if it cannot. */
  build(folder: string): readonly JsonMap[] | undefined;
  /** What Helm renders from a chart's folder. The same request gives the same objects, not copies. */
  render(folder: string, request: ChartRequest): RenderedChart;
}

export interface Surroundings {
  readonly repository: Repository;
  isOwn(url: string): boolean;
  /** The Secrets that declare Argo CD's clusters. */
  readonly clusters: readonly JsonMap[];
}

export const NO_REPOSITORY: Repository = {
  ...{ files: new Set(), allFiles: new Set(), folders: new Set() },
  ...{ read: () => '', objectsIn: () => [], build: () => undefined, render: () => ({ objects: [] }) },
};

export function isArgo(object: JsonMap, ...kinds: string[]): boolean {
  const wanted = kinds.length > 0 ? kinds : ['Application', 'ApplicationSet', 'AppProject'];
  return wanted.some((kind) =>
    isKind({ apiVersion: textAt(object, 'apiVersion'), kind: textAt(object, 'kind') }, 'argoproj.io', kind),
  );
}

/** It passes over the files that cannot be read. */
export function objectsIn(repository: Repository, files: readonly string[]): Found[] {
  return files.map((file) => repository.objectsIn(file)).flatMap((found) => (typeof found === 'string' ? [] : found));
}

/** Returns `undefined` for a file that is missing, broken or encrypted. */
export function valuesIn(repository: Repository, file: string): JsonMap | undefined {
  const values = repository.files.has(file) ? unlessThrows(() => parseValues(repository.read(file))) : undefined;
  return values && !isEncrypted(values) ? values : undefined;
}

export function filesMentioning(repository: Repository, word: string, folder = '.'): string[] {
  return [...repository.files].filter((file) => isBelow(folder, file) && repository.read(file).includes(word));
}

/** The checkout is taken to be at the main branch. */
export function revisionNotes(path: string, revision: string): string[] {
  return /^(|HEAD|main|master)$/.test(revision)
    ? []
    : [`reads ${path} at the revision ${revision}. Make sure that the checkout has that version of it.`];
}

export function pathIn(folder: string, path: string): string {
  return posix.join(path.startsWith('/') ? '.' : folder, `./${path}`).replace(/\/$/, '');
}

export function isBelow(folder: string, path: string): boolean {
  return folder === '.' || path === folder || path.startsWith(`${folder}/`);
}

/** One form for the HTTPS and the SSH address of a repository. */
export function repositoryKey(url: string): string {
  return url
    .toLowerCase()
    .replace(/^(\w+:\/\/)?([^/@]+@)?|(\/?\.git)?\/*$/g, '')
    .replace(/:(\d+\/)?/, '/');
}

/** @param deep Whether "*" matches a slash too. */
export function matchesGlob(pattern: string, path: string, deep: boolean): boolean {
  const one = deep ? '.' : '[^/]';
  const parts: Record<string, string> = { '**/': '(.*/)?', '*': `${one}*`, '?': one, '{': '(', '}': ')', ',': '|' };
  const source = pattern.replace(/\*\*\/|[*?{},.+^$()|\\]/g, (found) => parts[found] ?? `\\${found}`);
  return unlessThrows(() => new RegExp(`^(${source})$`).test(path)) === true;
}

export function kustomizationIn(
  repository: Repository,
  folder: string,
): { file: string; content: JsonMap } | undefined {
  const file = KUSTOMIZATION_FILES.map((name) => pathIn(folder, name)).find((each) => repository.files.has(each));
  if (file === undefined) return undefined;
  const content = unlessThrows(() => parseDocuments(repository.read(file)))?.find(({ value }) => value)?.value;
  return { file, content: mapAt(content) };
}

/** Whether Argo CD renders the source's folder with Helm. Unless it is told to, it prefers a kustomization. */
export function isChartSource(repository: Repository, folder: string, source: JsonMap): boolean {
  if (isFilled(source.helm)) return true;
  const isOther = source.plugin ?? source.kustomize ?? source.directory ?? kustomizationIn(repository, folder);
  return !isOther && repository.files.has(pathIn(folder, 'Chart.yaml'));
}

/** The content of a folder's kustomization, or an empty map if it has none. */
export function contentOf(repository: Repository, folder: string): JsonMap {
  return kustomizationIn(repository, folder)?.content ?? {};
}

export const RESOURCE_LISTS = ['resources', 'bases', 'components'];

export interface Reach {
  /** The files of objects that it lists. */
  readonly files: readonly string[];
  /** The kustomization's own folder, and those of its bases. */
  readonly folders: readonly string[];
  /** Whether it can be built from the checkout alone. */
  readonly isLocal: boolean;
}

export function reachOf(repository: Repository, folder: string): Reach {
  const [files, folders] = [new Set<string>(), new Set([folder])];
  let isLocal = true;
  for (const each of folders) {
    const content = contentOf(repository, each);
    isLocal &&=
      !content.helmCharts && !textsIn(content).some((text) => /^(https?|ssh):\/\/\S+\.(ya?ml|json)$/.test(text));
    for (const path of RESOURCE_LISTS.flatMap((key) => textsIn(content[key])).map((text) => pathIn(each, text))) {
      if (repository.files.has(path)) files.add(path);
      else if (repository.folders.has(path)) folders.add(path);
      else isLocal = false;
    }
  }
  return { files: [...files], folders: [...folders], isLocal };
}

/** The files that Argo CD reads for a source that is neither a chart nor a kustomization. */
export function plainFilesOf(repository: Repository, source: JsonMap, among = repository.files): string[] {
  const folder = pathIn('.', textAt(source, 'path'));
  const { recurse, include, exclude } = mapAt(source, 'directory');
  return [...among].filter((file) => {
    if (!isBelow(folder, file)) return false;
    const name = posix.relative(folder, file);
    if (recurse !== true && name.includes('/')) return false;
    return (!include || matchesGlob(textAt(include), name, true)) && !matchesGlob(textAt(exclude), name, true);
  });
}
