// Where chart archives and renderings are kept. The folder can be deleted at any time.
import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { unlessThrows } from '../../values/catch-error';
import { lazy } from '../../values/lazy';
import { causeOf, CliError } from '../errors';
import { shown } from '../files';

const DAY_MS = 24 * 3600_000;

function cacheRoot(): string {
  const { KEELSON_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (KEELSON_CACHE) return resolve(KEELSON_CACHE);
  if (process.platform === 'darwin') return join(homedir(), 'Library/Caches/keelson');
  return join((process.platform === 'win32' ? LOCALAPPDATA : XDG_CACHE_HOME) || join(homedir(), '.cache'), 'keelson');
}

export class CacheError extends CliError {}

export function writingToCache<T>(write: () => T): T {
  try {
    return write();
  } catch (error) {
    if (error instanceof CliError) throw error;
    throw new CacheError(
      `The cache ${shown(cacheRoot())} cannot be written: ${causeOf(error)}.\n` +
        '  Delete it, make it writable, or name another folder in KEELSON_CACHE.',
    );
  }
}

/** Creates a folder in the cache. Only its owner can read it, since a rendering may hold a generated password. */
export function cacheFolder(name: string): string {
  const folder = join(cacheRoot(), name);
  writingToCache(() => mkdirSync(folder, { recursive: true, mode: 0o700 }));
  return folder;
}

const runFolder = lazy(() => {
  const parent = cacheFolder('work');
  const remove = (path: string): void => unlessThrows(() => rmSync(path, { recursive: true, force: true }));
  // A killed run leaves its folder behind.
  for (const path of readdirSync(parent).map((name) => join(parent, name))) {
    if (Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > DAY_MS) remove(path);
  }
  const folder = mkdtempSync(join(parent, 'run-'));
  process.once('exit', () => remove(folder));
  return folder;
});

/** A new empty folder, which is removed when the command ends. */
export function workFolder(): string {
  return writingToCache(() => mkdtempSync(join(runFolder(), 'w')));
}
