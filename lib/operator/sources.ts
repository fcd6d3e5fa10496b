import { describeRef } from '../conditions/objects';
import { pathProblem } from '../conditions/paths';
import type { ClusterState, ObjectRef } from '../conditions/types';
import { getKey, isMap, setKey, type Json, type JsonMap } from '../values/json';
import type { ValuesSource } from './types';

export class SourceError extends Error {
  constructor(
    { name, sourceRef }: ValuesSource,
    { jsonPath, as }: ValuesSource['extract'][number],
    /** A clause, such as "the field is not set". */
    readonly reason: string,
    /** Such as `.data.domain of ConfigMap "default/site"`. */
    readonly field = `${jsonPath} of ${describeRef(sourceRef)}`,
  ) {
    super(`Source "${name}" cannot take ${field} as "${as}": ${reason}.`);
  }
}

/** Builds what templates see as `.Values`. A `SourceError` never holds a value that was read. */
export function extractSources(sources: readonly ValuesSource[], state: ClusterState): JsonMap {
  let values: JsonMap = {};
  for (const source of sources) {
    for (const rule of source.extract) {
      const { jsonPath, as, decode } = rule;
      try {
        const value = field(source.sourceRef, jsonPath, state);
        values = withValue(values, as.split('.'), decode ? fromBase64(value) : value);
      } catch (cause) {
        throw new SourceError(source, rule, (cause as Error).message.replace(/\.$/, ''));
      }
    }
  }
  return values;
}

function field(ref: ObjectRef, path: string, state: ClusterState): Json {
  if (!path.startsWith('.')) throw new Error(pathProblem(path, 'source'));
  const reading = state.read(ref, path);
  if (reading.is === 'found') return reading.value;
  throw new Error(reading.is === 'no object' ? 'the object does not exist' : 'the field is not set');
}

/** Decodes as strictly as Go does: only the standard alphabet, padding and line breaks are allowed. */
function fromBase64(value: Json): string {
  if (typeof value !== 'string') throw new Error('only text can be decoded from base64');
  const text = value.replace(/[\r\n]/g, '');
  if (text.length % 4 !== 0 || !/^[A-Za-z\d+/]*={0,2}$/.test(text)) throw new Error('the field is not valid base64');
  return Buffer.from(text, 'base64').toString();
}

/** Copies each map on the path, because it may be part of the cluster's state. */
function withValue(map: JsonMap, [key = '', ...rest]: readonly string[], value: Json): JsonMap {
  const copy = { ...map };
  const existing = getKey(map, key);
  if (rest.length === 0) setKey(copy, key, value);
  else if (existing === undefined || isMap(existing)) setKey(copy, key, withValue(existing ?? {}, rest, value));
  else throw new Error(`"${key}" already holds a value that is not a map`);
  return copy;
}
