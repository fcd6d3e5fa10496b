import { Placeholder, type Tree, type TreeMap } from '../json';
import { derivedFrom, type Derived } from '../shared-trees';

// Text is left bare only when no YAML 1.1 or 1.2 reader can take it for anything else.
const BARE = /^(?!(?:y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$)[a-z/][\w./@+=-]*(?:(?::[\w/]| \w)[\w./@+=-]*)*$/i;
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
  return documents.map(toYamlDocument).join('');
}

/** One document of such a file. */
export function toYamlDocument(value: Tree | object): string {
  // Entries start with a line break. Cutting it off, as `toYaml` does, would copy the whole text.
  const entries = new Writer().collection(value as Tree, 0);
  return entries ? `---${entries}\n` : `---\n${toYaml(value)}`;
}

/** Every entry starts with a line break and does not end with one. Where that break is not wanted, it is cut off. */
class Writer {
  readonly placeholders: Placeholder[] = [];

  document(value: Tree): string {
    return `${typeof value === 'string' ? inline(value) : this.inPlace(value, 0)}\n`;
  }

  /** Writes any value on a line that has already been started. */
  private inPlace(value: Tree, indent: number): string {
    return this.collection(value, indent).slice(1 + indent) || this.scalar(value, indent);
  }

  /** The entries of a list or a map. An empty collection, or any other value, gives the empty string. */
  collection(value: Tree, indent: number): string {
    if (typeof value !== 'object' || value === null || value instanceof Placeholder) return '';
    const derived = derivedFrom(value);
    if (!derived) return this.entries(value, indent);
    return derived.yaml?.get(indent) ?? this.remember(value, indent, derived);
  }

  private entries(value: Tree[] | TreeMap, indent: number): string {
    return Array.isArray(value) ? this.list(value, indent) : this.map(value, indent);
  }

  private remember(value: Tree[] | TreeMap, indent: number, derived: Derived): string {
    // V8 stores text built with += as a tree of pieces, which is slow to copy. Splitting and joining flattens it.
    const text = this.entries(value, indent).split('\n').join('\n');
    (derived.yaml ??= new Map()).set(indent, text);
    return text;
  }

  private list(items: readonly Tree[], indent: number): string {
    return items.map((item) => `${lineAt(indent)}- ${this.inPlace(item, indent + 2)}`).join('');
  }

  private map(map: TreeMap, indent: number): string {
    const heads = (HEADS[indent] ??= new Map());
    let text = '';
    for (const key in map) {
      const item = map[key];
      if (item === undefined) continue;
      const { beforeLines, beforeScalar } = heads.get(key) ?? headOf(key, indent, heads);
      const lines = typeof item === 'object' ? this.nested(item, indent + 2) : '';
      text += lines === '' ? beforeScalar + this.scalar(item, indent + 2) : beforeLines + lines;
    }
    return text;
  }

  private nested(value: Tree, indent: number): string {
    if (!(value instanceof EmbeddedYaml)) return this.collection(value, indent);
    // Everything that this writer emits is valid inside a literal block.
    return ` |${this.collection(value.produce(), indent) || `${lineAt(indent)}{}`}`;
  }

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

/** A key's line up to its value. */
interface Head {
  readonly beforeLines: string;
  readonly beforeScalar: string;
}

// A cache of heads by indentation, because a fleet writes the same few keys millions of times.
const HEADS: Map<string, Head>[] = [];
const MAX_REMEMBERED_KEYS = 2000;

function headOf(key: string, indent: number, known: Map<string, Head>): Head {
  const [line, name] = [lineAt(indent), inline(key)];
  const pieces = name.length < MAX_KEY_LENGTH ? [line, name, ':'] : [line, '? ', name, line, ':'];
  const head = { beforeLines: pieces.join(''), beforeScalar: [...pieces, ' '].join('') };
  if (known.size < MAX_REMEMBERED_KEYS && key.length <= MAX_BARE_LENGTH) known.set(key, head);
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

/** Terraform normalizes text to NFC, so text in any other form has to be written with escapes. */
export function isNormalized(text: string): boolean {
  return !NOT_ASCII.test(text) || text === text.normalize('NFC');
}

function escapeCharacter(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  return code > 0xffff ? `\\U${code.toString(16).padStart(8, '0')}` : `\\u${code.toString(16).padStart(4, '0')}`;
}
