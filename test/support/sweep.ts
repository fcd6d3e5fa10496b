import { stripVTControlCharacters } from 'node:util';

/** Checks every case, and returns the name and the error of each that throws. */
export function failuresOf<Case>(
  cases: readonly Case[],
  nameOf: (each: Case) => string,
  check: (each: Case) => void,
): string[] {
  if (cases.length === 0) throw new Error('The sweep has no cases.');
  return cases.flatMap((each) => {
    try {
      check(each);
      return [];
    } catch (error) {
      return [`${nameOf(each)}: ${stripVTControlCharacters(String(error))}`];
    }
  });
}
