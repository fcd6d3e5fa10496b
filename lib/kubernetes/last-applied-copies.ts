// Tools keep a copy of an object in its annotations: kubectl and kapp as JSON, Rancher with gzip, Banzai Cloud's
// operators with zip. A copy is recognized by its content, so this also works for other tools.
import { unlessThrows } from '../values/catch-error';
import { getPath, isMap } from '../values/json';
import { lazy } from '../values/lazy';
import { isReference, namesASecret } from '../values/secret-heuristics';
import { dataFields, isMeantAsSecret, type Fields } from './secret-fields';

const zlib = lazy(() => require('node:zlib') as typeof import('node:zlib'));

/** A pattern for a key in JSON, in JSON inside a JSON string, or in YAML. */
const key = (name: string): string => String.raw`(?:^|[\s{,"'])${name}\\*["']?\s*:\s*`;
const KIND = new RegExp(`${key('kind')}\\\\*["']?(\\w+)`, 'g');
const METADATA = new RegExp(key('metadata'));
/** Data that is not empty, in JSON or in YAML. */
const DATA = /"(?:string_?)?data\\*"\s*:\s*(?!\s|\{\s*\}|null)|^ *(?:string_?)?data:(?: *\n +\S| *\{(?!\s*\}))/im;
/** Keys of a Secret whose values are not secret, and often appear in its labels and annotations too. */
const NOT_SECRET_KEYS =
  /(^|[-_.])(user(name)?|name(space)?|host(name)?|server|port|db(name)?|database|type|project|provider|region|bucket|ur[il]|e?mail|id)$/i;
const MIN_SECRET = 6;
const ZIP_HEADER = 30;

/** Returns the text, followed by its decoded and decompressed content if it is base64. */
function withDecoded(text: string): string[] {
  if (!/^[\w+/=\r\n-]{16,}$/.test(text)) return [text];
  const bytes = Buffer.from(text, 'base64');
  // Decompressing fails for bytes that only happen to start like an archive.
  return [text, (unlessThrows(() => decompress(bytes)) ?? bytes).toString()];
}

function decompress(bytes: Buffer): Buffer {
  const limit = { maxOutputLength: 2 ** 24 };
  const start = bytes.toString('hex', 0, 4);
  if (start.startsWith('1f8b')) return zlib().gunzipSync(bytes, limit);
  if (start.startsWith('78')) return zlib().inflateSync(bytes, limit);
  if (start !== '504b0304' || bytes.readUInt16LE(8) === 0) return bytes;
  return zlib().inflateRawSync(bytes.subarray(ZIP_HEADER + bytes.readUInt16LE(26) + bytes.readUInt16LE(28)), limit);
}

function kindsIn(text: string): (string | undefined)[] {
  return Array.from(text.matchAll(KIND), ([, kind]) => kind);
}

/** Whether an annotation is a copy of the object that has it. */
export function isCopyOf(object: Fields, annotation: unknown): boolean {
  if (typeof annotation !== 'string') return false;
  const name = String(getPath(object, 'metadata', 'name'));
  const [, decoded = ''] = withDecoded(annotation);
  const namesIt = (text: string): boolean => METADATA.test(text) && text.includes(name);
  // Go omits the kind of a typed object. An encoded copy does not need one, because only tools encode annotations.
  return namesIt(decoded) || (namesIt(annotation) && kindsIn(annotation).includes(String(object.kind)));
}

/** The paths of the labels and annotations that reveal a Secret's data. The object can be of any kind. */
export function leakingMetadata(object: Fields, otherVersion: Fields = {}): ['metadata', string, string][] {
  const isSecret = isMeantAsSecret(object) || 'stringData' in object;
  const values = isSecret ? [object, otherVersion].flatMap(secretTexts) : [];
  const leaks = (name: string, value: unknown): boolean => {
    // A Secret's data ends up under its metadata if it is indented too far.
    if (isSecret && (isMap(value) || Array.isArray(value))) return true;
    if (typeof value !== 'string' && typeof value !== 'number') return false;
    const given = String(value);
    if (isSecret && namesASecret(name) && given.length >= MIN_SECRET && !name.includes('/') && !isReference(given))
      return true;
    return withDecoded(given).some(
      (text) =>
        (DATA.test(text) && (isSecret || kindsIn(text).includes('Secret'))) ||
        values.some((each) => text.includes(each)),
    );
  };
  return (isSecret ? ['labels', 'annotations'] : ['annotations']).flatMap((field) => {
    const entries = getPath(object, 'metadata', field);
    const names = isMap(entries) ? Object.keys(entries).filter((name) => leaks(name, entries[name])) : [];
    return names.map((name): ['metadata', string, string] => ['metadata', field, name]);
  });
}

/** Each of a Secret's values, in the forms in which another tool may have written it down. */
function secretTexts(secret: Fields): string[] {
  const leaves = (value: unknown, name: string): string[] => {
    if (isMap(value) || Array.isArray(value))
      return Object.entries(value).flatMap(([inner, item]) => leaves(item, inner));
    if (typeof value !== 'string' && typeof value !== 'number') return [];
    return NOT_SECRET_KEYS.test(name) && !String(value).includes('@') ? [] : [String(value)];
  };
  const toBase64 = (text: string): string => Buffer.from(text).toString('base64').replace(/=+$/, '');
  const identity = ['name', 'namespace'].map((field) => getPath(secret, 'metadata', field));
  return dataFields(secret)
    .flatMap((path) => leaves(getPath(secret, ...path), path.at(-1) ?? ''))
    .flatMap((text) => [text, Buffer.from(text, 'base64').toString()])
    .filter((text) => text.trim().length >= MIN_SECRET)
    .flatMap((text) => [text.trim(), JSON.stringify(text).slice(1, -1), toBase64(text)])
    .filter((text) => !identity.includes(text));
}
