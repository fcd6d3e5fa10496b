import { existsSync } from 'node:fs';
import { LOCK_FILE, LockError, parseLock, type Lock } from '../../charts/lock-file';
import { CliError } from '../errors';
import { readText } from '../files';

/** The lock file of the current folder, if it has one. */
export function readLock(): Lock | undefined {
  try {
    return existsSync(LOCK_FILE) ? parseLock(readText(LOCK_FILE)) : undefined;
  } catch (error) {
    if (!(error instanceof LockError)) throw error;
    throw new CliError(`${LOCK_FILE} cannot be used: ${error.message}.\n  ${error.fix}`);
  }
}
