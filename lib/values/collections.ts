export function append<K, V>(map: Map<K, V[]>, key: K, item: V): void {
  const list = map.get(key);
  if (list) list.push(item);
  else map.set(key, [item]);
}

/** Returns the map's value for a key. If there is none, it calls `make` and stores the result. */
export function remember<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as V;
}

/** The items that are present, for a list whose entries are written as `condition && item`. */
export function compact<T extends object>(items: readonly (T | false | '' | undefined)[]): T[] {
  return items.filter((item): item is T => Boolean(item));
}

/** Each pair of items once, the earlier one first. */
export function pairs<T>(items: readonly T[]): [T, T][] {
  return items.flatMap((later, index) => items.slice(0, index).map((earlier): [T, T] => [earlier, later]));
}

export function mapValues<T, U>(
  map: Readonly<Record<string, T>>,
  change: (value: T, key: string) => U,
): Record<string, U> {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]));
}

/** The collection, or `undefined` if it is empty, so that the field is left out. */
export function unlessEmpty<T extends object>(collection: T | undefined): T | undefined {
  return collection && Object.keys(collection).length > 0 ? collection : undefined;
}

/** The first item with each key, in their order. */
export function distinctBy<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  const first = new Map<string, T>();
  for (const item of items) remember(first, keyOf(item), () => item);
  return [...first.values()];
}

/** Each item that repeats the key of an earlier item, paired with the first item that has the key. */
export function repeats<T>(items: readonly T[], keyOf: (item: T) => string): [item: T, first: T][] {
  const firsts = new Map<string, T>();
  const found: [T, T][] = [];
  items.forEach((item) => {
    const key = keyOf(item);
    if (firsts.has(key)) found.push([item, firsts.get(key) as T]);
    else firsts.set(key, item);
  });
  return found;
}

/**
 * Equals `{ ...base, ...more }` for objects without the key `__proto__`. Where that spread adds keys, Node 20 gives
 * each result a hidden class of its own, which makes it ten times slower and slows all code that reads the result.
 */
export function extend<A extends object, B extends object>(base: A | undefined, more: B): Omit<A, keyof B> & B {
  return Object.assign({}, base, more);
}
