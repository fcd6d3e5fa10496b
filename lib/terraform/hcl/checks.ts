import type { Problem } from '../../core/validation/findings';
import { unlessThrows } from '../../values/catch-error';
import { quote } from './syntax';
import { addressIn, referencesIn } from './templates';

/** A rule that Terraform evaluates when it knows the values. */
export interface Check extends Pick<Problem, 'message' | 'fix'> {
  /** An expression that is true if the check passes. */
  readonly condition: string;
}

export function inputsOf({ condition }: Check): string[] {
  return [...new Set(referencesIn(condition).map(addressIn))];
}

/** Lets a check pass for an unset variable, because the variable's own validation already reports that. */
export function unlessUnset(value: string, condition: string): string {
  // CDKTF puts no parentheses around a conditional, so `==` would apply only to its last part.
  const operand = /^[\w.-]+$/.test(value) ? value : `(${value})`;
  return `try(${operand} == null, true) || ${condition}`;
}

function sourcesOf(expression: string): string {
  return referencesIn(expression).join(' or ');
}

// `jsonencode` does not escape these characters, and YAML readers refuse them. `inlineYaml` escapes U+0085.
const UNPRINTABLE = quote(String.raw`[\x7f-\x84\x86-\x9f\x{fffe}\x{ffff}]`);

export function passesThroughHelm(expression: string): Check {
  return {
    condition: `!can(regex(${UNPRINTABLE}, jsonencode(${expression})))`,
    message: `the value made from ${sourcesOf(expression)} has a character from U+007F to U+009F, U+FFFE or U+FFFF, which Terraform's Helm provider cannot pass on.`,
    fix: 'Remove or encode it.',
  };
}

/** Whether the text is a JSON object or list while its tokens are still unresolved. */
export function isJson(text: string): boolean {
  return typeof unlessThrows((): unknown => JSON.parse(text)) === 'object';
}

/** `JSON.stringify` escaped only the token's marker. The real value is inserted later, without escaping. */
export function staysJson(expression: string): Check {
  return {
    condition: unlessUnset(expression, `can(jsondecode(${expression}))`),
    message: `a quote, a backslash or a line break in ${sourcesOf(expression)} breaks the JSON around it.`,
    fix: 'Use Fn.jsonencode in place of JSON.stringify. For a SecretRef, use its `base64()`.',
  };
}
