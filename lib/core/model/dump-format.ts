// The dump of an app's model, which the CLI reads. If KEELSON_DUMP names a file, synthesis writes only the dump, there.
import type { Installation } from '../../charts/rendering';
import type { ObjectRef } from '../../conditions/types';
import type { InstallStage } from '../../kubernetes/readiness/describe';
import type { AddonObject, PhaseObject, ValueObject } from '../../operator/types';
import type { JsonMap } from '../../values/json';
import type { Finding } from '../validation/findings';
import type { TargetProfile } from './profile';

export const DUMP_VARIABLE = 'KEELSON_DUMP';
export const DUMP_VERSION = 2;
/** `keelson lock` sets this, so that the lock file that it is about to replace cannot make the app fail. */
export const IGNORE_LOCK_VARIABLE = 'KEELSON_IGNORE_LOCK';
/** Names a file of what the app's charts render, for synthesis to judge. */
export const RENDERINGS_VARIABLE = 'KEELSON_RENDERINGS';

/** Where in the user's code or files a layer was written. */
export interface Origin {
  readonly file: string;
  readonly line?: number;
}

/** One path in one object that conditions or sources read from the cluster. */
export interface ClusterRead {
  readonly ref: ObjectRef;
  readonly path: string;
}

/** An addon as its installer gets it. A Terraform token appears as text for which `isUnknown` holds. */
export interface ReleaseDump extends Installation {
  readonly name: string;
  /** The addon's construct path. */
  readonly path: string;
  readonly destination: string;
  /** Whether the lock file has its chart. */
  readonly isLocked: boolean;
  /** Set for a folder whose objects `keelson lock` has to build for synthesis. */
  readonly isBuilt?: boolean;
  /** The Argo CD plugin that renders the chart in place of Helm. */
  readonly plugin?: string;
}

/** One thing that a target deploys, by its index in the target's `releases` or `objects`. */
export type Deployed =
  | { readonly release: number }
  | {
      readonly object: number;
      readonly destination: string;
      /** What the installer applies in its place, such as an ExternalSecret for a Secret. */
      readonly deliveredAs?: JsonMap;
    };

export interface TargetDump {
  /** The target's id, or its stack's under Terraform. */
  readonly name: string;
  readonly profile: Omit<TargetProfile, 'valuesWriter'>;
  /** The addons as the operator would be given them, whatever the target. A Terraform token appears as text. */
  readonly addons: readonly AddonObject[];
  readonly values: readonly ValueObject[];
  readonly phases: readonly PhaseObject[];
  /** The addons in deployment order. */
  readonly releases: readonly ReleaseDump[];
  /** The folders whose objects are among `objects`. */
  readonly folderBuilds: readonly ReleaseDump[];
  /** Where each AddonValue was written, by its name. */
  readonly origins: Readonly<Record<string, Origin>>;
  /** The plain objects, with Secrets that have no data. */
  readonly objects: readonly JsonMap[];
  /** The releases and the objects in deployment order, without those that the target leaves to someone else. */
  readonly deployed: readonly Deployed[];
  /** What the installer applies, in its order. */
  readonly order: readonly InstallStage[];
  /** An absolute path. The file may not exist. */
  readonly stateFile: string;
  /** Set if its `skipChecks` has 'literal-secret'. */
  readonly allowsLiteralSecrets?: boolean;
  /** The checks that are switched off for an object, by its `refKey`. */
  readonly skippedChecks: Readonly<Record<string, readonly string[]>>;
  readonly reads: readonly ClusterRead[];
  /** The label sets of the AddonValues that someone else supplies. */
  readonly selects: readonly Readonly<Record<string, string>>[];
  /** Data that constructs pass to their own CLI commands, under a name that they choose. */
  readonly cliData: Readonly<Record<string, readonly object[]>>;
}

export interface Dump {
  readonly version: typeof DUMP_VERSION;
  readonly targets: readonly TargetDump[];
  readonly findings: readonly Finding[];
  /** The findings that `snapshot` and `rbac resolve` fix, and that therefore must not stop those commands. */
  readonly pending: readonly Finding[];
}
