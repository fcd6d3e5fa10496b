// Compares the lock file and its files with what they should be, and replaces them.
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { CHARTS_FOLDER, fileStem, LOCK_FILE, type LockedChart } from '../../charts/lock-file';
import { withFolderLock } from '../../core/synthesis/files/folder-lock';
import { unlessThrows } from '../../values/catch-error';
import { decodeText } from '../../values/text';
import { CliError } from '../errors';
import { withWriteErrors } from '../write-files';
import { chartFileNames } from './lock';

export interface FileChanges {
  readonly added: readonly string[];
  readonly changed: readonly string[];
  readonly removed: readonly string[];
}

const CHART_FILE = /^(.+-[\da-f]{8})\.(json|crds\.json|d\.ts|[\da-f]{8}\.objects\.json)$/;
const OUR_CONTENT = /^(\{\s*"version": ?\d+,\s*"(values|definitions|sources)":|\/\/ Written by `keelson lock`)/;
const TEMPORARY = /^\..+\.keelson\.tmp$/;

/** As Git had it, whatever line ends the checkout has. */
export function committedText(path: string): string | undefined {
  return unlessThrows(() => decodeText(fs.readFileSync(path)).replaceAll('\r\n', '\n'));
}

/** @param files The text that each file should have. */
export function fileChanges(files: ReadonlyMap<string, string>, old: readonly LockedChart[]): FileChanges {
  const stems = new Set(old.map(fileStem));
  // A merge or a killed run can leave files of ours that the old lock does not name.
  const isOurs = (path: string): boolean => {
    const stem = CHART_FILE.exec(basename(path))?.[1];
    return stem !== undefined && (stems.has(stem) || OUR_CONTENT.test(committedText(path) ?? ''));
  };
  const differing = [...files].filter(([path, text]) => committedText(path) !== text.replaceAll('\r\n', '\n'));
  const paths = differing.map(([path]) => path).sort();
  const present = chartFileNames().map((name) => `${CHARTS_FOLDER}/${name}`);
  return {
    added: paths.filter((path) => !fs.existsSync(path)),
    changed: paths.filter((path) => fs.existsSync(path)),
    removed: present.filter((path) => !files.has(path) && isOurs(path)).sort(),
  };
}

/**
 * A chart's files have its digest in their names, so new ones never replace those of the old lock. They are put in
 * place before the lock file, and the old ones are removed after it. So whichever lock a killed run leaves is whole.
 * @param original The `committedText` of the lock file when the command began.
 */
export function writeLock(
  files: ReadonlyMap<string, string>,
  old: readonly LockedChart[],
  original: string | undefined,
): FileChanges {
  return withWriteErrors(LOCK_FILE, () =>
    withFolderLock('.', () => {
      if (![original, files.get(LOCK_FILE)].includes(committedText(LOCK_FILE))) {
        const problem = `${LOCK_FILE} was changed while this command ran, and is left as it is now.`;
        throw new CliError(`${problem}\n  Run the command again.`);
      }
      const changes = fileChanges(files, old);
      const rank = (path: string): number => (CHART_FILE.test(path) ? 0 : path === LOCK_FILE ? 1 : 2);
      const paths = [...changes.added, ...changes.changed].sort((a, b) => rank(a) - rank(b));
      replaceAll(new Map(paths.map((path) => [path, files.get(path) as string])));
      const leftovers = chartFileNames().filter((name) => TEMPORARY.test(name));
      for (const path of [...changes.removed, ...leftovers.map((name) => join(CHARTS_FOLDER, name))]) {
        withWriteErrors(path, () => fs.rmSync(path, { force: true }));
      }
      for (const path of files.keys()) fs.rmSync(temporaryOf(path), { force: true });
      return changes;
    }),
  );
}

function temporaryOf(path: string): string {
  return join(dirname(path), `.${basename(path)}.keelson.tmp`);
}

/** Writes every file under a temporary name first, so that a full disk changes none. */
function replaceAll(files: ReadonlyMap<string, string>): void {
  const moves: [temporary: string, real: string][] = [];
  try {
    for (const [path, text] of files) {
      withWriteErrors(path, () => {
        const old = fs.statSync(path, { throwIfNoEntry: false });
        if (old && !old.isFile())
          throw new CliError(`${path} is not a file.\n  Move it away, and run the command again.`);
        // A link stays a link.
        const real = old ? fs.realpathSync(path) : path;
        const temporary = temporaryOf(real);
        fs.mkdirSync(dirname(real), { recursive: true });
        fs.rmSync(temporary, { force: true });
        moves.push([temporary, real]);
        fs.writeFileSync(temporary, text, { flag: 'wx', mode: old?.mode });
      });
    }
    for (const [temporary, real] of moves) withWriteErrors(real, () => fs.renameSync(temporary, real));
  } finally {
    for (const [temporary] of moves) fs.rmSync(temporary, { force: true });
  }
}
