import type { Matcher, RE2JS } from 're2js';
import { unlessThrows } from '../../catch-error';
import { remember } from '../../collections';
import { getKey } from '../../json';
import { lazy } from '../../lazy';
import { fromBytes, toBytes } from '../bytes';
import { fail } from '../errors';
import { checkClock, joinText, spend } from '../limits';
import { List, func, stringList, type Funcs } from '../model';

const CACHED_PATTERNS = 200;
const engine = lazy(() => (require('re2js') as typeof import('re2js')).RE2JS);
const compiled = new Map<string, RE2JS | undefined>();

function tryCompile(pattern: string): RE2JS | undefined {
  if (compiled.has(pattern)) return compiled.get(pattern);
  // A counted repeat can make each character into a thousand instructions.
  spend(pattern.length * (/\{\d/.test(pattern) ? 1000 : 50));
  if (compiled.size >= CACHED_PATTERNS) compiled.clear();
  const RE2 = engine();
  return remember(compiled, pattern, () => unlessThrows(() => RE2.compile(fromBytes(pattern))));
}

function compile(pattern: string): RE2JS {
  return tryCompile(pattern) ?? fail('the pattern is not a valid RE2 regular expression');
}

/** Finds matches as Go does, which skips an empty match directly after another match. */
function* matches(pattern: string, text: string, limit = -1): Generator<Matcher> {
  const regex = compile(pattern);
  spend(5 + (text.length * regex.programSize()) / 16);
  const matcher = regex.matcher(text);
  for (let position = 0, previous = -1; limit !== 0 && position <= text.length && matcher.find(position);) {
    spend(5);
    if (text.length > 1000) checkClock();
    const end = matcher.end();
    if (end !== previous) {
      limit--;
      yield matcher;
    }
    previous = end;
    position = end > matcher.start() ? end : end + ((text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1);
  }
}

function findAll(pattern: string, bytes: string, limit: number): string[] {
  return Array.from(matches(pattern, fromBytes(bytes), limit), (match) => toBytes(match.group() ?? ''));
}

function replaceAll(pattern: string, bytes: string, replace: (match: Matcher) => string): string {
  const text = fromBytes(bytes);
  let position = 0;
  const replaced = joinText(matches(pattern, text), '', (match) => {
    const before = text.slice(position, match.start());
    position = match.end();
    return before + replace(match);
  });
  return toBytes(replaced + text.slice(position));
}

/** Fills in `$1` and `${name}`. The longest possible name is used, so `$1x` is the group "1x". */
function expand(parts: readonly string[], match: Matcher): string {
  return joinText(parts.entries(), '', ([index, part]) => {
    if (index % 2 === 0 || part === '$') return part;
    const name = part.replace(/[{}]/g, '');
    const group = /^(0|[1-9]\d*)$/.test(name) ? Number(name) : getKey(match.pattern().namedGroups(), name);
    return group !== undefined && group <= match.groupCount() ? (match.group(group) ?? '') : '';
  });
}

function split(pattern: string, bytes: string, limit: number): List {
  const text = fromBytes(bytes);
  const parts: string[] = [];
  let [start, end] = [0, 0];
  for (const match of matches(pattern, text, limit)) {
    if (parts.length === limit - 1) break;
    end = match.start();
    if (match.end() > 0) parts.push(text.slice(start, end));
    start = match.end();
  }
  if (limit === 0) return new List([], '[]string', true);
  if (pattern && !text) return stringList(['']);
  if (end !== text.length) parts.push(text.slice(start));
  return stringList(parts.map(toBytes));
}

export const REGEXES: Funcs = {
  regexMatch: func('ss', (pattern, text) => tryCompile(pattern) !== undefined && findAll(pattern, text, 1).length > 0),
  mustRegexMatch: func('ss', (pattern, text) => findAll(pattern, text, 1).length > 0),
  regexFind: func('ss', (pattern, text) => findAll(pattern, text, 1)[0] ?? ''),
  regexFindAll: func('ssi', (pattern, text, limit) => {
    const found = findAll(pattern, text, limit);
    return new List(found, '[]string', found.length === 0);
  }),
  regexReplaceAll: func('sss', (pattern, text, replacement) => {
    const parts = fromBytes(replacement).split(/\$(\$|[\p{L}\p{Nd}_]+|\{[\p{L}\p{Nd}_]+\})/u);
    return replaceAll(pattern, text, (match) => expand(parts, match));
  }),
  regexReplaceAllLiteral: func('sss', (pattern, text, replacement) =>
    replaceAll(pattern, text, () => fromBytes(replacement)),
  ),
  regexSplit: func('ssi', split),
  regexQuoteMeta: func('s', (text) => text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&')),
};
