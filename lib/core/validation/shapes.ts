// Props are checked at run time too, since plain JavaScript has no compiler to catch a misspelt or missing one.
import { isMap, setKey } from '../../values/json';
import { suggest } from '../../values/suggest';
import { holdsCredentials } from '../../values/url-credentials';
import { describe } from './capture';
import { isDeferred } from '../tokens/deferred';
import { credentialsIn, type Report } from './findings';
import { holdsSecretRef } from '../tokens/secret-ref';
import { holdsValueRef } from '../tokens/value-ref';

export interface Shape {
  /** Completes "it must be ...". */
  readonly expected: string;
  /** Stands in for a required value that is missing or wrong, so that the rest of the app can still be checked. */
  readonly fallback: unknown;
  readonly required?: boolean;
  /** Whether what is given for it, or for anything around it, may be a secret. */
  readonly secret?: boolean;
  /** A copy of the value, or `undefined` once a problem with it has been reported. */
  read(value: unknown, at: string, report: Report): unknown;
}

/** A rule for text. The pattern must mean the same in JavaScript and in RE2, since Terraform may have to check it. */
export interface Format {
  readonly pattern: RegExp;
  readonly maxLength?: number;
  /** Completes "it must be ...". */
  readonly expected: string;
}

export type Fields<T> = { readonly [K in keyof T]-?: Shape };

function refuse(at: string, actual: string, expected: string, report: Report): undefined {
  report({ message: `\`${at}\` is ${actual}.`, fix: `It must be ${expected}.` });
  return undefined;
}

