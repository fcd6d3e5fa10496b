import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { isMap, type JsonMap } from '../../lib/values/json';

/** Valid objects of the common built-in kinds. */
export const VALID_OBJECTS = join(__dirname, '../e2e/fixtures/objects');

/** The objects in the YAML files of a folder. */
export function manifestsIn(folder: string): JsonMap[] {
  return readdirSync(folder)
    .filter((file) => /\.ya?ml$/.test(file))
    .flatMap((file) => parseAllDocuments(readFileSync(join(folder, file), 'utf8'), { uniqueKeys: false }))
    .map((document) => document.toJS() as JsonMap)
    .filter((object) => isMap(object));
}
