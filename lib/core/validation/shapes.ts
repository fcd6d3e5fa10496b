// The validator for props and for data from files. Props need it because plain JavaScript has no type checks.
import {
  ANNOTATION_KEY,
  DNS_LABEL,
  DNS_SUBDOMAIN,
  fits,
  LABEL_KEY,
  LABEL_VALUE,
  type Format,
} from '../../kubernetes/names';
import { describe } from '../../values/describe';
import { isMap, setKey } from '../../values/json';
import { suggest } from '../../values/suggest';
import { holdsCredentials, mayHoldCredentials } from '../../values/url-credentials';
import { isDeferred } from '../tokens/deferred';
import { holdsSecretRef } from '../tokens/secret-ref';
import { FOREIGN_VALUE_REF, holdsValueRef, isForeignValueRef } from '../tokens/value-ref';
import { credentialsIn, type Problem, type Report } from './findings';

/** Says what a value must be, and reads it. */
export interface Shape {
  /** Completes "it must be ...". */
  readonly expected: string;
  /** An empty value of the right type. It replaces a wrong value, so that a constructor can run to its end. */
  readonly empty?: unknown;
  readonly required?: boolean;
  /** Whether the value, or an object that contains it, may be a secret that no message may quote. */
  readonly secret?: boolean;
  /** Returns a checked copy of the value, or reports a problem and returns `undefined`. */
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

/** Wraps a reporter so that the messages of these shapes do not quote the refused text or number. */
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

/** Accepts any value that passes the test. `expected` completes "it must be ...". */
export function matching(expected: string, test: (value: unknown) => boolean, empty?: unknown): Shape {
  return {
    expected,
    empty,
    read: (value, at, report) => (test(value) ? value : refuse(at, describeWrong(value, at), expected, report)),
  };
}

/** Adds a further check, `problemOf`, for the values that the shape accepts. */
export function refined<T>(shape: Shape, problemOf: (value: T, at: string) => Problem | false | undefined): Shape {
  return {
    ...shape,
    read(value, at, report) {
      const read = shape.read(value, at, report) as T | undefined;
      const problem = read !== undefined && problemOf(read, at);
      if (problem) report({ at, ...problem });
      // The user may skip a named check, so such a problem must not discard the value.
      return problem && !problem.check ? undefined : read;
    },
  };
}

const MAX_REMEMBERED_TEXTS = 500;

function textThat(expected: string, test: (text: string) => boolean): Shape {
  const shape = refined<string>(
    matching(expected, (value) => isText(value) && test(value), ''),
    (value, at) => holdsCredentials(value, at) && credentialsIn(`\`${at}\``),
  );
  // A fleet gives the same names, URLs and versions thousands of times.
  const accepted = new Set<unknown>();
  return {
    ...shape,
    read(value, at, report) {
      if (accepted.has(value)) return value;
      const text = shape.read(value, at, report) as string | undefined;
      if (text !== undefined && accepted.size < MAX_REMEMBERED_TEXTS && !mayHoldCredentials(text)) accepted.add(text);
      return text;
    },
  };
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

/** Accepts `true` or `false`. */
export const flag = matching('true or false', (value) => typeof value === 'boolean', false);

/** A map with any content. Text in its place is probably that content as YAML, so the message does not quote it. */
export const anyMap: Shape = {
  expected: 'a plain object',
  empty: {},
  read(value, at, report) {
    if (isMap(value) && !isDeferred(value)) return value;
    const actual = typeof value === 'string' && !isDeferred(value) ? 'text' : describeWrong(value, at);
    return refuse(at, actual, anyMap.expected, report);
  },
};

/** The path of a file. Text of several lines is refused without a quote, since it may be the file's content. */
export const filePath = text({ pattern: /^.*\S.*$/, expected: 'the path of a file' });

export function integer(min = 0, max = Infinity): Shape {
  const expected = max === Infinity ? `a whole number, ${min} or more` : `a whole number from ${min} to ${max}`;
  const test = (value: unknown): boolean => Number.isInteger(value) && Number(value) >= min && Number(value) <= max;
  return matching(expected, test, min);
}

/** Accepts one of these texts, and suggests the nearest for any other. */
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
  const read: Shape['read'] = (value, at, report) =>
    value === undefined ? refuse(at, 'missing', shape.expected, report) : shape.read(value, at, report);
  return withoutFallback({ ...asShape(shape), required: true, read });
}

/** An optional property whose default must not stand in for a wrong value, such as a URL that `lock` would contact. */
export function withoutFallback(shape: Shape): Shape {
  return {
    ...shape,
    read: (value, at, report) =>
      shape.read(value, at, (problem) => report(problem.check ? problem : { ...problem, required: true })),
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

/** A map whose keys have a format, and whose values have a shape. */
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

/** Removes each property for which `refuses` returns true before the shape reads the object. `refuses` says why. */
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

/** Returns every problem that a shape finds in a value. */
export function problemsOf(shape: Shape, value: unknown, at = ''): Problem[] {
  const problems: Problem[] = [];
  shape.read(value, at, (problem) => problems.push(problem));
  return problems;
}

/** Returns a checked copy of a value. Each wrong part is reported, and is left out or replaced by an empty value. */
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

/** A name that is a DNS label, such as the name of a namespace. */
export const labelName = text(DNS_LABEL);
/** A name that is a DNS subdomain, as the names of most Kubernetes objects are. */
export const objectName = text(DNS_SUBDOMAIN);
/** Kubernetes labels. A value may be a Terraform token. */
export const labels = mapOf(LABEL_KEY, textOrToken(LABEL_VALUE));
export const annotations = mapOf(ANNOTATION_KEY, anyText);
