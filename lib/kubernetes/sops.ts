// Objects that SOPS has encrypted. They are committed as they are, and decrypted on their way to the cluster.
import { mapValues } from '../values/collections';
import { isMap, Placeholder, type Tree, type TreeMap } from '../values/json';

const CIPHERTEXT = /^ENC\[AES256_GCM,data:.+,iv:.+,tag:.+,type:\w+\]$/;

class Decrypted extends Placeholder {
  readonly mayBeMap = false;
}

export function isCiphertext(value: unknown): boolean {
  return typeof value === 'string' && CIPHERTEXT.test(value);
}

/** Without its `sops` field, which holds the data key, nothing can decrypt an object. */
export function isEncrypted(object: object): boolean {
  return 'sops' in object && isMap(object.sops);
}

/** Whether the kind is one such as SopsSecret, which reaches the cluster encrypted, for its controller to decrypt. */
export function staysEncrypted({ kind }: { readonly kind?: unknown }): boolean {
  return typeof kind === 'string' && kind.includes('Sops');
}

/** What the API server gets, with a placeholder for each encrypted value. Any other object is returned as it is. */
export function asDecrypted(object: TreeMap): TreeMap {
  if (!isEncrypted(object)) return object;
  const { sops, ...content } = object;
  const decrypted = withPlaceholders(content) as TreeMap;
  return staysEncrypted(object) ? { ...decrypted, sops: sops as Tree } : decrypted;
}

/** Whether a part of what `asDecrypted` returns has a value that was not encrypted. SOPS leaves empty ones alone. */
export function holdsPlainValue(value: unknown): boolean {
  if (isMap(value) || Array.isArray(value)) return Object.values(value).some(holdsPlainValue);
  return (value ?? '') !== '' && !(value instanceof Placeholder);
}

function withPlaceholders(value: Tree): Tree {
  if (Array.isArray(value)) return value.map(withPlaceholders);
  if (isMap(value)) return mapValues(value, withPlaceholders);
  return isCiphertext(value) ? new Decrypted() : value;
}
