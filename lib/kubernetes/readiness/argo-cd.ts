// Where Argo CD puts an object in a sync, and whether it waits for it.
import { isKind, SYNC_WAVE, type KubeObject } from '../kinds';
import type { Placement } from './install';
import { readinessOf } from './table';

/** Tells keelson's health checks that nothing depends on this Application or Addon, so its wave need not wait. */
export const NO_DEPENDENTS = 'keelson/no-dependents';

const HOOK = 'argocd.argoproj.io/hook';
const HELM_HOOK = 'helm.sh/hook';

/** The phases of a first sync, each with the Helm hooks that Argo CD runs in it. */
const PHASES = [['PreSync', 'pre-install', 'pre-upgrade'], ['Sync'], ['PostSync', 'post-install', 'post-upgrade']];
const WAVES_PER_PHASE = 2 ** 40;

type Annotated = Pick<KubeObject['metadata'], 'annotations'>;

export function isHook({ metadata: { annotations } }: { readonly metadata: Annotated }): boolean {
  return (annotations?.[HOOK] ?? annotations?.[HELM_HOOK]) !== undefined;
}

/** The wave that the object's annotation gives. */
export function ownWave(metadata: Annotated | undefined, key = SYNC_WAVE): number | undefined {
  const own = metadata?.annotations?.[key];
  return typeof own === 'string' && /^[-+]?\d+$/.test(own) ? Number(own) : undefined;
}

/**
 * Returns `undefined` for a hook that a first sync does not run.
 * @param wave The wave that keelson gives the object, in place of its own annotations.
 */
export function placeInSync(object: KubeObject, sync: string, wave?: number): Placement | undefined {
  const annotations = object.metadata.annotations ?? {};
  const hooks = String(annotations[HOOK] ?? annotations[HELM_HOOK] ?? 'Sync').split(/\s*,\s*/);
  const phase = PHASES.findIndex((names) => names.some((name) => hooks.includes(name)));
  if (phase < 0) return undefined;
  const number = wave ?? ownWave(object.metadata) ?? ownWave(object.metadata, 'helm.sh/hook-weight') ?? 0;
  const name = `${phase === 1 ? '' : `${PHASES[phase]?.[0]} `}wave ${number}`;
  return {
    wave: { sync, rank: (phase - 1) * WAVES_PER_PHASE + number, name },
    until: annotations[NO_DEPENDENTS] === 'true' ? undefined : awaitedUntil(object),
  };
}

/** What a wave waits for in this object, if anything. */
function awaitedUntil(object: KubeObject): string | undefined {
  const { argocd, until } = readinessOf(object) ?? {};
  const isAwaited = typeof argocd === 'function' ? argocd(object) : argocd;
  return isAwaited ? until : undefined;
}

/** Whether it is one of Argo CD's own objects, with a sync wave. Other kinds of that API group come from addons. */
export function isPlacedByHand(object: KubeObject): boolean {
  const isOwn = ['Application', 'ApplicationSet', 'AppProject'].some((kind) => isKind(object, 'argoproj.io', kind));
  return isOwn && ownWave(object.metadata) !== undefined;
}
