import { unlessEmpty } from '../../values/collections';
import { isMap, listAt, mapAt, textAt, type Json, type JsonMap } from '../../values/json';
import { kustomizeFields, type ObjectPatch } from '../object-patches';

/** The post-renderers of an override run before the addon's own patches, and the patches of a source after them. */
export function kustomizationIn(settings: JsonMap, own: readonly ObjectPatch[]): JsonMap | undefined {
  const ofPostRenderers = (key: string): Json[] =>
    listAt(settings, 'postRenderers').flatMap((each) => listAt(each, 'kustomize', key));
  const before = ofPostRenderers('patches');
  const after = [
    ...listAt(settings, 'kustomize', 'patches').filter((patch) => !isInFile(patch)),
    ...(isMap(settings.commonMetadata) ? [onEveryObject(settings.commonMetadata)] : []),
  ];
  const images = ofPostRenderers('images');
  return unlessEmpty({
    ...kustomizeFields(mapAt(settings, 'kustomize')),
    ...(images.length > 0 && { images }),
    ...(before.length + after.length > 0 && { patches: [...before, ...(own as unknown as Json[]), ...after] }),
  });
}

function onEveryObject(metadata: JsonMap): JsonMap {
  return { target: { name: '.*' }, patch: JSON.stringify({ kind: 'Any', metadata: { ...metadata, name: 'any' } }) };
}

export function isInFile(patch: Json): boolean {
  return textAt(patch, 'path') !== '';
}
