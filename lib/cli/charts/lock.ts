// Reads the lock file of the current folder, and the names of the files that belong to it.
import { existsSync, readdirSync } from 'node:fs';
import { CHARTS_FOLDER, fileStem, LOCK_FILE, LockError, parseLock } from '../../charts/lock-file';
import type { Lock, LockedChart } from '../../charts/lock-file';
import { CliError } from '../errors';
import { readText, withReadErrors } from '../files';

/** The lock file of the current folder, if it has one. */
export function readLock(): Lock | undefined {
  try {
    return existsSync(LOCK_FILE) ? parseLock(readText(LOCK_FILE)) : undefined;
  } catch (error) {
    if (!(error instanceof LockError)) throw error;
    throw new CliError(`${LOCK_FILE} cannot be used: ${error.message}.\n  ${error.fix}`);
  }
}

export function chartFileNames(): string[] {
  return existsSync(CHARTS_FOLDER) ? withReadErrors(CHARTS_FOLDER, () => readdirSync(CHARTS_FOLDER)) : [];
}

/**
 * A tool such as Renovate edits an entry's version and leaves its digest. The names of the committed files then show
 * that the digest is another version's. This gives that version, as a file's name has it.
 */
export function bumpedFrom(locked: LockedChart): string | undefined {
  const names = chartFileNames();
  if (names.includes(`${fileStem(locked)}.json`)) return undefined;
  const bare = `${fileStem({ ...locked, version: '' })}.json`;
  const cut = bare.lastIndexOf('-');
  const [start, end] = [bare.slice(0, cut), bare.slice(cut)];
  return names.find((name) => name.startsWith(start) && name.endsWith(end))?.slice(start.length, -end.length);
}
