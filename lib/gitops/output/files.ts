import type { IConstruct } from 'constructs';
import type { Plan } from '../../core/fleet/plan';
import type { KubeObject } from '../../kubernetes/kinds';

export interface ManifestFile {
  /** The path from the output folder, with forward slashes. */
  readonly folder: string;
  readonly name: string;
  /** The cluster that the object is for. An Application on the hub is for the cluster that it deploys to. */
  readonly destination: string;
  readonly object: KubeObject;
  readonly construct: IConstruct;
}

export interface GitOpsOutput {
  /** The files, sorted by path. */
  readonly files: readonly ManifestFile[];
  readonly talosFiles: Plan['talosFiles'];
}

/** Matches the name of every file that a target writes. */
export const FILE_NAME = /^(0[01]-)?[a-z0-9]+\.[-a-z0-9.]+\.yaml$/;

/** Remote objects go beside the target's folder, so that a sync of that folder never applies them to the hub. */
export function remoteFolder(hubFolder: string): string {
  return `${hubFolder}.remote`;
}
