import { TextError } from '../text';

/** A template that cannot be parsed or run. */
export class TemplateError extends TextError {
  override readonly name = 'TemplateError';
}

/** A failure in code that does not know the line, which the caller adds. */
export class Fault extends Error {}

/** Messages name types and never values, since a value may come from a Secret. */
export function fail(message: string): never {
  throw new Fault(message);
}

/** Gives any failure a line. */
export function atLine(error: unknown, line: number): TemplateError {
  if (error instanceof TemplateError) return error;
  return new TemplateError((error as Error).message, line);
}

/** The key that a template read and its map lacks, if that is why it failed. */
export function missingKey(error: unknown): string | undefined {
  return error instanceof TemplateError ? /no entry for key "(.*?)"/.exec(error.message)?.[1] : undefined;
}
