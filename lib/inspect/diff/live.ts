// What an apply would change in a cluster, from each object as it is and as a server-side dry run returns it.
import type { Installation, RenderedObject, Rendering } from '../../charts/rendering';
import { isSecret, refOf } from '../../conditions/objects';
import { titleOf } from '../../kubernetes/kinds';
import { remember } from '../../values/collections';
import { isMap, valueAt, without, type Json, type JsonMap, type KeyPath } from '../../values/json';
import { isUnknown } from '../../values/unknown';
import { widenedAccess } from './access';
import { ARGO_CD } from './applications';
import { plain } from './changes';
import { contentOf } from './objects';
import { changesByItem } from './rendered/items';
import { isChecksum } from './rendered/noise';
import { maskFor, secretsOf } from './rendered/secrets';
import type { AddonDiff, Callout, Change, ClusterDiff, Content, Diff, ObjectDiff } from './types';

export interface LiveRelease {
  readonly addon: string;
  readonly installation: Installation;
  readonly rendering: Rendering;
}

export interface LiveObject extends Pick<RenderedObject, 'object' | 'unstable'> {
  /** The release that renders it. */
  readonly release?: LiveRelease;
  /** Absent if the cluster lacks it. */
  readonly live?: JsonMap;
  /** The result of the dry run, or the server's reason for refusing it. */
  readonly applied?: JsonMap | string;
}

/** Argo CD adds these as it applies an object. */
const TRACKING = /^metadata\.annotations\["argocd\.argoproj\.io\/(tracking|installation)-id"\]$/;

/** The object for the dry run. What differs at every rendering, or is not known yet, stays as the cluster has it. */
export function toApply({ object, unstable = [], release, live }: LiveObject): JsonMap {
  const visit = (value: Json, path: KeyPath): Json | undefined => {
    if (isUnknown(value) || unstable.some((each) => each.join() === path.join())) return valueAt(live, path);
    if (Array.isArray(value))
      return value.map((item, at) => visit(item, [...path, at])).filter((it) => it !== undefined);
    if (!isMap(value)) return value;
    const entries = Object.entries(value).map(([key, item]) => [key, visit(item, [...path, key])] as const);
    // A template that prints `key:` and nothing after it sets nothing.
    return Object.fromEntries(entries.filter(([, item]) => item !== undefined && item !== null)) as JsonMap;
  };
  const known = without(visit(object, []) as JsonMap, 'status');
  // A stand-in cannot be recognized once a chart has encoded it.
  return isSecret(object) && hasStandIns(release) ? without(known, 'data', 'stringData') : known;
}

function hasStandIns(release: LiveRelease | undefined): boolean {
  return release !== undefined && isUnknown(JSON.stringify([release.installation.values, release.installation.flags]));
}

export function liveDiff(cluster: string, all: readonly LiveObject[]): Diff {
  const releases = new Set(all.flatMap(({ release }) => release ?? []));
  const mask = maskFor(
    [...releases].flatMap((each) => secretsOf(plain(each.installation.values), each.rendering.objects)),
  );
  const addons = new Map<string, AddonDiff>();
  const objects: ObjectDiff[] = [];
  const destructive: Callout[] = [];
  for (const { object, release, live, applied } of all) {
    const { kind, namespace, name } = refOf(object);
    const subject = titleOf({ kind, metadata: { namespace, name } });
    const changes = (live && isMap(applied) ? changesIn(live, applied) : []).flatMap((change) => {
      if (!isChecksum(change)) return mask.change(change);
      // A checksum may cover a stand-in, and its digits would help to guess a password.
      return hasStandIns(release) ? [] : { path: change.path, summary: 'the checksum changes' };
    });
    if (typeof applied === 'string') {
      // The server quotes the values that it refuses.
      const detail = isSecret(object) ? undefined : mask.text(applied);
      destructive.push({ cluster, subject, kind: 'immutable', message: 'The cluster refuses the change', detail });
    } else if (live && changes.length === 0) continue;
    else if (live && applied)
      destructive.push(...widenedAccess(live, applied, new Set()).map((danger) => ({ cluster, subject, ...danger })));
    const owner = release && remember(addons, release.addon, () => addonNamed(release.addon));
    (owner?.rendered?.objects ?? objects).push({ kind, namespace, name, status: live ? 'changed' : 'added', changes });
  }
  const different = addons.size + objects.length > 0;
  const clusters: ClusterDiff[] = different ? [{ name: cluster, addons: [...addons.values()], objects }] : [];
  return { different, clusters, destructive, cautions: [], notRendered: [], warnings: [] };
}

function addonNamed(name: string): AddonDiff {
  const rendered = { objects: [], hidden: [], restarts: [] };
  return { name, status: 'changed', settings: [], values: [], offLayers: [], rendered };
}

function changesIn(live: JsonMap, applied: JsonMap): Change[] {
  const content = (object: JsonMap, other: JsonMap): Content =>
    contentOf({ target: '', destination: '', installer: ARGO_CD, protected: false, object }, false, other);
  return changesByItem(content(live, applied), content(applied, live)).filter(({ path }) => !TRACKING.test(path));
}
