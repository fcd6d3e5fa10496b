import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { importManifests } from '../../inspect/import';
import { causeOf, CliError, EXIT, type ExitCode } from '../errors';
import { inputFromPaths } from '../input';
import { print, printJson, tell } from '../output';

export interface ImportOptions {
  readonly out?: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

export function run(paths: readonly string[], { out, force, json }: ImportOptions): ExitCode {
  const input = inputFromPaths(paths);
  if (input.objects.length === 0) {
    throw new CliError(`There is no Kubernetes object in ${paths.join(', ')}, so there is nothing to import.`);
  }
  const imported = importManifests(input.objects);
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

function write(file: string, code: string, force: boolean): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, code, { flag: force ? 'w' : 'wx' });
  } catch (error) {
    const { code: errno, syscall } = error as NodeJS.ErrnoException;
    if (errno === 'EEXIST' && syscall === 'open') throw new CliError(`${file} exists. Add --force to overwrite it.`);
    throw new CliError(`${file} cannot be written: ${causeOf(error)}.`);
  }
}
