// Builds Terraform expressions as text, because CDKTF's Fn helpers change backslashes, quotes and nulls.

/** In Terraform JSON every string is a template. This returns a template that yields exactly the text. */
export function escapeTemplate(text: string): string {
  return text.includes('{') ? text.replace(/([$%])\{/g, '$1$1{') : text;
}

/** A string literal for use inside an expression. */
export function quote(text: string): string {
  return (
    JSON.stringify(text)
      .replace(/\\./g, (escape) => ({ '\\b': '\\u0008', '\\f': '\\u000c' })[escape] ?? escape)
      // An accent would combine with the letter of an escape before it.
      .replace(/\p{M}/gu, (mark) => `\\U${(mark.codePointAt(0) ?? 0).toString(16).padStart(8, '0')}`)
      .replace(/[$%](?=[$%]*\{)/g, (sign) => (sign === '$' ? '\\u0024' : '\\u0025'))
  );
}

/** An expression as the value of an attribute. */
export function interpolate(expression: string): string {
  return `\${${expression}}`;
}

export function concatenate(expressions: readonly string[]): string {
  return expressions.length > 1 ? `join("", [${expressions.join(', ')}])` : (expressions[0] ?? '""');
}

export function objectOf(entries: readonly (readonly [key: string, expression: string])[]): string {
  return `{ ${entries.map(([key, expression]) => `${quote(key)} = ${expression}`).join(', ')} }`;
}

/** A value as one line of YAML. `jsonencode` does not escape U+0085, which a YAML reader would turn into a space. */
export function inlineYaml(expression: string): string {
  return String.raw`replace(jsonencode(${expression}), "\u0085", "\\u0085")`;
}
