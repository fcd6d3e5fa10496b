// Evaluates the part of Terraform's language that keelson's validations use, so that a unit test can give a variable
// a value. The end-to-end tests put the same validations to Terraform itself.
import { IPv4, IPv6, isValid, parse } from 'ipaddr.js';
import type { Loose } from '.';

type Scope = Readonly<Record<string, Loose>>;
type Expression = (scope: Scope) => Loose;

/** An error that `try` and `can` catch. Whatever this file does not know fails the test. */
class EvaluationError extends Error {}

function fail(message: string): never {
  throw new EvaluationError(message);
}

const text = (value: unknown): string => (typeof value === 'string' ? value : fail('not a string'));

function cidrhost(cidr: unknown, host: number): string {
  const [, address = '', prefix] = /^(\d+\.\d+\.\d+\.\d+|[\da-f:]*:[\da-f:]*)\/(\d+)$/i.exec(text(cidr)) ?? [];
  if (host !== 0) throw new Error('Only host 0 is supported.');
  if (!isValid(address) || Number(prefix) > parse(address).toByteArray().length * 8) fail('not a CIDR');
  return (address.includes(':') ? IPv6 : IPv4).networkAddressFromCIDR(text(cidr)).toString();
}

const FUNCTIONS: Record<string, (...args: Loose[]) => unknown> = {
  alltrue: (list: boolean[]) => list.every(Boolean),
  anytrue: (list: boolean[]) => list.some(Boolean),
  cidrhost,
  length: (value) => (value ?? fail('null')).length,
  pow: Math.pow,
  regex: (pattern, value) => new RegExp(pattern).exec(text(value))?.[0] ?? fail('no match'),
  split: (separator, value) => text(value).split(separator),
  sum: (list: number[]) => list.reduce((a, b) => a + b),
  tonumber: (value) => (/^\d+$/.test(value) ? Number(value) : fail('not a number')),
  trimspace: (value) => text(value).trim(),
};

/** From the loosest to the tightest. Both operands are always evaluated, as before Terraform 1.12. */
const OPERATORS: Record<string, (a: Loose, b: Loose) => unknown>[] = [
  { '||': (a, b) => a || b },
  { '&&': (a, b) => a && b },
  { '==': (a, b) => a === b, '!=': (a, b) => a !== b },
  { '<=': (a, b) => a <= b },
  { '-': (a, b) => a - b },
  { '*': (a, b) => a * b },
];

function firstThatEvaluates(choices: readonly Expression[], scope: Scope): unknown {
  for (const choice of choices) {
    try {
      return choice(scope);
    } catch (error) {
      if (!(error instanceof EvaluationError)) throw error;
    }
  }
  return undefined;
}

class Parser {
  constructor(private rest: string) {}

  /** Takes what the pattern matches at the start, if it does. */
  private take(pattern: RegExp): string | undefined {
    const found = pattern.exec(this.rest)?.[0];
    this.rest = this.rest.slice(found?.length ?? 0);
    return found?.trim();
  }

  private accept(word: string): boolean {
    const rest = this.rest.trimStart();
    if (rest.startsWith(word)) this.rest = rest.slice(word.length);
    return rest.startsWith(word);
  }

  private need(word: string): void {
    if (!this.accept(word)) throw new SyntaxError(`Expected ${word} before ${this.rest}`);
  }

  /** A whole attribute, which is one interpolation. */
  attribute(): Expression {
    this.need('${');
    const expression = this.until('}');
    if (this.rest !== '') throw new SyntaxError(`Expected nothing after the expression: ${this.rest}`);
    return expression;
  }

  private until(end: string): Expression {
    const expression = this.binary();
    this.need(end);
    return expression;
  }

  private binary(level = 0): Expression {
    const operators = OPERATORS[level];
    if (!operators) return this.unary();
    const left = this.binary(level + 1);
    const operator = Object.entries(operators).find(([sign]) => this.accept(sign))?.[1];
    if (!operator) return left;
    const right = this.binary(level);
    return (scope) => operator(left(scope), right(scope));
  }

  private unary(): Expression {
    if (this.accept('!')) {
      const operand = this.unary();
      return (scope) => !operand(scope);
    }
    const value = this.primary();
    if (!this.accept('[')) return value;
    const index = this.until(']');
    return (scope) => value(scope)[index(scope)] ?? fail('no such element');
  }

  private primary(): Expression {
    if (this.accept('(')) return this.until(')');
    if (this.accept('"')) return this.template();
    if (this.accept('[for ')) return this.forExpression();
    if (this.accept('[')) {
      const items = this.list(']');
      return (scope) => items.map((item) => item(scope));
    }
    const word = this.take(/^\s*[\w.]+/) ?? '';
    if (/^(\d+|true|false|null)$/.test(word)) return () => JSON.parse(word);
    if (this.accept('(')) return this.call(word, this.list(')'));
    return (scope) => {
      if (!(word in scope)) throw new ReferenceError(`"${word}" has no value.`);
      return scope[word];
    };
  }

  private list(end: string): Expression[] {
    const items = [];
    do items.push(this.binary());
    while (this.accept(','));
    this.need(end);
    return items;
  }

  private call(name: string, args: readonly Expression[]): Expression {
    if (name === 'can') return (scope) => firstThatEvaluates(args, scope) !== undefined;
    if (name === 'try') return (scope) => firstThatEvaluates(args, scope) ?? fail('no choice evaluates');
    const implementation = FUNCTIONS[name];
    if (!implementation) throw new ReferenceError(`Add the function ${name} to this evaluator.`);
    return (scope) => implementation(...args.map((arg) => arg(scope)));
  }

  private forExpression(): Expression {
    const [key = '', item = ''] = this.take(/^\w+, \w+/)?.split(', ') ?? [];
    this.need('in');
    const [list, body] = [this.until(':'), this.until(']')];
    return (scope) =>
      list(scope).map((value: unknown, index: number) => body({ ...scope, [key]: index, [item]: value }));
  }

  private template(): Expression {
    const parts: Expression[] = [];
    for (;;) {
      const literal = /^(?:\\.|(?!\$\{)[^"\\])*/.exec(this.rest)![0];
      this.rest = this.rest.slice(literal.length);
      parts.push(() => JSON.parse(`"${literal}"`));
      if (!this.accept('${')) break;
      parts.push(this.until('}'));
    }
    this.need('"');
    return (scope) => parts.map((part) => text(part(scope))).join('');
  }
}

/** The value of an attribute of Terraform JSON, where the variables have these values. */
export function evaluate(attribute: string, variables: Readonly<Record<string, string | null>>): unknown {
  const scope = Object.fromEntries(Object.entries(variables).map(([name, value]) => [`var.${name}`, value]));
  return new Parser(attribute).attribute()(scope);
}
