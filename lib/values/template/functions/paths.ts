import { posix } from 'node:path';
import { spend } from '../limits';
import { func, type Funcs } from '../model';

function cleanPath(path: string): string {
  spend(path.length >> 2);
  const root = path.startsWith('/') ? '/' : '';
  const kept: string[] = [];
  for (const part of path.split('/')) {
    if (part === '' || part === '.') continue;
    if (part !== '..' || (!root && (kept.at(-1) ?? '..') === '..')) kept.push(part);
    else kept.pop();
  }
  return root + kept.join('/') || '.';
}

export const PATHS: Funcs = {
  base: func('s', (path) => posix.basename(path) || (path ? '/' : '.')),
  dir: func('s', (path) => cleanPath(path.slice(0, path.lastIndexOf('/') + 1))),
  clean: func('s', cleanPath),
  ext: func('s', (path) => /\.[^./]*$/.exec(path)?.[0] ?? ''),
  isAbs: func('s', posix.isAbsolute),
};
