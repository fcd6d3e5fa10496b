// The one validator: for props, since plain JavaScript has no compiler to catch a wrong one, and for data from files.
import { DNS_LABEL, DNS_SUBDOMAIN, fits, LABEL_KEY, LABEL_VALUE, type Format } from '../../kubernetes/names';
import { describe } from '../../values/describe';
import { isMap, setKey } from '../../values/json';
import { suggest } from '../../values/suggest';
import { holdsCredentials } from '../../values/url-credentials';
import { isDeferred } from '../tokens/deferred';
import { holdsSecretRef } from '../tokens/secret-ref';
import { FOREIGN_VALUE_REF, holdsValueRef, isForeignValueRef } from '../tokens/value-ref';
import { credentialsIn, type Problem, type Report } from './findings';

/** Says what a value must be, and reads it. */
export interface Shape {
  /** Completes "it must be ...". */
  readonly expected: string;
  /** An empty value of the right type. With it in place of a wrong one, a constructor can still run to its end. */
  readonly empty?: unknown;
  readonly required?: boolean;
  /** Whether what is given for it, or for anything around it, may be a secret. */
  readonly secret?: boolean;
  /** A copy of the value, or `undefined` once a problem with it has been reported. */
  read(value: unknown, at: string, report: Report): unknown;
}

/** A shape for each property of `T`. */
export type Fields<T> = { readonly [K in keyof T]-?: Shape };

/** Throws unless it is given a shape, which is a mistake in a service's own code and not in its props. */
export function asShape(shape: Shape): Shape {
  if (typeof shape?.read === 'function') return shape;
  throw new Error(`Expected a shape such as text(), flag or object({ ... }), and got ${describe(shape)}.`);
}

