import type { IConstruct } from 'constructs';
import type { Plan } from '../../core/fleet/plan';
import type { KubeObject } from '../../kubernetes/kinds';
import { slug } from '../../kubernetes/names';

export interface ManifestFile {
  /** The path from the output folder, with forward slashes. */
  readonly folder: string;
  readonly name: string;
  /** The cluster that the object is for. An Application on the hub is for the cluster that it deploys to. */
  readonly destination: string;
  readonly object: KubeObject;
  readonly construct: IConstruct;
}

/** Files that are no objects: a chart, or a kustomization. */
export interface ChartFolder {
  /** The path from the output folder. */
  readonly path: string;
  readonly destination: string;
  readonly files: ReadonlyMap<string, string | Buffer>;
}

export interface GitOpsOutput {
  /** The files, sorted by path. */
  readonly files: readonly ManifestFile[];
  readonly chartFolders: readonly ChartFolder[];
  readonly talosFiles: Plan['talosFiles'];
  /** Set if the objects do not show that they are keelson's. Each file then starts with `HEADER`. */
  readonly hasHeaders?: boolean;
  /** A folder of someone else's in the target's folder, which is left as it is. */
  readonly guestFolder?: string;
}

export const HEADER = '# Written by keelson. Do not edit.\n';

/** Matches the name of each object's file. */
export const FILE_NAME = /^(0[01]-)?[a-z0-9]+\.[-a-z0-9.]+\.yaml$/;

/** Remote objects go beside the target's folder, so that a sync of that folder never applies them to the hub. */
export function remoteFolder(hubFolder: string): string {
  return `${hubFolder}.remote`;
}

export function clusterFolder(hubFolder: string, destination: string): string {
  return `${remoteFolder(hubFolder)}/${slug(destination)}`;
}

export function isForHub({ folder }: Pick<ManifestFile, 'folder'>): boolean {
  return !/^[^/]+\.remote\//.test(folder);
}

/** Flux applies all that is below the target's folder at once, so what has an order goes beside that folder. */
export function stagesFolder(hubFolder: string): string {
  return `${hubFolder}.stages`;
}

export function chartsFolder(hubFolder: string): string {
  return `${hubFolder}.charts`;
}

/** Finds the path of a `ChartFolder` in a longer path. */
export const CHART_FOLDER = /[^/\\]+\.charts[/\\][^/\\]+-[0-9a-f]{8}(?=$|[/\\])/;

export const SAFE_PATH = 'a relative path whose names are letters, digits, "-", "_" and ".", with no "." in front';

/** Uses an allowlist, because file systems accept many spellings of ".." and ".git". */
export function isSafePath(path: string): boolean {
  return path.split('/').every((name) => /^[\w-][\w.-]*$/.test(name) || name === '.helmignore');
}
