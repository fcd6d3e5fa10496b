// Results go to stdout, and messages to stderr.
import { fstatSync, writeFileSync } from 'node:fs';
import { createColors } from 'picocolors';
import { maskMessage } from '../values/quoting';
import { causeOf, CliError } from './errors';

export function colorsFor(stream: NodeJS.WriteStream): ReturnType<typeof createColors> {
  return createColors(stream.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb');
}

export function outputFailure(error: unknown): CliError {
  return new CliError(`The output cannot be written: ${causeOf(error)}.`);
}

export function print(text: string): void {
  const { fd } = process.stdout;
  if (!fstatSync(fd).isFile()) return void process.stdout.write(text);
  // If a file accepts only a part of the text, Node's stream drops the rest without an error.
  try {
    writeFileSync(fd, text);
  } catch (error) {
    throw outputFailure(error);
  }
}

export function printLines(lines: readonly string[]): void {
  print(lines.map((line) => `${line}\n`).join(''));
}

export function asJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export function printJson(value: unknown): void {
  print(asJson(value));
}

/** Hides credentials, and escapes control characters and no-break spaces, which a terminal would obey or hide. */
export function printable(message: string): string {
  return maskMessage(message).replace(
    /[^\P{Cc}\n\t]|\xa0/gu,
    (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
}

export function printTable(rows: readonly (readonly string[])[]): void {
  const cells = rows.map((row) => row.map((cell) => printable(cell).replace(/[\n\t]/g, ' ')));
  const widths: number[] = [];
  for (const row of cells) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  const lines = cells.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  '));
  printLines(lines.map((line) => line.trimEnd()));
}

export function tell(message: string): void {
  process.stderr.write(`${printable(message)}\n`);
}

export function complain(severity: 'error' | 'warning', message: string): void {
  const { red, yellow } = colorsFor(process.stderr);
  process.stderr.write(`${(severity === 'error' ? red : yellow)(`${severity}:`)} ${printable(message)}\n`);
}
