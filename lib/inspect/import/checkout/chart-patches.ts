// Turns what a kustomization does to its chart's objects into the patches of an addon.
import type { ObjectPatch, ObjectSelector } from '../../../charts/object-patches';
import { readPatch, SELECTOR } from '../../../core/constructs/patch-shapes';
import { unlessThrows } from '../../../values/catch-error';
import { listAt, mapAt, textAt, type Json, type JsonMap } from '../../../values/json';
import { parseDocuments } from '../../../values/yaml/reader';
import { mayHoldSecret } from '../inline-secrets';
import { demand, demandOnly, refuse, refuseProblem } from '../refusal';
import { kustomizationIn, objectsIn, pathIn, reachOf, type Repository } from './repository';

/** Leaves out the patches that name an object of the kustomization's own files, which stays in the folder. */
export function patchesIn(repository: Repository, folder: string): ObjectPatch[] {
  const { content = {} } = kustomizationIn(repository, folder) ?? {};
  const own = objectsIn(repository, reachOf(repository, folder).files).map(({ object }) => object);
  const isOwn = ({ kind, name }: ObjectSelector): boolean =>
    own.some((object) => textAt(object, 'metadata', 'name') === name && (kind ?? object.kind) === object.kind);
  const changes = listAt(content, 'patches').flatMap((entry) => changesOf(entry, repository, folder));
  return [...changes.filter(([target]) => !isOwn(target)), ...listAt(content, 'labels').map(labelling)].map(
    ([target, patch]) => {
      if (mayHoldSecret(patch)) refuse('a patch of its kustomization may hold a secret');
      return readPatch(target, patch, 'patches', refuseProblem) as ObjectPatch;
    },
  );
}

type Change = readonly [target: ObjectSelector, patch: Json];

function changesOf(entry: Json, repository: Repository, folder: string): Change[] {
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

function labelling(entry: Json): Change {
  const { pairs = {}, ...options } = mapAt(entry) as JsonMap;
  if (Object.values(options).some(Boolean))
    refuse("the `labels` of its kustomization change the chart's selectors or pods");
  return [{}, { metadata: { labels: pairs } }];
}
