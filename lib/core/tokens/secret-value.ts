import { isMap, type KeyPath, type Tree } from '../../values/json';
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
