// A folder of plain YAML or a kustomization. It is locked and rendered as a chart that prints the folder's objects.
import { shortHash } from '../kubernetes/names';
import type { JsonMap } from '../values/json';
import { CHARTS_FOLDER, fileStem, type LockedChart } from './lock-file';
import type { ObjectPatch } from './object-patches';

/** The names of the charts that stand in for such folders. */
export const PLAIN_FOLDER = 'keelson-no-chart';
export const KUSTOMIZATION = 'keelson-kustomization';

export const KUSTOMIZATION_FILES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

export function isFolder(chartName: string): boolean {
  return chartName === PLAIN_FOLDER || chartName === KUSTOMIZATION;
}

/** A change to the images of containers, as in a kustomization. */
export interface ImageChange {
  /** The image as the manifests name it, without its tag. */
  readonly name: string;
  readonly newName?: string;
  readonly newTag?: string;
  readonly digest?: string;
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

/** As Argo CD and `kustomize edit set image` take it. */
export function imageText({ name, newName, newTag, digest }: ImageChange): string {
  return `${name}${newName ? `=${newName}` : ''}${newTag ? `:${newTag}` : ''}${digest ? `@${digest}` : ''}`;
}

/** Reads what `imageText` writes. Returns `undefined` for any other form. */
export function imageChange(text: string): ImageChange | undefined {
  const [, name, newName, newTag, digest] =
    /^([^=:@]+)(?:=((?:[^/]+\/)?[^:@]+))?(?::([^@/]+))?(?:@(.+))?$/.exec(text) ?? [];
  return name === undefined ? undefined : { name, newName, newTag, digest };
}
