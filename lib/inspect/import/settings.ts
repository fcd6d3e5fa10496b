// Settings that most addons share are written once, on their target.
import type { Delivery } from '../../core/model/release';
import { append } from '../../values/collections';
import { same } from '../../values/json';
import type { Release } from './addons';

export type Settings = Omit<Delivery, 'destination'>;

export function mostCommon<T>(values: readonly T[]): T | undefined {
  const groups = new Map<string, T[]>();
  for (const value of values) append(groups, JSON.stringify(value), value);
  return [...groups.values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

export function sharedSettings(releases: readonly Release[]): Settings {
  const all = releases.map(({ props }) => props);
  const ignored = all[0]?.ignoreDifferences;
  return {
    project: mostCommon(all.map(({ project }) => project)),
    syncPolicy: mostCommon(all.map(({ syncPolicy }) => syncPolicy)),
    // An addon can add to the target's entries but cannot remove one, so they are shared only if all addons agree.
    ignoreDifferences: all.every(({ ignoreDifferences }) => same(ignoreDifferences, ignored)) ? ignored : undefined,
    finalizer: mostCommon(all.map(({ finalizer }) => finalizer)),
  };
}

/** The settings that differ from the shared ones. The others are `undefined`. */
export function ownSettings(own: Settings, shared: Settings): Settings {
  const keys = Object.keys(shared) as (keyof Settings)[];
  return Object.fromEntries(keys.map((key) => [key, same(own[key], shared[key]) ? undefined : own[key]]));
}

/** Whether a target would add CreateNamespace=true, unless the namespace is its own or someone else's. */
export function lacksCreateNamespaceOption({ props }: Release): boolean {
  return !props.syncPolicy?.syncOptions?.some((option) => option.startsWith('CreateNamespace='));
}