function refuse(at: string, actual: string, expected: string, report: Report): undefined {
  report({ at, message: `\`${at}\` is ${actual}.`, fix: `It must be ${expected}.` });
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

function secretIfAny(parts: readonly Shape[], shape: Shape): Shape {
  return parts.some((part) => part.secret) ? secret(shape) : shape;
}

function describeWrong(value: unknown, at: string): string {
  if (typeof value === 'object' && value !== null && 'addValidation' in value) {
    return 'a Terraform variable itself, and not its `stringValue`';
  }
  if (isForeignValueRef(value)) return FOREIGN_VALUE_REF;
  return isDeferred(value) ? 'a Terraform token, not known at synthesis' : describe(value, at);
}

/** A value that passes a test. */
export function matching(expected: string, test: (value: unknown) => boolean, empty?: unknown): Shape {
  return {
    expected,
    empty,
    read: (value, at, report) => (test(value) ? value : refuse(at, describeWrong(value, at), expected, report)),
  };
}

/** What the shape accepts, if `problemOf` then finds nothing wrong with it. */
export function refined<T>(shape: Shape, problemOf: (value: T, at: string) => Problem | false | undefined): Shape {
  return {
    ...shape,
    read(value, at, report) {
      const read = shape.read(value, at, report) as T | undefined;
      const problem = read !== undefined && problemOf(read, at);
      if (problem) report({ at, ...problem });
      // A check that can be switched off has to leave the value in use.
      return problem && !problem.check ? undefined : read;
    },
  };
}

function textThat(expected: string, test: (text: string) => boolean): Shape {
  return refined<string>(
    matching(expected, (value) => isText(value) && test(value), ''),
    (value, at) => holdsCredentials(value, at) && credentialsIn(`\`${at}\``),
  );
}

function isText(value: unknown): value is string {
  return typeof value === 'string' && !holdsSecretRef(value) && !holdsValueRef(value);
}

/** Text that is known at synthesis. */
export function text(format: Format = { pattern: /\S/, expected: 'text that is not empty' }): Shape {
  return textThat(format.expected, (value) => !isDeferred(value) && fits(value, format));
}

/** Text of a format, or a Terraform token in its place. */
export function textOrToken(format: Format = { pattern: /\S/, expected: 'text that is not empty' }): Shape {
  return textThat(format.expected, (value) => isDeferred(value) || fits(value, format));
}

/** Any text, which may be empty or hold Terraform tokens. */
export const anyText = textThat('text', () => true);

/** Text in a file, where nothing is a token. */
export const string = matching('text (in YAML, put it in quotes)', (value) => typeof value === 'string');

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

export function integer(min = 0, max = Infinity): Shape {
  const expected = max === Infinity ? `a whole number, ${min} or more` : `a whole number from ${min} to ${max}`;
  const test = (value: unknown): boolean => Number.isInteger(value) && Number(value) >= min && Number(value) <= max;
  return matching(expected, test, min);
}

export function oneOf(...choices: readonly string[]): Shape {
  return {
    expected: `one of: ${choices.join(', ')}`,
    empty: choices[0],
    read(value, at, report) {
      if (choices.includes(value as string)) return value;
      const fix = suggest(typeof value === 'string' ? value : '', choices);
      return void report({ at, message: `\`${at}\` is ${describe(value)}.`, fix });
    },
  };
}

/** A property that must be given. */
export function required(shape: Shape): Shape {
  return {
    ...asShape(shape),
    required: true,
    read(value, at, report) {
      const marking: Report = (problem) => report(problem.check ? problem : { ...problem, required: true });
      return value === undefined ? refuse(at, 'missing', shape.expected, marking) : shape.read(value, at, marking);
    },
  };
}

/** A property that people may expect, and that cannot be set. `why` completes a sentence that starts with its name. */
export function unsupported(why: string, fix: string): Shape {
  return { expected: 'left out', read: (_, at, report) => void report({ at, message: `\`${at}\`${why}.`, fix }) };
}

/** Reads with one shape or the other, as the test decides. */
export function either(test: (value: unknown) => boolean, ifSo: Shape, otherwise: Shape): Shape {
  return {
    expected: `${ifSo.expected}, or ${otherwise.expected}`,
    empty: otherwise.empty,
    read: (value, at, report) => (test(value) ? ifSo : otherwise).read(value, at, report),
  };
}

export function listOf(item: Shape, minLength = 0): Shape {
  const expected = `a list${minLength > 0 ? ' that is not empty' : ''}, each item being ${asShape(item).expected}`;
  return secretIfAny([item], {
    expected,
    empty: [],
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
  const expected = `a plain object, each value being ${asShape(item).expected}`;
  return secretIfAny([item], {
    expected,
    empty: {},
    read(value, at, report) {
      if (!isMap(value)) return refuse(at, describe(value), expected, report);
      const copy: Record<string, unknown> = {};
      for (const [name, entry] of Object.entries(value)) {
        if (entry === undefined) continue;
        if (!fits(name, key)) {
          report({ at, message: `\`${at}\` has the key ${describe(name)}.`, fix: `A key must be ${key.expected}.` });
          continue;
        }
        const read = item.read(entry, `${at}[${JSON.stringify(name)}]`, report);
        if (read !== undefined) setKey(copy, name, read);
      }
      return copy;
    },
  });
}

/** An object with these properties and no others. */
export function object<T>(fields: Fields<T>): Shape {
  const shapes = fields as Record<string, Shape>;
  const names = Object.keys(shapes);
  const holdsSecret = Object.values(shapes)
    .map(asShape)
    .some((shape) => shape.secret);
  const needed = names.filter((name) => shapes[name]?.required);
  const expected = `an object with ${names.map((name) => `\`${name}\``).join(', ')}`;
  return {
    expected,
    secret: holdsSecret,
    empty: Object.fromEntries(needed.map((name) => [name, shapes[name]?.empty])),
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
          const path = /^[\w-]+$/.test(name) ? prefix + name : `${at}[${JSON.stringify(name)}]`;
          report({ at: path, message: `\`${prefix}${name}\` is not a known property.`, fix: suggest(name, names) });
        } else if (given[name] !== undefined) {
          const read = shapes[name]?.read(given[name], prefix + name, report);
          if (read !== undefined) copy[name] = read;
        }
      }
      for (const name of needed) {
        const shape = shapes[name] as Shape;
        if (given[name] === undefined) shape.read(undefined, prefix + name, report);
        copy[name] ??= shape.empty;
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

/** An object in a file, where `null` counts as left out. An `open` one may have other keys too. */
export function record(fields: Readonly<Record<string, Shape>>, open?: 'open'): Shape {
  const shape = { ...object(fields), expected: 'a map' };
  return screened(shape, (name, value) => (Object.hasOwn(fields, name) ? value === null : open !== undefined));
}

/** A map in a file, with any keys. */
export function dictionary(item: Shape): Shape {
  return mapOf({ pattern: /^/, expected: 'text' }, item);
}

/** All that a shape finds wrong with a value. */
export function problemsOf(shape: Shape, value: unknown, at = ''): Problem[] {
  const problems: Problem[] = [];
  shape.read(value, at, (problem) => problems.push(problem));
  return problems;
}

/** A checked copy of a value. What is wrong with it is reported and left out or emptied. */
export function read<T>(shape: Shape, value: T, at: string, report: Report): T {
  return (shape.read(value, at, report) ?? shape.empty) as T;
}

/** Reports unless exactly one of the props is given. Pass the props unchecked, so that a wrong one counts as given. */
export function checkOneOf(props: unknown, names: readonly string[], label: string, report: Report): void {
  if (typeof props !== 'object' || props === null) return;
  const given = names.filter((name) => (props as Record<string, unknown>)[name] !== undefined);
  if (given.length === 1) return;
  const quoted = (list: readonly string[]): string[] => list.map((name) => `\`${name}\``);
  report({
    message: `${label} has ${given.length === 0 ? `no \`${names[0]}\`` : quoted(given).join(' and ')}.`,
    fix: `Give exactly one of ${quoted(names).join(', ')}.`,
  });
}

/** The shapes of Kubernetes names, labels and annotations. */
export const labelName = text(DNS_LABEL);
export const objectName = text(DNS_SUBDOMAIN);
export const labels = mapOf(LABEL_KEY, textOrToken(LABEL_VALUE));
export const annotations = mapOf(LABEL_KEY, anyText);
