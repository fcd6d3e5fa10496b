import { SYNC_WAVE, groupOf, isCrd, isCustom, isKind, type KubeObject } from '../../kubernetes/kinds';
import { OPERATOR_GROUP } from '../../operator/types';
import { extend } from '../../values/collections';
import { components } from '../../values/graph';
import type { Tree, TreeMap } from '../../values/json';

const COMPARE = 'argocd.argoproj.io/compare-options';
const OPTIONS = 'argocd.argoproj.io/sync-options';

/** Tells keelson's health checks that nothing depends on this Application or Addon, so its wave need not wait. */
export const NO_DEPENDENTS = 'keelson/no-dependents';

/** An object's place in a sync. */
export interface Slot {
  readonly wave: number;
  /** Whether later waves start without waiting for this object to become healthy. */
  readonly nonBlocking?: boolean;
}

/** Gives each node the earliest wave after all that it follows. */
export function assignWaves<T>(
  nodes: Iterable<T>,
  after: (node: T) => readonly T[],
  earliest: (node: T) => number,
  takesWave: (node: T) => boolean = () => true,
): Map<T, number> {
  const waves = new Map<T, number>();
  for (const node of components(nodes, after).flat()) {
    const pastOther = (wave: number, other: T): number =>
      Math.max(wave, (waves.get(other) ?? -Infinity) + Number(takesWave(other)));
    waves.set(node, after(node).reduce(pastOther, earliest(node)));
  }
  return waves;
}

/** Namespaces go before Argo CD's default wave. If the user has set a wave, the object is never earlier. */
export function earliestWave(object: KubeObject): number {
  return ownWave(object.metadata) ?? (isKind(object, '', 'Namespace') ? -1 : 0);
}

export function ownWave(metadata: Pick<KubeObject['metadata'], 'annotations'> | undefined): number | undefined {
  const own = metadata?.annotations?.[SYNC_WAVE];
  return typeof own === 'string' && /^-?\d+$/.test(own) ? Number(own) : undefined;
}

export function withSyncAnnotations(object: KubeObject, { wave, nonBlocking }: Slot, keep: boolean): KubeObject {
  const annotations: TreeMap = extend(object.metadata.annotations, { [SYNC_WAVE]: String(wave) });
  if (nonBlocking && (isApplication(object) || isKind(object, OPERATOR_GROUP, 'Addon')))
    annotations[NO_DEPENDENTS] ??= 'true';
  const wanted = syncOptionsFor(object, keep);
  if (wanted.length > 0) annotations[OPTIONS] = withOptions(annotations[OPTIONS], wanted);
  // A kept object that is removed from Git would otherwise leave its Application out of sync forever.
  if (keep) annotations[COMPARE] ??= 'IgnoreExtraneous';
  return { ...object, metadata: extend(object.metadata, { annotations }) };
}

export function isApplication(object: KubeObject): boolean {
  return isKind(object, 'argoproj.io', 'Application');
}

function syncOptionsFor(object: KubeObject, keep: boolean): string[] {
  const options = keep ? ['Prune=false', 'Delete=false'] : [];
  // The object's CRD may be installed in an earlier wave of the same sync.
  if (isCustom(object) && groupOf(object) !== 'argoproj.io') options.push('SkipDryRunOnMissingResource=true');
  if (isCrd(object) || isLargeConfigMap(object)) options.push('ServerSideApply=true');
  return options;
}

/** A client-side apply keeps a copy of the object in an annotation, and annotations hold 256 KiB in all. */
function isLargeConfigMap(object: KubeObject): boolean {
  return isKind(object, '', 'ConfigMap') && Buffer.byteLength(JSON.stringify(object)) > 200_000;
}

/** Adds sync options to the user's annotation. An option that the user has set is not changed. */
function withOptions(own: Tree | undefined, wanted: readonly string[]): string {
  const given = typeof own === 'string' ? own.split(',').map((option) => option.trim()) : [];
  const names = given.map((option) => option.split('=')[0]);
  return [...given, ...wanted.filter((option) => !names.includes(option.split('=')[0]))].join(',');
}
