import { Deferred, isDeferred, splitTokens } from '../../core/tokens/deferred';
import { splitSecretRefs } from '../../core/tokens/secret-ref';
import type { Report } from '../../core/validation/findings';
import { isMap, Placeholder, type Tree } from '../../values/json';
import { quoteText } from '../../values/quoting';
import { isNormalized, toYamlTemplate } from '../../values/yaml/writer';
import type { StackContents } from '../stack/contents';
import { isJson, passesThroughHelm, staysJson, type Check } from './checks';
import { secretsExposedBy } from './sensitive';
import { concatenate, escapeTemplate, inlineYaml, interpolate, objectOf, quote } from './syntax';
import { brokenTokenIn, expressionOf } from './tokens';

/** Turns the model's values into Terraform's, for one construct. Literal text is escaped; only tokens become code. */
export class Expressions {
  /** The names of the secrets that were used, each of which needs a variable. */
  readonly secrets: string[] = [];
  /** The expression of each token that was used. */
  readonly tokens: string[] = [];
  /** The checks that the tokens' values must pass in order to reach the cluster intact. */
  readonly checks: Check[] = [];

  constructor(
    private readonly contents: StackContents,
    readonly report: Report,
  ) {}

  /** An expression for text that may hold tokens and secret references. Use it only for what is not kept in state. */
  text(text: string): string {
    const pieces = splitSecretRefs(text).flatMap((piece) => {
      if (typeof piece === 'string') {
        return splitTokens(piece).flatMap((part, index) => {
          if (index % 2 === 1) return this.token(part);
          return part ? quote(part) : [];
        });
      }
      this.secrets.push(piece.name);
      return piece.base64 ? `base64encode(var.${piece.name})` : `var.${piece.name}`;
    });
    const expression = concatenate(pieces);
    if (pieces.length > 1 && isJson(text)) this.checks.push(staysJson(expression));
    return expression;
  }

  /** An expression for a value that is not kept in state. */
  expression(value: Tree): string {
    if (value instanceof Deferred)
      return typeof value.token === 'string' ? this.text(value.token) : this.token(value.token);
    if (typeof value === 'string') return quote(value);
    if (Array.isArray(value)) return `[${value.map((item) => this.expression(item)).join(', ')}]`;
    return isMap(value)
      ? objectOf(Object.entries(value).map(([key, item]) => [key, this.expression(item)]))
      : JSON.stringify(value);
  }

  /** An expression for a value that Terraform shows in plans and keeps in state. */
  stored(value: Tree): string {
    const expression = this.expression(value);
    secretsExposedBy(expression, this.contents).forEach(this.report);
    return expression;
  }

  /** The value as a resource's attribute, which is kept in state. */
  attribute(value: Tree): unknown {
    if (typeof value === 'string') return isDeferred(value) ? this.attribute(new Deferred(value)) : this.literal(value);
    if (Array.isArray(value)) return value.map((item) => this.attribute(item));
    // CDKTF copies maps by assignment, which loses the key __proto__.
    if (value instanceof Placeholder || (isMap(value) && Object.hasOwn(value, '__proto__')))
      return interpolate(this.stored(value));
    if (!isMap(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [escapeTemplate(key), this.attribute(item)]));
  }

  /** Helm values as an attribute. JSON is YAML, so a token's value arrives with its type. */
  yaml(value: Tree | object): string {
    return toYamlTemplate(value, {
      escape: (text) => this.escape(text),
      placeholder: (placeholder) => {
        const expression = this.stored(placeholder);
        this.checks.push(passesThroughHelm(expression));
        return interpolate(inlineYaml(expression));
      },
    });
  }

  private literal(text: string): string {
    if (!isNormalized(text)) {
      this.report({
        severity: 'warning',
        message: `Terraform will change ${quoteText(text)} to Unicode form NFC.`,
        fix: "If the exact bytes matter, put them in a ConfigMap's `binaryData`.",
      });
    }
    return this.escape(text);
  }

  private escape(text: string): string {
    const escaped = escapeTemplate(text);
    const problem = escaped !== text && brokenTokenIn(text);
    if (problem) this.report(problem);
    return escaped;
  }

  private token(token: unknown): string {
    const expression = expressionOf(token, this.contents.stack, this.report);
    this.tokens.push(expression);
    return expression;
  }
}
