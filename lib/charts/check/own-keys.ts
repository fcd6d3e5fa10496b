// Keys that a release's values hold for their own use, and not for the chart.
import { textsIn, valueAt, type Json, type TreeMap } from '../../values/json';
import { lazy } from '../../values/lazy';
import type { ValuesProblem } from './shape-problems';

/** How people name a key that only holds YAML anchors. */
const HOLDER = /^(x-|[._])|anchor/i;

/** Whether other values read the key through `tpl`, or repeat what it holds, as aliases of a YAML anchor do. */
export function ownKeyTest(values: TreeMap): (problem: ValuesProblem) => boolean {
  const texts = lazy(() => textsIn(values));
  const words = lazy(() => {
    const templates = texts().filter((text) => text.includes('{{') && text.includes('.Values'));
    const actions = templates.flatMap((text) =>
      text
        .split('{{')
        .slice(1)
        .map((rest) => rest.split('}}')[0] ?? ''),
    );
    return new Set(actions.flatMap((action) => [...action.matchAll(/\.(\w+)|"([^"]*)"/g)].map(([, a, b]) => a ?? b)));
  });
  return ({ check, path, meant }) => {
    const key = String(path.at(-1));
    if (check !== 'unknown-value') return false;
    if (words().has(key)) return true;
    if (path.length > 1 || meant?.length === 1) return false;
    const held = textsIn(valueAt(values as Json, path)).filter(Boolean);
    const count = (all: readonly string[], text: string): number => all.filter((each) => each === text).length;
    const isRepeated = !meant && held.length > 0 && held.every((text) => count(texts(), text) > count(held, text));
    return isRepeated || HOLDER.test(key);
  };
}
