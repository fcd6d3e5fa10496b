// The order in which an installer applies everything, addons and plain objects alike.
import { SYNC_WAVE } from '../../kubernetes/kinds';
import { describeInstall, type InstallStage } from '../../kubernetes/readiness/describe';
import { findDeadlocks } from '../../kubernetes/readiness/play';
import { ownKind } from '../../operator/types';
import { getPath, type JsonMap } from '../../values/json';
import { manifestInstall } from '../manifest-install';

export interface OrderReport {
  readonly order: readonly InstallStage[];
  /** Each place where the install stops, as one sentence for each wait. For an app, synthesis refuses these. */
  readonly deadlocks: readonly (readonly string[])[];
}

export function orderOfManifests(objects: readonly JsonMap[], folderOf: (object: JsonMap) => string): OrderReport {
  // Beside the operator's objects, and with no waves, the others are the state of the cluster, which conditions read.
  const hasWave = (object: JsonMap): boolean => getPath(object, 'metadata', 'annotations', SYNC_WAVE) !== undefined;
  if (objects.some(ownKind) && !objects.some(hasWave)) return { order: [], deadlocks: [] };
  const items = [...manifestInstall(objects, folderOf).items.values()];
  return { order: describeInstall(items), deadlocks: findDeadlocks(items).map(({ waits }) => waits) };
}
