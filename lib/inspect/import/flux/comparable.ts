// Prepares a Flux checkout, and the output of the app that was imported from it, for `diff`.
import { isFlux, PRUNE, SUBSTITUTE } from '../../../kubernetes/flux';
import { unlessEmpty } from '../../../values/collections';
import { listAt, mapAt, textAt, without, type JsonMap } from '../../../values/json';
import { parseDocuments } from '../../../values/yaml/reader';
import { toYaml } from '../../../values/yaml/writer';
import { isSynthesized, type Found, type Output } from '../../diff/read-output';
import { isSource, keyOfObject } from '../../flux-releases';
import { identityKey } from '../../identity';
import type { Repository } from '../checkout/repository';
import { finalValues, layersOf } from './addons';
import type { FluxCluster } from './clusters';
import { stayingAmong } from './remainder';
import { sortObjects } from './sort';

/** Leaves out the Kustomizations, the order, and what only says how Flux gets there. */
export function comparableWithFlux(
  clusters: readonly FluxCluster[],
  repository: Repository,
  is: Output,
  warn: (message: string) => void,
): [Output, Output] {
  const ignored = new Set<string>();
  const was = clusters.flatMap((cluster): Found[] => {
    const fates = sortObjects(cluster, repository);
    const byKey = new Map([...fates.keys()].map(({ object }) => [keyOfObject(object), object]));
    const staying = stayingAmong(cluster.nodes, fates);
    for (const key of staying) ignored.add(key);
    const used = new Set([...fates.values()].flatMap((fate) => (fate.is === 'addon' ? fate.addon.sourceKey : [])));
    const path = `${cluster.id}.stages/checkout/file`;
    return [...fates].flatMap(([{ object }, fate]) => {
      if (fate.is === 'left' || (fate.is === 'gone' && !used.delete(keyOfObject(object)))) return [];
      return { object: fate.is === 'addon' ? withLayers(object, byKey) : object, path };
    });
  });
  if (ignored.size > 0) warn(`What these go on applying is not compared: ${[...ignored].join(', ')}.`);
  const known = new Set(was.map(({ object }) => identityKey(object)));
  const isCompared = ({ object, path }: Found): boolean =>
    !isSynthesized({ object, path }) &&
    !ignored.has(keyOfObject(object)) &&
    (object.kind !== 'Namespace' || known.has(identityKey(object)));
  const normal = (manifests: readonly Found[]): Found[] =>
    manifests.map(({ object, path }) => ({ object: withoutDelivery(object), path }));
  return [
    { manifests: normal(was), stacks: [] },
    { ...is, manifests: normal(is.manifests.filter(isCompared)) },
  ];
}

function withLayers(object: JsonMap, byKey: ReadonlyMap<string, JsonMap>): JsonMap {
  const { layers, valuesFrom } = layersOf(object, byKey);
  const values = finalValues({ layers, values: mapAt(object, 'spec', 'values') });
  return {
    ...object,
    spec: { ...without(mapAt(object, 'spec'), 'valuesFrom'), values, ...(unlessEmpty(valuesFrom) && { valuesFrom }) },
  };
}

function withoutDelivery(object: JsonMap): JsonMap {
  const metadata = mapAt(object, 'metadata');
  const annotations = without(
    mapAt(metadata, 'annotations'),
    SUBSTITUTE,
    ...(object.kind === 'Namespace' ? [PRUNE] : []),
  );
  const plain = { ...without(object, 'sops'), metadata: { ...metadata, annotations } };
  const spec = mapAt(object, 'spec');
  if (isSource(object)) return { ...plain, spec: without(spec, 'interval', 'layerSelector') };
  if (!isFlux(object, 'HelmRelease')) return plain;
  const patches = listAt(spec, 'postRenderers')
    .flatMap((each) => listAt(each, 'kustomize', 'patches'))
    .map((each) => {
      const documents = parseDocuments(textAt(each, 'patch')).map(({ value }) => value);
      return { ...mapAt(each), patch: toYaml(documents) };
    });
  const chart: JsonMap = spec.chart
    ? { chart: { spec: without(mapAt(spec, 'chart', 'spec'), 'interval', 'reconcileStrategy') } }
    : {};
  return { ...plain, spec: { ...without(spec, 'dependsOn', 'postRenderers'), ...chart, patches } };
}
