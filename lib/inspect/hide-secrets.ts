// Prepares data for a report, by hiding the credentials in URLs and the data of Secrets.
import { leakingMetadata } from '../kubernetes/last-applied-copies';
import { DATA_KEY, fits } from '../kubernetes/names';
import { dataFields, isEmbeddedSecret, isMeantAsSecret } from '../kubernetes/secret-fields';
import { mapValues } from '../values/collections';
import { getKey, isMap, type JsonMap } from '../values/json';
import { MASK } from '../values/secret-heuristics';
import { maskCredentials } from '../values/url-credentials';

/** @param key The key that holds the value. */
export function hideSecrets<T>(value: T, key = ''): T {
  if (typeof value === 'string') return maskCredentials(value, key) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => hideSecrets(item, key)) as T;
  if (!isMap(value)) return value;
  return mapValues<unknown, unknown>(isEmbeddedSecret(value) ? hideData(value as JsonMap) : value, hideSecrets) as T;
}

/** @param otherVersion An older or newer version of the object, whose data may still be in an annotation. */
export function hideData(object: JsonMap, otherVersion?: JsonMap): JsonMap {
  // `stringData` in another kind of object is a Secret's data in the wrong place.
  const data = isMeantAsSecret(object) ? dataFields(object) : 'stringData' in object ? [['stringData']] : [];
  return [...data, ...leakingMetadata(object, otherVersion)].reduce(hideAt, object);
}

/** Masks the value at a path. A map keeps its valid keys. An invalid key may be a whole line like `password=...`. */
export function hideAt(map: JsonMap, [key = '', ...rest]: readonly string[]): JsonMap {
  const value = getKey(map, key);
  if (value === undefined) return map;
  if (rest.length > 0) return isMap(value) ? { ...map, [key]: hideAt(value, rest) } : map;
  if (!isMap(value)) return { ...map, [key]: MASK };
  const names = Object.keys(value).map((name) => (name === '*' || fits(name, DATA_KEY) ? name : MASK));
  return { ...map, [key]: Object.fromEntries(names.map((name) => [name, MASK])) };
}
