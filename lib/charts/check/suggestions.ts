// Guesses which key was meant by one that a chart does not know.
import { getKey, type KeyPath } from '../../values/json';
import { editDistance, nearest } from '../../values/suggest';
import type { ValueShape } from '../facts';

const MOVE_DEPTH = 2;
/** Maps that are types of Kubernetes, in which a plural is never another key. */
const KUBERNETES_MAP = /(resources|securityContext|capabilities|probe|strategy)$/i;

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
export function slipOf(shape: ValueShape, parent: KeyPath, key: string): string | undefined {
  const isKubernetes = KUBERNETES_MAP.test(String(parent.at(-1)));
  return Object.keys(shape.keys ?? {}).find((name) => {
    const [a, b] = [bare(name), bare(key)];
    if (a === b) return true;
    const [shorter, longer] = a.length < b.length ? [a, b] : [b, a];
    if (longer.length - shorter.length > 1 || longer.length < 3 || editDistance(a, b) > 1) return false;
    // `web2` beside `web`, `hosts` beside `host` and `zone-b` beside `zone-a` are other keys.
    if (a.replace(/\d/g, '') === b.replace(/\d/g, '') || /\d/.test(a) !== /\d/.test(b)) return false;
    if (stem(name) === stem(key) || (longer === `${shorter}s` && !isKubernetes)) return false;
    // Short words often differ in one letter, as `cpu` and `gpu` do, but seldom in the order or doubling of letters.
    return a.length > 4 || letters(a) === letters(b) || (isKubernetes && a.length !== b.length);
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
