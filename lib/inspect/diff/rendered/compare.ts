// Compares two versions of an object that a chart renders.
import type { RenderedObject } from '../../../charts/rendering';
import { refOf } from '../../../conditions/objects';
import { isClusterScoped, isCrd, isCustom, titleOf } from '../../../kubernetes/kinds';
import { getPath, isMap, mapAt, same, textAt, without, type Json, type JsonMap } from '../../../values/json';
import { contentOf, isKept } from '../objects';
import type { Change, Content, ObjectDiff, ObjectItem } from '../types';
import { schemaChanges, withoutSchemas } from './crds';
import { changesByItem } from './items';
import { isVersionLabel, stabilized } from './noise';
import type { Rendered } from './releases';

/** An object of a chart, or a plain object that a chart takes over or gives up. */
export interface Owned extends ObjectItem {
  readonly release?: Rendered;
  readonly rendered?: RenderedObject;
}

export interface Comparison {
  readonly changes: readonly Change[];
  readonly hidden: readonly string[];
  /** Both objects in the form in which they are compared. */
  readonly compared: readonly [was: JsonMap, is: JsonMap];
}

export const VERSION_LABELS = 'version labels';

const WORKLOADS = ['Deployment', 'DaemonSet', 'StatefulSet'];

export function ownedBy(release: Rendered, rendered: RenderedObject): Owned {
  const { target, destination, installer } = release.addon;
  const given = stabilized(rendered);
  const metadata = mapAt(given, 'metadata');
  const name = metadata.name ?? `${textAt(metadata, 'generateName')}*`;
  const namespace = metadata.namespace || release.installation.namespace;
  const object = { ...given, metadata: { ...metadata, name, namespace } };
  return { target, destination, installer, protected: isKept(object), object, release, rendered };
}

/** A custom kind that is given no namespace may have none. */
export function nameOf({ object, rendered }: Owned): Pick<ObjectDiff, 'kind' | 'namespace' | 'name'> {
  const ref = refOf(object);
  const hasNone = isClusterScoped(ref) || (isCustom(ref) && rendered && !refOf(rendered.object).namespace);
  return { kind: ref.kind, namespace: hasNone ? undefined : ref.namespace, name: ref.name };
}

export function subjectOf(owned: Owned): string {
  const { kind, ...metadata } = nameOf(owned);
  return titleOf({ kind, metadata });
}

export function compareObjects(was: Owned, is: Owned): Comparison {
  const hasSchemas = isCrd(refOf(is.object));
  const content = (own: Owned, other: Owned): Content => {
    const object = withoutNulls(hasSchemas ? withoutSchemas(own.object) : own.object) as JsonMap;
    return contentOf({ ...own, object: withoutServerDefaults(object) }, !was.release || !is.release, other.object);
  };
  const [a, b] = [content(was, is), content(is, was)];
  const all = changesByItem(a, b);
  const changes = all.filter((change) => !isVersionLabel(change));
  const hidden = changes.length < all.length ? [VERSION_LABELS] : [];
  if (hasSchemas) {
    const schemas = schemaChanges(was.object, is.object);
    changes.push(...schemas.changes);
    if (schemas.reworded) hidden.push('descriptions in CRDs');
  }
  const isUnstable = was.rendered?.unstable?.length && is.rendered?.unstable?.length;
  if (isUnstable) hidden.push('fields that differ at every rendering');
  return { changes, hidden, compared: [a.real, b.real] };
}

/** A template that prints `key:` and nothing after it sets nothing. */
function withoutNulls(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isMap(value)) return value;
  const isUnset = (key: string, item: Json): boolean =>
    item === null || ((key === 'labels' || key === 'annotations') && same(item, {}));
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => (isUnset(key, item) ? [] : [[key, withoutNulls(item)]])),
  );
}

/** Spelling these out changes nothing, so it must not count as a change to an immutable field. */
function withoutServerDefaults(object: JsonMap): JsonMap {
  const spec = mapAt(object, 'spec');
  if (object.kind === 'Service' && spec.clusterIP === '') return { ...object, spec: without(spec, 'clusterIP') };
  if (object.kind !== 'StatefulSet' || !Array.isArray(spec.volumeClaimTemplates)) return object;
  const volumeClaimTemplates = spec.volumeClaimTemplates.map((claim) => {
    const own = mapAt(claim, 'spec');
    const rest = without(mapAt(claim), 'apiVersion', 'kind', 'status');
    return { ...rest, spec: without(own, own.volumeMode === 'Filesystem' ? 'volumeMode' : '') };
  });
  const others = without(spec, 'volumeClaimTemplates');
  return { ...object, spec: volumeClaimTemplates.length > 0 ? { ...others, volumeClaimTemplates } : others };
}

export function restartsPods(is: Owned, { compared }: Comparison): boolean {
  const { object, release, rendered } = is;
  if (!WORKLOADS.includes(textAt(object, 'kind')) || textAt(object, 'spec', 'updateStrategy', 'type') === 'OnDelete')
    return false;
  // Under Helm, a chart can look up what it generated before, and keep it.
  const mayKeep = release?.installation.installer === 'helm' && release.rendering.lookups.length > 0;
  if (!mayKeep && rendered?.unstable?.some((path) => path[1] === 'template')) return true;
  return !same(getPath(compared[0], 'spec', 'template'), getPath(compared[1], 'spec', 'template'));
}
