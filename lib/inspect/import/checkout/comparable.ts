// Prepares what was written by hand, and the output of the app that was imported from it, for `diff`.
import { posix } from 'node:path';
import { SYNC_WAVE } from '../../../kubernetes/kinds';
import { NO_DEPENDENTS } from '../../../kubernetes/readiness/argo-cd';
import { IN_CLUSTER, IN_CLUSTER_SERVER } from '../../../operator/application';
import { mapAt, textAt, without, type Json, type JsonMap } from '../../../values/json';
import { mergeAll } from '../../../values/merge';
import type { Output } from '../../diff/read-output';
import { identityKey } from '../../identity';
import type { Resolved } from '../objects';
import { withoutRepository, type Checkout } from './index';
import { resolveSources, withFinalValues } from './chart-sources';
import { isArgo } from './repository';

/** These change nothing in a cluster, so they count only for an object that had its own. */
const ADDED_BY_A_TARGET = [
  SYNC_WAVE,
  NO_DEPENDENTS,
  'argocd.argoproj.io/sync-options',
  'argocd.argoproj.io/compare-options',
];

/** Gives both sides' Applications one form: with their final values, and without their ApplicationSets. */
export function comparable(
  was: Output,
  is: Output,
  warn: (message: string) => void,
  checkout?: Checkout,
): [Output, Output] {
  const { entries, around } =
    checkout ?? withoutRepository(was.manifests.map(({ object, path }) => ({ object, file: path })));
  const sets = new Set(entries.flatMap(({ set }) => set ?? []));
  if (sets.size > 0)
    warn(
      `These ApplicationSets are compared by the Applications that they make: ${[...sets].join(', ')}. If Argo CD prunes one, it deletes those too.`,
    );
  const final = (resolved: Resolved): JsonMap => withDefaults(withFinalValues(resolved, around.repository));
  const now = is.manifests.map(({ object, path }) => ({
    object: final(resolveSources(object, around)),
    path: checkout && !path.includes('.remote/') ? '' : path,
  }));
  const orderOf = new Map(now.map(({ object }) => [identityKey(object), mapAt(object, 'metadata', 'annotations')]));
  const withOrder = (object: JsonMap): JsonMap => {
    const added = Object.entries(orderOf.get(identityKey(object)) ?? {}).filter(([key]) =>
      ADDED_BY_A_TARGET.includes(key),
    );
    // A target adds its sync options after an object's own, and writes a wave without leading zeros.
    const extended = added.filter(([key, text]) => {
      const own = textAt(object, 'metadata', 'annotations', key);
      return key === SYNC_WAVE ? Number(own) === Number(text) : textAt(text).startsWith(`${own},`);
    });
    return mergeAll([annotated(added), object, annotated(extended)]);
  };
  const manifests = entries.map(({ resolved, file }) => ({
    object: withOrder(final(resolved)),
    path: checkout ? '' : posix.join(posix.dirname(file), 'by-hand'),
  }));
  return [
    { ...was, manifests },
    { ...is, manifests: now },
  ];
}

function annotated(entries: readonly [string, Json][]): JsonMap {
  return { metadata: { annotations: Object.fromEntries(entries) } };
}

/** Spells out what an Application may leave out or say in two ways. */
function withDefaults(object: JsonMap): JsonMap {
  const isLocal = textAt(object, 'spec', 'destination', 'name') === IN_CLUSTER;
  const withRevision = (source: Json): Json =>
    textAt(source, 'path') ? { targetRevision: 'HEAD', ...mapAt(source) } : source;
  const { source, sources } = mapAt(object, 'spec');
  const spec = {
    ...(isLocal && {
      destination: { ...without(mapAt(object, 'spec', 'destination'), 'name'), server: IN_CLUSTER_SERVER },
    }),
    ...(source && { source: withRevision(source) }),
    ...(Array.isArray(sources) && { sources: sources.map(withRevision) }),
  };
  return isArgo(object, 'Application') ? { ...object, spec: { ...mapAt(object, 'spec'), ...spec } } : object;
}
