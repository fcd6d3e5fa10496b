// Where Helm puts an object in the first install of a release, and whether it waits for it.
import { isCrd, type KubeObject } from '../kinds';
import { ownWave } from './argo-cd';
import type { Placement } from './install';
import { readinessOf } from './table';

const WEIGHTS_PER_PHASE = 2 ** 40;

/** Whether a file such as `web/charts/db/crds/a.yaml` is in the `crds/` of a chart or a subchart. */
export function isInCrdsFolder(source: string): boolean {
  return /^[^/]+\/(charts\/[^/]+\/)*crds\//.test(source);
}

export function helmHooksOf({ metadata }: Pick<KubeObject, 'metadata'>): string[] {
  const hooks = metadata.annotations?.['helm.sh/hook'];
  return typeof hooks === 'string' ? hooks.split(',').map((hook) => hook.trim()) : [];
}

/**
 * Returns `undefined` for a hook that an install does not run.
 * @param waits Whether the release waits for its ordinary objects. It always waits for its hooks.
 */
export function placeInRelease(object: KubeObject, source: string, waits: boolean): Placement | undefined {
  const at = (rank: number, name: string): Placement['wave'] => ({ sync: '', rank, name });
  if (isInCrdsFolder(source)) return { wave: at(-Infinity, '`crds/`') };
  const { helm, until } = readinessOf(object) ?? {};
  const hooks = helmHooksOf(object);
  if (hooks.length === 0) {
    const isAwaited = waits && helm !== undefined && object.kind !== 'Job' && !isCrd(object);
    return { wave: at(0, 'the release itself'), until: isAwaited ? until : undefined };
  }
  const phase = ['pre-install', 'post-install'].find((name) => hooks.includes(name));
  if (!phase) return undefined;
  const weight = ownWave(object.metadata, 'helm.sh/hook-weight') ?? 0;
  const rank = (phase === 'pre-install' ? -WEIGHTS_PER_PHASE : WEIGHTS_PER_PHASE) + weight;
  const runs = object.kind === 'Job' || object.kind === 'Pod';
  return { wave: at(rank, `the ${phase} hooks of weight ${weight}`), until: runs ? 'has completed' : undefined };
}
