// The differences between two renderings that tell a reviewer nothing.
import { posix } from 'node:path';
import type { RenderedObject } from '../../../charts/rendering';
import { isSecret } from '../../../conditions/objects';
import { mapAt, textAt, valueAt, type Json, type JsonMap, type KeyPath } from '../../../values/json';
import type { Change } from '../types';

export const UNSTABLE = '(differs at every rendering)';
const VERSION_LABEL = /[lL]abels(\["(helm\.sh\/chart|app\.kubernetes\.io\/version)"\]|\.chart)$/;
/** Here a label chooses other objects, or cannot be changed. */
const LABELS_THAT_MATTER = /selector|matchLabels|volumeClaimTemplates/i;
const CHECKSUM = /annotations[.[].*(checksum|hash|sha256)/i;

export function isVersionLabel({ path, before, after }: Change): boolean {
  const isVersion = (value: Json | undefined): boolean =>
    value === undefined || !path.endsWith('.chart') || /\d\.\d/.test(textAt(value));
  return VERSION_LABEL.test(path) && !LABELS_THAT_MATTER.test(path) && isVersion(before) && isVersion(after);
}

export function isChecksum({ path, before, after }: Change): boolean {
  return CHECKSUM.test(path) && [before, after].every((value) => /^[\da-f]{8,}$/.test(textAt(value)));
}

export function hasUnstableName({ unstable = [] }: RenderedObject): boolean {
  return unstable.some((path) => path.join() === 'metadata,name');
}

/** The object, with the same text in each field that differs at every rendering. */
export function stabilized({ object, source, unstable = [], again }: RenderedObject): JsonMap {
  return unstable.reduce((result, path) => {
    if (path.length === 0) return result;
    if (path.join() === 'metadata,name')
      return replaced(result, path, `(named anew in ${posix.basename(source)})`) as JsonMap;
    const isEncoded = isSecret(object) && path[0] === 'data';
    const [own = [], other = []] = [object, again].map((each) => {
      const text = textAt(valueAt(each, path));
      return (isEncoded ? Buffer.from(text, 'base64').toString() : text).split('\n');
    });
    // A file with one generated line can have a real change in another. Two certificates share lines only by chance.
    const byLine = own.length > 1 && own.length === other.length && !own.some((line) => line.includes('-----BEGIN'));
    const text = byLine ? own.map((line, at) => (line === other[at] ? line : UNSTABLE)).join('\n') : UNSTABLE;
    return replaced(result, path, text) as JsonMap;
  }, object);
}

function replaced(root: Json | undefined, [step, ...rest]: KeyPath, text: string): Json {
  if (step === undefined) return text;
  const value = replaced(valueAt(root, [step]), rest, text);
  return Array.isArray(root) ? root.with(Number(step), value) : { ...mapAt(root), [step]: value };
}
