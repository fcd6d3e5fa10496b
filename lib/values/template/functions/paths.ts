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

const base = func('s', (path) => path.split('/').findLast((part) => part !== '') ?? (path ? '/' : '.'));
const dir = func('s', (path) => cleanPath(path.slice(0, path.lastIndexOf('/') + 1)));
const clean = func('s', cleanPath);
const ext = func('s', (path) =>
  path.lastIndexOf('.') > path.lastIndexOf('/') ? path.slice(path.lastIndexOf('.')) : '',
);
const isAbs = func('s', (path) => path.startsWith('/'));

/** The operator runs on Linux, where the `os` forms do the same as the others. */
export const PATHS: Funcs = {
  base,
  dir,
  clean,
  ext,
  isAbs,
  osBase: base,
  osDir: dir,
  osClean: clean,
  osExt: ext,
  osIsAbs: isAbs,
};
