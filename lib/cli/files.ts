import * as fs from 'node:fs';
import { join, relative } from 'node:path';
import { CHART_FOLDER } from '../gitops/output/files';
import { unlessThrows } from '../values/catch-error';
import { remember } from '../values/collections';
import { compareText } from '../values/json';
import { decodeText, TextError } from '../values/text';
import { YAML_LIMITS } from '../values/yaml/reader';
import { causeOf, CliError } from './errors';

export const STDIN = '-';

const MAX_BYTES = YAML_LIMITS.characters;
export const SKIPPED_FOLDERS = ['.git', 'node_modules'];
/** `._name` is where macOS keeps a file's attributes in archives and on shared drives. */
const MANIFEST_NAME = /^(?!\._).*\.(ya?ml|json)$|^Kustomization$/i;

export interface InputFile {
  readonly path: string;
  /** Whether the user named this file, and not only a folder that contains it. */
  readonly named: boolean;
}

/** Formats a path for a message, relative to the working directory if it is inside it. */
export function shown(path: string): string {
  if (path === STDIN) return '(stdin)';
  // A URL in place of a path stays whole, so that its credentials are recognized and hidden.
  if (path.includes('://')) return path;
  const near = relative('.', path);
  return near === '' || near.startsWith('..') ? path : near;
}

/** Runs `read`, and adds the file's name and the line to any error. */
export function withReadErrors<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof CliError) throw error;
    throw new CliError(`${shown(path)}${error instanceof TextError ? `:${error.line}` : ''}: ${causeOf(error)}`);
  }
}

/** Lists the files at or below the paths. A file appears once, even if several links lead to it. */
export function listFiles(paths: readonly string[], skipsBrokenLinks = false): InputFile[] {
  const files: InputFile[] = [];
  const seen = new Set<string>();
  const visit = (path: string, named: boolean): void => {
    const stats = withReadErrors(path, () => (path === STDIN ? undefined : fs.statSync(path, { bigint: true })));
    const identity = stats ? `${stats.dev}:${stats.ino}` : STDIN;
    if (seen.has(identity)) return;
    seen.add(identity);
    if (!stats?.isDirectory()) return void files.push({ path, named });
    const entries = withReadErrors(path, () => fs.readdirSync(path, { withFileTypes: true }));
    for (const entry of entries.sort((a, b) => compareText(a.name, b.name))) {
      const child = entry.name === STDIN && path === '.' ? `./${STDIN}` : join(path, entry.name);
      const kind = entry.isSymbolicLink() ? unlessThrows(() => fs.statSync(child)) : entry;
      const wanted = kind?.isDirectory()
        ? !SKIPPED_FOLDERS.includes(entry.name) && !CHART_FOLDER.test(child)
        : // A broken link with a manifest's name is visited, and so reported.
          (kind?.isFile() ?? !skipsBrokenLinks) && MANIFEST_NAME.test(entry.name);
      if (wanted) visit(child, false);
    }
  };
  for (const path of paths) visit(path, true);
  return files;
}

/** Reads a file, or standard input for "-". */
export function readText(path: string): string {
  return withReadErrors(path, () => {
    const descriptor = path === STDIN ? 0 : fs.openSync(path, 'r');
    try {
      return decodeText(readLimited(descriptor));
    } finally {
      if (path !== STDIN) fs.closeSync(descriptor);
    }
  });
}

/** Returns a function that reads files again. It gives no text for standard input and pipes, which are used up. */
export function rereader(): (path: string) => string {
  const texts = new Map<string, string>();
  const isFile = (path: string): boolean => fs.existsSync(path) && fs.statSync(path).isFile();
  return (path) => remember(texts, path, () => (isFile(path) ? readText(path) : ''));
}

const chunk = Buffer.allocUnsafe(1 << 16);

/** Reads in chunks, because a pipe has no size that could be checked first. */
function readLimited(descriptor: number): Buffer {
  const pieces: Buffer[] = [];
  for (let total = 0; total <= MAX_BYTES;) {
    const size = readChunk(descriptor);
    if (size === 0) return Buffer.concat(pieces);
    pieces.push(Buffer.from(chunk.subarray(0, size)));
    total += size;
  }
  throw new Error(`It is larger than ${MAX_BYTES / 2 ** 20} MiB, which is the limit for one file. Split it.`);
}

function readChunk(descriptor: number): number {
  for (;;) {
    try {
      return fs.readSync(descriptor, chunk);
    } catch (error) {
      // The previous program may have left the pipe non-blocking. Windows reports the end of a pipe as an error.
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EOF') return 0;
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
}
