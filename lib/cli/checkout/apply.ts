import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { replaceFile } from '../../core/synthesis/files/replace-file';
import { causeOf, CliError } from '../errors';
import { shown } from '../files';
import { withWriteErrors } from '../write-files';
import type { AppOutput } from './app-output';
import type { Changes } from './changes';
import { formatRecord, RECORD } from './record';

/** The temporary file is in the root, outside the folders that Argo CD syncs, and no tool reads its extension. */
const TEMPORARY = /^\.keelson-files\.\d+\.tmp$/;

/**
 * The record lists all of keelson's files after every step. Files are removed last, so none is missing in between.
 * The caller must have held the folder's lock since it computed the changes.
 */
export function applyChanges(root: string, changes: Changes, { files }: AppOutput): void {
  const temporary = join(root, `${RECORD}.${process.pid}.tmp`);
  const write = (path: string, content: string | Buffer): void =>
    withWriteErrors(join(root, path), () => replaceFile(join(root, path), content, { temporaryPath: temporary }));
  try {
    for (const name of readdirSync(root)) if (TEMPORARY.test(name)) rmSync(join(root, name), { force: true });
    if (changes.upToDate) return;

    removeEmptyFolders(root, changes.vacated);
    write(RECORD, formatRecord(changes.intent));
    const outdated = new Set([...changes.added, ...changes.changed]);
    for (const [path, { content }] of files) if (outdated.has(path)) write(path, content);
    for (const path of changes.removed) rmSync(join(root, path), { force: true });
    removeEmptyFolders(root, changes.removed);
    write(RECORD, formatRecord(changes.record));
  } catch (error) {
    const { path = root } = error as NodeJS.ErrnoException;
    const cause = error instanceof CliError ? error.message : `${shown(path)} cannot be changed: ${causeOf(error)}.`;
    throw new CliError(`${cause}\n  Mend that and run the command again before you commit: it completes the work.`);
  }
}

function removeEmptyFolders(root: string, paths: readonly string[]): void {
  for (const start of new Set(paths.map((path) => posix.dirname(path)))) {
    for (let folder = start; folder !== '.'; folder = posix.dirname(folder)) {
      const at = join(root, folder);
      if (!existsSync(at)) continue;
      if (readdirSync(at).length > 0) break;
      rmdirSync(at);
    }
  }
}
