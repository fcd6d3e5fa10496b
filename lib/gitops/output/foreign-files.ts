// A target's folders are replaced whole, so they may hold only what an earlier synthesis could have written.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { SynthesisError, type Finding } from '../../core/validation/findings';
import { SYNC_WAVE } from '../../kubernetes/kinds';
import { CHART_FOLDER, chartsFolder, FILE_NAME, HEADER, remoteFolder, stagesFolder, type GitOpsOutput } from './files';

export function refuseForeignFiles(outdir: string, outputs: ReadonlyMap<string, GitOpsOutput>): void {
  const findings = [...outputs].flatMap(([id, { files, guestFolder }]): Finding[] => {
    const present = [
      ...filesIn(`${outdir}/${id}`, 0).filter(({ path }) => !guestFolder || path !== `${outdir}/${id}/${guestFolder}`),
      ...filesIn(`${outdir}/${stagesFolder(id)}`, 1),
      ...filesIn(`${outdir}/${remoteFolder(id)}`, 2),
      ...filesIn(`${outdir}/${chartsFolder(id)}`, 0).flatMap(({ path }) =>
        CHART_FOLDER.test(path) ? [] : { path, isManifest: false },
      ),
    ];
    if (present.length === 0) return [];
    const fresh = new Set(files.map(({ folder, name }) => `${outdir}/${folder}/${name}`));
    const foreign = present.find(({ path, isManifest }) => !isManifest || !(fresh.has(path) || isMarked(path)));
    if (!foreign) return [];
    const message = `its folder is replaced at each synthesis, and holds ${foreign.path}, which keelson did not write.`;
    const fix =
      'Move that away, or use another `outdir`. To share a folder with other files, use `keelson synth --into`.';
    return [{ path: id, severity: 'error', message, fix }];
  });
  if (findings.length > 0) throw new SynthesisError(findings);
}

interface Entry {
  readonly path: string;
  /** Whether it is a file with the name and the place of one of keelson's. */
  readonly isManifest: boolean;
}

/** @param depth How many levels of folders lie above the files. */
function filesIn(folder: string, depth: number): Entry[] {
  if (!existsSync(folder)) return [];
  if (!statSync(folder).isDirectory()) return [{ path: folder, isManifest: false }];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (isEditorFile(entry.name)) return [];
    if (depth > 0 && entry.isDirectory()) return filesIn(path, depth - 1);
    return {
      path,
      isManifest: depth === 0 && entry.isFile() && (FILE_NAME.test(entry.name) || entry.name === 'kustomization.yaml'),
    };
  });
}

/** Whether the file has a sync wave or the header, as every file that a target writes does. */
function isMarked(path: string): boolean {
  const text = readFileSync(path, 'utf8');
  return text.includes(SYNC_WAVE) || text.startsWith(HEADER.trimEnd());
}

/** What a file manager or an editor leaves behind when someone looks at the output. */
function isEditorFile(name: string): boolean {
  const edited = /^\.(.+)\.sw[op]$/.exec(name)?.[1] ?? /^(.+)~$/.exec(name)?.[1];
  return edited === undefined ? ['.DS_Store', 'Thumbs.db', 'desktop.ini'].includes(name) : FILE_NAME.test(edited);
}
