// Gives an object's values the CEL types that their schemas say.
import { celList, celMap, isCelMap, type CelInput, type CelList, type CelMap, type CelValue } from '@bufbuild/cel';
import { isMap, type Tree } from '../../../../values/json';
import { isUndecided, isUnknown } from '../../../../values/unknown';
import { parseDuration } from '../formats';
import { fieldOf, schemaOf, type Schema } from '../schema';

const RESERVED = new Set(
  'true false null in as break const continue else for function if import let loop package namespace return var void while'.split(
    ' ',
  ),
);
const ESCAPES: Readonly<Record<string, string>> = { __: 'underscores', '.': 'dot', '-': 'dash', '/': 'slash' };
const BILLION = 1_000_000_000n;

/** The library fails on reading a value of no CEL type, and so a rule that needs a token has no result. */
const TOKEN = Symbol('token') as unknown as CelInput;

const unordered = new WeakSet<CelList>();

/** Whether the list is a set or a map to Kubernetes, and so equals the same items in any order. */
export function isUnordered(list: CelList): boolean {
  return unordered.has(list);
}

/** The names by which a rule can select a field. */
export function escapedNames(name: string): string[] {
  if (RESERVED.has(name)) return [`__${name}__`, name];
  return [/__|[-./]/.test(name) ? name.replace(/__|[-./]/g, (part) => `__${ESCAPES[part]}__`) : name];
}

/** @param hide Replaces each text that may be a secret. */
export function toCel(value: Tree, schema: Schema, key: string, hide?: string): CelInput {
  if (isUndecided(value)) return TOKEN;
  if (typeof value === 'number') return schema.type !== 'number' && Number.isInteger(value) ? BigInt(value) : value;
  if (typeof value === 'string') {
    const isPublic = schema.enum.length > 0 || /^(name(space)?|kind)$|Name$/.test(key);
    return typedText(value, schema) ?? (hide === undefined || isPublic ? value : hide);
  }
  if (Array.isArray(value)) {
    const list = celList(value.map((item) => toCel(item, schema.items ?? schemaOf(null), key, hide)));
    if (schema.listType === 'set' || schema.listType === 'map') unordered.add(list);
    return list;
  }
  if (!isMap(value)) return value as boolean | null;
  const map = new Map<string, CelInput>();
  for (const [name, child] of Object.entries(value)) {
    if (isUnknown(name)) return TOKEN;
    const isField = Object.hasOwn(schema.properties, name);
    // To a rule, a null field is absent.
    if (isField && child === null) continue;
    const converted = toCel(child, fieldOf(schema, name) ?? schemaOf(null), schema.values ? '' : name, hide);
    for (const each of isField ? escapedNames(name) : [name]) map.set(each, converted);
  }
  return celMap(map);
}

function typedText(text: string, { type, format }: Schema): CelInput | undefined {
  if (type !== 'string') return undefined;
  if (format === 'byte') return new Uint8Array(Buffer.from(text, 'base64'));
  if (format === 'duration') return timeValue('Duration', parseDuration(text));
  if (format !== 'date' && format !== 'date-time') return undefined;
  const seconds = Date.parse(text.replace(/\.\d+/, '')) / 1000;
  const nanos = Math.round(Number(/\.\d+/.exec(text)?.[0] ?? 0) * 1e9);
  return seconds >= 0 ? timeValue('Timestamp', BigInt(seconds) * BILLION + BigInt(nanos)) : TOKEN;
}

function timeValue(type: string, nanos: bigint | undefined): CelInput {
  if (nanos === undefined) return TOKEN;
  return { $typeName: `google.protobuf.${type}`, seconds: nanos / BILLION, nanos: Number(nanos % BILLION) };
}

/** A type that Kubernetes adds to CEL. The library sees a map, which is equal to another if their `id` is. */
export class OpaqueType<T> {
  private readonly contents = new WeakMap<CelMap, T>();

  constructor(
    private readonly name: string,
    private readonly id: (content: T) => CelInput,
  ) {}

  wrap(content: T): CelMap {
    const map = celMap(new Map([[`@${this.name}`, this.id(content)]]));
    this.contents.set(map, content);
    return map;
  }

  has(value: CelValue | undefined): boolean {
    return isCelMap(value) && this.contents.has(value);
  }

  unwrap(value: CelValue | undefined): T {
    if (!this.has(value)) throw new Error(`The value is no ${this.name}.`);
    return this.contents.get(value as CelMap) as T;
  }
}

/** Starts the message of an error that the API server has too. After any other error, a rule is undecided. */
export const FAILURE = 'fails because ';

/** @param reason It must not quote a value. */
export function fail(reason: string): never {
  throw new Error(`${FAILURE}${reason}`);
}
