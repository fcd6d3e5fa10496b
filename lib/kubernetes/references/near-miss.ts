// Finds the name that another is a slip for. Names that differ on purpose, such as db-1 and db-2, are no slips.
import { append } from '../../values/collections';

/** One between two digits parts two numbers, so it counts. */
const SEPARATOR = /(?<!\d)[-_.]|[-_.](?!\d)/g;

/** Returns a search among the names, which takes the same time however many there are. */
export function nearMisses(names: Iterable<string>): (name: string) => string[] {
  // Two names that are one slip apart become equal once at most one character is taken from each.
  const byShortening = new Map<string, string[]>();
  for (const name of names) for (const key of shortenings(name)) append(byShortening, key, name);
  return (name) => [
    ...new Set(shortenings(name).flatMap((key) => byShortening.get(key)?.filter((other) => isSlip(name, other)) ?? [])),
  ];
}

function shortenings(original: string): string[] {
  const name = original.toLowerCase();
  return [name, ...Array.from(name.matchAll(/\D/g), ({ index }) => name.slice(0, index) + name.slice(index + 1))];
}

function isSlip(written: string, meant: string): boolean {
  const [a, b] = [written.toLowerCase(), meant.toLowerCase()];
  if (a.replace(SEPARATOR, '') === b.replace(SEPARATOR, '')) return true;
  let [start, end] = [0, 0];
  while (a[start] === b[start]) start++;
  while (end < Math.min(a.length, b.length) - start && a.at(-1 - end) === b.at(-1 - end)) end++;
  const [left, right] = [a.slice(start, a.length - end), b.slice(start, b.length - end)];
  if (/\d/.test(left + right)) return false;
  if (left.length === 2 && left === [...right].reverse().join('')) return true;
  if (left.length > 1 || right.length > 1) return false;
  // In a short word, another letter makes another word: redis-a and redis-b, mysql and mssql, tls and mtls.
  const shortest = left.length === right.length ? 6 : /[a-z]/.test(a.charAt(start - 1)) ? 3 : 4;
  return Math.min(wordLengthAt(a, start), wordLengthAt(b, start)) >= shortest;
}

function wordLengthAt(name: string, index: number): number {
  const [before, after] = [/[a-z]*$/.exec(name.slice(0, index)), /^[a-z]*/.exec(name.slice(index))];
  return (before?.[0].length ?? 0) + (after?.[0].length ?? 0);
}
