import { isMap } from '../values/json';
import type { JsonMap } from '../values/json';
import { decodeText } from '../values/text';
import { parseDocuments, YamlError } from '../values/yaml/reader';
import { objectsIn } from './helm-output';

/** The objects in one file of a plain folder. As Argo CD does, it passes over other tools' files. Throws with a line. */
export function manifestsIn(name: string, read: () => Buffer): JsonMap[] {
  if (!/\.(ya?ml|json)$/.test(name)) return [];
  const text = decodeText(read());
  if (!/\b(apiVersion|kind)["']?\s*:/.test(text)) return [];
  return parseDocuments(text).flatMap(({ value, line }) => {
    if (!isMap(value) || !('metadata' in value || 'items' in value)) return [];
    try {
      return objectsIn(value);
    } catch (error) {
      throw error instanceof YamlError ? new YamlError(error.message, line) : error;
    }
  });
}
