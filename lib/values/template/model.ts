import { compareText, isMap, type Json } from '../json';
import { toBytes } from './bytes';
import { fail } from './errors';
import { nested, spend } from './limits';

/** A Go value. A `number` is a float64, and a `string` holds bytes. */
export type Value = null | boolean | number | string | Int | Complex | List | Dict | Struct;

export const ANY_LIST = '[]interface {}';
export const ANY_MAP = 'map[string]interface {}';
export const STRING_MAP = 'map[string]string';

export class Int {
  constructor(
    readonly value: bigint,
    readonly type: 'int' | 'int64' | 'uint8' | 'uint64' = 'int',
  ) {}
}

export class Complex {
  readonly type = 'complex128';

  constructor(
    readonly real: number,
    readonly imaginary: number,
  ) {}
}

export class List {
  constructor(
    readonly items: readonly Value[],
    readonly type = ANY_LIST,
    readonly isNil = false,
  ) {}
}

export class Dict {
  constructor(
    private source: Map<string, Value> | (() => Map<string, Value>) = new Map(),
    readonly type = ANY_MAP,
    readonly isNil = false,
  ) {}

  /** Filled on first use, so that a template pays only for the data that it reads. */
  get entries(): Map<string, Value> {
    if (typeof this.source === 'function') this.source = this.source();
    return this.source;
  }

  sorted(): [string, Value][] {
    spend(this.entries.size);
    return [...this.entries].sort(([a], [b]) => compareText(a, b));
  }
}

export class Struct {
  constructor(
    readonly type: string,
    readonly fields: ReadonlyMap<string, Value>,
    readonly methods: ReadonlyMap<string, Func> = new Map(),
    /** The result of its `String` method, if it has one. */
    readonly text?: string,
  ) {}
}

/** Go's parameter types, each by one letter. */
interface Parameter {
  a: Value;
  b: boolean;
  d: Dict;
  f: number;
  i: number;
  s: string;
}

type Arguments<S> = S extends `${infer K extends keyof Parameter}*`
  ? [Parameter[K][]]
  : S extends `${infer K extends keyof Parameter}${infer Rest}`
    ? [Parameter[K], ...Arguments<Rest>]
    : [];

export interface Func {
  readonly fixed: string;
  readonly variadic: string | undefined;
  readonly run: (...args: unknown[]) => Value;
}

export type Funcs = Readonly<Record<string, Func>>;

/** Declares a function. `'sa*'` takes a string and then any number of values, which arrive as one array. */
export function func<S extends string>(signature: S, run: (...args: Arguments<S>) => Value): Func {
  const variadic = signature.endsWith('*') ? signature.at(-2) : undefined;
  return { fixed: variadic ? signature.slice(0, -2) : signature, variadic, run: run as Func['run'] };
}

export function int(value: number | bigint): Int {
  return new Int(BigInt(value));
}

export function stringList(items: readonly string[]): List {
  return new List(items, '[]string');
}

export function typeOf(value: Value): string {
  if (value === null) return '<nil>';
  if (typeof value === 'object') return value.type;
  return typeof value === 'number' ? 'float64' : typeof value === 'boolean' ? 'bool' : 'string';
}

export function isTrue(value: Value): boolean {
  if (value instanceof Int) return value.value !== 0n;
  if (value instanceof List) return value.items.length > 0;
  if (value instanceof Dict) return value.entries.size > 0;
  if (value instanceof Complex) return value.real !== 0 || value.imaginary !== 0;
  return typeof value === 'number' ? value !== 0 : Boolean(value);
}

/** Go's `reflect.DeepEqual`, for which an int never equals an int64. */
export function deepEqual(a: Value, b: Value): boolean {
  spend(typeof a === 'string' ? 1 + (a.length >> 8) : 1);
  if (a === b) return true;
  if (typeOf(a) !== typeOf(b)) return false;
  if (a instanceof Int && b instanceof Int) return a.value === b.value;
  if (a instanceof Complex && b instanceof Complex) return a.real === b.real && a.imaginary === b.imaginary;
  if (a instanceof Struct && b instanceof Struct) return a.text === b.text;
  if (a instanceof List && b instanceof List) {
    if (a.isNil !== b.isNil || a.items.length !== b.items.length) return false;
    return nested(() => a.items.every((item, index) => deepEqual(item, b.items[index] ?? null)));
  }
  if (!(a instanceof Dict && b instanceof Dict) || a.isNil !== b.isNil || a.entries.size !== b.entries.size) {
    return false;
  }
  return nested(() =>
    a.sorted().every(([key, item]) => b.entries.has(key) && deepEqual(item, b.entries.get(key) ?? null)),
  );
}

/** Converts JSON to template values. It copies the data, so a template cannot change the original. */
export function fromJson(json: Json | undefined, floats: boolean, mapType = ANY_MAP): Value {
  if (json === undefined || json === null) return null;
  if (typeof json === 'string') return toBytes(json);
  if (typeof json === 'boolean') return json;
  if (typeof json === 'number') {
    return floats || !Number.isInteger(json) || Math.abs(json) >= 2 ** 63 ? json : new Int(BigInt(json), 'int64');
  }
  if (Array.isArray(json)) {
    spend(json.length);
    return nested(() => new List(json.map((item) => fromJson(item, floats))));
  }
  if (!isMap(json)) fail('the data holds a value that is not JSON');
  return new Dict(
    () => new Map(Object.entries(json).map(([key, item]) => [toBytes(key), fromJson(item, floats)])),
    mapType,
  );
}
