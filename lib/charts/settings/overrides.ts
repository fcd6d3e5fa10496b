import { getPath, listAt, mapAt, type JsonMap } from '../../values/json';

/** The settings that keelson takes from an addon's props, even if an override replaces them. */
export const FROM_PROPS = {
  values: ['values', 'helm.values', 'helm.valuesObject'],
  release: ['name', 'releaseName', 'helm.releaseName', 'namespace', 'targetNamespace'],
  chart: ['version', 'targetRevision', 'chart.version', 'repository', 'repoURL', 'path', 'chartRef'],
};

/** The settings in an addon's merged `overrides`, whichever target they are for. `overridden` lists those of `FROM_PROPS`. */
export function settingsIn(overrides: JsonMap): JsonMap {
  const spec = mapAt(overrides, 'spec');
  const [chart, otherSources] = [mapAt(spec, 'chart', 'spec'), listAt(spec, 'sources')];
  const settings = { ...overrides, ...spec, ...mapAt(spec, 'source'), chart, otherSources };
  const overridden = Object.values(FROM_PROPS)
    .flat()
    .filter((path) => getPath(settings, ...path.split('.')) !== undefined);
  return { ...settings, overridden };
}
