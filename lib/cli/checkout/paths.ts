// Keeps every read, write and removal inside the checkout's folder, and out of Git's own files.
import { existsSync, lstatSync, realpathSync, statSync, type BigIntStats } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { CliError } from '../errors';
import { withReadErrors, shown } from '../files';

/** Also checks the content, because Git's folder can have any name if `.git` points to it. */
function isGitFolder(folder: string): boolean {
  return (
    basename(folder).toLowerCase() === '.git' ||
    ['HEAD', 'objects', 'refs'].every((name) => existsSync(join(folder, name)))
  );
}

function real(path: string): string {
  return existsSync(path) || dirname(path) === path ? realpathSync(path) : join(real(dirname(path)), basename(path));
}

/** Resolves the folder that the user named. It may be a symbolic link, and it does not have to exist yet. */
export function checkoutRoot(given: string): string {
  const root = withReadErrors(given, () => real(resolve(given)));
  if (existsSync(root) && !statSync(root).isDirectory()) throw new CliError(`${shown(root)} is not a folder.`);
  for (let folder = root; folder !== dirname(folder); folder = dirname(folder)) {
    if (!isGitFolder(folder)) continue;
    throw new CliError(`${given} is inside Git's own files.\n  Name a folder of the working tree.`);
  }
  return root;
}

/** The regular file at a path below the root, if there is one. Throws if a link or the like is in the way. */
export function plainFile(root: string, path: string): BigIntStats | undefined {
  const names = path.split('/');
  let stats: BigIntStats | undefined;
  for (let depth = 1; depth <= names.length; depth++) {
    const at = root + sep + names.slice(0, depth).join(sep);
    stats = withReadErrors(at, () => lstatSync(at, { bigint: true, throwIfNoEntry: false }));
    if (!stats) return undefined;
    const obstacle = obstacleAt(at, stats, depth === names.length);
    if (obstacle === undefined) continue;
    throw new CliError(`${shown(at)} ${obstacle}, and is in the way of ${path}.\n  Move it away. Nothing was changed.`);
  }
  return stats;
}

function obstacleAt(path: string, stats: BigIntStats, last: boolean): string | undefined {
  if (stats.isSymbolicLink()) return 'is a link';
  if (last) return stats.isFile() ? undefined : 'is not a plain file';
  if (!stats.isDirectory()) return 'is not a folder';
  return isGitFolder(path) ? "holds Git's own files" : undefined;
}