/** Takes the quoted text or number out of the messages of this file. */
export function unquoted(report: Report): Report {
  return (problem) => {
    const message = problem.message
      .replace(/` is (".*"|-?\d[\d.e+-]*)\.$/s, '` is not valid.')
      .replace(/` has the key ".*"\.$/s, '` has a key that is not valid.');
    report({ ...problem, message });
  };
}

/** For a place where a secret may be given by mistake. Neither this shape nor one around it quotes what it refuses. */
export function secret(shape: Shape): Shape {
  return { ...shape, secret: true, read: (value, at, report) => shape.read(value, at, unquoted(report)) };
}

function around(parts: readonly Shape[], shape: Shape): Shape {
  return parts.some((part) => part.secret) ? secret(shape) : shape;
}

function describeWrong(value: unknown, at: string): string {
  if (typeof value === 'object' && value !== null && 'addValidation' in value) {
    return 'a Terraform variable itself, and not its `stringValue`';
  }
  return isDeferred(value) ? 'a Terraform token, not known at synthesis' : describe(value, at);
}

/** A value that passes a test. */
export function matching(expected: string, test: (value: unknown) => boolean, fallback?: unknown): Shape {
  return {
    expected,
    fallback,
    read(value, at, report) {
      if (!test(value)) return refuse(at, describeWrong(value, at), expected, report);
      if (typeof value === 'string' && holdsCredentials(value, at)) report(credentialsIn(`\`${at}\``));
      return value;
    },
  };
}

export function fits(value: string, format: Format): boolean {
  return value.length <= (format.maxLength ?? Infinity) && format.pattern.test(value);
}

function isText(value: unknown): value is string {
  return typeof value === 'string' && !holdsSecretRef(value) && !holdsValueRef(value);
}

/** Text that is known at synthesis. */
export function text(format: Format = { pattern: /\S/, expected: 'text that is not empty' }): Shape {
  return matching(format.expected, (value) => isText(value) && !isDeferred(value) && fits(value, format), 'invalid');
}

/** Text of a format, or a Terraform token in its place. */
export function textOrToken(format: Format = { pattern: /\S/, expected: 'text that is not empty' }): Shape {
  return matching(format.expected, (value) => isText(value) && (isDeferred(value) || fits(value, format)), 'invalid');
}

export const anyText = matching('text', isText, '');

export const flag = matching('true or false', (value) => typeof value === 'boolean', false);

const MAP = matching('a plain object', (value) => isMap(value) && !isDeferred(value), {});

/** A map whose content is the user's own. Text in its place is likely to be that content as YAML. */
export const anyMap: Shape = {
  ...MAP,
  read: (value, at, report) =>
    typeof value === 'string' && !isDeferred(value)
      ? refuse(at, 'text', MAP.expected, report)
      : MAP.read(value, at, report),
};

/** The path of a file. Text of several lines is the file's content, which no message may repeat. */
export const filePath = text({ pattern: /^.*\S.*$/, expected: 'the path of a file' });

export function integer(min: number, max = Infinity): Shape {
  const expected = max === Infinity ? `a whole number, ${min} or more` : `a whole number from ${min} to ${max}`;
  const test = (value: unknown): boolean => Number.isInteger(value) && Number(value) >= min && Number(value) <= max;
  return matching(expected, test, min);
}

export function oneOf(...choices: readonly string[]): Shape {
  return {
    expected: `one of: ${choices.join(', ')}`,
    fallback: choices[0],
    read(value, at, report) {
      if (choices.includes(value as string)) return value;
      report({
        message: `\`${at}\` is ${describe(value)}.`,
        fix: suggest(typeof value === 'string' ? value : '', choices),
      });
      return undefined;
    },
  };
}

export function required(shape: Shape): Shape {
  return { ...shape, required: true };
}

/** Reads with one shape or the other, as the test decides. */
export function either(test: (value: unknown) => boolean, ifSo: Shape, otherwise: Shape): Shape {
  const expected = `${ifSo.expected}, or ${otherwise.expected}`;
  return {
    expected,
    fallback: otherwise.fallback,
    read: (value, at, report) => (test(value) ? ifSo : otherwise).read(value, at, report),
  };
}

export function listOf(item: Shape, minLength = 0): Shape {
  const expected = `a list${minLength > 0 ? ' that is not empty' : ''}, each item being ${item.expected}`;
  return around([item], {
    expected,
    fallback: [],
    read(value, at, report) {
      if (isDeferred(value)) return refuse(at, 'a Terraform token, not known at synthesis', expected, report);
      if (!Array.isArray(value)) return refuse(at, describe(value), expected, report);
      if (value.length < minLength) return refuse(at, 'empty', expected, report);
      const items = Array.from(value as unknown[], (entry, index) => item.read(entry, `${at}[${index}]`, report));
      return items.filter((entry) => entry !== undefined);
    },
  });
}

export function mapOf(key: Format, item: Shape): Shape {
  const expected = `a plain object, each value being ${item.expected}`;
  return around([item], {
    expected,
    fallback: {},
    read(value, at, report) {
      if (!isMap(value)) return refuse(at, describe(value), expected, report);
      const copy: Record<string, unknown> = {};
      for (const [name, entry] of Object.entries(value)) {
        if (entry === undefined) continue;
        if (!fits(name, key)) {
          report({ message: `\`${at}\` has the key ${describe(name)}.`, fix: `A key must be ${key.expected}.` });
          continue;
        }
        const read = item.read(entry, `${at}[${JSON.stringify(name)}]`, report);
        if (read !== undefined) setKey(copy, name, read);
      }
      return copy;
    },
  });
}

export function object<T>(fields: Fields<T>): Shape {
  const shapes = fields as Record<string, Shape>;
  const names = Object.keys(shapes);
  const holdsSecret = Object.values(shapes).some((shape) => shape.secret);
  const needed = names.filter((name) => shapes[name]?.required);
  const expected = `an object with ${names.map((name) => `\`${name}\``).join(', ')}`;
  return {
    expected,
    secret: holdsSecret,
    fallback: Object.fromEntries(needed.map((name) => [name, shapes[name]?.fallback])),
    read(value, at, report) {
      if (typeof value !== 'object' || value === null || Array.isArray(value)) {
        // Text in place of all the props may be the secret that they were to refer to.
        const actual = !at && typeof value === 'string' ? 'text' : describe(value, at);
        return refuse(at || 'props', actual, expected, holdsSecret ? unquoted(report) : report);
      }
      const given = value as Record<string, unknown>;
      const prefix = at && `${at}.`;
      const copy: Record<string, unknown> = {};
      for (const name in given) {
        if (!Object.hasOwn(shapes, name)) {
          report({ message: `\`${prefix}${name}\` is not a known property.`, fix: suggest(name, names) });
        } else if (given[name] !== undefined) {
          const read = shapes[name]?.read(given[name], prefix + name, report);
          if (read !== undefined) copy[name] = read;
        }
      }
      for (const name of needed) {
        const shape = shapes[name] as Shape;
        if (given[name] === undefined) refuse(prefix + name, 'missing', shape.expected, report);
        copy[name] ??= shape.fallback;
      }
      return copy;
    },
  };
}

/** Takes out, before the shape reads an object, each property for which `refuses` reports a reason of its own. */
export function screened(
  shape: Shape,
  refuses: (name: string, value: unknown, at: string, report: Report) => boolean,
): Shape {
  return {
    ...shape,
    read(value, at, report) {
      if (!isMap(value)) return shape.read(value, at, report);
      const rest = Object.entries(value).filter(([name, given]) => !refuses(name, given, at, report));
      return shape.read(Object.fromEntries(rest), at, report);
    },
  };
}

/** A checked copy of a value. What is wrong with it is reported and replaced, so the result is always usable. */
export function read<T>(shape: Shape, value: T, at: string, report: Report): T {
  return (shape.read(value, at, report) ?? shape.fallback) as T;
}
