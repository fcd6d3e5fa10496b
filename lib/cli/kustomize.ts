// Tells kustomize's own files from the objects of a cluster. A folder that a command is given is read as it is.
import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { KUSTOMIZATION_FILES } from '../charts/folder-build';
import { isFilled } from '../kubernetes/secret-fields';
import { unlessThrows } from '../values/catch-error';
import { getPath, isMap, textAt, type Json, textsIn, type JsonMap } from '../values/json';
import { parseDocuments } from '../values/yaml/reader';
import { readText, shown, type InputFile } from './files';

const OWN_API = /^(kustomize\.config\.k8s\.io\/|builtin$)/;
/** The fields that list further files or folders of objects. */
const LISTS = ['resources', 'bases', 'components'];
const HARMLESS = ['apiVersion', 'kind', 'metadata', 'sortOptions'];

export interface Kustomization {
  readonly content: JsonMap;
  /** The absolute paths of the files and folders whose objects it takes. */
  readonly resources: ReadonlySet<string>;
  /** The absolute paths of the file itself, and of the patches, values and settings that it names. */
  readonly ownFiles: readonly string[];
  /** Set if kustomize would build other objects than those in the files. It says so, and what to do. */
  readonly problem?: string;
}

/** Whether the object only configures kustomize or one of its plugins, so that it never reaches a cluster. */
export function isLocalConfig(object: JsonMap): boolean {
  const annotations = getPath(object, 'metadata', 'annotations');
  return (
    OWN_API.test(textAt(object, 'apiVersion')) ||
    textAt(annotations, 'config.kubernetes.io/function') !== '' ||
    !['', 'false'].includes(textAt(annotations, 'config.kubernetes.io/local-config'))
  );
}

export function kustomizationsAmong(files: readonly InputFile[]): Kustomization[] {
  const named = files.filter(({ path }) => KUSTOMIZATION_FILES.includes(basename(path)));
  const read = new Set(named.length > 0 ? files.flatMap(({ path }) => [resolve(path), resolve(dirname(path))]) : []);
  return named.flatMap(({ path }) => {
    // A file that cannot be read is reported with the others.
    const content = unlessThrows(() => parseDocuments(readText(path)))?.find(({ value }) => value)?.value;
    // Flux's Kustomization, an object of the cluster, is often in a file of this name.
    if (!isMap(content) || (content.apiVersion !== undefined && !isLocalConfig(content))) return [];
    const pathsIn = (key: string): string[] => fileNamesIn(content[key]).map((text) => resolve(dirname(path), text));
    const keys = Object.keys(content).filter((key) => !HARMLESS.includes(key) && isFilled(content[key]));
    const unapplied = keys.filter((key) => !LISTS.includes(key) || !pathsIn(key).every((each) => read.has(each)));
    const resources = new Set(LISTS.flatMap(pathsIn));
    const inputs = unapplied.flatMap(pathsIn).filter((each) => !resources.has(each));
    const problem =
      `${shown(path)}: keelson does not run kustomize, so it cannot follow \`${unapplied.join('`, `')}\`. ` +
      `Give it the output of \`kubectl kustomize ${shown(dirname(path))}\`, as a file or with the path "-".`;
    return { content, resources, ownFiles: [resolve(path), ...inputs], ...(unapplied.length > 0 && { problem }) };
  });
}

/** The folder, and every local folder that its kustomization builds on. */
export function withBases(folder: string): string[] {
  const folders = new Set([resolve(folder)]);
  for (const each of folders) {
    const files = KUSTOMIZATION_FILES.map((name) => ({ path: resolve(each, name), named: true }));
    const named = kustomizationsAmong(files).flatMap(({ resources, ownFiles }) => [...resources, ...ownFiles]);
    for (const path of named)
      if (KUSTOMIZATION_FILES.some((name) => existsSync(resolve(path, name)))) folders.add(path);
  }
  return [...folders];
}

/** Any text in a field may be a file's name. A generator can put `KEY=` before it. */
function fileNamesIn(value: Json | undefined): string[] {
  return textsIn(value).map((text) => text.slice(text.indexOf('=') + 1));
}
