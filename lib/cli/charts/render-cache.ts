// The cache of renderings. Each file is written whole and starts with its own checksum, so runs may share the folder,
// and a damaged file counts as missing.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { unlessThrows } from '../../values/catch-error';
import { compact } from '../../values/collections';
import { cacheFolder } from './cache';
import { digestOf } from './digest';

/** Raise this whenever a key could come to stand for other content, such as after a change to the YAML reader. */
const FORMAT = 1;
const HOUR = 3_600_000;
const LIMITS = { bytes: 512 * 2 ** 20, unusedFor: 30 * 24 * HOUR };
const BLOCK = 4096;
const LAST_PRUNED = 'pruned';
const CHECKSUM_LENGTH = 64;

export class RenderCache {
  private readonly folder = cacheFolder('renderings');
  private written = 0;

  read<T>(key: string): T | undefined {
    const file = this.fileOf(key);
    const bytes = fs.existsSync(file) ? unlessThrows(() => fs.readFileSync(file)) : undefined;
    const body = bytes?.subarray(CHECKSUM_LENGTH);
    if (!body || bytes?.toString('latin1', 0, CHECKSUM_LENGTH) !== digestOf(body)) return undefined;
    unlessThrows(() => fs.utimesSync(file, new Date(), new Date()));
    return JSON.parse(body.toString()) as T;
  }

  /** A full disk or a deleted folder costs only the time to make the value again. */
  write(key: string, value: unknown): void {
    const [file, body] = [this.fileOf(key), Buffer.from(JSON.stringify(value))];
    const temporary = `${file}.${Math.random().toString(36).slice(2)}.tmp`;
    try {
      fs.writeFileSync(temporary, Buffer.concat([Buffer.from(digestOf(body)), body]), { mode: 0o600, flag: 'wx' });
      fs.renameSync(temporary, file);
      this.written += body.length;
    } catch {
      unlessThrows(() => fs.rmSync(temporary));
    }
  }

  remember<T>(key: string, make: () => T): T {
    const known = this.read<T>(key);
    if (known !== undefined) return known;
    const value = make();
    this.write(key, value);
    return value;
  }

  /** Deletes the files that were used longest ago. Listing them takes time, so most runs leave it to a later one. */
  prune(limits = LIMITS): void {
    const statOf = (name: string): fs.Stats | undefined => unlessThrows(() => fs.statSync(join(this.folder, name)));
    const isDue = Date.now() - (statOf(LAST_PRUNED)?.mtimeMs ?? 0) > HOUR;
    if (this.written === 0 || (!isDue && this.written < limits.bytes / 64)) return;
    this.written = 0;
    unlessThrows(() => {
      fs.writeFileSync(join(this.folder, LAST_PRUNED), '');
      const files = fs.readdirSync(this.folder).map((name) => {
        const stats = statOf(name);
        return stats && { name, size: Math.max(stats.size, BLOCK), usedAt: stats.mtimeMs };
      });
      let total = 0;
      for (const { name, size, usedAt } of compact(files).sort((a, b) => b.usedAt - a.usedAt)) {
        total += size;
        if (total > limits.bytes || Date.now() - usedAt > limits.unusedFor)
          fs.rmSync(join(this.folder, name), { force: true, recursive: true });
      }
    });
  }

  private fileOf(key: string): string {
    return join(this.folder, digestOf(`${FORMAT}\n${key}`));
  }
}
