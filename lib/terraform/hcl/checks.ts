import type { Problem } from '../../core/validation/findings';
import { unlessThrows } from '../../values/catch-error';
import { quote } from './syntax';
import { addressIn, referencesIn } from './templates';

/** A rule that Terraform decides, once it knows the values. */
export interface Check extends Pick<Problem, 'message' | 'fix'> {
  /** An expression that is true when all is well. */
  readonly condition: string;
}

/** The addresses of what a check reads. */
export function inputsOf({ condition }: Check): string[] {
  return [...new Set(referencesIn(condition).map(addressIn))];
}

/** An unset variable has a validation of its own, and one message about it is enough. */
export function unlessUnset(value: string, condition: string): string {
  // CDKTF leaves a conditional bare, and `==` would take only its last part.
  const operand = /^[\w.-]+$/.test(value) ? value : `(${value})`;
  return `try(${operand} == null, true) || ${condition}`;
}

function sourcesOf(expression: string): string {
  return referencesIn(expression).join(' or ');
}

// `jsonencode` leaves these bare, and YAML readers refuse them. `inlineYaml` escapes U+0085.
const UNPRINTABLE = quote(String.raw`[\x7f-\x84\x86-\x9f\x{fffe}\x{ffff}]`);

export function passesThroughHelm(expression: string): Check {
  return {
    condition: `!can(regex(${UNPRINTABLE}, jsonencode(${expression})))`,
    message: `the value made from ${sourcesOf(expression)} has a character from U+007F to U+009F, U+FFFE or U+FFFF, which Terraform's Helm provider cannot pass on.`,
    fix: 'Remove or encode it.',
  };
}

/** Whether the text, with its markers still in it, is a JSON object or list. */
export function isJson(text: string): boolean {
  return typeof unlessThrows((): unknown => JSON.parse(text)) === 'object';
}

/** `JSON.stringify` has quoted only the marker, and the value is put in its place as it is. */
export function staysJson(expression: string): Check {
  return {
    condition: unlessUnset(expression, `can(jsondecode(${expression}))`),
    message: `a quote, a backslash or a line break in ${sourcesOf(expression)} breaks the JSON around it.`,
    fix: 'Use Fn.jsonencode in place of JSON.stringify. For a SecretRef, use its `base64()`.',
  };
}
