import { slug } from '../core/names';
import { LOCAL, type Plan, type ReleaseUnit } from '../core/plan';
import type { Delivery, IgnoredDifference, SyncPolicy } from '../core/release';
import { unlessEmpty } from '../values/collections';

export interface HubSettings extends Delivery {
  readonly argoCdNamespace?: string;
}

/** In the shape of the operator's `spec.backend`. */
export interface Backend {
  readonly type: 'argocd';
  readonly namespace: string;
  readonly project: string;
  readonly syncPolicy: SyncPolicy;
  readonly ignoreDifferences?: readonly IgnoredDifference[];
  readonly finalizer: boolean;
}

export const AUTOMATED = { prune: true, selfHeal: true };

// Server-side apply, because a large CRD does not fit in the annotation that client-side apply keeps.
const DEFAULT_POLICY: SyncPolicy = { automated: AUTOMATED, syncOptions: ['ServerSideApply=true'] };

export function hubNamespace(settings: HubSettings): string {
  return settings.argoCdNamespace ?? 'argocd';
}

export function backendOf(unit: ReleaseUnit, plan: Plan, defaults: HubSettings): Backend {
  const { release } = unit;
  const policy = release.syncPolicy ?? defaults.syncPolicy ?? DEFAULT_POLICY;
  const options = policy.syncOptions ?? [];
  const create = plan.leavesNamespaceTo(unit) && !options.some((option) => option.startsWith('CreateNamespace='));
  return {
    type: 'argocd',
    namespace: hubNamespace(defaults),
    project: release.project ?? defaults.project ?? 'default',
    syncPolicy: create ? { ...policy, syncOptions: ['CreateNamespace=true', ...options] } : policy,
    ignoreDifferences: unlessEmpty([...(defaults.ignoreDifferences ?? []), ...(release.ignoreDifferences ?? [])]),
    finalizer: release.finalizer ?? (!release.holdsData && (defaults.finalizer ?? true)),
  };
}

/**
 * The name on the hub of something that belongs to a destination. Neither part has a dot, so no two pairs give one
 * name; and it fits in a label, where Argo CD and the operator put it.
 */
export function hubName(destination: string, name: string): string {
  if (destination === LOCAL) return name;
  const cluster = slug(destination, 30);
  return `${cluster}.${slug(name, 62 - cluster.length)}`;
}
