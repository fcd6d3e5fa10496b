/** A template that cannot be parsed or run. */
export class TemplateError extends Error {
  override readonly name = 'TemplateError';

  constructor(
    message: string,
    /** The line of the template's text, counted from 1. */
    readonly line: number,
  ) {
    super(message);
  }
}
