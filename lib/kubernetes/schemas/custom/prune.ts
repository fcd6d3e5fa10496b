// Applies defaults and removes unknown fields, as the API server does before it validates an object.
import { getKey, isMap, setKey, type KeyPath, type Tree, type TreeMap } from '../../../values/json';
import { isUnknown } from '../../../values/unknown';
import { fieldOf, OBJECT_FIELDS, type Schema } from './schema';

/** A map in an object, with its schema. */
export interface Place {
  readonly map: TreeMap;
  readonly schema: Schema;
  readonly path: KeyPath;
  /** The nearest map that holds this one. */
  readonly parent?: Place;
}

export type OnUnknownField = (place: Place, key: string) => void;

/** Returns a copy with defaults, and without unknown fields or the nulls that the schema does not allow. */
export function prune(value: Tree, schema: Schema, path: KeyPath, onUnknown: OnUnknownField): Tree {
  const visit = (node: Tree, schema: Schema, path: KeyPath, open: boolean, parent?: Place): Tree => {
    if (Array.isArray(node)) {
      const { items } = schema;
      if (!items) return node;
      // A list that keeps unknown fields does so for its items.
      return node.map((item, at) =>
        visit(defaulted(item, items) ?? null, items, [...path, at], open || items.open, parent),
      );
    }
    if (!isMap(node) || (schema.type ?? 'object') !== 'object') return node;
    const place = { map: node, schema, path, parent };
    const isObject = schema.embedded || path.length === 0;
    const result: TreeMap = {};
    const keys = Object.keys(node);
    for (const name of schema.defaulted) if (!Object.hasOwn(node, name)) keys.push(name);
    for (const key of keys) {
      const isOwn = isObject && OBJECT_FIELDS.includes(key);
      const field = isOwn ? undefined : fieldOf(schema, key);
      const child = field ? defaulted(getKey(node, key), field) : getKey(node, key);
      if (child === undefined) continue;
      if (field) {
        const isLeaf = typeof child !== 'object';
        setKey(result, key, isLeaf ? child : visit(child, field, [...path, key], field.open, place));
      } else if (open || isOwn || isUnknown(key)) setKey(result, key, child);
      else onUnknown(place, key);
    }
    return result;
  };
  return visit(value, schema, path, schema.open);
}

function defaulted(value: Tree | undefined, schema: Schema): Tree | undefined {
  return value === undefined || (value === null && !schema.nullable) ? schema.default : value;
}
