// Parses text into syntax trees, and adjusts the `yaml` package to accept what go-yaml v2 accepts.
import type * as Yaml from 'yaml';
import { lazy } from '../lazy';
import { EXPANSION_LIMITS } from '../size-limits';
import { hexCode, lineFinder, TextError } from '../text';
import { goLexemes, lexemes, yaml } from './lexemes';

export { yaml };

export const YAML_LIMITS = {
  /** The length of one text. */
  characters: 64 * 1024 * 1024,
  /** The levels of maps and lists inside each other. */
  depth: 200,
  /** What all aliases in one text expand to. */
  aliasValues: EXPANSION_LIMITS.repeatedValues,
  aliasCharacters: EXPANSION_LIMITS.characters,
} as const;

export class YamlError extends TextError {}

export function tooDeep(line: number): YamlError {
  return new YamlError(`Maps and lists are nested more than ${YAML_LIMITS.depth} deep, which is the limit.`, line);
}

export interface SyntaxTree {
  readonly root: Yaml.ParsedNode;
  readonly lineAt: (offset: number) => number;
}

const OPTIONS = { schema: 'failsafe', resolveKnownTags: false, merge: false, uniqueKeys: false } as const;
const NOT_PRINTABLE = /[^\t\n\x20-\x7e\xa0-\ufffd]/;

export function parseTrees(original: string, firstOnly: boolean): SyntaxTree[] {
  const text = original.replace(/\r\n?|\x85/g, '\n').replace(/(?<=^|\n)\ufeff+/g, '');
  const control = NOT_PRINTABLE.exec(text);
  if (control) {
    const message = `YAML does not allow the control character U+${hexCode(control[0])}. Remove it.`;
    throw new YamlError(message, lineFinder(text)(control.index));
  }
  try {
    return compose(text, firstOnly);
  } catch (error) {
    const mended = error instanceof YamlError ? indentContinuations(text) : text;
    if (mended === text) throw error;
    return compose(mended, firstOnly);
  }
}

function compose(text: string, firstOnly: boolean): SyntaxTree[] {
  const lines = lazy(() => lineFinder(text));
  const lineAt = (offset: number): number => lines()(Math.min(offset, text.length - 1));
  const trees: SyntaxTree[] = [];
  for (const document of new (yaml().Composer)(OPTIONS).compose(tokens(text, lineAt))) {
    const error = document.errors.find(({ message }) => !message.startsWith('Comments must be separated'));
    if (error) throw new YamlError(causeOf(error, text), lineAt(error.pos[0]));
    if (firstOnly) dropInventedLineBreak(document, text);
    if (document.contents) trees.push({ root: document.contents, lineAt });
    if (firstOnly) break;
  }
  return trees;
}

/** Common mistakes from pasting text. The parser's own messages for them do not name the cause. */
const PASTED: readonly [line: RegExp, cause: string][] = [
  [/^\s*```/, 'This is a Markdown code fence. Remove it.'],
  [/^\s*\/[/*]/, 'Neither YAML nor JSON has comments that start with a slash. Remove it.'],
  [/\xa0/, 'This line has a no-break space (U+00A0). Use ordinary spaces.'],
  [/^(<{7}|={7}|>{7})/, 'This is an unresolved merge conflict.'],
];

/** The package's own messages for these errors quote the text in the middle of a sentence. */
const REWORDED: Partial<Record<Yaml.ErrorCode, string>> = {
  TAG_RESOLVE_FAILED: 'A value that starts with ! is a tag, and this tag is not valid. If it is text, quote it.',
  BAD_DQ_ESCAPE: 'Invalid escape sequence between double quotes. Double the backslash, or use single quotes.',
  BAD_DIRECTIVE: 'A line that starts with % is a directive, and this directive is not valid.',
};

function causeOf({ code, message, pos: [offset] }: Yaml.YAMLError, text: string): string {
  const [line = ''] = text.slice(text.lastIndexOf('\n', offset - 1) + 1).split('\n', 1);
  // The package quotes the text that it did not expect, which may be a secret.
  return (
    PASTED.find(([pattern]) => pattern.test(line))?.[1] ?? REWORDED[code] ?? `${message.replace(/(?<=\w): .*$/s, '')}.`
  );
}

/**
 * A block scalar that ends with the text has no final line break in Go. The package adds one, and so does kubectl when
 * it splits a stream into documents.
 */
function dropInventedLineBreak(document: Yaml.Document.Parsed, text: string): void {
  const { isCollection, isPair, isScalar } = yaml();
  let last: unknown = document.contents;
  while (isCollection(last) || isPair(last)) last = isPair(last) ? last.value : last.items.at(-1);
  if (!isScalar(last) || !last.type?.startsWith('BLOCK') || last.range?.[1] !== text.length) return;
  if (/\S/.test(text.slice(text.lastIndexOf('\n') + 1))) last.source = last.source?.replace(/\n$/, '');
}

/** Refuses deep nesting here, before it can overflow the stack in the recursive composer. */
function* tokens(text: string, lineAt: SyntaxTree['lineAt']): Generator<Yaml.CST.Token> {
  const parser = new (yaml().Parser)();
  const refuse = (cause: string, offset: number): never => {
    throw new YamlError(cause, lineAt(offset));
  };
  for (const lexeme of goLexemes(text, refuse)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > YAML_LIMITS.depth + 2) throw tooDeep(lineAt(parser.offset));
  }
  yield* parser.end();
}

const CONTINUATION_INDENT = ' '.repeat(64);
const QUOTED = /"[^"\\]*(?:\\.[^"\\]*)*"|'[^']*(?:''[^']*)*'/sy;
const IN_FLOW = new RegExp(`(?<=^|[\\s[{,:])(?:${QUOTED.source})|(?<=\\s)#[^\\n]*|[[\\]{}]`, 'gs');

/**
 * Go lets quoted text and `[...]` or `{...}` continue at any indentation, and the package does not.
 * Indentation has no meaning there, so this adds some. The line numbers stay the same.
 */
function indentContinuations(text: string): string {
  let [done, rest] = ['', text];
  // The lexer is unreliable after the first such line, so it is restarted after each span.
  for (let start = startOfFlow(rest); start !== undefined; start = startOfFlow(rest)) {
    const end = endOfFlow(rest, start);
    const span = rest.slice(start, end);
    if (end === undefined || /\n(---|\.\.\.)(\s|$)/.test(span)) break;
    done += rest.slice(0, start) + span.replaceAll('\n', `\n${CONTINUATION_INDENT}`);
    rest = rest.slice(end);
  }
  return done + rest;
}

function startOfFlow(text: string): number | undefined {
  for (const { source, offset, isBare } of lexemes(text)) {
    if (!isBare && /^["'[{]/.test(source)) return offset;
  }
  return undefined;
}

function endOfFlow(text: string, start: number): number | undefined {
  QUOTED.lastIndex = IN_FLOW.lastIndex = start;
  if (/["']/.test(text.charAt(start))) return QUOTED.test(text) ? QUOTED.lastIndex : undefined;
  let depth = 0;
  for (let match; (match = IN_FLOW.exec(text));) {
    if (match[0] === '[' || match[0] === '{') depth++;
    else if ((match[0] === ']' || match[0] === '}') && --depth === 0) return IN_FLOW.lastIndex;
  }
  return undefined;
}
