// Reads the kustomization files beside and above a set of manifests, which need not be Kubernetes objects themselves.
import { statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Overlays } from '../inspect/check/patches';
import { unlessThrows } from '../values/catch-error';
import { isMap, listAt, without, type Json, type JsonMap } from '../values/json';
import { parseDocuments } from '../values/yaml/reader';
import { listFiles, readText, STDIN } from './files';
import type { Input } from './input';

const NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
const FILE_NAME = /^(?:[-\w.]+=)?(.+\.(?:ya?ml|json))$/;

/** A file that is missing or broken has none, because reporting it is kustomize's job. */
function documentsIn(file: string): Json[] {
  if (!unlessThrows(() => statSync(file, { throwIfNoEntry: false })?.isFile())) return [];
  return unlessThrows(() => parseDocuments(readText(file)).map(({ value }) => value)) ?? [];
}

function fileNamesIn(value: Json): string[] {
  if (typeof value === 'string') return FILE_NAME.exec(value)?.slice(1) ?? [];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(fileNamesIn) : [];
}

export function readOverlays(paths: readonly string[], input: Input): Overlays {
  const folders = new Set<string>();
  for (const { path } of listFiles(paths.filter((each) => each !== STDIN))) {
    for (let folder = dirname(resolve(path)); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
  }
  const settings: JsonMap[] = [];
  const files = new Set<string>();
  for (const folder of folders) {
    for (const kustomization of NAMES.flatMap((name) => documentsIn(join(folder, name))).filter((each) =>
      isMap(each),
    )) {
      const changes = without(kustomization, 'resources', 'bases', 'components', 'crds', 'kind', 'metadata');
      settings.push(changes);
      for (const name of fileNamesIn(changes)) files.add(resolve(folder, name));
    }
  }
  return {
    fragments: new Set(input.objects.filter((object) => files.has(resolve(input.manifestOf(object)?.file ?? '')))),
    changes: [...settings, ...[...files].flatMap(documentsIn)],
    addsLabels: settings.some((each) => each.commonLabels !== undefined || listAt(each, 'labels').length > 0),
  };
}
