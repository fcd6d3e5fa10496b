// The cases where go-yaml v2 splits text differently from the `yaml` package. Each is corrected or refused.
import type * as Yaml from 'yaml';
import { lazy } from '../lazy';
import { hexCode } from '../text';

export const yaml = lazy(() => require('yaml') as typeof Yaml);

interface Lexeme {
  readonly source: string;
  readonly offset: number;
  /** Whether this is the text of a plain scalar or a block scalar, in which no character is syntax. */
  readonly isBare: boolean;
  /** Whether this is one of the lexer's signals to the parser, which have no length in the text. */
  readonly isSignal: boolean;
}

type Refuse = (cause: string, offset: number) => never;

export function* lexemes(text: string): Generator<Lexeme> {
  const { CST, Lexer } = yaml();
  let [offset, isBare] = [0, false];
  for (const source of new Lexer().lex(text)) {
    const isSignal = source === CST.SCALAR || source === CST.DOCUMENT || source === CST.FLOW_END;
    yield { source, offset, isBare, isSignal };
    if (!isSignal) offset += source.length;
    isBare = source === CST.SCALAR;
  }
}

/** The lexemes to give to the package's parser, so that it builds the same tree as Go. */
export function* goLexemes(text: string, refuse: Refuse): Generator<string> {
  const { SCALAR } = yaml().CST;
  let flowDepth = 0;
  let afterBare = false;
  /** The end of the last plain scalar in a flow collection. It may include some of the lexemes that follow. */
  let taken = -1;
  for (const lexeme of lexemes(text)) {
    const { source, offset, isBare, isSignal } = lexeme;
    if (source === SCALAR || (!isSignal && offset + source.length <= taken)) continue;
    checkSeparators(lexeme, text, refuse);
    const plain = flowDepth > 0 ? plainInFlow(lexeme, text, refuse) : undefined;
    if (plain !== undefined) {
      taken = offset + plain.length;
      yield* [SCALAR, plain];
    } else if (isBare) {
      yield* [SCALAR, source];
    } else if (source.startsWith('"')) {
      const mended = goEscapes(lexeme, refuse);
      yield mended;
      // Spaces replace the removed characters, so that later offsets stay correct.
      if (mended !== source) yield ' '.repeat(source.length - mended.length);
    } else {
      if (source === '[' || source === '{') flowDepth++;
      else if (source === ']' || source === '}') flowDepth--;
      else if (flowDepth === 0 && !isSignal) checkTabs(lexeme, text, afterBare, refuse);
      yield source;
    }
    if (!isSignal && source.trim() !== '') afterBare = isBare;
  }
}

const FLOW_MARK = /[,[\]{}]/;
const CLINGING_COLON = /[ \t\n]*:(?=[,[\]{}])/y;

/** The unquoted text that Go finds here, inside `[...]` or `{...}`. To Go, `[-]` and `[a:]` are lists of text. */
function plainInFlow({ source, offset, isBare }: Lexeme, text: string, refuse: Refuse): string | undefined {
  if (!isBare) return source === '-' && FLOW_MARK.test(text.charAt(offset + 1)) ? source : undefined;
  const at = source.search(/^:|\?/);
  if (at >= 0) {
    refuse(`Inside [...] or {...}, Go's YAML takes this "${source[at]}" for syntax. Quote the text.`, offset + at);
  }
  CLINGING_COLON.lastIndex = offset + source.length;
  return source + (CLINGING_COLON.exec(text)?.[0] ?? '');
}

const INDENTING_TAB = /(?<![^\n]) *\t/y;

/** Go refuses a tab even on an empty line or before a comment, unless the line may continue a plain scalar. */
function checkTabs({ offset }: Lexeme, text: string, afterBare: boolean, refuse: Refuse): void {
  INDENTING_TAB.lastIndex = offset;
  if (!INDENTING_TAB.test(text) || (afterBare && text[offset] === ' ')) return;
  refuse('Tabs are not allowed as indentation. Use spaces.', offset);
}

const SEPARATOR = /[\u2028\u2029]/;
/** Matches a separator next to white space or a backslash, or before what Go reads as the end of a document. */
const FOLDED_SEPARATOR = /(?<=[\t\n \\])[\u2028\u2029]|[\u2028\u2029](?=[\t\n ]|(?:---|\.\.\.)\s)/;

/**
 * U+2028 and U+2029 are line breaks to Go, and ordinary characters to the package. The two agree only at the end of a
 * comment, and between other characters of a quoted value.
 */
function checkSeparators({ source, offset, isBare }: Lexeme, text: string, refuse: Refuse): void {
  const first = source.search(SEPARATOR);
  if (first < 0) return;
  if (!isBare && source.startsWith('#') && /^[ \u2028\u2029]*$/.test(source.slice(first))) return;
  const isQuotedValue = !isBare && /^["']/.test(source) && !/^\s*:/.test(text.slice(offset + source.length));
  const at = isQuotedValue ? source.search(FOLDED_SEPARATOR) : first;
  if (at < 0) return;
  const code = hexCode(source.charAt(at));
  const fix = `Remove it, or write it as \\u${code} inside double quotes.`;
  refuse(`This line has an invisible U+${code}, which Go's YAML takes for a line break. ${fix}`, offset + at);
}

/** Go accepts `\'`, which YAML lacks, and refuses two of JSON's escapes: `\/` and the halves of a surrogate pair. */
function goEscapes({ source, offset }: Lexeme, refuse: Refuse): string {
  return source.replace(/\\(?:(?:u|U0000)[dD][89a-fA-F]\w\w|\n[ \t]*\n|.)/gs, (escape, at: number) => {
    if (escape.length === 2 && escape !== '\\/') return escape === "\\'" ? "'" : escape;
    // The package reads a space for the empty line, and Go a line break.
    const cause = escape.endsWith('\n')
      ? 'An empty line follows the backslash that ends this line. Remove it, or write \\n in its place.'
      : `Go's YAML has no escape ${escape}. Write the character itself.`;
    return refuse(cause, offset + at);
  });
}
