// The files of a folder in the user's project.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** Sorted paths from the folder, with forward slashes. It follows links, as Helm and kustomize do. */
export function filesIn(folder: string): string[] {
  const names = readdirSync(folder).filter((name) => name !== '.git' && existsSync(join(folder, name)));
  return names.sort().flatMap((name) => {
    const path = join(folder, name);
    return statSync(path).isDirectory() ? filesIn(path).map((inner) => `${name}/${inner}`) : name;
  });
}

/** It is the same whichever line ends Git has checked out. */
export function folderDigest(folder: string, files: readonly string[] = filesIn(folder)): string {
  const hash = createHash('sha256');
  for (const file of files)
    hash.update(`${file}\0${readFileSync(join(folder, file), 'latin1').replaceAll('\r\n', '\n')}\0`, 'latin1');
  return hash.digest('hex');
}
