// Finds what the kustomization files beside and above a set of manifests do to them.
import { statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Overlays } from '../inspect/check/patches';
import { unlessThrows } from '../values/catch-error';
import { without, type Json } from '../values/json';
import { parseDocuments } from '../values/yaml/reader';
import { listFiles, readText, STDIN } from './files';
import type { Input } from './input';
import { FILE_NAMES, kustomizationsAmong } from './kustomize';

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
  const found = [...folders].flatMap((folder) => FILE_NAMES.map((name) => join(folder, name))).filter(isFile);
  const kustomizations = kustomizationsAmong(found.map((path) => ({ path, named: false })));
  const named = new Set(kustomizations.flatMap(({ ownFiles }) => ownFiles.slice(1)));
  return {
    fragments: new Set(input.objects.filter((object) => named.has(resolve(input.manifestOf(object)?.file ?? '')))),
    changes: [
      ...kustomizations.map(({ content }) => without(content, 'kind')),
      ...[...named].filter((file) => /\.(ya?ml|json)$/.test(file) && isFile(file)).flatMap(documentsIn),
    ],
    addsLabels: kustomizations.some(({ content }) => content.commonLabels ?? content.labels),
  };
}
