import { slug } from '../../kubernetes/names';
import type { AddonSpec, Backend, SyncPolicy, SyncRetry } from '../../operator/types';
import { unlessEmpty } from '../../values/collections';
import { share } from '../../values/shared-trees';
import type { Release } from '../model/release';
import type { HubSettings } from '../model/target';
import { LOCAL, type ReleaseUnit } from '../model/units';

const AUTOMATED = { prune: true, selfHeal: true };

const BACKOFF = { duration: '5s', factor: 2, maxDuration: '1m' };

/** A retry uses the values that the sync started with. The limit lets it give up, so that a fix can take effect. */
export const CHART_RETRY: SyncRetry = { limit: 5, backoff: BACKOFF };

/** A folder retries without limit. A sync that gave up would wait for the next commit, even after a recovery. */
const FOLDER_RETRY: SyncRetry = { limit: -1, backoff: BACKOFF, refresh: true };

// Server-side apply, because a large CRD does not fit in the annotation that client-side apply keeps.
export const DEFAULT_POLICY: SyncPolicy = {
  automated: AUTOMATED,
  syncOptions: ['ServerSideApply=true'],
  retry: CHART_RETRY,
};

/** The policy of an Application that syncs a folder in Git. */
export function folderPolicy(policy: SyncPolicy = { automated: AUTOMATED }): SyncPolicy {
  return policy.automated ? { ...policy, retry: policy.retry ?? FOLDER_RETRY } : policy;
}

/** The operator's Addon has no `retry`, so its Applications get Argo CD's own default. Nor has it `automated.enabled`. */
export function operatorPolicy({ retry, automated, ...policy }: SyncPolicy = {}): SyncPolicy | undefined {
  const { enabled, ...rest } = automated ?? { enabled: false };
  return unlessEmpty(enabled === false ? policy : { automated: rest, ...policy });
}

export function hubNamespace(settings: HubSettings): string {
  return settings.argoCdNamespace ?? 'argocd';
}

/** A mirror has charts, and no Git folders. */
export function repositoryOf({ path, mirror, repoUrl }: Release): string {
  return path === undefined ? (mirror ?? repoUrl) : repoUrl;
}

export function backendOf({ release }: ReleaseUnit, createNamespace: boolean, defaults: HubSettings): Backend {
  const policy = release.syncPolicy ?? defaults.syncPolicy ?? DEFAULT_POLICY;
  return {
    type: 'argocd',
    namespace: hubNamespace(defaults),
    project: release.project ?? defaults.project ?? 'default',
    syncPolicy: createNamespace ? creatingNamespace(policy) : unlessEmpty(policy),
    ignoreDifferences: unlessEmpty((defaults.ignoreDifferences ?? []).concat(release.ignoreDifferences ?? [])),
    finalizer: release.finalizer ?? (!release.holdsData && (defaults.finalizer ?? true)),
  };
}

const CREATING = new WeakMap<SyncPolicy, SyncPolicy>();

/** Adds `CreateNamespace=true` to a policy, unless the policy sets that option itself. */
export function creatingNamespace(policy: SyncPolicy): SyncPolicy {
  const known = CREATING.get(policy);
  if (known) return known;
  const options = policy.syncOptions ?? [];
  const isSet = options.some((option) => option.startsWith('CreateNamespace='));
  const creating = isSet ? policy : share({ ...policy, syncOptions: ['CreateNamespace=true', ...options] });
  CREATING.set(policy, creating);
  return creating;
}

/** The operator needs the `oci://` scheme, and with it Argo CD ignores `chart`. This form needs Argo CD 3.1. */
export function ociSource(registry: string, chart: string): Pick<AddonSpec, 'repoURL' | 'path'> {
  return { path: '.', repoURL: `${registry.replace(/\/$/, '')}/${chart}` };
}

/**
 * The name, in the cluster where Argo CD runs, of something that belongs to a destination. Neither part has a dot, so
 * different pairs give different names. The result fits in a label, where Argo CD and the operator put it.
 */
export function hubName(destination: string, name: string): string {
  if (destination === LOCAL) return name;
  const cluster = slug(destination, 30);
  return `${cluster}.${slug(name, 62 - cluster.length)}`;
}
