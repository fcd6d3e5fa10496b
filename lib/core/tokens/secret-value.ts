import { distinctBy } from '../../values/collections';
import { formatPath, isMap, setKey, type KeyPath, type Tree, type TreeMap } from '../../values/json';
import { Deferred } from './deferred';

/** Text among an addon's values that holds a `SecretRef`. Like a Terraform token, it is known only at apply. */
export class SecretValue extends Deferred {
  declare readonly token: string;
}

export function secretPathsIn(value: Tree, path: KeyPath = []): KeyPath[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => secretPathsIn(item, [...path, index]));
  if (isMap(value)) return Object.entries(value).flatMap(([key, item]) => secretPathsIn(item, [...path, key]));
  return value instanceof SecretValue ? [path] : [];
}

/** The paths of the values that go apart from the others. A list replaces the one below it, so it goes whole. */
export function wholeSecretPaths(values: TreeMap): string[][] {
  const upToList = (path: KeyPath): string[] =>
    path.slice(
      0,
      [...path, 0].findIndex((step) => typeof step === 'number'),
    ) as string[];
  return distinctBy(secretPathsIn(values).map(upToList), formatPath);
}

export function withoutSecrets(values: TreeMap): TreeMap {
  return wholeSecretPaths(values).reduce(omit, values);
}

function omit(map: TreeMap, [key = '', ...rest]: readonly string[]): TreeMap {
  const copy = { ...map };
  if (rest.length === 0) Reflect.deleteProperty(copy, key);
  else setKey(copy, key, omit(map[key] as TreeMap, rest));
  return copy;
}
