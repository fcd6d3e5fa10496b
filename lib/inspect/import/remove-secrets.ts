// Removes the secrets that no construct can represent from an object, before they can reach the code or a note.
import { holdsLiteral } from '../../core/validation/literal-secrets';
import { leakingMetadata } from '../../kubernetes/last-applied-copies';
import { DATA_FIELDS, dataFields, isEmbeddedSecret, isMeantAsSecret } from '../../kubernetes/secret-fields';
import { asDecrypted, holdsPlainValue, isEncrypted } from '../../kubernetes/sops';
import { mapValues } from '../../values/collections';
import {
  formatPath,
  getPath,
  isMap,
  lastKey,
  valueAt,
  without,
  type Json,
  type JsonMap,
  type KeyPath,
} from '../../values/json';
import { hasExampleUrls, withoutCredentials } from '../../values/url-credentials';

/**
 * Each of the `losses` says what was removed, and continues a sentence that starts with the object's name.
 * @param keepsValues Whether a Secret in an Application's values stays.
 */
export function scrub(given: JsonMap, keepsValues = false): { object: JsonMap; losses: string[] } {
  const losses: string[] = [];
  const remove = (map: JsonMap, at: KeyPath, paths: readonly (readonly string[])[]): JsonMap => {
    for (const path of paths) {
      losses.push(`loses \`${formatPath([...at, ...path])}\`, since a Secret's data must not enter the code.`);
    }
    return paths.reduce(removeAt, map);
  };
  const decrypted = asDecrypted(given) as JsonMap;
  const visit = (value: Json, at: KeyPath): Json => {
    if (typeof value === 'string') {
      const text = hasExampleUrls(given) ? value : withoutCredentials(value, lastKey(at));
      if (text !== value) {
        losses.push(
          `loses the credentials of a URL in \`${formatPath(at)}\`, which must not enter the code. Supply them from a Secret before you deploy.`,
        );
      }
      return text;
    }
    if (Array.isArray(value)) return value.map((item, index) => visit(item, [...at, index]));
    if (!isMap(value)) return value;
    const map: JsonMap = value;
    const isSpared = keepsValues && given.kind === 'Application' && at.includes('valuesObject');
    const literal =
      at.length > 0 && !isSpared && isEmbeddedSecret(value)
        ? dataFields(map).filter((path) => holdsLiteral(valueAt(decrypted, [...at, ...path])))
        : [];
    const kept = literal.length > 0 ? remove(map, at, [...literal, ...leakingMetadata(map)]) : map;
    // The data of a Secret needs no cleaning, because it is never written to the code.
    const skips = (key: string): boolean => at.length === 0 && isMeantAsSecret(map) && DATA_FIELDS.includes(key);
    return mapValues(kept, (item, key) => (skips(key) ? item : visit(item, [...at, key])));
  };
  // SOPS can encrypt the kind of a Secret too.
  const isSafe = isEncrypted(given) && !holdsPlainValue(decrypted.stringData);
  const misplaced = !isMeantAsSecret(given) && 'stringData' in given && !isSafe ? [['stringData']] : [];
  const object = visit(remove(given, [], [...misplaced, ...leakingMetadata(decrypted)]), []) as JsonMap;
  return { object, losses };
}

function removeAt(map: JsonMap, [key = '', ...rest]: readonly string[]): JsonMap {
  const inner = getPath(map, key);
  return rest.length > 0 && isMap(inner) ? { ...map, [key]: removeAt(inner, rest) } : without(map, key);
}
