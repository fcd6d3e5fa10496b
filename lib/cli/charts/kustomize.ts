// Runs the kustomize that is built into the user's kubectl.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { changesObjects, type FolderOptions } from '../../charts/folder-build';
import { objectsIn, splitDocuments } from '../../charts/helm-output';
import { kustomizationOf, OBJECTS_FILE, type ObjectPatch } from '../../charts/object-patches';
import type { Installation, RenderedDocument, UnmatchedPatch } from '../../charts/rendering';
import { isInCrdsFolder } from '../../kubernetes/readiness/helm';
import { unlessThrows } from '../../values/catch-error';
import { textAt, type JsonMap } from '../../values/json';
import { maskMessage } from '../../values/quoting';
import { parseDocuments } from '../../values/yaml/reader';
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

function changed(objects: string, changes: FolderOptions, more?: JsonMap): Promise<Outcome> {
  const folder = workFolder();
  writingToCache(() => {
    writeFileSync(join(folder, OBJECTS_FILE), objects);
    writeFileSync(join(folder, 'kustomization.yaml'), kustomizationOf(changes, more));
  });
  return kustomize(folder);
}

/** Applies the images, the patches and any further fields of a kustomization to what a folder has rendered. */
export async function withChanges(outcome: Outcome, options: FolderOptions, more?: JsonMap): Promise<Outcome> {
  if (outcome.output.trim() === '' || !(changesObjects(options) || more)) return outcome;
  const result = await changed(outcome.output, options, more);
  return { ...result, output: result.output && `---\n# Source: kustomize\n${result.output}` };
}

/** Applies an addon's patches to what its chart has rendered, as its installer does. */
export async function withPatches(
  outcome: Outcome,
  { patches = [], kustomization, installer }: Pick<Installation, 'patches' | 'kustomization' | 'installer'>,
): Promise<Outcome> {
  if ((outcome.failure ?? outcome.unknowable) !== undefined) return outcome;
  const documents = splitDocuments(outcome.output);
  const bypassing = documents.filter((document) => installer === 'helm' && bypassesPostRenderer(document));
  const lists = installer === 'argocd' ? unopenedLists(documents) : [];
  const passing = documents.filter((document) => !bypassing.includes(document) && !lists.includes(document));
  const result = await changed(joined(passing), { patches }, kustomization);
  if (result.failure !== undefined)
    return { output: '', failure: `kustomize cannot apply its patches: ${result.failure}` };

  const unmatched: UnmatchedPatch[] = [];
  for (const [index, patch] of patches.entries()) {
    if (await matches(passing, patches.slice(0, index), patch)) continue;
    unmatched.push({ target: patch.target, isBypassed: await matches(bypassing, [], patch) });
  }
  // kustomize drops the comments that name each object's template.
  const sources = new Map(passing.map((document) => [identityOf(document), document.source]));
  const patched = splitDocuments(result.output).map((each) => ({
    ...each,
    source: sources.get(identityOf(each)) ?? 'kustomize',
  }));
  return { ...outcome, output: joined([...bypassing, ...patched, ...lists]), unmatched };
}

const MARK = 'keelson/selected';

/** Asks kustomize itself whether the patch's selector finds an object, once the earlier patches are applied. */
async function matches(
  documents: readonly RenderedDocument[],
  earlier: readonly ObjectPatch[],
  { target }: ObjectPatch,
): Promise<boolean> {
  if (documents.length === 0) return false;
  const patch = JSON.stringify({ kind: 'Any', metadata: { name: 'any', annotations: { [MARK]: 'yes' } } });
  return (await changed(joined(documents), { patches: [...earlier, { target, patch }] })).output.includes(MARK);
}

function joined(documents: readonly RenderedDocument[]): string {
  return documents
    .map(({ source, text }) => `---\n# Source: ${source}\n${text}${text.endsWith('\n') ? '' : '\n'}`)
    .join('');
}

function firstObjectOf({ text }: RenderedDocument): JsonMap | undefined {
  return unlessThrows(() => parseDocuments(text).flatMap(({ value }) => objectsIn(value))[0]);
}

/** kustomize opens the Lists in a chart's output, unless that would give it one object twice. */
function unopenedLists(documents: readonly RenderedDocument[]): RenderedDocument[] {
  const lists = documents.filter(({ text }) => /^kind: List$/m.test(text));
  if (lists.length === 0) return [];
  return new Set(documents.map(identityOf)).size < documents.length ? lists : [];
}

function bypassesPostRenderer(document: RenderedDocument): boolean {
  const isHook = (): boolean => textAt(firstObjectOf(document), 'metadata', 'annotations', 'helm.sh/hook') !== '';
  return isInCrdsFolder(document.source) || (document.text.includes('helm.sh/hook') && isHook());
}

function identityOf(document: RenderedDocument): string {
  const object = firstObjectOf(document);
  return [textAt(object, 'kind'), textAt(object, 'metadata', 'namespace'), textAt(object, 'metadata', 'name')].join();
}
