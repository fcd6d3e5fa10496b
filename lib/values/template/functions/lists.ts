import { fail } from '../errors';
import { spend } from '../limits';
import { ANY_LIST, List, deepEqual, func, isTrue, typeOf, type Funcs, type Value } from '../model';
import { toInteger } from './numbers';

const NIL_LIST = new List([], ANY_LIST, true);

function itemsOf(value: Value): readonly Value[] {
  if (!(value instanceof List)) fail(`expected a list; got ${typeOf(value)}`);
  spend(value.items.length >> 3);
  return value.items;
}

function includes(items: readonly Value[], needle: Value): boolean {
  return items.some((item) => deepEqual(needle, item));
}

function unique(items: readonly Value[]): List {
  const kept: Value[] = [];
  for (const item of items) if (!includes(kept, item)) kept.push(item);
  return new List(kept);
}

function slice(list: Value, bounds: Value[]): Value {
  const items = itemsOf(list);
  if (items.length === 0) return null;
  const [start = 0, end = items.length] = bounds.map((bound) => Number(toInteger(bound)));
  if (start < 0 || start > end || end > items.length) fail('slice index out of bounds');
  return new List(items.slice(start, end), typeOf(list));
}

function chunk(size: number, list: Value): List {
  const items = itemsOf(list);
  if (size < 1) fail('the size must be positive');
  const length = Math.ceil(items.length / size);
  const chunks = Array.from({ length }, (_, index) => new List(items.slice(index * size, (index + 1) * size)));
  return new List(chunks, `[]${ANY_LIST}`);
}

export const LISTS: Funcs = {
  list: func('a*', (items) => new List(items)),
  append: func('aa', (value, item) => new List([...itemsOf(value), item])),
  prepend: func('aa', (value, item) => new List([item, ...itemsOf(value)])),
  first: func('a', (value) => itemsOf(value)[0] ?? null),
  last: func('a', (value) => itemsOf(value).at(-1) ?? null),
  rest: func('a', (value) => (itemsOf(value).length > 0 ? new List(itemsOf(value).slice(1)) : NIL_LIST)),
  initial: func('a', (value) => (itemsOf(value).length > 0 ? new List(itemsOf(value).slice(0, -1)) : NIL_LIST)),
  reverse: func('a', (value) => new List(itemsOf(value).toReversed())),
  compact: func('a', (value) => new List(itemsOf(value).filter(isTrue))),
  uniq: func('a', (value) => unique(itemsOf(value))),
  without: func('aa*', (value, omitted) => new List(itemsOf(value).filter((item) => !includes(omitted, item)))),
  has: func('aa', (needle, value) => value !== null && includes(itemsOf(value), needle)),
  slice: func('aa*', slice),
  chunk: func('ia', chunk),
  concat: func('a*', (lists) => {
    const items = lists.map(itemsOf).flat();
    return items.length > 0 ? new List(items) : NIL_LIST;
  }),
};
