// The files of the repository around a folder, for the reader of GitOps checkouts.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, posix, relative, resolve, sep } from 'node:path';
import { isSynthesized } from '../inspect/diff/read-output';
import { readCheckout, type Checkout } from '../inspect/import/checkout';
import type { Found, RenderedChart, Repository } from '../inspect/import/checkout/repository';
import { unlessThrows } from '../values/catch-error';
import { remember } from '../values/collections';
import { CliError } from './errors';
import { listFiles, readText, SKIPPED_FOLDERS, withReadErrors } from './files';
import { parseManifests, readFile } from './manifests';
import { renderFolder } from './render-folder';

/** Gives nothing for a folder of manifests that refer to no file of their repository, and for keelson's own output. */
export function checkoutAt(path: string): (Checkout & { readonly root: string }) | undefined {
  if (!unlessThrows(() => statSync(path).isDirectory())) return undefined;
  const top = resolve(path);
  let found: (Checkout & { readonly root: string }) | undefined;
  for (const root of new Set([top, gitRootOf(top) ?? top])) {
    const checkout = readCheckout(repositoryAt(root), relative(root, top).split(sep).join('/') || '.');
    if (checkout?.entries.some(({ object, file }) => isSynthesized({ object, path: file }))) return undefined;
    if (checkout?.address !== undefined) return { ...checkout, root };
    found ??= checkout && { ...checkout, root };
  }
  return found;
}

export function gitRootOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : gitRootOf(dirname(folder));
}

export function repositoryAt(root: string): Repository {
  const files = new Set(listFiles([root], true).map(({ path }) => relative(root, path).split(sep).join('/')));
  const [folders, allFiles] = [new Set(['.']), new Set<string>()];
  for (const folder of folders) {
    const entries = withReadErrors(folder, () => readdirSync(join(root, folder), { withFileTypes: true }));
    for (const entry of entries.filter(({ name }) => !SKIPPED_FOLDERS.includes(name)))
      (entry.isDirectory() ? folders : allFiles).add(posix.join(folder, entry.name));
  }
  const [texts, objects] = [new Map<string, string>(), new Map<string, readonly Found[] | string>()];
  const renderings = new Map<string, RenderedChart>();
  const objectsIn = (file: string): readonly Found[] | string => {
    try {
      const manifests = readFile({ path: join(root, file), named: false });
      return manifests.map((manifest) => ({ object: manifest.object, file, line: manifest.lineOf() }));
    } catch (error) {
      if (!(error instanceof CliError)) throw error;
      return error.message;
    }
  };
  return {
    files,
    allFiles,
    folders,
    read: (file) => remember(texts, file, () => unlessThrows(() => readText(join(root, file))) ?? ''),
    objectsIn: (file) => remember(objects, file, () => objectsIn(file)),
    render: (folder, request) =>
      remember(renderings, JSON.stringify([folder, request]), () => renderFolder(root, folder, request)),
    build(folder) {
      const path = join(root, folder);
      const { status, stdout } = spawnSync('kubectl', ['kustomize', path], { encoding: 'utf8', maxBuffer: 2 ** 28 });
      return status === 0 ? parseManifests(stdout, { path, named: false }).map(({ object }) => object) : undefined;
    },
  };
}
