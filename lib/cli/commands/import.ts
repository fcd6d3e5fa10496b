import { existsSync, mkdirSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { replaceFile } from '../../core/synthesis/files/replace-file';
import type { CheckName } from '../../core/validation/checks';
import { isSynthesized } from '../../inspect/diff/read-output';
import { importEntries, type Imported } from '../../inspect/import';
import { withoutRepository, type Checkout } from '../../inspect/import/checkout';
import type { Found } from '../../inspect/import/checkout/repository';
import { importClusters, notesOn } from '../../inspect/import/flux';
import type { ImportOptions as Options } from '../../inspect/import/program';
import type { JsonMap } from '../../values/json';
import { maskMessage } from '../../values/quoting';
import { CliError, EXIT, type ExitCode } from '../errors';
import { shown } from '../files';
import { readManifests } from '../manifests';
import { print, printJson, tell } from '../output';
import { checkoutAt } from '../read-checkout';
import { fluxCheckoutAt, type FluxCheckout } from '../read-flux';
import { createFile, withWriteErrors } from '../write-files';

export interface ImportOptions {
  readonly out?: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

export async function run(paths: readonly string[], { out, force, json }: ImportOptions): Promise<ExitCode> {
  const project = out === undefined ? '.' : projectOf(resolve(out));
  const fromProject = (path: string): string => relative(project, path).split(sep).join('/');
  const optionsIn = (root = '.'): Options => ({
    pathOf: (file) => fromProject(join(root, file)),
    beside: out === undefined ? undefined : (file) => fromProject(join(dirname(out), file)),
    mainFile: basename(out ?? ''),
  });
  const { root, imported, places, passedOver } = await importPaths(paths, optionsIn);
  const notes = [
    ...passedOver,
    ...imported.notes.map(({ object, message }) => ({ ...places.get(object), message })),
  ].map(({ file, line, message }) => ({
    at: file && `${root ? shown(join(root, file)) : file}${line ? `:${line}` : ''}`,
    message: maskMessage(message),
  }));
  const files =
    out === undefined ? [] : [...imported.files].map(([name, text]) => [join(dirname(out), name), text] as const);
  if (out !== undefined) writeFiles([...files, [out, imported.code]], force === true);
  if (json) {
    printJson({ code: imported.code, notes });
    return EXIT.fine;
  }
  for (const { at, message } of notes) tell(`note: ${at ? `${at}: ` : ''}${message}`);
  if (out === undefined) print(imported.code);
  else tell(`Wrote ${[out, ...files.map(([path]) => path)].join(', ')}.`);
  return EXIT.fine;
}

interface Result {
  /** The folder that the paths of files start at. */
  readonly root?: string;
  readonly imported: Imported;
  readonly places: ReadonlyMap<JsonMap, Omit<Found, 'object'>>;
  readonly passedOver: Checkout['notes'];
}

async function importPaths(paths: readonly string[], optionsIn: (root?: string) => Options): Promise<Result> {
  const [only = ''] = paths.length === 1 ? paths : [];
  const checkout = checkoutAt(only);
  const flux = checkout ? undefined : fluxCheckoutAt(only);
  if (flux) return importFlux(flux, optionsIn(flux.root));
  // An app without kustomize's changes would deploy something else, perhaps to another namespace.
  const read = (): Found[] => readManifests(paths, true).map((manifest) => ({ ...manifest, line: manifest.lineOf() }));
  const { entries, notes } = checkout ?? withoutRepository(read());
  if (entries.length === 0) {
    const causes = notes
      .slice(0, 3)
      .map(({ file, message }) => `\n  ${file}: ${maskMessage(message)}`)
      .join('');
    throw new CliError(`There is no Kubernetes object in ${paths.join(', ')}, so there is nothing to import.${causes}`);
  }
  const write: Writer = (options, skipped) =>
    importEntries(entries, { ...options, folder: targetFolder(entries) }, skipped);
  const { imported, failed } = checkout
    ? await tried(write, checkout.root, optionsIn(checkout.root))
    : { imported: write(optionsIn(), []), failed: [] };
  return {
    root: checkout?.root,
    imported,
    places: new Map(entries.flatMap((entry) => [entry.object, entry.resolved.object].map((each) => [each, entry]))),
    passedOver: [...notes, ...failed],
  };
}

type Writer = (options: Options, skipped: readonly CheckName[]) => Imported;

/** A checkout's clusters run as they are, so a check that they fail is switched off, with a note. */
async function tried(
  write: Writer,
  root: string,
  options: Options,
): Promise<{ imported: Imported; failed: Checkout['notes'] }> {
  const pathOf = (file: string): string => relative('.', join(root, file)).split(sep).join('/');
  const { errorsIn } = await import('../trial-run.js');
  const errors = errorsIn(write({ pathOf }, []).code);
  const failed = errors.map(({ path, check, message }) => ({
    file: '',
    message: `${path} ${check ? `fails the check ${check}, which is switched off` : 'has to be mended'}: ${message}`,
  }));
  return {
    imported: write(
      options,
      errors.flatMap(({ check }) => check ?? []),
    ),
    failed,
  };
}

async function importFlux({ root, repository, clusters }: FluxCheckout, options: Options): Promise<Result> {
  const write: Writer = (given, skipped) => importClusters(clusters, repository, given, skipped);
  const { imported, failed } = await tried(write, root, options);
  const found = clusters.flatMap(({ nodes }) => nodes.flatMap(({ objects }) => objects));
  const places = new Map(found.map((each) => [each.object, each]));
  return { root, imported, places, passedOver: [...notesOn(clusters, repository), ...failed] };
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

function writeFiles(files: readonly (readonly [path: string, text: string])[], force: boolean): void {
  const [existing] = files.findLast(([path]) => existsSync(path)) ?? [];
  if (existing && !force) throw new CliError(`${existing} exists. Add --force to overwrite it.`);
  for (const [path, text] of files) {
    if (!force) createFile(path, text);
    else withWriteErrors(path, () => (mkdirSync(dirname(path), { recursive: true }), replaceFile(path, text)));
  }
}
