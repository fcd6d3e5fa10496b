#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CommanderError } from 'commander';
import { isSystemError } from '../core/synthesis/files/write-errors';
import { causeOf, CliError, EXIT } from './errors';
import { complain, outputFailure } from './output';
import { createProgram } from './program';

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    // Commander has printed its own message.
    process.exitCode = error.exitCode === 0 ? EXIT.fine : EXIT.badInput;
  } else if (error instanceof CliError) {
    complain('error', error.message);
    process.exitCode = error.exitCode;
  } else if (isSystemError(error) && !process.env.KEELSON_DEBUG) {
    complain('error', `${error.path ?? 'A file'} cannot be used: ${causeOf(error)}.`);
    process.exitCode = EXIT.badInput;
  } else {
    const stack = process.env.KEELSON_DEBUG && error instanceof Error ? error.stack : undefined;
    complain('error', stack ?? `${causeOf(error)}\n  This was not foreseen. Set KEELSON_DEBUG=1 for the stack trace.`);
    process.exitCode = EXIT.badInput;
  }
}

// A reader such as `head` may close the pipe early. The exit code still reports the command's result.
process.stderr.on('error', () => undefined);
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') fail(outputFailure(error));
});

const { version } = JSON.parse(readFileSync(join(__dirname, '../../../package.json'), 'utf8')) as { version: string };
createProgram(version, (code) => (process.exitCode ??= code))
  .parseAsync()
  .catch(fail);
