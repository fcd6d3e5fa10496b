// The input of the commands that inspect a cluster: manifests from paths, or else the app's targets.
import { dirname } from 'node:path';
import type { ClusterState } from '../conditions/types';
import type { TargetDump } from '../core/model/dump-format';
import { appFleet, type AppFleet } from '../inspect/app-fleet';
import type { JsonMap, KeyPath } from '../values/json';
import { inspectTargets, onlyTarget, readState, type AppOptions } from './app';
import { CliError } from './errors';
import { shown } from './files';
import { placeOf, readManifests, type Manifest } from './manifests';

export interface Input extends Pick<AppFleet, 'objects' | 'undecided'> {
  /** Supplies the objects that are not in `objects`. */
  readonly state?: ClusterState;
  /** Set if the input is an app. */
  readonly target?: TargetDump;
  /** Set for an object that was read from a file. */
  manifestOf(object: JsonMap): Manifest | undefined;
  /** Where an object, or a key in it, was written: "file:line". */
  locate(object: JsonMap, path?: KeyPath): string | undefined;
}

/** @param exact As for `readManifests`. */
export function inputFromPaths(paths: readonly string[], exact = false): Input {
  const manifests = new Map(readManifests(paths, exact).map((manifest) => [manifest.object, manifest]));
  return {
    objects: [...manifests.keys()],
    undecided: new Map(),
    manifestOf: (object) => manifests.get(object),
    locate(object, path) {
      const manifest = manifests.get(object);
      return manifest && placeOf(manifest, path);
    },
  };
}

/** The folder of an object's file. */
export function folderOf({ manifestOf }: Input, object: JsonMap): string {
  return dirname(manifestOf(object)?.file ?? '');
}

export function inputFromTarget(target: TargetDump): Input {
  return { ...appFleet(target, readState(target), shown), target, manifestOf: () => undefined };
}

/** The paths as one input, or else one for each target that the options choose. */
export function loadInputs(paths: readonly string[], options: AppOptions): Input[] {
  return usesApp(paths, options) ? inspectTargets(options).map(inputFromTarget) : [inputFromPaths(paths)];
}

export function loadInput(paths: readonly string[], options: AppOptions): Input {
  return usesApp(paths, options) ? inputFromTarget(onlyTarget(inspectTargets(options))) : inputFromPaths(paths);
}

export function usesApp(paths: readonly string[], { app, target }: AppOptions): boolean {
  if (paths.length > 0 && (app ?? target) !== undefined) {
    throw new CliError('--app and --target are for running an app. Give either them or paths.');
  }
  return paths.length === 0;
}
