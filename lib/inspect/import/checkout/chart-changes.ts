// Turns what kustomizations do to their chart's objects into the patches of an addon, and Argo CD's `kustomize` settings.
import { imageText, type ImageChange } from '../../../charts/image-changes';
import type { ObjectPatch, ObjectSelector } from '../../../charts/object-patches';
import { readPatch, SELECTOR } from '../../../core/constructs/patch-shapes';
import { isFilled } from '../../../kubernetes/secret-fields';
import { unlessThrows } from '../../../values/catch-error';
import { listAt, mapAt, textAt, textsIn, type Json, type JsonMap } from '../../../values/json';
import { mergeAll } from '../../../values/merge';
import { parseDocuments } from '../../../values/yaml/reader';
import { mayHoldSecret } from '../inline-secrets';
import { demand, demandOnly, refuse, refuseProblem } from '../refusal';
import { contentOf, objectsIn, pathIn, reachOf, type Repository } from './repository';

/** The fields that `changesOf` carries over. */
export const CARRIED = [
  ...['patches', 'patchesStrategicMerge', 'patchesJson6902'],
  ...['labels', 'commonLabels', 'commonAnnotations', 'images'],
];

/**
 * The `kustomize` of a source that makes the same changes. Gives an empty map if there are none.
 * @param folders The kustomizations, in the order in which they change the chart's objects. The last is the outermost.
 */
export function changesOf(repository: Repository, folders: readonly string[]): JsonMap {
  const contents = folders.map((folder) => contentOf(repository, folder));
  const own = objectsIn(repository, reachOf(repository, folders.at(-1) ?? '.').files).map(({ object }) => object);
  // A patch that names an object of the kustomization's own files stays in the folder.
  const isOwn = ({ kind, name }: ObjectSelector): boolean =>
    own.some((object) => textAt(object, 'metadata', 'name') === name && kind === object.kind);
  const patches = contents.flatMap((content, index) => {
    const given = patchEntriesOf(content).flatMap((entry) => patchesOf(entry, repository, folders[index] as string));
    const forChart = given.filter(([target]) => !isOwn(target));
    demandIndependent(forChart, contents.slice(0, index));
    const shallow = labelsOf(content).filter((labels) => !isDeep(labels));
    return [...forChart, ...shallow.map(({ pairs = {} }): Change => [{}, { metadata: { labels: pairs } }])];
  });
  const settings = {
    patches: patches.map(checked) as unknown as Json,
    ...deepLabels(contents.flatMap(labelsOf)),
    commonAnnotations: mergeAll(contents.map((content) => mapAt(content, 'commonAnnotations'))),
    images: imagesOf(contents),
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => isFilled(value)));
}

type Change = readonly [target: ObjectSelector, patch: Json];

/** An addon's patches are applied first, so they must not depend on what an inner kustomization changes. */
function demandIndependent(patches: readonly Change[], inner: readonly JsonMap[]): void {
  const text = JSON.stringify(patches);
  const changes: [RegExp, (content: JsonMap) => unknown][] = [
    [/image/, ({ images }) => images],
    [/label|selector/i, (content) => labelsOf(content).filter(isDeep)],
    [/annotation/, ({ commonAnnotations }) => commonAnnotations],
    [/namespace/, ({ namespace }) => namespace],
  ];
  if (changes.some(([word, changeOf]) => word.test(text) && inner.map(changeOf).some(isFilled)))
    refuse('a patch of its kustomization may depend on what a base or a component changes');
}

function isDeep({ includeSelectors, includeTemplates }: JsonMap): boolean {
  return Boolean(includeSelectors || includeTemplates);
}

function checked([target, patch]: Change): ObjectPatch {
  if (mayHoldSecret(patch)) refuse('a patch of its kustomization may hold a secret');
  return readPatch(target, patch, 'patches', refuseProblem) as ObjectPatch;
}

/** In the form of `patches`, and in the order in which kustomize applies them. */
function patchEntriesOf(content: JsonMap): Json[] {
  const merges = textsIn(content.patchesStrategicMerge).map((text): Json =>
    /\n/.test(text) ? { patch: text } : { path: text },
  );
  return [...merges, ...listAt(content, 'patches'), ...listAt(content, 'patchesJson6902')];
}

function patchesOf(entry: Json, repository: Repository, folder: string): Change[] {
  demandOnly(entry, ['path', 'patch', 'target'], 'patches');
  const { path, patch, target } = mapAt(entry);
  const text = path ? repository.read(pathIn(folder, textAt(path))) : textAt(patch);
  const documents = unlessThrows(() => parseDocuments(text))?.flatMap(({ value }) => (value ? [value] : [])) ?? [];
  if (documents.length === 0) refuse('a patch of its kustomization cannot be read');
  return documents.map((document) => {
    const selector = target ?? { kind: textAt(document, 'kind'), name: textAt(document, 'metadata', 'name') };
    return [demand(SELECTOR, selector as ObjectSelector, 'patches.target'), document];
  });
}

function labelsOf(content: JsonMap): JsonMap[] {
  const all = [...listAt(content, 'labels'), { pairs: content.commonLabels ?? {}, includeSelectors: true }];
  for (const entry of all) demandOnly(entry, ['pairs', 'includeSelectors', 'includeTemplates'], 'labels');
  return all.map((entry) => mapAt(entry)).filter(({ pairs }) => isFilled(pairs));
}

/** The labels that go into pods, and perhaps into selectors. Argo CD has one setting for all of them. */
function deepLabels(labels: readonly JsonMap[]): JsonMap {
  const deep = labels.filter(isDeep);
  const inSelectors = deep.filter(({ includeSelectors }) => includeSelectors).length;
  if (inSelectors > 0 && inSelectors < deep.length) refuse('only some `labels` of its kustomization go into selectors');
  return {
    commonLabels: mergeAll(deep.map((entry) => mapAt(entry, 'pairs'))),
    ...(inSelectors < deep.length && { labelWithoutSelector: true, labelIncludeTemplates: true }),
  };
}

function imagesOf(contents: readonly JsonMap[]): string[] {
  const lists = contents.map((content) => listAt(content, 'images')).filter((list) => list.length > 0);
  if (lists.length > 1) refuse('several of its kustomizations change `images`');
  return lists.flat().map((image) => {
    demandOnly(image, ['name', 'newName', 'newTag', 'digest'], 'images');
    return imageText(image as unknown as ImageChange);
  });
}
