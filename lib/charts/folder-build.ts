// A folder of plain YAML or a kustomization. It is locked and rendered as a chart that prints the folder's objects.
import { shortHash } from '../kubernetes/names';
import type { JsonMap } from '../values/json';
import type { ImageChange } from './image-changes';
import { CHARTS_FOLDER, fileStem, type LockedChart } from './lock-file';
import type { ObjectPatch } from './object-patches';

/** The names of the charts that stand in for such folders. */
export const PLAIN_FOLDER = 'keelson-no-chart';
export const KUSTOMIZATION = 'keelson-kustomization';

export const KUSTOMIZATION_FILES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

export function isFolder(chartName: string): boolean {
  return chartName === PLAIN_FOLDER || chartName === KUSTOMIZATION;
}

/** How a folder's objects are read and changed. */
export interface FolderOptions {
  readonly recurse?: boolean;
  readonly images?: readonly ImageChange[];
  readonly patches?: readonly ObjectPatch[];
}

export function changesObjects({ images = [], patches = [] }: FolderOptions): boolean {
  return images.length + patches.length > 0;
}

/** The committed file of a folder whose objects synthesis itself needs. */
export interface FolderBuild {
  readonly version: 1;
  /** For a local folder and each of its bases, the digest of its files when it was built. */
  readonly sources: Readonly<Record<string, string>>;
  readonly objects: readonly JsonMap[];
}

export function buildFile(locked: LockedChart, { recurse = false, images = [], patches = [] }: FolderOptions): string {
  return `${CHARTS_FOLDER}/${fileStem(locked)}.${shortHash(JSON.stringify([recurse, images, patches]), 8)}.objects.json`;
}
