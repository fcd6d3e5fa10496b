// Reads the objects of a folder: from its own files, or from what `keelson lock` has built.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import {
  buildFile,
  changesObjects,
  KUSTOMIZATION_FILES,
  type FolderBuild,
  type FolderOptions,
} from '../../charts/folder-build';
import { LOCK_FILE, parseLock, parseVersioned, refKey, requestKey, type ChartRef } from '../../charts/lock-file';
import { manifestsIn } from '../../charts/plain-manifests';
import { messageOf } from '../../values/describe';
import type { JsonMap } from '../../values/json';
import { decodeText } from '../../values/text';
import { IGNORE_LOCK_VARIABLE } from '../model/dump-format';
import { filesIn, folderDigest } from '../synthesis/files/folder-files';
import type { Problem, Report } from '../validation/findings';

interface Place {
  readonly repoUrl?: string;
  readonly version: string;
  readonly path: string;
}

const RUN_LOCK = 'Run `keelson lock`, and commit what it writes.';
/** A local folder has no version, and its entry in the lock file needs one. */
const LOCAL_VERSION = '0.0.0';

/** `build` is set if the objects come from the lock, which then has to have that folder. */
export function folderObjects(
  { repoUrl, version, path }: Place,
  options: FolderOptions,
  report: Report,
): { objects: readonly JsonMap[]; build?: ChartRef } {
  if (repoUrl !== undefined) {
    const build = { repoUrl, path, version };
    return { build, objects: builtObjects(build, options, report) };
  }
  const problem = whyUnusable(path);
  if (problem) {
    report(problem);
    return { objects: [] };
  }
  if (!changesObjects(options) && !KUSTOMIZATION_FILES.some((name) => existsSync(join(path, name))))
    return { objects: plainObjects(path, options, report) };
  const folder = posix.normalize(path).replace(/\/$/, '');
  const build = {
    repoUrl: /^(\.\.?(\/|$)|\/)/.test(folder) ? folder : `./${folder}`,
    path: '.',
    version: LOCAL_VERSION,
  };
  return { build, objects: builtObjects(build, options, report) };
}

function whyUnusable(path: string): Problem | undefined {
  if (!existsSync(path))
    return {
      message: `the folder ${path} does not exist.`,
      fix: 'A relative path starts at the folder in which the app runs.',
    };
  if (existsSync(join(path, 'Chart.yaml')))
    return { message: `${path} is a Helm chart.`, fix: 'Install it with an Addon.' };
  if (!relative(path, '.').startsWith('..'))
    return {
      message: `${path} holds the app itself, and its output.`,
      fix: 'Move the objects to a folder of their own.',
    };
  return undefined;
}

function plainObjects(folder: string, { recurse }: FolderOptions, report: Report): JsonMap[] {
  let file = '';
  try {
    if (statSync(folder).isFile()) return manifestsIn(folder, () => readFileSync(folder));
    const objects = filesIn(folder).flatMap((name) => {
      file = name;
      return recurse || !name.includes('/') ? manifestsIn(name, () => readFileSync(join(folder, name))) : [];
    });
    if (objects.length > 0) return objects;
    report({
      severity: 'warning',
      message: `${folder} holds no Kubernetes object.`,
      fix: 'Check the path. To read the folders below it too, set `recurse`.',
    });
  } catch (error) {
    const { line } = error as { line?: number };
    const place = `${posix.join(folder, file)}${line ? `:${line}` : ''}`;
    report({
      message: `${place}: ${messageOf(error).replace(/\.$/, '')}.`,
      fix: 'Give a folder of Kubernetes objects, and mend its files.',
    });
  }
  return [];
}

function builtObjects(ref: ChartRef, options: FolderOptions, report: Report): readonly JsonMap[] {
  if (process.env[IGNORE_LOCK_VARIABLE]) return [];
  const refuse = (why: string): [] => (report({ message: `${why}.`, fix: RUN_LOCK }), []);
  const read = (file: string): string => decodeText(readFileSync(file));
  let file = LOCK_FILE;
  try {
    const entry = existsSync(file) && parseLock(read(file)).charts.find((each) => requestKey(each) === refKey(ref));
    if (entry) file = buildFile(entry, options);
    if (!entry || !existsSync(file))
      return refuse('its objects are not built yet, and synthesis runs neither Git nor kustomize');
    const { sources, objects } = parseVersioned(read(file), 1) as unknown as FolderBuild;
    const changed = Object.keys(sources).find((each) => !existsSync(each) || sources[each] !== folderDigest(each));
    if (changed !== undefined) return refuse(`${changed} has changed since its objects were built`);
    return Array.isArray(objects) ? objects : refuse(`${file} is not what \`keelson lock\` wrote`);
  } catch (error) {
    return refuse(`${file} cannot be used: ${messageOf(error).replace(/\.$/, '')}`);
  }
}
