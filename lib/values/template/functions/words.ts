import { fromBytes, toBytes } from '../bytes';
import { checkSize, spend } from '../limits';
import { func, type Func, type Funcs } from '../model';

const CONNECTOR = /[-_\p{White_Space}]/u;
const LOWER = String.raw`[^\P{L}\p{Lu}\p{Script=Han}]`;
/** The kinds of word that xstrings tells apart: connectors, punctuation, capitalised, lower case, digits, the rest. */
const WORD = new RegExp(
  String.raw`([-_\s]+)|(\p{P}+)|(\p{Lu}${LOWER}+|\p{Lu}+(?!${LOWER}))|(${LOWER}+)|(\p{N}+)|([^](?:\p{Script=Han}|[^\s\p{L}\p{N}\p{P}])*)`,
  'gu',
);
const KINDS = ['connector', 'mark', 'upper', 'lower', 'number', 'other'] as const;

function onText(change: (text: string) => string): Func {
  return func('s', (bytes) => {
    spend(bytes.length >> 2);
    return toBytes(change(fromBytes(bytes)));
  });
}

/** Go maps each character to one character, so "ß" has no upper case. */
function upper(text: string): string {
  return text.replace(/[a-z]+|[^\0-~]/gu, (part) =>
    part.toUpperCase().length === part.length ? part.toUpperCase() : part,
  );
}

function lower(text: string): string {
  return text.replace(/[A-Z]+|[^\0-~]/gu, (part) => part.toLowerCase().slice(0, part.length));
}

function camelCase(text: string): string {
  const characters = [...text];
  const start = characters.findIndex((character) => !CONNECTOR.test(character));
  // xstrings writes the last character twice when there is nothing but connectors.
  if (start < 0) return text + (characters.at(-1) ?? '');
  const changed = characters.map((character, index) => {
    if (index < start) return character;
    if (CONNECTOR.test(character)) return CONNECTOR.test(characters[index + 1] ?? '_') ? character : '';
    return CONNECTOR.test(characters[index - 1] ?? '_') ? upper(character) : lower(character);
  });
  return changed.join('');
}

function joinWords(text: string, connector: string): string {
  const words = [...text.matchAll(WORD)].map((match) => ({
    text: match[0],
    kind: KINDS[match.indexOf(match[0], 1) - 1],
  }));
  let inNumber = false;
  const parts = words.map(({ text: word, kind }, index) => {
    const before = words[index - 1]?.kind;
    // Digits join the word before them, as in "http2", unless lower case follows, as in "http_2xx".
    const startsNumber =
      kind === 'number' &&
      (before === undefined || before === 'connector' || before === 'mark' || words[index + 1]?.kind === 'lower');
    const continues = inNumber && (kind === 'lower' || kind === 'number');
    inNumber = continues || startsNumber;
    if (kind === 'connector') return connector.repeat(word.length);
    const clings = continues || kind === 'mark' || (kind === 'number' && !startsNumber);
    const apart = !clings && before !== undefined && before !== 'connector' && before !== 'mark';
    return (apart ? connector : '') + (kind === 'upper' ? lower(word) : word);
  });
  return parts.join('');
}

function abbreviate(text: string, offset: number, width: number): string {
  if (text.length <= width) return text;
  const room = width - 3;
  const start = Math.min(offset, text.length - room);
  if (start <= 4) return `${text.slice(0, room)}...`;
  return `...${start + room < text.length ? abbreviate(text.slice(start), 0, room) : text.slice(-room)}`;
}

function wrap(text: string, columns: number, newline: string, breakWords: boolean): string {
  const width = Math.max(columns, 1);
  let wrapped = '';
  let start = 0;
  while (text.length - start > width) {
    spend(1);
    if (text[start] === ' ') {
      start++;
      continue;
    }
    const space = text.slice(start, start + width + 1).lastIndexOf(' ');
    const end = space >= 0 ? start + space : breakWords ? start + width : text.indexOf(' ', start + width);
    if (end < 0) break;
    wrapped += text.slice(start, end) + newline;
    checkSize(wrapped.length);
    start = space < 0 && breakWords ? end : end + 1;
  }
  return wrapped + text.slice(start);
}

export const WORDS: Funcs = {
  upper: onText(upper),
  lower: onText(lower),
  title: onText((text) => text.replace(/(?<=^|[\0-/:-@[-^`{-\x7f\p{White_Space}])\p{L}/gu, upper)),
  untitle: onText((text) => text.replace(/(?<=^|\p{White_Space})\p{L}/gu, lower)),
  swapcase: onText((text) =>
    text.replace(/\p{L}/gu, (letter) => (/\p{Ll}/u.test(letter) ? upper(letter) : lower(letter))),
  ),
  camelcase: onText(camelCase),
  snakecase: onText((text) => joinWords(text, '_')),
  kebabcase: onText((text) => joinWords(text, '-')),
  // As in sprig, these two treat each byte as a character, and so garble text that is not ASCII.
  nospace: func('s', (text) => (/[\s\x85]/.test(text) ? toBytes(text.replace(/[\s\x85]/g, '')) : text)),
  initials: func('s', (text) => toBytes(text.replace(/([^\s\x85])[^\s\x85]*|[^]/g, '$1'))),
  abbrev: func('is', (width, text) => (width < 4 ? text : abbreviate(text, 0, width))),
  abbrevboth: func('iis', (left, width, text) => (width < (left > 0 ? 7 : 4) ? text : abbreviate(text, left, width))),
  wrap: func('is', (width, text) => wrap(text, width, '\n', false)),
  wrapWith: func('iss', (width, newline, text) => wrap(text, width, newline || '\n', true)),
};
