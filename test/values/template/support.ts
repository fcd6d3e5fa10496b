import { TemplateError, renderTemplate } from '../../../lib/values/template';

export const CONTEXT = {
  Variables: { env: 'prod', n: '2', empty: '' },
  Values: {
    text: 'a: b',
    n: 4,
    ratio: 0.5,
    off: false,
    none: null,
    zones: ['b', 'a'],
    map: { z: 1, a: 2 },
    ports: [{ port: 80 }, null],
  },
};

export function render(text: string): string {
  return renderTemplate(text, CONTEXT);
}

export function failure(text: string): TemplateError {
  try {
    render(text);
  } catch (error) {
    if (error instanceof TemplateError) return error;
    throw error;
  }
  throw new Error('The template did not fail.');
}
