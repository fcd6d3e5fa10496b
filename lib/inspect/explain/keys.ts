// Parses and compares the keys that users ask about, such as `image.tag`.
import { unlessThrows } from '../../values/catch-error';
import { formatPath, isMap, valueAt, type JsonMap, type KeyPath } from '../../values/json';
import { nearest } from '../../values/suggest';

const STEP = /(?:^|(?<!^)\.)([^.[\]]+)|\.?\[(?:(\d+)|("(?:[^"\\]|\\.)*")|'([^']*)')\]/gy;

/** The reverse of `formatPath`. Returns `undefined` if the text is not a path. */
export function parseKey(text: string): KeyPath | undefined {
  const steps = [...text.matchAll(STEP)];
  if (steps.map(([whole]) => whole).join('') !== text) return undefined;
  const unquote = (quoted: string): string => JSON.parse(quoted) as string;
  return unlessThrows(() =>
    steps.map(([, name, index, quoted, single]) => name ?? single ?? (quoted ? unquote(quoted) : Number(index))),
  );
}

/** Whether one path is the other, or lies below it. */
export function overlap(a: KeyPath, b: KeyPath): boolean {
  return a.every((step, index) => index >= b.length || String(step) === String(b[index]));
}

/** A sentence that suggests a key which exists in the values. */
export function suggestKey(values: JsonMap, path: KeyPath): string {
  const corrected: (string | number)[] = [];
  for (const [index, step] of path.entries()) {
    const holder = valueAt(values, corrected);
    const keys = isMap(holder) ? Object.keys(holder) : [];
    const dotted = path.slice(index).join('.');
    if (keys.includes(dotted)) return `Did you mean ${formatPath([...corrected, dotted])}?`;
    const next = valueAt(holder, [step]) === undefined ? nearest(String(step), keys) : step;
    if (next === undefined) {
      const choices = keys.length > 0 ? keys.map((key) => formatPath([...corrected, key])) : [formatPath(corrected)];
      return corrected.length + keys.length === 0 ? 'It has no values.' : `Use one of: ${choices.join(', ')}.`;
    }
    corrected.push(next);
  }
  return `Did you mean ${formatPath(corrected)}?`;
}
