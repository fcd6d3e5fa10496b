// Reads a row of the generated tables. A row is a list of words, each of the form `name:type` or `name:type@30-32`.
// The range gives the minor versions that have the entry, and an end that is left out is open. A type is one of:
//
//   text flag int32 int64 number quantity intOrText time base64 any    a scalar, or any JSON
//   (Always|Never)                                                     text with these values, where _ is a space
//   [type] {type}                                                      a list, and a map with any keys
//   apps.DeploymentSpec                                                a row of the table of types
//   ~apiextensions.JSONSchemaProps                                     any JSON, of which a map is read as this type
import type { Versions } from './versions';

export interface Entry extends Versions {
  readonly name: string;
  readonly type: string;
}

const WORD = /([^\s:]+):([^\s@]+)(?:@(\d*)-(\d*))?/g;

export function entriesOf(row: string): Entry[] {
  return Array.from(row.matchAll(WORD), ([, name = '', type = '', first, last]) => ({
    name,
    type,
    first: first ? Number(first) : 0,
    last: last ? Number(last) : Infinity,
  }));
}
