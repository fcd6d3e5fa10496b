/** Returns a function that runs some work, and returns an error of this class instead of throwing it. */
export function catching<E>(kind: new (...args: never[]) => E): <T>(work: () => T) => T | E {
  return (work) => {
    try {
      return work();
    } catch (error) {
      if (error instanceof kind) return error;
      throw error;
    }
  };
}

/** The result of `work`, or `undefined` if it throws. */
export function unlessThrows<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
