// What `keelson lock` writes is committed, and a private chart may hold a real password as a default.
import { mapValues } from '../values/collections';
import { isMap, type Json } from '../values/json';
import { isGeneratedSecret, namesASecret } from '../values/secret-heuristics';
import { UNKNOWN } from '../values/unknown';
import { holdsCredentials } from '../values/url-credentials';

export function mayBeSecret(value: string | number, key: string): boolean {
  const text = String(value);
  if (text === '') return false;
  const isKey = text.includes('PRIVATE KEY-----');
  return isKey || namesASecret(key) || /secret$/i.test(key) || isGeneratedSecret(text) || holdsCredentials(text, key);
}

/** Puts a stand-in, which fits any schema, in place of each text that may be a secret. */
export function withoutSecrets<T extends Json>(value: T, key = ''): T {
  if (Array.isArray(value)) return value.map((item) => withoutSecrets(item, key)) as T;
  if (isMap(value)) return mapValues<Json, Json>(value, withoutSecrets) as T;
  return typeof value === 'string' && mayBeSecret(value, key) ? (UNKNOWN as T) : value;
}
