import { existsSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

interface ReplaceOptions {
  readonly temporaryPath?: string;
  /** @default that of the old file */
  readonly mode?: number;
}

/** Replaces a file atomically, so that it is never half written. A symbolic link stays a link. */
export function replaceFile(path: string, content: string | Buffer, options: ReplaceOptions = {}): void {
  const old = statSync(path, { throwIfNoEntry: false });
  // A device such as /dev/stdout has no content to lose, and must not be replaced by a file.
  if (old && !old.isFile()) return writeFileSync(path, content);
  const real = old ? realpathSync(path) : path;
  const temporary = options.temporaryPath ?? `${real}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(real), { recursive: true });
    // An existing file with the temporary name could be a link to somewhere else.
    rmSync(temporary, { force: true });
    writeFileSync(temporary, content, { flag: 'wx', mode: options.mode ?? old?.mode });
    renameSync(temporary, real);
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    throw Object.assign(error as Error, { path });
  }
}
