// Reads Flux's HelmReleases as addons. A source that only they use is part of them.
import { isFlux } from '../../kubernetes/flux';
import { slug } from '../../kubernetes/names';
import { repeats } from '../../values/collections';
import { mapAt, textAt, without, type JsonMap } from '../../values/json';
import { keyOfObject, keyOfRef, readRelease } from '../flux-releases';
import { chartAt, placeOfAddon } from './applications';
import { plain } from './changes';
import { isKept, metadataOf } from './objects';
import type { AddonItem, Installer } from './types';

export const FLUX: Installer = {
  name: 'flux',
  format: 'flux',
  onProtectedRemoval: 'it stays in the cluster',
  address: ['HelmRelease, storage or chart', 'Flux uninstalls the release first'],
};

export function fluxAddons(objects: readonly JsonMap[], target: string): { addons: AddonItem[]; rest: JsonMap[] } {
  const releases = objects.filter((object) => isFlux(object, 'HelmRelease'));
  if (releases.length === 0) return { addons: [], rest: [...objects] };
  const byKey = new Map(objects.map((object) => [keyOfObject(object), object]));
  const ambiguous = new Set(repeats(releases, (object) => textAt(object, 'metadata', 'name')).flat());
  const read = releases.map((object) => ({ object, ...readRelease(object, byKey) }));
  const folded = new Set([...releases, ...read.flatMap(({ source }) => source ?? [])]);
  for (const object of objects.filter((each) => isFlux(each, 'Kustomization')))
    folded.delete(byKey.get(keyOfRef(object, mapAt(object, 'spec', 'sourceRef'))) ?? {});

  const addons = read.map(
    ({ object, namespace, releaseName, storageNamespace, source, sourceKey, chart }): AddonItem => {
      const spec = mapAt(object, 'spec');
      const [name, own] = [textAt(object, 'metadata', 'name'), textAt(object, 'metadata', 'namespace')];
      const cluster = textAt(spec, 'kubeConfig', 'secretRef', 'name').replace(/-kubeconfig$/, '');
      // The CLI has put this in, for a chart that is in a folder of the output.
      const folder = textAt(spec, 'chart', 'spec', 'folder');
      const ref = folder
        ? {
            ...chart,
            repoUrl: folder,
            chart: chart.chart ?? chart.path,
            path: undefined,
            version: textAt(spec, 'chart', 'spec', 'version'),
          }
        : chart;
      const where = chartAt(ref.repoUrl, ref.chart ?? '', ref.path);
      const place = placeOfAddon(name, cluster && slug(cluster));
      return {
        ...place,
        name: ambiguous.has(object) && !cluster ? `${own}/${name}` : place.name,
        target,
        installer: FLUX,
        protected: isKept(object),
        chart: ref,
        release: { ...where, version: ref.version, namespace, releaseName },
        values: plain(mapAt(spec, 'values')),
        delivery: plain({
          ...without(spec, 'values', 'chart', 'chartRef', 'releaseName', 'targetNamespace', 'storageNamespace'),
          address: `${own}/${name}, stored in ${storageNamespace}, of ${where.chart.split('/').at(-1)}`,
          metadata: without(metadataOf(object), 'name', 'namespace'),
          chart: without(mapAt(spec, 'chart', 'spec'), 'chart', 'version', 'sourceRef', 'folder'),
          source: source ? without(mapAt(source, 'spec'), 'url', 'ref', 'type') : folder ? {} : sourceKey,
          ...(textAt(source, 'spec', 'ref', 'digest') && { digest: textAt(source, 'spec', 'ref', 'digest') }),
        }),
      };
    },
  );
  return { addons, rest: objects.filter((object) => !folded.has(object)) };
}
