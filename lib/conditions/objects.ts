import { mapValues } from '../values/collections';
import { getPath, isMap, type JsonMap } from '../values/json';
import { readPath } from './paths';
import type { ClusterState, ObjectRef } from './types';

/** A cluster that holds exactly these objects. If two have the same identity, the later one is used. */
export function stateOf(objects: readonly JsonMap[]): ClusterState {
  const byKey = new Map(objects.flatMap((object) => keysOf(object).map((key) => [key, asStored(object)] as const)));
  return stateFrom((ref) => byKey.get(refKey(ref)));
}

/** A cluster that holds the objects which `find` returns. For any other object, `rest` answers. */
export function stateFrom(find: (ref: ObjectRef) => JsonMap | undefined, rest?: ClusterState): ClusterState {
  return {
    read(ref, path) {
      const object = find(ref);
      return object ? readPath(object, path) : (rest?.read(ref, path) ?? { is: 'no object' });
    },
  };
}

/** An object's identity. A field that is missing or is not text becomes the empty string. */
export function refOf(object: JsonMap): ObjectRef {
  const text = (...path: string[]): string => {
    const value = getPath(object, ...path);
    return typeof value === 'string' ? value : '';
  };
  const namespace = text('metadata', 'namespace');
  const name = text('metadata', 'name');
  return { apiVersion: text('apiVersion'), kind: text('kind'), name, ...(namespace && { namespace }) };
}

export function refKey({ apiVersion, kind, namespace, name }: ObjectRef): string {
  return JSON.stringify([apiVersion, kind, namespace ?? '', name]);
}

/** The `refKey` of each reference that finds the object. One without a namespace may be applied to `default`. */
export function keysOf(object: JsonMap): string[] {
  const ref = refOf(object);
  return ref.namespace ? [refKey(ref)] : [refKey(ref), refKey({ ...ref, namespace: 'default' })];
}

export function describeRef({ kind, namespace, name }: Partial<ObjectRef>): string {
  return `${kind} "${namespace ? `${namespace}/` : ''}${name ?? ''}"`;
}

export function isSecret(ref: { readonly apiVersion?: unknown; readonly kind?: unknown } | undefined): boolean {
  return ref?.apiVersion === 'v1' && ref.kind === 'Secret';
}

/** The API server folds a Secret's `stringData` into its `data`. */
export function asStored(object: JsonMap): JsonMap {
  if (!isSecret(object) || !isMap(object.stringData)) return object;
  const { stringData, data, ...rest } = object;
  const encoded = mapValues(stringData, (value) =>
    Buffer.from(typeof value === 'string' ? value : JSON.stringify(value)).toString('base64'),
  );
  return { ...rest, data: { ...(isMap(data) && data), ...encoded } };
}
