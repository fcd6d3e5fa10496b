import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { replaceFile } from '../../core/synthesis/files/replace-file';
import { causeOf, CliError } from '../errors';
import { shown } from '../files';
import { writing } from '../write-files';
import type { AppOutput } from './app-output';
import type { Changes } from './changes';
import { formatRecord, RECORD } from './record';

/** One name at the top, outside every folder that Argo CD syncs, and with an ending that no tool reads. */
const TEMPORARY = /^\.keelson-files\.\d+\.tmp$/;

/**
 * After any step, the record covers every file of ours. Removals come last, so that nothing is missing meanwhile.
 * The caller holds the folder's lock, and has held it since it found the changes.
 */
export function applyChanges(root: string, changes: Changes, { files }: AppOutput): void {
  const temporary = join(root, `${RECORD}.${process.pid}.tmp`);
  const write = (path: string, content: string | Buffer): void =>
    writing(join(root, path), () => replaceFile(join(root, path), content, temporary));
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
