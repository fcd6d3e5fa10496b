// Where chart archives and renderings are kept. The folder can be deleted at any time.
import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { withWriteErrors } from '../write-files';

function cacheRoot(): string {
  const { KEELSON_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (KEELSON_CACHE) return resolve(KEELSON_CACHE);
  if (process.platform === 'darwin') return join(homedir(), 'Library/Caches/keelson');
  return join((process.platform === 'win32' ? LOCALAPPDATA : XDG_CACHE_HOME) || join(homedir(), '.cache'), 'keelson');
}

/** Creates a folder in the cache. Only its owner can read it, since a rendering may hold a generated password. */
export function cacheFolder(name: string): string {
  const folder = join(cacheRoot(), name);
  withWriteErrors(folder, () => mkdirSync(folder, { recursive: true, mode: 0o700 }));
  return folder;
}
