// Runs the kustomize that is built into the user's kubectl.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FolderOptions } from '../../charts/folder-build';
import { maskMessage } from '../../values/quoting';
import { workFolder, writingToCache } from './cache';
import { runProgram } from './helm';
import type { Outcome } from './helm-template';

export async function kustomize(folder: string): Promise<Outcome> {
  const { ok, stdout, stderr } = await runProgram('kubectl', ['kustomize', '.'], { cwd: folder });
  const cause = stderr.slice(Math.max(0, stderr.search(/^error: /im))).replace(/^error: /i, '');
  return ok
    ? { output: stdout }
    : { output: '', failure: maskMessage(cause.trim().replaceAll(folder, '.')).slice(0, 600) };
}

/** Applies the images and the patches to what a folder has rendered. */
export async function withChanges(outcome: Outcome, { images, patches }: FolderOptions): Promise<Outcome> {
  if (outcome.output.trim() === '') return outcome;
  const folder = workFolder();
  writingToCache(() => {
    writeFileSync(join(folder, 'objects.yaml'), outcome.output);
    writeFileSync(join(folder, 'kustomization.yaml'), JSON.stringify({ resources: ['objects.yaml'], images, patches }));
  });
  const changed = await kustomize(folder);
  return { ...changed, output: changed.output && `---\n# Source: kustomize\n${changed.output}` };
}
