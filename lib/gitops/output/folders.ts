import { cpSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { replaceFile } from '../../core/synthesis/files/replace-file';
import { toYamlDocument } from '../../values/yaml/writer';
import { chartsFolder, HEADER, remoteFolder, stagesFolder, type GitOpsOutput } from './files';
import { refuseForeignFiles } from './foreign-files';

type Outputs = ReadonlyMap<string, GitOpsOutput>;

/** Replaces each target's folders. They are swapped in only once every file of every target has been written. */
export function writeFolders(outdir: string, outputs: Outputs): void {
  refuseForeignFiles(outdir, outputs);
  const staging = `${outdir}/.keelson-staging`;
  const [fresh, retired] = [`${staging}/new`, `${staging}/old`];
  rmSync(staging, { recursive: true, force: true });
  try {
    for (const folder of [fresh, retired]) mkdirSync(folder, { recursive: true });
    // A killed run leaves the staging folder behind until the next run, and Git must not pick it up.
    writeFileSync(`${staging}/.gitignore`, '*\n');
    for (const [id, output] of outputs) {
      writeFiles(fresh, id, output);
      // A copy, since the staging folder of a killed run is thrown away.
      const guest = output.guestFolder && `${id}/${output.guestFolder}`;
      if (guest && existsSync(`${outdir}/${guest}`))
        cpSync(`${outdir}/${guest}`, `${fresh}/${guest}`, { recursive: true, verbatimSymlinks: true });
    }
    const owned = [...outputs.keys()].flatMap((id) => [id, remoteFolder(id), chartsFolder(id), stagesFolder(id)]);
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

function writeFiles(root: string, id: string, { files, chartFolders, hasHeaders }: GitOpsOutput): void {
  const header = hasHeaders ? HEADER : '';
  for (const folder of new Set([id, ...files.map((file) => file.folder)]))
    mkdirSync(`${root}/${folder}`, { recursive: true });
  files.forEach(({ folder, name, object }) =>
    writeFileSync(`${root}/${folder}/${name}`, header + toYamlDocument(object)),
  );
  for (const { path, files: contents } of chartFolders) {
    for (const [name, content] of contents) {
      mkdirSync(dirname(`${root}/${path}/${name}`), { recursive: true });
      writeFileSync(`${root}/${path}/${name}`, content);
    }
  }
}

/** Makes every move. If one fails, it undoes the moves before it. */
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

/** Old files are not removed: no tool applies the whole folder, and users keep their own Talos files in it. */
function writeTalosFiles(root: string, outputs: Outputs): void {
  for (const [id, { talosFiles }] of outputs) {
    for (const [name, content] of talosFiles) replaceFile(`${root}/${id}/${name}`, content);
  }
}
