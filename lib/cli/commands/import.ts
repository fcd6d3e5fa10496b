import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { replaceFile } from '../../core/synthesis/files/replace-file';
import { isSynthesized } from '../../inspect/diff/read-output';
import { importManifests } from '../../inspect/import';
import { CliError, EXIT, type ExitCode } from '../errors';
import { inputFromPaths, type Input } from '../input';
import { print, printJson, tell } from '../output';
import { createFile, withWriteErrors } from '../write-files';

export interface ImportOptions {
  readonly out?: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

export function run(paths: readonly string[], { out, force, json }: ImportOptions): ExitCode {
  // An app without kustomize's changes would deploy something else, perhaps to another namespace.
  const input = inputFromPaths(paths, true);
  if (input.objects.length === 0) {
    throw new CliError(`There is no Kubernetes object in ${paths.join(', ')}, so there is nothing to import.`);
  }
  const imported = importManifests(input.objects, targetFolder(input));
  const notes = imported.notes.map(({ object, message }) => ({ at: input.locate(object), message }));
  if (out !== undefined) write(out, imported.code, force === true);
  if (json) {
    printJson({ code: imported.code, notes });
    return EXIT.fine;
  }
  for (const { at, message } of notes) tell(`note: ${at ? `${at}: ` : ''}${message}`);
  if (out === undefined) print(imported.code);
  else tell(`Wrote ${out}.`);
  return EXIT.fine;
}

/** The name of the folder that holds the synthesized files of the input, if they are all in one folder. */
function targetFolder({ objects, manifestOf }: Input): string | undefined {
  const files = objects.map((object) => ({ object, path: resolve(manifestOf(object)?.file ?? '') }));
  const written = files.filter(({ object, path }) => isSynthesized({ object, path: basename(path) }));
  const [folder, other] = new Set(written.map(({ path }) => dirname(path)));
  return folder !== undefined && other === undefined ? basename(folder) : undefined;
}

function write(file: string, code: string, force: boolean): void {
  if (force) return withWriteErrors(file, () => replaceFile(file, code));
  if (existsSync(file)) throw new CliError(`${file} exists. Add --force to overwrite it.`);
  createFile(file, code);
}
