// Finds what the kustomization files beside and above a set of manifests do to them.
import { statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { KUSTOMIZATION_FILES } from '../charts/folder-build';
import type { Overlays } from '../inspect/check/patches';
import { unlessThrows } from '../values/catch-error';
import { append } from '../values/collections';
import { without, type Json, type JsonMap } from '../values/json';
import { parseDocuments } from '../values/yaml/reader';
import { listFiles, readText, STDIN } from './files';
import type { Input } from './input';
import { kustomizationsAmong, type Kustomization } from './kustomize';

const isFile = (path: string): boolean =>
  unlessThrows(() => statSync(path, { throwIfNoEntry: false })?.isFile()) === true;

/** A broken file has none, because reporting it is kustomize's job. */
function documentsIn(file: string): Json[] {
  return unlessThrows(() => parseDocuments(readText(file)).map(({ value }) => value)) ?? [];
}

export function readOverlays(paths: readonly string[], input: Input): Overlays {
  // A commit hook may name only a patch, so the folders above count too.
  const folders = new Set<string>();
  for (const { path } of listFiles(paths.filter((each) => each !== STDIN))) {
    for (let folder = dirname(resolve(path)); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
  }
  const found = [...folders].flatMap((folder) => KUSTOMIZATION_FILES.map((name) => join(folder, name))).filter(isFile);
  const kustomizations = kustomizationsAmong(found.map((path) => ({ path, named: false })));
  const including = new Map<string, Kustomization[]>();
  for (const each of kustomizations) for (const path of each.resources) append(including, path, each);
  const fileOf = (object: JsonMap): string => resolve(input.manifestOf(object)?.file ?? '');
  const named = new Set(kustomizations.flatMap(({ ownFiles }) => ownFiles.slice(1)));
  return {
    fragments: new Set(input.objects.filter((object) => named.has(fileOf(object)))),
    changes: [
      ...kustomizations.map(({ content }) => without(content, 'kind')),
      ...[...named].filter((file) => /\.(ya?ml|json)$/.test(file) && isFile(file)).flatMap(documentsIn),
    ],
    kustomizationsOver(object) {
      const over = new Set(including.get(fileOf(object)));
      for (const { ownFiles } of over)
        for (const outer of including.get(dirname(ownFiles[0] ?? '')) ?? []) over.add(outer);
      return [...over].map(({ content }) => content);
    },
  };
}
