import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm, symlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

const CACHE = resolve(
  process.env.KEELSON_TOOLS ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'keelson', 'tools'),
);

/** The folder for `key`, which `fill` creates the first time. */
export async function cachedFolder(name: string, key: string, fill: (dir: string) => Promise<void>): Promise<string> {
  const link = join(CACHE, `${name}-${createHash('sha256').update(key).digest('hex').slice(0, 12)}`);
  if (existsSync(link)) return link;

  // Published by a link: that is atomic, so concurrent runs need no lock, and a conda prefix cannot be moved.
  await mkdir(CACHE, { recursive: true });
  const staging = await mkdtemp(`${link}.`);
  try {
    await fill(join(staging, name));
    await symlink(join(staging, name), link);
  } catch (error) {
    await rm(staging, { recursive: true, force: true });
    if (!existsSync(link)) throw error;
  }
  return link;
}
