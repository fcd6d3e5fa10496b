// Prints TypeScript much as Prettier does. Input data can only become a literal or a comment here, never code.
export const WIDTH = 120;
const UNSAFE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Surrogate}]/gu;
const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

/** A name, or a call if it has arguments. The head must not come from the input. */
export class Code {
  constructor(
    readonly head: string,
    readonly args?: readonly unknown[],
  ) {}
}

export function call(head: string, ...args: unknown[]): Code {
  return new Code(head, args.slice(0, args.findLastIndex((arg) => arg !== undefined) + 1));
}

export function statement(code: Code, constant?: string): string {
  const start = constant ? `const ${constant} = ` : '';
  return `${start}${format(code, '', start.length + 1)};`;
}

/** @param pattern It must not come from the input. */
export function loop(pattern: string, rows: readonly object[], body: Code): string {
  return `for (const ${pattern} of ${format(rows, '', WIDTH)}) {\n  ${format(body, '  ', 1)};\n}`;
}

export function comment(text: string): string {
  // A comment that starts with "@" or "/" could be a directive to the compiler.
  const words = text
    .replace(UNSAFE, ' ')
    .replace(/^[\s/@#]+/, '')
    .trim()
    .split(/ +/);
  const lines = ['//'];
  for (const word of words) {
    const last = lines.pop() as string;
    const wraps = last.length + word.length >= WIDTH && last !== '//' && /^[^/@#]/.test(word);
    lines.push(...(wraps ? [last, `// ${word}`] : [`${last} ${word}`]));
  }
  return lines.join('\n').trimEnd();
}

function escaped(char: string): string {
  return char === '\n' ? '\\n' : char === '\t' ? '\\t' : `\\u{${char.codePointAt(0)?.toString(16)}}`;
}

function quoted(text: string): string {
  const quote = text.split("'").length > text.split('"').length ? '"' : "'";
  return quote + text.replaceAll('\\', '\\\\').replaceAll(quote, `\\${quote}`).replace(UNSAFE, escaped) + quote;
}

function literal(text: string): string {
  if (!text.trimEnd().includes('\n')) return quoted(text);
  const body = text
    .replace(/[\\`]|\$(?=\{)/g, '\\$&')
    .replace(UNSAFE, (char) => (char === '\n' ? char : escaped(char)));
  return `\`${body}\``;
}

/** Code under the empty key stands by itself, as a spread does. */
function labelOf(key: string, item: unknown): string {
  return key === '' && item instanceof Code ? '' : `${keyOf(key)}: `;
}

function keyOf(key: string): string {
  // Written without brackets, this key would set the object's prototype.
  if (key === '__proto__') return "['__proto__']";
  return IDENTIFIER.test(key) ? key : quoted(key);
}

function entriesOf(map: object): [string, unknown][] {
  return Object.entries(map).filter(([, value]) => value !== undefined);
}

function isRecord(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Code);
}

/** Prints a value on one line. A line break in the result means that the value cannot stay on one line. */
function flat(value: unknown): string {
  if (typeof value === 'string') return literal(value);
  if (value instanceof Code) return value.args ? `${value.head}(${value.args.map(flat).join(', ')})` : value.head;
  if (Array.isArray(value)) {
    const table = value.length > 1 && value.every((item) => isRecord(item) && entriesOf(item).length > 1);
    return `[${value.map(flat).join(table ? ',\n' : ', ')}]`;
  }
  if (!isRecord(value)) return Object.is(value, -0) ? '-0' : String(value).replace('e+', 'e');
  const fields = entriesOf(value).map(([key, item]) => labelOf(key, item) + flat(item));
  return fields.length === 0 ? '{}' : `{ ${fields.join(', ')} }`;
}

/** `taken` is the number of other characters on the value's line. */
function format(value: unknown, indent: string, taken: number): string {
  const line = flat(value);
  if (typeof value !== 'object' || value === null || line.length <= 2) return line;
  if (indent.length + taken + line.length <= WIDTH && !line.includes('\n')) return line;
  const inner = `${indent}  `;
  const block = (items: readonly string[]): string =>
    `\n${items.map((item) => `${inner}${item},\n`).join('')}${indent}`;
  if (Array.isArray(value)) return `[${block(value.map((item) => format(item, inner, 1)))}]`;
  if (!(value instanceof Code)) {
    const fields = entriesOf(value).map(
      ([key, item]) => labelOf(key, item) + format(item, inner, keyOf(key).length + 3),
    );
    return `{${block(fields)}}`;
  }
  const { head, args } = value;
  if (!args?.length) return line;
  const start = `${head}(${args
    .slice(0, -1)
    .map((arg) => `${flat(arg)}, `)
    .join('')}`;
  const breaksLastArgumentOnly =
    isRecord(args.at(-1)) && !isRecord(args.at(-2)) && indent.length + taken + start.length < WIDTH;
  if (breaksLastArgumentOnly) return `${start}${format(args.at(-1), indent, WIDTH)})`;
  return `${head}(${block(args.map((arg) => format(arg, inner, 1)))})`;
}
