import { DefaultTokenResolver, StringConcat, Tokenization, type TerraformStack } from 'cdktf';
import { Deferred, isDeferred, splitTokens } from '../core/deferred';
import type { Report } from '../core/findings';
import { splitSecretRefs } from '../core/secret-ref';
import { isMap, Placeholder, type Tree } from '../values/json';
import { isNormalized, toYamlTemplate } from '../values/yaml-writer';
import { concatenate, escapeTemplate, inlineYaml, interpolate, objectOf, quote } from './hcl';
import { sensitiveVariablesIn } from './variables';

const RESOLVER = new DefaultTokenResolver(new StringConcat());

/** Turns the model's values into Terraform's, for one construct. Literal text is escaped; only tokens become code. */
export class Expressions {
  /** The names of the secrets that were used, each of which needs a variable. */
  readonly secrets = new Set<string>();

  constructor(
    private readonly stack: TerraformStack,
    private readonly report: Report,
  ) {}

  /** An expression for text that may hold tokens and secret references, and that is never stored. */
  text(text: string): string {
    const pieces = splitSecretRefs(text).flatMap((piece) => {
      if (typeof piece === 'string') {
        return splitTokens(piece).flatMap((part, index) =>
          index % 2 === 1 ? [this.token(part)] : part ? [quote(part)] : [],
        );
      }
      this.secrets.add(piece.name);
      return piece.base64 ? `base64encode(var.${piece.name})` : `var.${piece.name}`;
    });
    return pieces.length === 0 ? '""' : concatenate(pieces);
  }

  /** The value of an attribute that Terraform shows in plans and keeps in state. */
  attribute(value: Tree): unknown {
    if (typeof value === 'string' && isDeferred(value)) return this.attribute(new Deferred(value));
    if (value instanceof Placeholder) return interpolate(this.visible(value));
    if (typeof value === 'string') return escapeTemplate(this.literal(value));
    if (Array.isArray(value)) return value.map((item) => this.attribute(item));
    if (!isMap(value)) return value;
    const entries = Object.entries(value);
    // CDKTF copies maps by assignment, which loses this key.
    if (Object.hasOwn(value, '__proto__'))
      return interpolate(objectOf(entries.map(([key, item]) => [key, this.expression(item)])));
    return Object.fromEntries(entries.map(([key, item]) => [escapeTemplate(key), this.attribute(item)]));
  }

  /** A YAML document as an attribute. JSON is YAML, so a token's value arrives with its type, whatever it holds. */
  yaml(value: Tree | object): string {
    return toYamlTemplate(value, {
      escape: escapeTemplate,
      placeholder: (placeholder) => interpolate(inlineYaml(this.visible(placeholder))),
    });
  }

  /** An expression for a value that is never stored. */
  expression(value: Tree): string {
    if (value instanceof Deferred)
      return typeof value.token === 'string' ? this.text(value.token) : this.token(value.token);
    if (typeof value === 'string') return quote(value);
    if (Array.isArray(value)) return `[${value.map((item) => this.expression(item)).join(', ')}]`;
    return isMap(value)
      ? objectOf(Object.entries(value).map(([key, item]) => [key, this.expression(item)]))
      : JSON.stringify(value);
  }

  private literal(text: string): string {
    if (!isNormalized(text)) {
      this.report({
        severity: 'warning',
        message: `Terraform will change the text ${JSON.stringify(text.slice(0, 40))} to Unicode form NFC.`,
        fix: "If the exact bytes matter, put them in a ConfigMap's `binaryData`.",
      });
    }
    return text;
  }

  private visible(placeholder: Placeholder): string {
    const token = placeholder instanceof Deferred ? placeholder.token : null;
    const reached = JSON.stringify(this.resolve(token, false));
    for (const name of sensitiveVariablesIn(this.stack, reached)) {
      this.report({
        message: `the sensitive variable "${name}" is used outside a Secret's data, so it would be kept in state and shown in plans.`,
        fix: `Put SecretRef.named('${name}') in a ManagedSecret, and refer to that Secret by name.`,
      });
    }
    return this.expression(placeholder);
  }

  private token(token: unknown): string {
    const resolved = this.resolve(token, true) as Tree;
    if (typeof resolved !== 'string') return fromTemplates(resolved);
    return /^\$\{[^{}]*\}$/.test(resolved) ? resolved.slice(2, -1) : fromTemplates(resolved);
  }

  /** While `preparing`, a reference to another stack is routed through that stack's outputs. */
  private resolve(token: unknown, preparing: boolean): unknown {
    const value = typeof token === 'string' && !token.includes('TfToken') ? Number(token) : token;
    return Tokenization.resolve(value, { scope: this.stack, resolver: RESOLVER, preparing }) ?? null;
  }
}

/** What CDKTF resolves a token to is data whose strings are templates. */
function fromTemplates(value: Tree): string {
  if (typeof value === 'string') return value.includes('${') ? `"${value}"` : quote(value);
  if (Array.isArray(value)) return `[${value.map(fromTemplates).join(', ')}]`;
  return isMap(value)
    ? objectOf(Object.entries(value).map(([key, item]) => [key, fromTemplates(item)]))
    : JSON.stringify(value);
}
