// Every way in which a command writes a file. None of them loses what was there before.
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { FolderBusy, withFolderLock } from '../core/synthesis/files/folder-lock';
import { replaceFile } from '../core/synthesis/files/replace-file';
import { causeOf, CliError } from './errors';
import { reading, shown } from './files';

/** Runs something that writes to a path, and gives its failure the path's name. */
export function writing<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    if (error instanceof CliError) throw error;
    if (error instanceof FolderBusy) throw new CliError(error.message);
    throw new CliError(`${shown(path)} cannot be written: ${causeOf(error)}.`);
  }
}

/** Fails if the file exists, and leaves no part of a file behind. */
export function createFile(path: string, content: string | Buffer): void {
  writing(path, () => {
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
    reading(path, () => (fs.existsSync(path) ? fs.readFileSync(path, 'utf8') : undefined));
  const original = content();
  return (text) =>
    writing(path, () => {
      const real = fs.existsSync(path) ? fs.realpathSync(path) : path;
      withFolderLock(dirname(real), () => {
        if (![original, text].includes(content())) {
          throw new CliError(
            `${shown(path)} was changed while this command ran, and is left as it is now.\n  Run the command again.`,
          );
        }
        // The lock allows one name for every run, so the next run removes what a killed one left.
        replaceFile(real, text, join(dirname(real), `.${basename(real)}.keelson.tmp`));
      });
    });
}
