import { Placeholder, type Tree, type TreeMap } from './json';

// Text is left bare only when no YAML 1.1 or 1.2 reader can take it for anything else.
const BARE = /^[A-Za-z/](?:[\w./@+=-]|:(?=[\w/])| (?=\w))*$/;
const KEYWORD = /^(?:y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$/i;
const MAX_BARE_LENGTH = 256;

// Go refuses or folds control characters and Unicode line breaks; Helm deletes "<no value>" from what it renders.
const UNSAFE_IN_BLOCK = /[^\n\x20-\x7e\xa1-\u2027\u202a-\ufefe\uff00-\ufffd]|^[ \n]| \n| $|\n\n$|<no value>|\s$(?<!\n)/;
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
  private readonly out: string[] = [];

  document(value: Tree): string {
    if (typeof value === 'string') return `${inline(value)}\n`;
    this.node(value, '', '', '');
    return this.out.join('');
  }

  /** `inlineLead` goes before a value that fits on the line, and `blockLead` before the first line of a collection. */
  private node(value: Tree, indent: string, inlineLead: string, blockLead: string): void {
    if (typeof value === 'string') {
      this.out.push(`${inlineLead}${value.includes('\n') ? multiline(value, indent) : inline(value)}\n`);
    } else if (typeof value !== 'object' || value === null) {
      this.out.push(`${inlineLead}${String(value)}\n`);
    } else if (Array.isArray(value)) {
      if (value.length === 0) this.out.push(`${inlineLead}[]\n`);
      value.forEach((item, index) => {
        const lead = `${index === 0 ? blockLead : indent}- `;
        this.node(item, `${indent}  `, lead, lead);
      });
    } else if (value instanceof Placeholder) {
      this.placeholders.push(value);
      this.out.push(`${inlineLead}${GAP}\n`);
    } else if (!this.entries(value, indent, blockLead)) {
      this.out.push(`${inlineLead}{}\n`);
    }
  }

  private entries(map: TreeMap, indent: string, firstLead: string): boolean {
    const deeper = `${indent}  `;
    let wrote = false;
    for (const key of Object.keys(map)) {
      const value = map[key];
      if (value === undefined) continue;
      const name = inline(key);
      const head = (wrote ? indent : firstLead) + (name.length > MAX_KEY_LENGTH ? `? ${name}\n${indent}` : name);
      this.node(value, deeper, `${head}: `, typeof value === 'object' ? `${head}:\n${deeper}` : '');
      wrote = true;
    }
    return wrote;
  }
}

function inline(text: string): string {
  if (text.length <= MAX_BARE_LENGTH && BARE.test(text) && !KEYWORD.test(text)) return text;
  const quoted = JSON.stringify(text);
  return isNormalized(text)
    ? quoted.replace(UNSAFE_IN_QUOTES, escapeCharacter)
    : quoted.replace(/[\x7f-\u{10ffff}]|</gu, escapeCharacter);
}

function multiline(text: string, indent: string): string {
  if (UNSAFE_IN_BLOCK.test(text) || !isNormalized(text)) return inline(text);
  const endsLine = text.endsWith('\n');
  const body = endsLine ? text.slice(0, -1) : text;
  return `${endsLine ? '|' : '|-'}\n${indent}${body.replace(/\n(?!\n)/g, `\n${indent}`)}`;
}

/** Terraform rewrites text to NFC, so other forms have to travel as escapes. */
export function isNormalized(text: string): boolean {
  return !NOT_ASCII.test(text) || text === text.normalize('NFC');
}

function escapeCharacter(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  return code > 0xffff ? `\\U${code.toString(16).padStart(8, '0')}` : `\\u${code.toString(16).padStart(4, '0')}`;
}
