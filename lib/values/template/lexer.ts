import { TemplateError } from './errors';

type Kind =
  'text' | 'open' | 'close' | 'word' | 'field' | 'variable' | 'number' | 'string' | 'character' | 'mark' | 'eof';

export interface Token {
  readonly kind: Kind;
  readonly text: string;
  readonly line: number;
  /** Whether space comes before it, which tells `.a .b` from `.a.b`. */
  readonly spaced: boolean;
}

const NUMBER = String.raw`[+-]?(?:0[xX][\da-fA-F_]*(?:\.[\da-fA-F_]*)?(?:[pP][+-]?[\d_]*)?|0[oObB][\d_]*|[\d_]*(?:\.[\d_]*)?(?:[eE][+-]?[\d_]*)?)i?`;
const NAME = String.raw`[\p{L}\p{Nd}_]*`;
const PATTERNS: readonly (readonly [Kind, RegExp])[] = [
  ['field', new RegExp(String.raw`\.(?!\d)${NAME}`, 'uy')],
  ['mark', /:=|[=|(),]/y],
  ['variable', new RegExp(String.raw`\$${NAME}`, 'uy')],
  ['string', /"(?:[^"\\\n]+(?=["\\])|\\[^\n])*"|`[^`]*`/y],
  ['character', /'(?:[^'\\\n]|\\[^\n])*'/y],
  ['number', new RegExp(String.raw`(?=[\d.+-])${NUMBER}(?:(?=[+-])${NUMBER})?${NAME}`, 'uy')],
  ['word', new RegExp(String.raw`(?=[\p{L}_])${NAME}`, 'uy')],
];
const AFTER_NAME = /[ \t\r\n.,|:()]|\}\}|$/y;
const CLOSE = /\}\}|[ \t\r\n]-\}\}[ \t\r\n]*/y;

function isSpace(character: string | undefined): boolean {
  return character === ' ' || character === '\n' || character === '\t' || character === '\r';
}

/** Splits a template into tokens, dropping comments and applying trim markers. */
export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  let position = 0;
  let line = 1;
  const advance = (to: number): void => {
    for (; position < to; position++) if (source.charCodeAt(position) === 10) line++;
  };
  const emit = (kind: Kind, text: string, spaced = false): void => {
    tokens.push({ kind, text, line, spaced });
    advance(position + text.length);
  };
  const match = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = position;
    return pattern.exec(source)?.[0];
  };

  const skipComment = (): void => {
    const end = source.indexOf('*/', position + 2);
    if (end < 0) throw new TemplateError('unclosed comment', line);
    advance(end + 2);
    const close = match(CLOSE);
    if (close === undefined) throw new TemplateError('comment ends before closing delimiter', line);
    advance(position + close.length);
  };

  const readToken = (spaced: boolean): void => {
    for (const [kind, pattern] of PATTERNS) {
      const text = match(pattern);
      if (!text) continue;
      emit(kind, text, spaced);
      if ((kind === 'field' || kind === 'variable' || kind === 'word') && match(AFTER_NAME) === undefined) {
        const hint = kind === 'field' ? '. Read a key that holds such a character with index' : '';
        throw new TemplateError(`bad character ${JSON.stringify(source[position])} after ${text}${hint}`, line);
      }
      return;
    }
    const character = source.charAt(position);
    if ('"\'`'.includes(character)) throw new TemplateError('unterminated quoted string', line);
    throw new TemplateError(`unexpected ${JSON.stringify(character)} in action`, line);
  };

  const readAction = (): void => {
    const opened = line;
    emit('open', '');
    for (let spaced = false; position < source.length;) {
      const close = match(CLOSE);
      if (close !== undefined) return emit('close', close);
      const space = isSpace(source[position]);
      if (space) advance(position + 1);
      else readToken(spaced);
      spaced = space;
    }
    throw new TemplateError('unclosed action: "}}" is missing', opened);
  };

  for (let open = source.indexOf('{{'); open >= 0; open = source.indexOf('{{', position)) {
    const trim = source[open + 2] === '-' && isSpace(source[open + 3]);
    let end = open;
    while (trim && end > position && isSpace(source[end - 1])) end--;
    if (end > position) emit('text', source.slice(position, end));
    advance(open + (trim ? 4 : 2));
    if (source.startsWith('/*', position)) skipComment();
    else readAction();
  }
  if (position < source.length) emit('text', source.slice(position));
  emit('eof', '');
  return tokens;
}
