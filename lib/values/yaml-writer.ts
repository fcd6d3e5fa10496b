import { Placeholder, type Tree, type TreeMap } from './json';

// Text is left bare only when no YAML 1.1 or 1.2 reader can take it for anything else.
const BARE = /^[A-Za-z/](?:[\w./@+=-]|:(?=[\w/])| (?=\w))*$/;
const KEYWORD = /^(?:y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$/i;
const MAX_BARE_LENGTH = 256;

// Go refuses or folds control characters and Unicode line breaks; Helm deletes "<no value>" from what it renders.
const UNSAFE_IN_BLOCK = /[^\n\x20-\x7e\xa1-\u2027\u202a-\ufefe\uff00-\ufffd]/;
const NOT_PLAIN = /[^\n\x20-\x7e]/;
const UNSAFE_IN_QUOTES = /[\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff]|<(?=no value>)/g;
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

/** Text that is a YAML document. Inside another document it is written in place, and never exists as a string. */
export class EmbeddedYaml {
  constructor(readonly value: TreeMap) {}

  toString(): string {
    return toYaml(this.value);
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

class Writer {
  readonly placeholders: Placeholder[] = [];
  // Joined at the end: text built with += stays a tree of pieces, which is costly to keep.
  private readonly out: string[] = [];

  document(value: Tree): string {
    if (typeof value === 'string') return `${inline(value)}\n`;
    if (!this.collection(value, '', '')) this.out.push(this.scalar(value, ''));
    this.out.push('\n');
    return this.out.join('');
  }

  /** Writes a list or map that is not empty, with `lead` before its first entry. No line is ended, only started. */
  private collection(value: Tree, indent: string, lead: string): boolean {
    if (typeof value !== 'object' || value === null || value instanceof Placeholder) return false;
    const deeper = indentAfter(indent);
    const newLine = lineAt(indent.length);
    let before = lead;
    if (Array.isArray(value)) {
      for (const item of value) {
        this.out.push(before, '- ');
        if (!this.collection(item, deeper, '')) this.out.push(this.scalar(item, deeper));
        before = newLine;
      }
      return value.length > 0;
    }
    let wrote = false;
    for (const key of Object.keys(value)) {
      const item = (value as TreeMap)[key];
      if (item === undefined) continue;
      const head = keyOf(key);
      this.out.push(before, head.length > MAX_KEY_LENGTH ? `? ${head.slice(0, -1)}${newLine}:` : head);
      if (item instanceof EmbeddedYaml) {
        // All that this writer emits is fit for a literal block.
        this.out.push(' |', lineAt(deeper.length));
        if (!this.collection(item.value, deeper, '')) this.out.push('{}');
      } else if (typeof item !== 'object' || !this.collection(item, deeper, lineAt(deeper.length))) {
        this.out.push(' ', this.scalar(item, deeper));
      }
      before = newLine;
      wrote = true;
    }
    return wrote;
  }

  /** Anything that `collection` does not write. */
  private scalar(value: Tree, indent: string): string {
    if (typeof value === 'string') return value.includes('\n') ? multiline(value, indent) : inline(value);
    if (typeof value !== 'object' || value === null) return String(value);
    if (!(value instanceof Placeholder)) return Array.isArray(value) ? '[]' : '{}';
    this.placeholders.push(value);
    return GAP;
  }
}

const INDENTS = [''];

function indentAfter(indent: string): string {
  return (INDENTS[indent.length / 2 + 1] ??= ' '.repeat(indent.length + 2));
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
  if (text.length <= MAX_BARE_LENGTH && BARE.test(text) && !KEYWORD.test(text)) return text;
  const quoted = JSON.stringify(text);
  const escaped = quoted.replace(UNSAFE_IN_QUOTES, escapeCharacter);
  // The letter of an escape such as \n can combine with an accent that follows it.
  return isNormalized(text) && isNormalized(escaped)
    ? escaped
    : quoted.replace(/[\x7f-\u{10ffff}]|</gu, escapeCharacter);
}

function multiline(text: string, indent: string): string {
  if (!fitsBlock(text)) return inline(text);
  const endsLine = text.endsWith('\n');
  const body = endsLine ? text.slice(0, -1) : text;
  const line = lineAt(indent.length);
  const indented = body.includes('\n\n') ? body.replace(/\n(?!\n)/g, line) : body.split('\n').join(line);
  return `${endsLine ? '|' : '|-'}\n${indent}${indented}`;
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
