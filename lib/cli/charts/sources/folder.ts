// Makes an archive of a chart's folder. Like Argo CD, it builds the dependencies only if some are not in charts/.
import * as fs from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fits } from '../../../charts/versions';
import { listAt, textAt, type Json, type JsonMap } from '../../../values/json';
import { parseValues } from '../../../values/yaml/reader';
import { readText } from '../../files';
import { workFolder, writingToCache } from '../cache';
import { errorLine } from './failures';
import { PullError, runBounded, type Source } from './source';
import { standInFor } from './stand-in';

export interface FolderContext {
  /** Nothing outside this checkout may be read, or another's repository could put the user's files into the lock. */
  readonly root?: string;
  readonly sourceOf: (url: string, chart: string) => Source;
}

const MISSING_DEPENDENCY = /missing in charts\//;

/** Gives the path of the archive. */
export async function packageFolder(folder: string, context: FolderContext): Promise<string> {
  if (fs.existsSync(join(folder, 'Chart.yaml'))) {
    checkInside(folder, context);
    return (await helmPackage(folder)) ?? (await helmPackage(await withDependencies(folder, context), true));
  }
  const files = filesBelow(folder).filter((path) => fs.lstatSync(join(folder, path)).isFile());
  return helmPackage(await standInFor(folder, files), true);
}

/** Gives `undefined` if a dependency is missing, unless the folder `isBuilt`. */
async function helmPackage(folder: string): Promise<string | undefined>;
async function helmPackage(folder: string, isBuilt: true): Promise<string>;
async function helmPackage(folder: string, isBuilt = false): Promise<string | undefined> {
  const into = workFolder();
  const { ok, stderr } = await runBounded('helm', ['package', `--destination=${into}`, '--', folder]);
  if (ok) return join(into, fs.readdirSync(into)[0] as string);
  if (!isBuilt && MISSING_DEPENDENCY.test(stderr)) return undefined;
  throw new PullError(
    `Helm cannot load the chart: ${errorLine(stderr)}`,
    'Run `helm lint` in its folder, and mend it.',
  );
}

/** `helm dependency build` would write into the folder, and would need every repository added to the user's Helm. */
async function withDependencies(folder: string, context: FolderContext): Promise<string> {
  const read = (name: string): JsonMap | undefined =>
    fs.existsSync(join(folder, name)) ? parseValues(readText(join(folder, name))) : undefined;
  const declared = listAt(read('requirements.yaml') ?? read('Chart.yaml'), 'dependencies');
  const lock = read('requirements.lock') ?? read('Chart.lock');
  const copy = workFolder();
  const charts = join(copy, 'charts');
  copyFolder(folder, copy);
  const built = new Map<string, string>();
  for (const [index, dependency] of declared.entries()) {
    const [name, url] = [textAt(dependency, 'name'), textAt(dependency, 'repository')];
    if (url === '') continue;
    const version = versionOf(dependency, lock && (listAt(lock, 'dependencies')[index] ?? {}));
    try {
      const key = `${name} ${version}`;
      if (url.startsWith('file://'))
        built.set(key, await sibling(resolve(folder, url.slice('file://'.length)), context));
      else built.set(key, (await context.sourceOf(url, name).pull(version)).file);
    } catch (error) {
      if (!(error instanceof PullError)) throw error;
      throw new PullError(`for its dependency ${name} ${version}, ${error.problem}`, error.fix, error.kind);
    }
    const isOld = (file: string): boolean => /^(.*?)-v?\d+\.\d.*\.tgz$/.exec(file)?.[1] === name;
    for (const file of fs.existsSync(charts) ? fs.readdirSync(charts).filter(isOld) : []) fs.rmSync(join(charts, file));
  }
  [...built.values()].forEach((path, index) =>
    copyFolder(path, join(charts, `dependency-${index}${fs.statSync(path).isFile() ? '.tgz' : ''}`)),
  );
  return copy;
}

function versionOf(dependency: Json, locked: Json | undefined): string {
  const range = textAt(dependency, 'version');
  if (locked === undefined) return range;
  const version = textAt(locked, 'version');
  if (textAt(locked, 'name') === textAt(dependency, 'name') && (version === range || fits(version, range || '*')))
    return version;
  throw new PullError("the chart's Chart.lock does not fit its dependencies", 'Run `helm dependency update` there.');
}

/** Helm takes a sibling as it is, without building its dependencies. */
async function sibling(folder: string, context: FolderContext): Promise<string> {
  if (!fs.existsSync(join(folder, 'Chart.yaml'))) {
    throw new PullError('its folder holds no Chart.yaml', "Mend the dependency's `repository`.");
  }
  checkInside(folder, context);
  return (await helmPackage(folder)) ?? folder;
}

function copyFolder(from: string, to: string): void {
  const filter = (path: string): boolean => path !== join(from, '.git');
  writingToCache(() => fs.cpSync(from, to, { recursive: true, dereference: true, filter }));
}

function filesBelow(folder: string, inner = ''): string[] {
  return fs.readdirSync(join(folder, inner), { withFileTypes: true }).flatMap((entry) => {
    if (entry.name === '.git') return [];
    return entry.isDirectory() ? filesBelow(folder, `${inner}${entry.name}/`) : `${inner}${entry.name}`;
  });
}

export function isInside(root: string, path: string): boolean {
  const inner = relative(fs.realpathSync(root), fs.realpathSync(path));
  return !isAbsolute(inner) && inner.split(sep)[0] !== '..';
}

/** Helm follows symbolic links. */
function checkInside(start: string, { root }: FolderContext): void {
  if (root === undefined) return;
  const paths = new Set([fs.realpathSync(start)]);
  for (const path of paths) {
    if (!isInside(root, path)) {
      const fix = 'Keep the chart, its links and its file:// dependencies inside the repository, as Argo CD demands.';
      throw new PullError('the chart refers to a file outside its Git repository', fix);
    }
    if (!fs.statSync(path).isDirectory()) continue;
    const files = filesBelow(path).map((file) => join(path, file));
    for (const file of files.filter(fs.existsSync)) paths.add(fs.realpathSync(file));
  }
}
