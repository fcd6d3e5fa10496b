import type { Format } from '../kubernetes/names';
import { quoteText } from '../values/quoting';
import { CliError } from './errors';

export function numberOption(flag: string, text: string, unit: string, max: number): number {
  const value = Number(text);
  if (value > 0 && value <= max) return value;
  throw new CliError(`${flag} is ${quoteText(text)}. It must be a number of ${unit}, above 0 and up to ${max}.`);
}

export function checkOption(what: string, text: string | undefined, { pattern, expected }: Format): void {
  if (text !== undefined && !pattern.test(text))
    throw new CliError(`${what} is ${quoteText(text)}. It must be ${expected}.`);
}
