import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isMap, type JsonMap } from '../../lib/values/json';
import { parseDocuments } from '../../lib/values/yaml/reader';

/** Valid objects of the common built-in kinds. */
export const VALID_OBJECTS = join(__dirname, '../e2e/fixtures/objects');

/** The objects in the YAML files of a folder, as kubectl reads them. */
export function manifestsIn(folder: string): JsonMap[] {
  return readdirSync(folder)
    .filter((file) => /\.ya?ml$/.test(file))
    .flatMap((file) => parseDocuments(readFileSync(join(folder, file), 'utf8')))
    .map(({ value }) => value)
    .filter((object) => isMap(object));
}
