// Finds references that were probably meant for something in the model, and that miss it.
import { getPath, isMap } from '../../values/json';
import { quoteText } from '../../values/quoting';
import { suggest } from '../../values/suggest';
import { DATA_KEY, fits } from '../names';
import type { Catalog, Scope } from './catalog';
import type { Mention } from './mentions';
import { bareKind, type Link, type Member, type Slip } from './types';

/** @param all The mentions of the same object. */
export function nameSlip<Owner>(
  from: Member<Owner>,
  { kinds, name, path }: Mention,
  all: readonly Mention[],
  catalog: Catalog<Owner>,
  scope: Scope,
): Slip<Owner> | undefined {
  const problem = `names the ${bareKind(scope.kind)} "${name}", which is not defined here`;
  const slip = (fix: string): Slip<Owner> => ({ from, path, problem, fix });
  const otherKind = kinds.find((kind) => catalog.find({ ...scope, kind }, name));
  if (otherKind)
    return slip(`Did you mean the ${bareKind(otherKind)} of that name? Then set \`kind: ${bareKind(otherKind)}\`.`);
  // An object that uses both names tells them apart.
  const isUnused = (other: string): boolean => !all.some((mention) => mention.name === other);
  const made = catalog.madeBy(scope, name);
  if (made && isUnused(made.name)) return slip(`Did you mean "${made.name}", which the ${made.maker} "${name}" makes?`);
  const meant = catalog.similar(scope, name).find(isUnused);
  return meant ? slip(`Did you mean "${meant}"?`) : undefined;
}

/** Checks the `key` that stands beside the name of a Secret or a ConfigMap. */
export function keySlip<Owner>({ from, to, path, kind, name }: Link<Owner>, key: string): Slip<Owner> | undefined {
  const maps = to.map(dataOf);
  // An object without keys is filled in by a controller.
  if (maps.some((own) => own.length === 0 || own.some((map) => Object.hasOwn(map, key)))) return undefined;
  const known = maps.flat().flatMap((map) => Object.keys(map).filter((each) => fits(each, DATA_KEY)));
  if (known.length === 0) return undefined;
  const problem = `is ${quoteText(key)}, and the ${kind} "${name}" has no such key`;
  return { from, path: [...path.slice(0, -1), 'key'], problem, fix: suggest(key, [...new Set(known)]) };
}

function dataOf({ object, data }: Member<unknown>): readonly object[] {
  if (data || object.apiVersion !== 'v1') return data ? [data] : [];
  const maps = ['data', 'stringData', 'binaryData'].flatMap((field) => getPath(object, field) ?? []);
  return maps.every(isMap) ? maps : [];
}
