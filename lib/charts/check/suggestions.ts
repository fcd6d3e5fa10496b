// Guesses which key was meant by one that a chart does not know.
import { getKey, type KeyPath } from '../../values/json';
import { editDistance, nearest } from '../../values/suggest';
import type { ValueShape } from '../facts';

const MOVE_DEPTH = 2;
/** Real words that are one letter away from another common key. */
const WORDS = /^(gpu|[nt]pu|https?|grpcs?|m?tls|o?auth|.*IPs?)$/;

export function shapeAt(shape: ValueShape | undefined, path: KeyPath): ValueShape | undefined {
  return path.reduce((at, step) => (typeof step === 'number' ? at?.items : (known(at, step) ?? at?.others)), shape);
}

/** For a key that the chart does not read: a similar spelling, or the same name in another map. */
export function meantKey(root: ValueShape, parent: KeyPath, key: string): KeyPath | undefined {
  const shape = shapeAt(root, parent);
  const names = Object.keys(shape?.keys ?? {});
  const spelt = names.find((name) => bare(name) === bare(key)) ?? nearest(key, names);
  if (spelt !== undefined) return [...parent, spelt];
  // `--set` takes `image.tag`, but in a map that is one key.
  const steps = key.split('.');
  if (steps.length > 1 && steps.reduce(known, shape)) return [...parent, ...steps];
  const below = findBelow(shape, key, MOVE_DEPTH);
  if (below) return [...parent, ...below];
  return parent.length > 0 && !shape?.incomplete && known(shapeAt(root, parent.slice(0, -1)), key)
    ? [...parent.slice(0, -1), key]
    : undefined;
}

/** For a map that takes any key: a known key that differs so little that this one is hardly meant as another. */
export function slipOf({ keys = {}, fields, incomplete }: ValueShape, key: string): string | undefined {
  const b = bare(key);
  return Object.keys(keys).find((name) => {
    const a = bare(name);
    if (a === b) return true;
    const [shorter, longer] = a.length < b.length ? [a, b] : [b, a];
    if (longer.length - shorter.length > 1 || longer.length < 3 || WORDS.test(key) || editDistance(a, b) > 1)
      return false;
    // `web2` beside `web` and `zone-b` beside `zone-a` are other keys.
    if (a.replace(/\d/g, '') === b.replace(/\d/g, '') || /\d/.test(a) !== /\d/.test(b)) return false;
    if (stem(name) === stem(key)) return false;
    if (fields) return true;
    if (longer === `${shorter}s`) return incomplete === true;
    // Short words often differ in one letter, as `mode` and `node` do, but seldom in the order or doubling of letters.
    return a.length > 4 || letters(a) === letters(b);
  });
}

function known(shape: ValueShape | undefined, key: string): ValueShape | undefined {
  return shape?.keys && getKey(shape.keys, key);
}

function findBelow(shape: ValueShape | undefined, key: string, depth: number): string[] | undefined {
  if (depth === 0) return undefined;
  const found = Object.entries(shape?.keys ?? {}).flatMap(([name, inner]) => {
    const rest = known(inner, key) ? [key] : findBelow(inner, key, depth - 1);
    return rest ? [[name, ...rest]] : [];
  });
  // If the name occurs in several places, as `enabled` does, there is no way to tell which one was meant.
  const [best, second] = found.sort((a, b) => a.length - b.length);
  return best?.length === second?.length ? undefined : best;
}

function bare(key: string): string {
  return key.toLowerCase().replace(/[-_]/g, '');
}

/** The key without a last word of one letter. */
function stem(key: string): string {
  return key.replace(/([-_.][a-zA-Z]|(?<=[a-z])[A-Z])$/, '');
}

function letters(word: string): string {
  return [...new Set(word)].sort().join('');
}
