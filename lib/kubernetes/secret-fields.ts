// The fields of a Secret that can hold its data, correctly or by mistake.
import { remember } from '../values/collections';
import { isMap, type TreeMap } from '../values/json';
import { nearest } from '../values/suggest';
import { METADATA } from './kinds';

export const DATA_FIELDS = ['data', 'stringData'];

const OTHER_FIELDS = ['apiVersion', 'kind', 'metadata', 'type', 'immutable'];

export type Fields = Readonly<Record<string, unknown>>;

const secretKinds = new Map<string, boolean>();

/** Also true if the kind or the version is misspelt, because the data is still secret. */
export function isMeantAsSecret({ apiVersion, kind }: Fields): boolean {
  if (typeof kind !== 'string' || (typeof apiVersion === 'string' && /\..*\//.test(apiVersion))) return false;
  return remember(secretKinds, kind, () => nearest(kind, ['Secret']) !== undefined);
}

/** A Secret inside another object. One without `metadata` is a reference to a Secret, or a rule about Secrets. */
export function isEmbeddedSecret(value: unknown): value is TreeMap {
  return isMap(value) && value.kind === 'Secret' && value.apiVersion === 'v1' && isMap(value.metadata);
}

export function isFilled(value: unknown): boolean {
  if (typeof value === 'object' && value !== null)
    return !(isMap(value) || Array.isArray(value)) || Object.keys(value).length > 0;
  return value !== undefined && value !== null && value !== '';
}

/** The paths of the fields that are not empty and that are not part of a Secret's schema. */
export function misplacedFields(secret: Fields): string[][] {
  const unknown = (map: unknown, known: readonly string[]): string[] =>
    isMap(map) ? Object.keys(map).filter((key) => !known.includes(key) && isFilled(map[key])) : [];
  return [
    ...unknown(secret, [...OTHER_FIELDS, ...DATA_FIELDS]).map((key) => [key]),
    ...['type', 'immutable'].filter((key) => isMap(secret[key]) || Array.isArray(secret[key])).map((key) => [key]),
    ...unknown(secret.metadata, METADATA).map((key) => ['metadata', key]),
  ];
}

/** The paths of all fields that may hold its data. */
export function dataFields(secret: Fields): string[][] {
  return [...DATA_FIELDS.filter((key) => isFilled(secret[key])).map((key) => [key]), ...misplacedFields(secret)];
}
