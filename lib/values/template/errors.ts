import { TextError } from '../text';

/** A template that cannot be parsed or run. */
export class TemplateError extends TextError {
  override readonly name = 'TemplateError';
}

/** A failure that has no line yet. The caller adds the line with `atLine`. */
export class Fault extends Error {}

/** Messages name types and never values, since a value may come from a Secret. */
export function fail(message: string): never {
  throw new Fault(message);
}

export function atLine(error: unknown, line: number): TemplateError {
  if (error instanceof TemplateError) return error;
  return new TemplateError((error as Error).message, line);
}

/** The missing key, if the template failed because it read a key that a map does not have. */
export function missingKey(error: unknown): string | undefined {
  return error instanceof TemplateError ? /no entry for key "(.*?)"/.exec(error.message)?.[1] : undefined;
}
