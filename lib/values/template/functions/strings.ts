import { fromBytes, quote, runes, trimWhere } from '../bytes';
import { fail } from '../errors';
import { show } from '../format';
import { joinText, spend, spendText } from '../limits';
import { Dict, List, STRING_MAP, func, stringList, type Func, type Funcs, type Value } from '../model';

/** Go's `strings.SplitN`. */
function split(text: string, separator: string, limit = -1): string[] {
  const parts = separator === '' ? runes(text) : text.split(separator);
  spend(parts.length);
  if (limit === 0) return [];
  if (limit < 0 || parts.length <= limit) return parts;
  return [...parts.slice(0, limit - 1), parts.slice(limit - 1).join(separator)];
}

function numbered(parts: readonly string[]): Dict {
  return new Dict(new Map(parts.map((part, index) => [`_${index}`, part])), STRING_MAP);
}

function repeat(count: number, text: string): string {
  if (count < 0) fail('negative count');
  spendText(count * text.length);
  return text && text.repeat(count);
}

function replace(old: string, replacement: string, text: string): string {
  const parts = old === '' ? ['', ...split(text, ''), ''] : split(text, old);
  spendText((parts.length - 1) * replacement.length);
  return parts.join(replacement);
}

function indent(spaces: number, text: string): string {
  const padding = repeat(spaces, ' ');
  return padding + replace('\n', `\n${padding}`, text);
}

function substring(start: number, end: number, text: string): string {
  const [from, to] = start < 0 ? [0, end] : [start, end < 0 ? text.length : Math.min(end, text.length)];
  return from > to || to > text.length ? fail('slice bounds out of range') : text.slice(from, to);
}

function trim(text: string): string {
  return trimWhere(runes(text), (rune) => /\p{White_Space}/u.test(fromBytes(rune)));
}

function toStrings(value: Value): string[] {
  const items = value instanceof List ? value.items : [value];
  spend(items.length);
  return items.filter((item) => item !== null).map(show);
}

function spaced(wrap: (text: string) => string): Func {
  return func('a*', (values) => joinText(toStrings(new List(values)), ' ', wrap));
}

function trimAll(cutset: string, text: string): string {
  const cut = new Set(runes(cutset));
  return trimWhere(runes(text), (rune) => cut.has(rune));
}

export const STRINGS: Funcs = {
  hello: func('', () => 'Hello!'),
  trunc: func('is', (count, text) => (count < 0 ? text.slice(count) : text.slice(0, count))),
  substr: func('iis', substring),
  trim: func('s', trim),
  trimAll: func('ss', trimAll),
  trimPrefix: func('ss', (prefix, text) => (text.startsWith(prefix) ? text.slice(prefix.length) : text)),
  trimSuffix: func('ss', (suffix, text) => (text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text)),
  contains: func('ss', (part, text) => text.includes(part)),
  hasPrefix: func('ss', (prefix, text) => text.startsWith(prefix)),
  hasSuffix: func('ss', (suffix, text) => text.endsWith(suffix)),
  repeat: func('is', repeat),
  replace: func('sss', replace),
  indent: func('is', indent),
  nindent: func('is', (spaces, text) => `\n${indent(spaces, text)}`),
  quote: spaced((text) => quote(text)),
  squote: spaced((text) => `'${text}'`),
  cat: spaced((text) => text),
  plural: func('ssi', (one, many, count) => (count === 1 ? one : many)),
  split: func('ss', (separator, text) => numbered(split(text, separator))),
  splitn: func('sis', (separator, limit, text) => numbered(split(text, separator, limit))),
  splitList: func('ss', (separator, text) => stringList(split(text, separator))),
  join: func('sa', (separator, value) => joinText(toStrings(value), separator, (text) => text)),
  toString: func('a', show),
  toStrings: func('a', (value) => stringList(toStrings(value))),
  sortAlpha: func('a', (value) => stringList(value instanceof List ? toStrings(value).sort() : [show(value)])),
};
