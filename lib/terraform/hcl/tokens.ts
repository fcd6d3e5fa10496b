import { DefaultTokenResolver, Lazy, StringConcat, Tokenization, type TerraformStack } from 'cdktf';
import { isDeferred, splitTokens } from '../../core/tokens/deferred';
import { holdsSecretRef } from '../../core/tokens/secret-ref';
import { holdsValueRef } from '../../core/tokens/value-ref';
import type { Problem, Report } from '../../core/validation/findings';
import { messageOf } from '../../values/describe';
import { isMap, type Tree } from '../../values/json';
import { interpolate, objectOf, quote } from './syntax';
import { badEscapeIn, quoteTemplate, referencesIn } from './templates';

const RESOLVER = new DefaultTokenResolver(new StringConcat());

const USE_FUNCTIONS =
  "Only Terraform knows a token's content, so use its functions on it: Fn.element, Fn.concat, Fn.merge, Fn.lower.";

/** The value with its tokens as templates. A reference to another stack is routed through that stack's outputs. */
export function resolve(value: unknown, stack: TerraformStack): Tree {
  return (Tokenization.resolve(value, { scope: stack, resolver: RESOLVER, preparing: true }) ?? null) as Tree;
}

/** The expression that a token stands for. If there is none, it reports a problem and returns "null". */
export function expressionOf(token: unknown, stack: TerraformStack, report: Report): string {
  const refuse = (problem: Problem): string => {
    report(problem);
    return 'null';
  };
  let resolved: Tree;
  try {
    // A number token inside a string appears as its digits, so it is converted back to a number.
    resolved = resolve(typeof token === 'string' && !token.includes('TfToken') ? Number(token) : token, stack);
  } catch (error) {
    const [firstSentence] = messageOf(error).split(/\.\s|\n/);
    return refuse({ message: `CDKTF cannot resolve one of its tokens: ${firstSentence}.`, fix: USE_FUNCTIONS });
  }
  if (isDeferred(resolved)) return refuse({ message: 'a list token was taken apart.', fix: USE_FUNCTIONS });
  const isPlain = typeof resolved === 'string' && /^\$\{[^{}]*\}$/.test(resolved);
  const expression = isPlain ? (resolved as string).slice(2, -1) : fromTemplates(resolved);
  const problem = problemIn(expression);
  return problem ? refuse(problem) : expression;
}

/** Converts a resolved token to an expression. CDKTF resolves a token to data in which every string is a template. */
export function fromTemplates(value: Tree): string {
  if (typeof value === 'string') return value.includes('${') ? quoteTemplate(value) : quote(value);
  if (Array.isArray(value)) return `[${value.map(fromTemplates).join(', ')}]`;
  return isMap(value)
    ? objectOf(Object.entries(value).map(([key, item]) => [key, fromTemplates(item)]))
    : JSON.stringify(value);
}

export function hashTokens(text: string, length: number): string {
  const pieces = splitTokens(text).map((piece, index) => (index % 2 === 1 ? `"${piece}"` : quote(piece)));
  const hash = interpolate(`substr(sha256(join("", [${pieces.join(', ')}])), 0, ${length})`);
  return Lazy.stringValue({ produce: () => hash });
}

function problemIn(expression: string): Problem | undefined {
  if (holdsSecretRef(expression) || holdsValueRef(expression)) {
    return {
      message: 'a SecretRef or a ValueRef is inside a Terraform function, which would get its name and not its value.',
      fix: 'Use the reference by itself or in plain text. To encode a secret, use its `base64()`.',
    };
  }
  const loop = referencesIn(expression).find((reference) => /^(count|each)\./.test(reference));
  if (loop) {
    return {
      message: `it uses ${loop}, but its resource has neither \`count\` nor \`for_each\`.`,
      fix: 'Make one construct for each item, in a loop of your own.',
    };
  }
  const escape = badEscapeIn(expression);
  if (escape === undefined) return undefined;
  return {
    message: `text inside a Terraform function has ${JSON.stringify(escape)}, which CDKTF does not escape and Terraform cannot parse.`,
    fix: 'Keep that text outside the function, where it stays as it is.',
  };
}

/** Detects a token whose marker was changed to upper or lower case, and which would be written as literal text. */
export function brokenTokenIn(text: string): Problem | undefined {
  if (!/\$\{(TFTOKEN|tftoken)\[/.test(text)) return undefined;
  return { message: "JavaScript changed the case of a token's marker, not of its value.", fix: USE_FUNCTIONS };
}
