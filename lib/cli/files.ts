import * as fs from 'node:fs';
import { join, relative } from 'node:path';
import { remember } from '../values/collections';
import { compareText } from '../values/json';
import { decodeText, TextError } from '../values/text';
import { YAML_LIMITS } from '../values/yaml/reader';
import { causeOf, CliError } from './errors';

export const STDIN = '-';

const MAX_BYTES = YAML_LIMITS.characters;
const SKIPPED_FOLDERS = ['.git', 'node_modules'];
/** `._name` is where macOS keeps a file's attributes in archives and on shared drives. */
const MANIFEST_NAME = /^(?!\._).*\.(ya?ml|json)$/i;

export interface InputFile {
  readonly path: string;
  /** Whether the user named it, as opposed to its folder. */
  readonly named: boolean;
}

/** A path as messages show it. */
export function shown(path: string): string {
  if (path === STDIN) return '(stdin)';
  // A URL in place of a path stays whole, so that its credentials are recognized and hidden.
  if (path.includes('://')) return path;
  const near = relative('.', path);
  return near === '' || near.startsWith('..') ? path : near;
}

/** Runs something that reads a file, and gives its failure the file's name and the line. */
export function reading<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof CliError) throw error;
    throw new CliError(`${shown(path)}${error instanceof TextError ? `:${error.line}` : ''}: ${causeOf(error)}`);
  }
}

/** The files that paths stand for, each once, however many links lead to it. */
export function listFiles(paths: readonly string[]): InputFile[] {
  const files: InputFile[] = [];
  const seen = new Set<string>();
  const visit = (path: string, named: boolean): void => {
    const stats = reading(path, () => (path === STDIN ? undefined : fs.statSync(path, { bigint: true })));
    const identity = stats ? `${stats.dev}:${stats.ino}` : STDIN;
    if (seen.has(identity)) return;
    seen.add(identity);
    if (!stats?.isDirectory()) return void files.push({ path, named });
    const entries = reading(path, () => fs.readdirSync(path, { withFileTypes: true }));
    for (const entry of entries.sort((a, b) => compareText(a.name, b.name))) {
      const child = entry.name === STDIN && path === '.' ? `./${STDIN}` : join(path, entry.name);
      const kind = entry.isSymbolicLink() ? linkTarget(child) : entry;
      const wanted = kind?.isDirectory()
        ? !SKIPPED_FOLDERS.includes(entry.name)
        : // A broken link with a manifest's name is visited, and so reported.
          (kind?.isFile() ?? true) && MANIFEST_NAME.test(entry.name);
      if (wanted) visit(child, false);
    }
  };
  for (const path of paths) visit(path, true);
  return files;
}

function linkTarget(path: string): fs.Stats | undefined {
  return fs.existsSync(path) ? fs.statSync(path) : undefined;
}

/** A file or standard input, in whichever encoding it has. */
export function readText(path: string): string {
  return reading(path, () => {
    const descriptor = path === STDIN ? 0 : fs.openSync(path, 'r');
    try {
      return decodeText(readLimited(descriptor));
    } finally {
      if (path !== STDIN) fs.closeSync(descriptor);
    }
  });
}

/** Gives the text of files that were read before, and none for standard input and pipes, which cannot be read again. */
export function rereader(): (path: string) => string {
  const texts = new Map<string, string>();
  const isFile = (path: string): boolean => fs.existsSync(path) && fs.statSync(path).isFile();
  return (path) => remember(texts, path, () => (isFile(path) ? readText(path) : ''));
}

const chunk = Buffer.allocUnsafe(1 << 16);

/** In pieces, since a pipe has no size to check first. */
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
      // The program before us may have left the pipe non-blocking. Windows reports a pipe's end as an error.
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EOF') return 0;
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
}
