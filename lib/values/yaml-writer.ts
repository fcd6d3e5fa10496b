import { Placeholder, type Tree, type TreeMap } from './json';
import { derivedFrom, type Derived } from './shared';

// Text is left bare only when no YAML 1.1 or 1.2 reader can take it for anything else.
const BARE = /^(?!(?:y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$)[a-z/](?:[\w./@+=-]|:(?=[\w/])| (?=\w))*$/i;
const MAX_BARE_LENGTH = 256;

// Go refuses or folds control characters and Unicode line breaks; Helm deletes "<no value>" from what it renders.
const UNSAFE_IN_BLOCK = /[^\n\x20-\x7e\xa1-\u2027\u202a-\ufefe\uff00-\ufffd]/;
const NOT_PLAIN = /[^\n\x20-\x7e]/;
const UNSAFE_IN_QUOTES = /[\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff]|<(?=no value>)/g;
const NEEDS_NO_ESCAPE = /^[\w .:/@=+-]*$/;
const NOT_ASCII = /[\x7f-\u{10ffff}]/u;

// A reader gives up on an implicit key of more than 1024 characters.
const MAX_KEY_LENGTH = 1000;

// Marks a placeholder's position. The writer never emits this character otherwise.
const GAP = '\0';

/** How to embed YAML in a template language. */
export interface TemplateSyntax {
  /** Keeps literal text from being interpreted. */
  escape(text: string): string;
  /** Template code that yields the placeholder's value as one line of JSON. */
  placeholder(value: Placeholder): string;
}

/**
 * Text that is a YAML document. Its value is produced when it is written, and inside another document it is written in
 * place, so a fleet's values are never all in memory at once.
 */
export class EmbeddedYaml {
  constructor(readonly produce: () => TreeMap) {}

  toString(): string {
    return toYaml(this.produce());
  }

  toJSON(): string {
    return this.toString();
  }
}

/** One YAML document, without a `---`, that Go and JavaScript read back as the same value. */
export function toYaml(value: Tree | object): string {
  return new Writer().document(value as Tree);
}

/** A template that expands to the value's YAML. */
export function toYamlTemplate(value: Tree | object, syntax: TemplateSyntax): string {
  const writer = new Writer();
  const pieces = writer.document(value as Tree).split(GAP);
  return pieces
    .map((text, index) => {
      const placeholder = writer.placeholders[index];
      return syntax.escape(text) + (placeholder ? syntax.placeholder(placeholder) : '');
    })
    .join('');
}

/** A file of manifests, each starting with `---`. */
export function toYamlStream(documents: readonly (Tree | object)[]): string {
  return documents.map((document) => `---\n${toYaml(document)}`).join('');
}

/** No method ends a line: each only starts them. */
class Writer {
  readonly placeholders: Placeholder[] = [];

  document(value: Tree): string {
    return `${typeof value === 'string' ? inline(value) : this.collection(value, 0) || this.scalar(value, 0)}\n`;
  }

  /** The entries of a list or map. Anything else, and an empty one, gives no text. */
  private collection(value: Tree, indent: number): string {
    if (typeof value !== 'object' || value === null || value instanceof Placeholder) return '';
    const derived = derivedFrom(value);
    if (!derived) return this.entries(value, indent);
    return derived.yaml?.get(indent) ?? this.remember(value, indent, derived);
  }

  private entries(value: Tree[] | TreeMap, indent: number): string {
    return Array.isArray(value) ? this.list(value, indent) : this.map(value, indent);
  }

  private remember(value: Tree[] | TreeMap, indent: number, derived: Derived): string {
    // Text built with += is a tree of pieces, which is costly to copy. Joining lines makes it one.
    const text = this.entries(value, indent).split('\n').join('\n');
    (derived.yaml ??= new Map()).set(indent, text);
    return text;
  }

  private list(items: readonly Tree[], indent: number): string {
    const deeper = indent + 2;
    return items.map((item) => `- ${this.collection(item, deeper) || this.scalar(item, deeper)}`).join(lineAt(indent));
  }

  private map(map: TreeMap, indent: number): string {
    const newLine = lineAt(indent);
    let text = '';
    for (const key of Object.keys(map)) {
      const item = map[key];
      if (item === undefined) continue;
      if (text !== '') text += newLine;
      const head = keyOf(key);
      text += head.length > MAX_KEY_LENGTH ? `? ${head.slice(0, -1)}${newLine}:` : head;
      text += typeof item === 'object' ? this.nested(item, indent + 2) : ` ${this.scalar(item, indent + 2)}`;
    }
    return text;
  }

  /** What follows a key's colon. */
  private nested(value: Tree, indent: number): string {
    // All that this writer emits is fit for a literal block.
    if (value instanceof EmbeddedYaml) return ` |${lineAt(indent)}${this.collection(value.produce(), indent) || '{}'}`;
    const entries = this.collection(value, indent);
    return entries ? lineAt(indent) + entries : ` ${this.scalar(value, indent)}`;
  }

  /** Anything that `collection` does not write. */
  private scalar(value: Tree, indent: number): string {
    if (typeof value === 'string') {
      if (isBare(value)) return value;
      return value.includes('\n') && fitsBlock(value) ? block(value, indent) : quote(value);
    }
    if (typeof value !== 'object' || value === null) return String(value);
    if (!(value instanceof Placeholder)) return Array.isArray(value) ? '[]' : '{}';
    this.placeholders.push(value);
    return GAP;
  }
}

const LINES: string[] = [];

function lineAt(column: number): string {
  return (LINES[column] ??= '\n'.padEnd(column + 1));
}

// A fleet writes the same few keys millions of times.
const KEYS = new Map<string, string>();
const MAX_REMEMBERED_KEYS = 10_000;

function keyOf(key: string): string {
  let head = KEYS.get(key);
  if (head === undefined) {
    head = `${inline(key)}:`;
    if (KEYS.size < MAX_REMEMBERED_KEYS && key.length <= MAX_BARE_LENGTH) KEYS.set(key, head);
  }
  return head;
}

function inline(text: string): string {
  return isBare(text) ? text : quote(text);
}

function isBare(text: string): boolean {
  return text.length <= MAX_BARE_LENGTH && BARE.test(text);
}

function quote(text: string): string {
  return NEEDS_NO_ESCAPE.test(text) ? `"${text}"` : quoteWithEscapes(text);
}

function quoteWithEscapes(text: string): string {
  const quoted = JSON.stringify(text);
  const escaped = quoted.replace(UNSAFE_IN_QUOTES, escapeCharacter);
  // The letter of an escape such as \n can combine with an accent that follows it.
  return isNormalized(text) && isNormalized(escaped)
    ? escaped
    : quoted.replace(/[\x7f-\u{10ffff}]|</gu, escapeCharacter);
}

function block(text: string, indent: number): string {
  const endsLine = text.endsWith('\n');
  const body = endsLine ? text.slice(0, -1) : text;
  const line = lineAt(indent);
  const indented = body.includes('\n\n') ? body.replace(/\n(?!\n)/g, line) : body.split('\n').join(line);
  return `${endsLine ? '|' : '|-'}${line}${indented}`;
}

function fitsBlock(text: string): boolean {
  if (/^[ \n]/.test(text) || text.endsWith(' ') || text.endsWith('\n\n')) return false;
  if (text.includes(' \n') || text.includes('<no value>')) return false;
  return (
    !NOT_PLAIN.test(text) || (!UNSAFE_IN_BLOCK.test(text) && !/[^\S\n]/.test(text.slice(-1)) && isNormalized(text))
  );
}

/** Terraform rewrites text to NFC, so other forms have to travel as escapes. */
export function isNormalized(text: string): boolean {
  return !NOT_ASCII.test(text) || text === text.normalize('NFC');
}

function escapeCharacter(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  return code > 0xffff ? `\\U${code.toString(16).padStart(8, '0')}` : `\\u${code.toString(16).padStart(4, '0')}`;
}
