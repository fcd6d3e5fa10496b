import { existsSync, mkdirSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { replaceFile } from '../../core/synthesis/files/replace-file';
import { isSynthesized } from '../../inspect/diff/read-output';
import { importEntries } from '../../inspect/import';
import { withoutRepository, type Checkout } from '../../inspect/import/checkout';
import { maskMessage } from '../../values/quoting';
import { CliError, EXIT, type ExitCode } from '../errors';
import { shown } from '../files';
import { readManifests } from '../manifests';
import { print, printJson, tell } from '../output';
import { checkoutAt } from '../read-checkout';
import { createFile, withWriteErrors } from '../write-files';

export interface ImportOptions {
  readonly out?: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

export function run(paths: readonly string[], { out, force, json }: ImportOptions): ExitCode {
  const { root, entries, notes: passedOver } = readInput(paths);
  if (entries.length === 0) {
    throw new CliError(`There is no Kubernetes object in ${paths.join(', ')}, so there is nothing to import.`);
  }
  const project = out === undefined ? '.' : projectOf(resolve(out));
  const fromProject = (path: string): string => relative(project, path).split(sep).join('/');
  const imported = importEntries(entries, {
    folder: targetFolder(entries),
    pathOf: (file) => fromProject(join(root ?? '.', file)),
    beside: out === undefined ? undefined : (file) => fromProject(join(dirname(out), file)),
    mainFile: basename(out ?? ''),
  });
  const places = new Map(
    entries.flatMap((entry) => [entry.object, entry.resolved.object].map((each) => [each, entry])),
  );
  const notes = [
    ...passedOver,
    ...imported.notes.map(({ object, message }) => ({ ...places.get(object), message })),
  ].map(({ file, line, message }) => ({
    at: file && `${root ? shown(join(root, file)) : file}${line ? `:${line}` : ''}`,
    message: maskMessage(message),
  }));
  const files =
    out === undefined ? [] : [...imported.files].map(([name, text]) => [join(dirname(out), name), text] as const);
  if (out !== undefined) write([...files, [out, imported.code]], force === true);
  if (json) {
    printJson({ code: imported.code, notes });
    return EXIT.fine;
  }
  for (const { at, message } of notes) tell(`note: ${at ? `${at}: ` : ''}${message}`);
  if (out === undefined) print(imported.code);
  else tell(`Wrote ${[out, ...files.map(([path]) => path)].join(', ')}.`);
  return EXIT.fine;
}

function readInput(paths: readonly string[]): Checkout & { readonly root?: string } {
  const checkout = paths.length === 1 ? checkoutAt(paths[0] as string) : undefined;
  if (checkout) return checkout;
  // An app without kustomize's changes would deploy something else, perhaps to another namespace.
  const manifests = readManifests(paths, true);
  return withoutRepository(manifests.map((manifest) => ({ ...manifest, line: manifest.lineOf() })));
}

/** The folder in which the app will run. */
function projectOf(file: string): string {
  const isProject = ['cdk8s.yaml', 'package.json'].some((name) => existsSync(name));
  return isProject && !existsSync(join(dirname(file), 'cdk8s.yaml')) && !relative('.', file).startsWith('..')
    ? '.'
    : dirname(file);
}

/** The name of the folder that holds the synthesized files of the input, if they are all in one folder. */
function targetFolder(entries: Checkout['entries']): string | undefined {
  const written = entries.filter(({ object, file }) => isSynthesized({ object, path: basename(file) }));
  const [folder, other] = new Set(written.map(({ file }) => dirname(resolve(file))));
  return folder !== undefined && other === undefined ? basename(folder) : undefined;
}

function write(files: readonly (readonly [path: string, text: string])[], force: boolean): void {
  const [existing] = files.findLast(([path]) => existsSync(path)) ?? [];
  if (existing && !force) throw new CliError(`${existing} exists. Add --force to overwrite it.`);
  for (const [path, text] of files) {
    if (!force) createFile(path, text);
    else withWriteErrors(path, () => (mkdirSync(dirname(path), { recursive: true }), replaceFile(path, text)));
  }
}
