import { isMap } from '../../values/json';
import { share } from '../../values/shared-trees';
import { capture, type Captured } from './capture';
import type { Report } from './findings';

interface Copy {
  readonly captured: Captured;
  /** The map's keys and leaves. They are listed only when the same map is given a second time. */
  outline?: readonly unknown[];
}

const TAKES_SECRETS = { takesSecrets: true };

const COPIES = new WeakMap<object, Copy>();

/**
 * Copies a map that many addons may be given, such as a fleet's base layer. As long as the map is unchanged, all of
 * those addons share one copy.
 */
export function captureShared(map: object, label: string, report: Report): Captured {
  const earlier = COPIES.get(map);
  if (!earlier) return captureAnew(map, label, report);
  earlier.outline ??= outlineOf(share(earlier.captured.tree), []);
  return matchOutline(map, earlier.outline, 0) > 0 ? earlier.captured : captureAnew(map, label, report);
}

function captureAnew(map: object, label: string, report: Report): Captured {
  const captured = capture(map, label, report, TAKES_SECRETS);
  if (captured.isPlain) COPIES.set(map, { captured });
  return captured;
}

const [START, END] = [Symbol('start'), Symbol('end')];

/** Returns the length of a list. For any other object, returns whether it is a map. */
function sizeOf(collection: object): number | boolean {
  return Array.isArray(collection) ? collection.length : isMap(collection);
}

/** Flattens a tree's keys and leaves into one list. Comparing with that list is faster than with the tree. */
function outlineOf(collection: object, outline: unknown[]): unknown[] {
  outline.push(START, sizeOf(collection));
  for (const key in collection) {
    const item = (collection as Record<string, unknown>)[key];
    outline.push(key);
    if (typeof item === 'object' && item !== null) outlineOf(item, outline);
    else outline.push(item);
  }
  outline.push(END);
  return outline;
}

/** Compares a collection with the outline from `start` on. Returns the index after it, or 0 if they differ. */
function matchOutline(collection: object, outline: readonly unknown[], start: number): number {
  if (outline[start] !== START || outline[start + 1] !== sizeOf(collection)) return 0;
  let at = start + 2;
  for (const key in collection) {
    const item = (collection as Record<string, unknown>)[key];
    if (item === undefined) continue;
    if (outline[at++] !== key) return 0;
    if (typeof item === 'object' && item !== null) at = matchOutline(item, outline, at);
    else if (outline[at++] !== item) return 0;
    if (at === 0) return 0;
  }
  return outline[at] === END ? at + 1 : 0;
}
