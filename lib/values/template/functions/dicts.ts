import { fail } from '../errors';
import { show } from '../format';
import { nested, spend } from '../limits';
import { ANY_MAP, Dict, List, func, isTrue, stringList, typeOf, type Func, type Funcs, type Value } from '../model';

function dict(pairs: Value[]): Dict {
  const entries = new Map<string, Value>();
  for (let index = 0; index < pairs.length; index += 2) {
    entries.set(show(pairs[index] ?? null), index + 1 < pairs.length ? (pairs[index + 1] ?? null) : '');
  }
  return new Dict(entries);
}

function select(from: Dict, keys: string[], wanted: boolean): Dict {
  const named = new Set(keys);
  return new Dict(new Map(from.sorted().filter(([key]) => named.has(key) === wanted)));
}

function dig(args: Value[]): Value {
  if (args.length < 3) fail('it needs at least three arguments');
  let value = args.at(-1) ?? null;
  for (const key of args.slice(0, -2)) {
    if (typeof key !== 'string') fail(`expected a string as key; got ${typeOf(key)}`);
    if (!(value instanceof Dict) || value.type !== ANY_MAP) fail(`expected ${ANY_MAP}; got ${typeOf(value)}`);
    if (!value.entries.has(key)) return args.at(-2) ?? null;
    value = value.entries.get(key) ?? null;
  }
  return value;
}

/** Follows the mergo library, which treats an empty value in the target as absent. */
function mergeInto(target: Dict, source: Dict, overwrite: boolean): void {
  for (const [key, incoming] of source.sorted()) {
    const present = target.entries.get(key) ?? null;
    if (incoming instanceof Dict && present instanceof Dict) nested(() => mergeInto(present, incoming, overwrite));
    // A map never displaces a value that is not empty, even with `overwrite`.
    const replaces = incoming instanceof Dict ? !isTrue(present) : overwrite || (incoming !== null && !isTrue(present));
    if (replaces) target.entries.set(key, incoming);
  }
}

function merger(overwrite: boolean): Func {
  return func('dd*', (first, sources) => {
    const target = first.isNil && sources.some((source) => !source.isNil) ? new Dict() : first;
    for (const source of sources) mergeInto(target, source, overwrite);
    return target;
  });
}

function deepCopy(value: Value): Value {
  spend(2);
  if (value instanceof List) return nested(() => new List(value.items.map(deepCopy), value.type, value.isNil));
  if (!(value instanceof Dict)) return value;
  return nested(
    () => new Dict(new Map(value.sorted().map(([key, item]) => [key, deepCopy(item)])), value.type, value.isNil),
  );
}

export const DICTS: Funcs = {
  dict: func('a*', dict),
  get: func('ds', ({ entries }, key) => (entries.has(key) ? (entries.get(key) ?? null) : '')),
  hasKey: func('ds', ({ entries }, key) => entries.has(key)),
  set: func('dsa', (target, key, value) => {
    if (target.isNil) fail('assignment to entry in nil map');
    target.entries.set(key, value);
    return target;
  }),
  unset: func('ds', (target, key) => {
    target.entries.delete(key);
    return target;
  }),
  pluck: func(
    'sd*',
    (key, dicts) => new List(dicts.map(({ entries }) => entries.get(key)).filter((value) => value !== undefined)),
  ),
  // Go returns keys and values in random order, so the sorted order is one of its valid results.
  keys: func('d*', (dicts) => stringList(dicts.flatMap((from) => from.sorted().map(([key]) => key)))),
  values: func('d', (from) => new List(from.sorted().map(([, value]) => value))),
  pick: func('ds*', (from, keys) => select(from, keys, true)),
  omit: func('ds*', (from, keys) => select(from, keys, false)),
  dig: func('a*', dig),
  merge: merger(false),
  mergeOverwrite: merger(true),
  deepCopy: func('a', (value) => deepCopy(value ?? fail('cannot copy nil'))),
};
