import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { SynthesisError, type Finding } from '../core/findings';
import { toYaml } from '../values/yaml-writer';
import { FILE_NAME, type GitOpsOutput } from './layout';
import { remoteFolder } from './remote';

type Outputs = ReadonlyMap<string, GitOpsOutput>;

/** Replaces each target's folders. They are swapped in only once every file of every target has been written. */
export function writeFolders(outdir: string, outputs: Outputs): void {
  refuseStrangers(outdir, [...outputs.keys()]);
  const staging = `${outdir}/.keelson-staging`;
  const [fresh, retired] = [`${staging}/new`, `${staging}/old`];
  rmSync(staging, { recursive: true, force: true });
  try {
    for (const folder of [fresh, retired]) mkdirSync(folder, { recursive: true });
    for (const [id, output] of outputs) writeFiles(fresh, id, output);
    const owned = [...outputs.keys()].flatMap((id) => [id, remoteFolder(id)]);
    const moves = owned.flatMap((folder) => [
      { from: `${outdir}/${folder}`, to: `${retired}/${folder}` },
      { from: `${fresh}/${folder}`, to: `${outdir}/${folder}` },
    ]);
    renameAll(moves.filter(({ from }) => existsSync(from)));
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
  writeTalosFiles(`${resolve(outdir)}.talos`, outputs);
}

/** A folder is replaced whole, so it may hold only what an earlier synthesis could have written. */
function refuseStrangers(outdir: string, ids: readonly string[]): void {
  const findings = ids.flatMap((id): Finding[] => {
    const stranger = strangerIn(`${outdir}/${id}`, 0) ?? strangerIn(`${outdir}/${remoteFolder(id)}`, 2);
    if (stranger === undefined) return [];
    const message = `its folder is replaced at each synthesis, and holds ${stranger}, which keelson did not write.`;
    const fix =
      'Move that away, or use another `outdir`. To share a folder with other files, use `keelson synth --into`.';
    return [{ path: id, severity: 'error', message, fix }];
  });
  if (findings.length > 0) throw new SynthesisError(findings);
}

/** @param depth How many levels of folders lie above the files. */
function strangerIn(folder: string, depth: number): string | undefined {
  if (!existsSync(folder)) return undefined;
  if (!statSync(folder).isDirectory()) return folder;
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (isLitter(entry.name) || (depth === 0 && entry.isFile() && FILE_NAME.test(entry.name))) continue;
    const path = `${folder}/${entry.name}`;
    const stranger = depth > 0 && entry.isDirectory() ? strangerIn(path, depth - 1) : path;
    if (stranger !== undefined) return stranger;
  }
  return undefined;
}

/** What a file manager or an editor leaves behind when someone looks at the output. */
function isLitter(name: string): boolean {
  const edited = /^\.(.+)\.sw[op]$/.exec(name)?.[1] ?? /^(.+)~$/.exec(name)?.[1];
  return edited === undefined ? ['.DS_Store', 'Thumbs.db', 'desktop.ini'].includes(name) : FILE_NAME.test(edited);
}

function writeFiles(root: string, id: string, { files }: GitOpsOutput): void {
  for (const folder of new Set([id, ...files.map((file) => file.folder)]))
    mkdirSync(`${root}/${folder}`, { recursive: true });
  files.forEach(({ folder, name, object }) => writeFileSync(`${root}/${folder}/${name}`, `---\n${toYaml(object)}`));
}

/** Makes every move, or takes back those that it made. */
function renameAll(moves: readonly { from: string; to: string }[]): void {
  const done: (typeof moves)[number][] = [];
  try {
    for (const move of moves) {
      renameSync(move.from, move.to);
      done.push(move);
    }
  } catch (error) {
    for (const { from, to } of done.reverse()) renameSync(to, from);
    throw error;
  }
}

function writeTalosFiles(root: string, outputs: Outputs): void {
  const hasOld = existsSync(root);
  for (const [id, { talosFiles }] of outputs) {
    if (hasOld) rmSync(`${root}/${id}`, { recursive: true, force: true });
    if (talosFiles.size > 0) mkdirSync(`${root}/${id}`, { recursive: true });
    for (const [name, content] of talosFiles) writeFileSync(`${root}/${id}/${name}`, content);
  }
}
