import { lstatSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { messageOf } from '../../values/describe';
import { CliError, EXIT, type ExitCode } from '../errors';
import { withReadErrors, shown } from '../files';
import { FLUX, GITOPS, TERRAFORM } from '../init/flavours';
import { partsIn } from '../init/model';
import { ownPackage, pack } from '../init/own-package';
import { repositoryFiles, scaffold, tarballPath } from '../init/scaffold';
import { complain, printTable, tell } from '../output';
import { createFile } from '../write-files';

export interface InitOptions {
  readonly terraform?: boolean;
  readonly flux?: boolean;
  readonly with?: string;
}

export function run(folder: string, options: InitOptions): ExitCode {
  const flavour = options.terraform ? TERRAFORM : options.flux ? FLUX : GITOPS;
  const parts = partsIn(options.with);
  const own = ownPackage();
  const texts = scaffold(basename(resolve(folder)), flavour, own, parts);
  const skipped: string[] = [];
  for (const [name, text] of Object.entries(repositoryFiles(flavour))) {
    const path = join(folder, name);
    if (withReadErrors(path, () => obstacleTo(path))) skipped.push(path);
    else texts[name] = text;
  }
  const paths = [...Object.keys(texts), tarballPath(own)].map((path) => join(folder, path));
  const clashes = new Set(paths.flatMap((path) => withReadErrors(path, () => obstacleTo(path)) ?? []));
  if (clashes.size > 0) {
    const list = [...clashes].map((path) => `\n  ${shown(path)}`).join('');
    throw new CliError(`Nothing was written, because these exist:${list}\nMove them away, or choose another folder.`);
  }
  writeAll(folder, { ...texts, [tarballPath(own)]: pack(own) });
  printTable(paths.map((path) => [`+ ${shown(path)}`]));
  for (const path of skipped)
    complain(
      'warning',
      `${shown(path)} was not written, as its place is taken. Copy it from a project in a new folder.`,
    );
  // Terraform gets Gateway API's CRDs from the lock.
  const lock = options.terraform && parts.includes('gateway') ? '  npx keelson lock\n' : '';
  tell(`\nNext, in ${resolve(folder)}:\n  npm install\n${lock}  npm test\n  ${flavour.synth}`);
  return EXIT.fine;
}

/** What prevents creating the path: the path itself, even as a broken link, or a file in place of a parent folder. */
function obstacleTo(path: string, mayBeFolder = false): string | undefined {
  const above = dirname(path) === path ? undefined : obstacleTo(dirname(path), true);
  if (above !== undefined || !lstatSync(path, { throwIfNoEntry: false })) return above;
  return mayBeFolder && statSync(path, { throwIfNoEntry: false })?.isDirectory() ? undefined : path;
}

/** Removes the files again after a failure, because half a project would block the next attempt. */
function writeAll(folder: string, files: Readonly<Record<string, string | Buffer>>): void {
  const written: string[] = [];
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    try {
      createFile(path, content);
      written.push(path);
    } catch (error) {
      for (const each of written) rmSync(each, { force: true });
      throw new CliError(`${messageOf(error)} No file was kept.`);
    }
  }
}
