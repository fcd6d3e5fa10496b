import { SYNC_OPTIONS, SYNC_WAVE, groupOf, isCrd, isCustom, isKind, type KubeObject } from '../../kubernetes/kinds';
import { NO_DEPENDENTS, ownWave } from '../../kubernetes/readiness/argo-cd';
import { OPERATOR_GROUP } from '../../operator/types';
import { extend } from '../../values/collections';
import type { Tree, TreeMap } from '../../values/json';

const COMPARE = 'argocd.argoproj.io/compare-options';

/** An object's place in a sync. */
export interface Slot {
  readonly wave: number;
  /** Whether later waves start without waiting for this object to become healthy. */
  readonly nonBlocking?: boolean;
}

/** How Argo CD has to treat an object. */
export interface Handling {
  /** Neither a prune nor the deletion of its Application removes it. */
  readonly keep?: boolean;
  /** It is too large for a client-side apply. */
  readonly isLarge?: boolean;
}

/** Namespaces go before Argo CD's default wave. If the user has set a wave, the object is never earlier. */
export function earliestWave(object: KubeObject): number {
  return ownWave(object.metadata) ?? (isKind(object, '', 'Namespace') ? -1 : 0);
}

export function withSyncAnnotations(object: KubeObject, { wave, nonBlocking }: Slot, handling: Handling): KubeObject {
  const annotations: TreeMap = extend(object.metadata.annotations, { [SYNC_WAVE]: String(wave) });
  if (nonBlocking && canBePassed(object)) annotations[NO_DEPENDENTS] ??= 'true';
  const wanted = syncOptionsFor(object, handling);
  if (wanted.length > 0) annotations[SYNC_OPTIONS] = withOptions(annotations[SYNC_OPTIONS], wanted);
  // A kept object that is removed from Git would otherwise leave its Application out of sync forever.
  if (handling.keep) annotations[COMPARE] ??= 'IgnoreExtraneous';
  return { ...object, metadata: extend(object.metadata, { annotations }) };
}

/** Whether the object has one of keelson's health checks, which can let a wave end without it. */
export function canBePassed(object: KubeObject): boolean {
  return isApplication(object) || isKind(object, OPERATOR_GROUP, 'Addon');
}

export function isApplication(object: KubeObject): boolean {
  return isKind(object, 'argoproj.io', 'Application');
}

function syncOptionsFor(object: KubeObject, { keep, isLarge }: Handling): string[] {
  const options = keep ? ['Prune=false', 'Delete=false'] : [];
  // The object's CRD may be installed in an earlier wave of the same sync.
  if (isCustom(object) && groupOf(object) !== 'argoproj.io') options.push('SkipDryRunOnMissingResource=true');
  if (isCrd(object) || isLarge) options.push('ServerSideApply=true');
  return options;
}

/** Adds sync options to the user's annotation. An option that the user has set is not changed. */
function withOptions(own: Tree | undefined, wanted: readonly string[]): string {
  const given = typeof own === 'string' ? own.split(',').map((option) => option.trim()) : [];
  const names = given.map((option) => option.split('=')[0]);
  return [...given, ...wanted.filter((option) => !names.includes(option.split('=')[0]))].join(',');
}
