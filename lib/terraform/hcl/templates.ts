// Parses the templates that CDKTF resolves tokens to, just far enough to tell code from text.

interface Piece {
  readonly text: string;
  /** `string` is the text between quotes in code. */
  readonly within: 'text' | 'code' | 'string';
}

const NEXT: Record<Piece['within'], RegExp> = {
  text: /\$\$\{|%%\{|[$%]\{|./suy,
  code: /./suy,
  string: /\$\$\{|%%\{|[$%]\{|\\.|./suy,
};

function piecesOf(template: string): Piece[] {
  const pieces: Piece[] = [];
  const open: Piece['within'][] = [];
  for (let at = 0; at < template.length;) {
    const within = open.at(-1) ?? 'text';
    NEXT[within].lastIndex = at;
    const text = NEXT[within].exec(template)?.[0] as string;
    at += text.length;
    const opensCode = within === 'code' ? text === '{' : text === '${' || text === '%{';
    if (opensCode) open.push('code');
    else if (within === 'code' && text === '"') open.push('string');
    else if ((within === 'code' && text === '}') || (within === 'string' && text === '"')) open.pop();
    pieces.push({ text, within: opensCode ? 'code' : within });
  }
  return pieces;
}

/** Converts a template to a quoted string for use inside an expression, and escapes its literal text. */
export function quoteTemplate(template: string): string {
  const escape = (text: string): string => (/["\\\n\r]/.test(text) ? JSON.stringify(text).slice(1, -1) : text);
  return `"${piecesOf(template)
    .map(({ text, within }) => (within === 'text' ? escape(text) : text))
    .join('')}"`;
}

/** An expression with the text of its strings blanked out. */
export function codeOf(expression: string): string {
  return piecesOf(`\${${expression}}`)
    .map(({ text, within }) => (within === 'code' ? text : ' '))
    .join('');
}

/** What an expression refers to, each with the attributes that follow: `var.name`, `aws_instance.web.id`. */
export function referencesIn(expression: string): string[] {
  const code = codeOf(expression);
  const loopNames = [...code.matchAll(/\bfor +(\w+)(?:, *(\w+))? +in\b/g)].flatMap((match) => match.slice(1));
  const chains = new Set(code.match(/(?<![\w.-])[A-Za-z_][\w-]*(\.[A-Za-z_][\w-]*)+/g));
  return [...chains].filter((chain) => !loopNames.some((name) => chain.startsWith(`${name}.`)));
}

/** A reference without its attributes. */
export function addressIn(reference: string): string {
  return reference.split('.', reference.startsWith('data.') ? 3 : 2).join('.');
}

/** The first escape or line break in a string that Terraform cannot parse. CDKTF's `Fn` does not catch these. */
export function badEscapeIn(expression: string): string | undefined {
  const isBad = ({ text, within }: Piece): boolean => within === 'string' && /^(\\[^nrt"\\uU]|[\r\n])/.test(text);
  return piecesOf(`\${${expression}}`).find(isBad)?.text;
}
