// Guesses which key of a chart's values names an existing Secret, in place of one that the chart generates.
import { formatPath, isMap, textAt, type Json, type JsonMap } from '../values/json';
import type { RenderedObject } from './rendering';

const KEY = /existing.*secret(name)?$/i;

/**
 * Of several such keys, it takes the one whose path has the fewest words that the Secret lacks.
 * @param values The values with all of the chart's defaults.
 */
export function existingSecretKey(
  values: JsonMap,
  { object, source, unstable = [] }: RenderedObject,
): string | undefined {
  const subcharts = Array.from(source.matchAll(/\/charts\/([^/]+)/g), ([, name]) => name);
  const known = new Set([...wordsOf([textAt(object, 'metadata', 'name'), source, unstable].join()), 'auth', 'tls']);
  const rated = pathsIn(values, [])
    .filter((path) => subcharts.every((name, index) => path[index] === name))
    .map((path) => {
      const words = wordsOf(path.join()).filter((word) => !/^(use|existing|secret|name)$/.test(word));
      return { path, foreign: words.filter((word) => !known.has(word)).length, size: words.length };
    })
    .sort((a, b) => a.foreign - b.foreign || b.size - a.size);
  return rated[0] && rated[0].foreign <= 1 ? formatPath(rated[0].path) : undefined;
}

function wordsOf(text: string): string[] {
  return (text.match(/[A-Z]?[a-z\d]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
}

function pathsIn(value: Json, path: readonly string[]): string[][] {
  return Object.entries(isMap(value) ? value : {}).flatMap(([key, child]) =>
    KEY.test(key) && typeof child !== 'boolean' ? [[...path, key]] : pathsIn(child, [...path, key]),
  );
}
