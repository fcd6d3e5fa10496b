import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { toYaml } from '../values/yaml-writer';
import type { GitOpsOutput } from './layout';
import { remoteFolder } from './remote';

const STAGING = '.keelson-staging';

/** Replaces each target's folders. They are swapped in only once every file of every target has been written. */
export function writeFolders(outdir: string, outputs: ReadonlyMap<string, GitOpsOutput>): void {
  const staging = join(outdir, STAGING);
  const [fresh, retired] = [join(staging, 'new'), join(staging, 'old')];
  rmSync(staging, { recursive: true, force: true });
  try {
    mkdirSync(retired, { recursive: true });
    for (const [id, { files }] of outputs) {
      for (const folder of new Set([id, ...files.map((file) => file.folder)]))
        mkdirSync(join(fresh, folder), { recursive: true });
      for (const { folder, name, object } of files)
        writeFileSync(`${fresh}/${folder}/${name}`, `---\n${toYaml(object)}`);
    }
    for (const folder of [...outputs.keys()].flatMap((id) => [id, remoteFolder(id)])) {
      if (existsSync(join(outdir, folder))) renameSync(join(outdir, folder), join(retired, folder));
      if (existsSync(join(fresh, folder))) renameSync(join(fresh, folder), join(outdir, folder));
    }
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }

  for (const [id, { talosFiles }] of outputs) {
    const folder = join(`${resolve(outdir)}.talos`, id);
    rmSync(folder, { recursive: true, force: true });
    if (talosFiles.size > 0) mkdirSync(folder, { recursive: true });
    for (const [name, content] of talosFiles) writeFileSync(join(folder, name), content);
  }
}
