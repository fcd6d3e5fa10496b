/** Computes a value on first use, and then remembers it. */
export function lazy<T>(produce: () => T): () => T {
  let box: { value: T } | undefined;
  return () => (box ??= { value: produce() }).value;
}
