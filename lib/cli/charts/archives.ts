// The cached archives. Each is named after its digest and put in place by a rename, so runs can share them unlocked.
import { existsSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unlessThrows } from '../../values/catch-error';
import { compareText, parseJsonMap, textAt } from '../../values/json';
import { decodeText } from '../../values/text';
import { parseValues } from '../../values/yaml/reader';
import { shown } from '../files';
import { complain } from '../output';
import { cacheFolder, workFolder, writingToCache } from './cache';
import { digestOf, sortedJson } from './digest';
import { unpack } from './read';
import { PullError, type Pulled } from './sources/source';

export interface StoredChart {
  /** The exact version, Git tag or commit. */
  readonly version: string;
  readonly sha256: string;
  /** The path of a .tgz that holds the chart with its subcharts. */
  readonly archive: string;
}

type Files = ReadonlyMap<string, () => Buffer>;

/** The same for every checkout, and for every version of Helm that packages it. */
export function digestOfFiles(files: Files): string {
  const lines = [...files].flatMap(([path, read]) => {
    // The dependencies themselves are among the files, and these record only when they were resolved.
    if (/^(charts\/[^/]+\/)*(Chart|requirements)\.lock$/.test(path)) return [];
    const bytes = read();
    // Helm writes Chart.yaml anew, and Git may change the line ends of text.
    const content = /^(charts\/[^/]+\/)*Chart\.yaml$/.test(path)
      ? sortedJson(parseValues(decodeText(bytes)))
      : Buffer.from(
          bytes.includes(0) ? bytes : Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'),
        );
    return `${path}\0${digestOf(content)}\n`;
  });
  return digestOf(lines.sort(compareText).join(''));
}

function archivePath(sha256: string): string {
  return join(cacheFolder('archives'), `${sha256}.tgz`);
}

function discard(path: string): undefined {
  complain('warning', `The cache's file ${shown(path)} is damaged, so the chart is pulled again.`);
  unlessThrows(() => rmSync(path, { recursive: true, force: true }));
  return undefined;
}

/** The chart, if the cache has it undamaged. */
export function cached({ version, sha256 }: Omit<StoredChart, 'archive'>): StoredChart | undefined {
  const archive = archivePath(sha256);
  if (!existsSync(archive)) return undefined;
  const isWhole = unlessThrows(() => {
    const bytes = readFileSync(archive);
    return digestOf(bytes) === sha256 || digestOfFiles(unpack(bytes)) === sha256;
  });
  return isWhole ? { version, sha256, archive } : discard(archive);
}

/** Moves a pulled archive into the cache. */
export function keep({ version, file, isPackaged }: Pulled): StoredChart {
  const bytes = readFileSync(file);
  const files = unlessThrows(() => unpack(bytes));
  if (!files?.has('Chart.yaml')) {
    const fix = 'If a proxy or a login page answers in place of the repository, mend that. Otherwise tell its owner.';
    throw new PullError('what was pulled is not a whole chart archive', fix);
  }
  const sha256 = isPackaged ? digestOfFiles(files) : digestOf(bytes);
  const archive = archivePath(sha256);
  if (!cached({ version, sha256 })) writingToCache(() => renameSync(file, archive));
  return { version, sha256, archive };
}

function recordPath(key: string): string {
  return join(cacheFolder('versions'), `${digestOf(key)}.json`);
}

/** Records what a reference gave, for a chart that no lock file has. */
export function record(key: string, { version, sha256 }: StoredChart): void {
  const [path, temporary] = [recordPath(key), join(workFolder(), 'record')];
  writingToCache(() => {
    writeFileSync(temporary, JSON.stringify({ version, sha256 }));
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) discard(path);
    renameSync(temporary, path);
  });
}

/** What the reference gave last, if the cache still has it. */
export function recorded(key: string): StoredChart | undefined {
  const path = recordPath(key);
  if (!existsSync(path)) return undefined;
  const entry = unlessThrows(() => parseJsonMap(readFileSync(path, 'utf8')));
  const [version, sha256] = [textAt(entry, 'version'), textAt(entry, 'sha256')];
  return version && /^[\da-f]{64}$/.test(sha256) ? cached({ version, sha256 }) : discard(path);
}
