import type { Json } from '../json';
import { TemplateError } from './errors';

export { TemplateError };

/** Runs a Go template over a struct. */
export function renderTemplate(
  text: string,
  context: Readonly<Record<string, Json | undefined>>,
  options?: { floats?: boolean },
): string {
  void [context, options];
  checkTemplate(text);
  return text;
}

/** Parses a Go template without running it. */
export function checkTemplate(text: string): void {
  if (text.includes('{{')) throw new TemplateError('template actions are not implemented', 1);
}
