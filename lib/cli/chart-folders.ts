// Reads an Application or a HelmRelease that takes a chart folder of the output as one that names the chart itself.
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { folderDigest } from '../core/synthesis/files/folder-files';
import { CHART_FOLDER } from '../gitops/output/files';
import { listAt, mapAt, textAt, without, type JsonMap } from '../values/json';
import { merge } from '../values/merge';
import { parseValues } from '../values/yaml/reader';
import { readText, withReadErrors } from './files';

/** @param file The Application's file, in a target's folder. */
export function withChartOfFolder(object: JsonMap, file: string): JsonMap {
  const spec = mapAt(object, 'spec');
  const resolved = (source: JsonMap): JsonMap => {
    const path = textAt(source, 'path');
    const start = path.search(CHART_FOLDER);
    const folder = resolve(dirname(file), '..', path.slice(start));
    if (start < 0 || !existsSync(folder)) return source;
    const chart = chartSourceIn(folder, textAt(spec, 'destination', 'namespace') || 'default');
    const merged = merge(without(source, 'repoURL', 'path', 'targetRevision'), chart);
    // Argo CD adds the source's patches to those of the kustomization.
    const patches = [chart, source].flatMap((each) => listAt(each, 'kustomize', 'patches'));
    return patches.length > 0 ? merge(merged, { kustomize: { patches } }) : merged;
  };
  if (object.kind === 'Addon') {
    const { targetRevision: version, ...source } = resolved(spec);
    return version === undefined ? object : { ...object, spec: { ...source, version } };
  }
  if (object.kind === 'HelmRelease') return withLocalChart(object, file);
  if (object.kind !== 'Application') return object;
  const sources = listAt(spec, 'sources').map((each) => resolved(mapAt(each)));
  return {
    ...object,
    spec: { ...spec, ...(sources.length > 0 ? { sources } : { source: resolved(mapAt(spec, 'source')) }) },
  };
}

/** A HelmRelease has no field for a local folder, so it gets one. Its file is in the folder of a stage. */
function withLocalChart(object: JsonMap, file: string): JsonMap {
  const path = textAt(object, 'spec', 'chart', 'spec', 'chart');
  const start = path.search(CHART_FOLDER);
  const folder = resolve(dirname(file), '../..', path.slice(start));
  if (start < 0 || !existsSync(folder)) return object;
  const { repoURL, targetRevision, ...chart } = localChart(folder);
  return merge(object, {
    spec: { chart: { spec: { ...chart, folder: repoURL ?? '', version: targetRevision ?? '' } } },
  });
}

function read(file: string): JsonMap {
  return withReadErrors(file, () => parseValues(readText(file)));
}

function localChart(folder: string): JsonMap {
  const { version = '' } = read(join(folder, 'Chart.yaml'));
  const [repoURL, files] = [pathToFileURL(dirname(folder)).href, folderDigest(folder).slice(0, 12)];
  return { repoURL, chart: basename(folder), targetRevision: String(version), files };
}

/** @param shared The Application's namespace. */
function chartSourceIn(folder: string, shared: string): JsonMap {
  if (existsSync(join(folder, 'Chart.yaml'))) return localChart(folder);
  const { helmCharts, patches } = read(join(folder, 'kustomization.yaml'));
  const { name = '', repo, version = '', releaseName = '', namespace = '', includeCRDs } = mapAt(listAt(helmCharts)[0]);
  const chart = repo
    ? { repoURL: textAt(repo).replace(/^oci:\/\//, ''), chart: name, targetRevision: version }
    : localChart(join(folder, 'charts', textAt(name)));
  const helm = {
    releaseName,
    values: readText(join(folder, 'values.yaml')),
    ...(!includeCRDs && { skipCrds: true }),
    ...(namespace !== shared && { namespace }),
  };
  return { ...chart, helm, ...(patches && { kustomize: { patches } }) };
}
