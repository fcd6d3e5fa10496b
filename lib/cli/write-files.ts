// Writes files for the commands, without ever losing what a file held before.
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { FolderBusy, withFolderLock } from '../core/synthesis/files/folder-lock';
import { replaceFile } from '../core/synthesis/files/replace-file';
import { causeOf, CliError } from './errors';
import { withReadErrors, shown } from './files';

/** Runs `write`, and adds the path to any error. */
export function withWriteErrors<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    if (error instanceof CliError) throw error;
    if (error instanceof FolderBusy) throw new CliError(error.message);
    throw new CliError(`${shown(path)} cannot be written: ${causeOf(error)}.`);
  }
}

/** Fails if the file exists. If writing fails, the partial file is removed. */
export function createFile(path: string, content: string | Buffer): void {
  withWriteErrors(path, () => {
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.closeSync(fs.openSync(path, 'wx'));
    try {
      fs.writeFileSync(path, content);
    } catch (error) {
      fs.rmSync(path, { force: true });
      throw error;
    }
  });
}

/**
 * For a file that a command reads, works on for a while, and writes again. Call this before reading it. The function
 * that it returns writes the file, unless another run has changed it since.
 */
export function beginUpdate(path: string): (text: string) => void {
  const content = (): string | undefined =>
    withReadErrors(path, () => (fs.existsSync(path) ? fs.readFileSync(path, 'utf8') : undefined));
  const original = content();
  return (text) =>
    withWriteErrors(path, () => {
      const real = fs.existsSync(path) ? fs.realpathSync(path) : path;
      withFolderLock(dirname(real), () => {
        if (![original, text].includes(content())) {
          throw new CliError(
            `${shown(path)} was changed while this command ran, and is left as it is now.\n  Run the command again.`,
          );
        }
        // Under the lock, all runs can use one temporary name, so the next run replaces what a killed run left.
        replaceFile(real, text, { temporaryPath: join(dirname(real), `.${basename(real)}.keelson.tmp`) });
      });
    });
}
