// Applies defaults and removes unknown fields, as the API server does before it validates an object.
import { repeats } from '../../values/collections';
import { formatPath, getKey, getPath, isMap, listAt, mapAt, setKey, textAt } from '../../values/json';
import type { Json, JsonMap } from '../../values/json';
import { didYouMean } from '../../values/suggest';
import { isUnknown } from '../../values/unknown';
import type { KeyPath } from '../../values/yaml/reader';
import { expanded } from './crd-schema';
import type { Violation } from './json-schema';

const PRESERVE = 'x-kubernetes-preserve-unknown-fields';

/** Returns a copy with defaults, without unknown fields or disallowed nulls. Adds each violation to `found`. */
export function prune(value: Json, schema: JsonMap, path: KeyPath, found: Violation[]): Json {
  if (isMap(value)) return pruneMap(value, expanded(schema), path, found);
  if (!Array.isArray(value) || !isMap(schema.items)) return value;
  const items = schema[PRESERVE] === true ? { ...schema.items, [PRESERVE]: true } : schema.items;
  const list = value.map((item, index) => prune(defaulted(item, items) ?? null, items, [...path, index], found));
  findRepeats(list, schema, path, found);
  return list;
}

function defaulted(value: Json | undefined, schema: JsonMap): Json | undefined {
  return value === undefined || (value === null && schema.nullable !== true) ? schema.default : value;
}

function pruneMap(map: JsonMap, schema: JsonMap, path: KeyPath, found: Violation[]): Json {
  if (schema.type !== undefined && schema.type !== 'object') return map;
  const properties = mapAt(schema, 'properties');
  const result: JsonMap = {};
  for (const key of new Set([...Object.keys(map), ...Object.keys(properties)])) {
    const field = getKey(properties, key) ?? schema.additionalProperties;
    const value = isMap(field) ? defaulted(getKey(map, key), field) : getKey(map, key);
    if (value === undefined) continue;
    if (isMap(field)) setKey(result, key, prune(value, field, [...path, key], found));
    else if (field === true || schema[PRESERVE] === true) setKey(result, key, value);
    else {
      const fix = fixForUnknownField(key, properties, path);
      found.push({ keyword: 'unknown', path: [...path, key], problem: 'is not a field of this kind', fix });
    }
  }
  return result;
}

function fixForUnknownField(key: string, properties: JsonMap, path: KeyPath): string {
  const names = Object.keys(properties);
  const hint = didYouMean(key, names);
  if (hint) return hint;
  const parent = names.find((name) => getPath(properties, name, 'properties', key) !== undefined);
  if (parent !== undefined) return `Did you mean "${formatPath([...path, parent, key])}"?`;
  return names.length > 0 ? `Remove it, or use one of: ${names.join(', ')}.` : 'Remove it.';
}

function findRepeats(list: readonly Json[], schema: JsonMap, path: KeyPath, found: Violation[]): void {
  const type = textAt(schema, 'x-kubernetes-list-type');
  if (type !== 'set' && type !== 'map') return;
  const keys = listAt(schema, 'x-kubernetes-list-map-keys').filter((key) => typeof key === 'string');
  const idOf = (item: Json): string => JSON.stringify(type === 'set' ? item : keys.map((key) => getPath(item, key)));
  const items = list.map((item, index) => ({ index, id: idOf(item) })).filter(({ id }) => !isUnknown(id));
  for (const [{ index }, { index: first }] of repeats(items, ({ id }) => id)) {
    const problem = type === 'set' ? `repeats item ${first}` : `has the same ${keys.join(' and ')} as item ${first}`;
    found.push({ keyword: 'repeat', path: [...path, index], problem, fix: 'Remove or change one of them.' });
  }
}
