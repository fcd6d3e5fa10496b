import { SYNC_WAVE, groupOf, isCrd, isCustom, isKind, type KubeObject } from '../core/kinds';
import { components } from '../values/graph';

const COMPARE = 'argocd.argoproj.io/compare-options';
const OPTIONS = 'argocd.argoproj.io/sync-options';

/** Gives each node the earliest wave after all that it follows. */
export function assignWaves<T>(
  nodes: Iterable<T>,
  after: (node: T) => readonly T[],
  earliest: (node: T) => number,
): Map<T, number> {
  const waves = new Map<T, number>();
  for (const node of components(nodes, after).flat()) {
    waves.set(
      node,
      after(node).reduce((wave, other) => Math.max(wave, (waves.get(other) ?? -Infinity) + 1), earliest(node)),
    );
  }
  return waves;
}

/** Namespaces go before Argo CD's default wave. A wave that the user set is the least that the object gets. */
export function earliestWave(object: KubeObject): number {
  return ownWave(object.metadata) ?? (isKind(object, '', 'Namespace') ? -1 : 0);
}

export function ownWave(metadata: Pick<KubeObject['metadata'], 'annotations'> | undefined): number | undefined {
  const own = metadata?.annotations?.[SYNC_WAVE];
  return typeof own === 'string' && /^-?\d+$/.test(own) ? Number(own) : undefined;
}

export function withSyncAnnotations(object: KubeObject, wave: number, keep: boolean): KubeObject {
  const own = object.metadata.annotations?.[OPTIONS];
  const given = typeof own === 'string' ? own.split(',').map((option) => option.trim()) : [];
  const wanted = [
    ...(keep ? ['Prune=false', 'Delete=false'] : []),
    // Its CRD may arrive in an earlier wave of the same sync.
    ...(isCustom(object) && groupOf(object) !== 'argoproj.io' ? ['SkipDryRunOnMissingResource=true'] : []),
    ...(isCrd(object) ? ['ServerSideApply=true'] : []),
  ].filter((option) => !given.some((other) => other.split('=')[0] === option.split('=')[0]));
  const options = [...given, ...wanted].join(',');
  const annotations = {
    ...object.metadata.annotations,
    [SYNC_WAVE]: String(wave),
    ...(options && { [OPTIONS]: options }),
    // Once it has left Git, it would keep its Application out of sync for good.
    ...(keep && { [COMPARE]: object.metadata.annotations?.[COMPARE] ?? 'IgnoreExtraneous' }),
  };
  return { ...object, metadata: { ...object.metadata, annotations } };
}
