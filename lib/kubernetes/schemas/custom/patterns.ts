// Matches text as Go's regular expressions do. JavaScript's engine is much faster, so it runs wherever it agrees.
import type { RE2JS } from 're2js';
import { unlessThrows } from '../../../values/catch-error';
import { remember } from '../../../values/collections';
import { lazy } from '../../../values/lazy';

const re2 = lazy(() => (require('re2js') as typeof import('re2js')).RE2JS);

/** Flags, named groups, POSIX classes, a "]" that opens a class, large counts, and escapes that the engines read differently. */
const DIFFERING_SYNTAX = /\(\?(?!:)|\[:|\[\^?\]|\{[\d,]*\d{4}|\\(?![dDwWsS]|x[\da-f]{2}|[!-/:-@[-`{-~])/;
/** The repeated group of a DNS name. Its dot leaves one way to match. */
const DNS_LABELS = String.raw`(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*`;
const SHORT_ASCII = /^[ -~]{0,256}$/;
/** A repeated group can make JavaScript's engine take exponential time, which is harmless up to this length. */
const TINY = 12;

interface Pattern {
  readonly native?: RegExp;
  readonly repeatsGroup: boolean;
  readonly go: () => RE2JS | undefined;
}

const patterns = new Map<string, Pattern>();

function compile(source: string): Pattern {
  return remember(patterns, source, () => ({
    native: DIFFERING_SYNTAX.test(source) ? undefined : unlessThrows(() => new RegExp(source)),
    repeatsGroup: /\)[*+{]/.test(source.replaceAll(DNS_LABELS, '')),
    go: lazy(() => unlessThrows(() => re2().compile(source))),
  }));
}

/** Whether the pattern matches a part of the text, or `undefined` if Go cannot compile it. */
export function matches(source: string, text: string): boolean | undefined {
  const { native, repeatsGroup, go } = compile(source);
  if (native && SHORT_ASCII.test(text) && (!repeatsGroup || text.length <= TINY)) return native.test(text);
  return go()?.matcher(text).find();
}

export function isPattern(source: string): boolean {
  return matches(source, '') !== undefined;
}

/** Every match, or `undefined` if Go cannot compile the pattern. */
export function findAll(source: string, text: string): string[] | undefined {
  const matcher = compile(source).go()?.matcher(text);
  if (!matcher) return undefined;
  const found: string[] = [];
  for (let end = -1; matcher.find(); end = matcher.end()) {
    // Go leaves out an empty match that follows another match.
    if (matcher.end() > end) found.push(matcher.group() ?? '');
  }
  return found;
}
