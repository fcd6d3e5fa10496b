// Finds the chart of an Application, and the values files of the checkout that it reads.
import { sourcesOf } from '../../../operator/application';
import { listAt, mapAt, textAt, without, type JsonMap } from '../../../values/json';
import { mergeAll } from '../../../values/merge';
import { chartSourcesOf, helmValues } from '../applications';
import type { Resolved } from '../objects';
import { attempt, Refusal, refuse } from '../refusal';
import { chartsIn, hasHelmCharts } from './helm-charts';
import {
  isArgo,
  isChartSource,
  pathIn,
  revisionNotes,
  valuesIn,
  type Repository,
  type Surroundings,
} from './repository';
import { tidy } from './tidy';

/** @param keepsNulls Whether the nulls of a `valuesObject` reach the cluster. */
export function resolveSources(given: JsonMap, around: Surroundings, keepsNulls = false): Resolved {
  if (!isArgo(given, 'Application')) return { object: given, valueFiles: [], notes: [] };
  const unchanged = { object: tidy(given, keepsNulls), valueFiles: [], notes: [] };
  const result = attempt(() => resolve(unchanged.object, around));
  return result instanceof Refusal ? { ...unchanged, refusal: result.message } : (result ?? unchanged);
}

function withSources(object: JsonMap, sources: JsonMap[]): JsonMap {
  const spec = without(mapAt(object, 'spec'), 'source', 'sources');
  return { ...object, spec: sources.length === 1 ? { ...spec, source: sources[0] as JsonMap } : { ...spec, sources } };
}

function folderOf(source: JsonMap | undefined, { isOwn }: Surroundings): string | undefined {
  return source && !source.chart && isOwn(textAt(source, 'repoURL')) ? pathIn('.', textAt(source, 'path')) : undefined;
}

function resolve(object: JsonMap, around: Surroundings): Resolved | undefined {
  const { repository } = around;
  const sources = sourcesOf(mapAt(object, 'spec')).map((source): JsonMap => {
    const folder = source.path ? folderOf(source, around) : undefined;
    if (folder === undefined) return source;
    for (const name of ['.argocd-source.yaml', `.argocd-source-${textAt(object, 'metadata', 'name')}.yaml`])
      if (repository.files.has(pathIn(folder, name))) refuse(`${pathIn(folder, name)} changes its source`);
    return isChartSource(repository, folder, source) ? { helm: {}, ...source } : without(source, 'helm');
  });
  const charts = chartSourcesOf(sources);
  if (charts.length === 0) {
    const folder = sources.length === 1 ? folderOf(sources[0], around) : undefined;
    return folder !== undefined && hasHelmCharts(repository, folder)
      ? fromKustomization(object, repository)
      : undefined;
  }

  const notes = new Set<string>();
  const files = new Map(charts.map((chart) => [chart, valueFilesOf(chart, sources, around, notes)]));
  const all = sources.map((source) =>
    files.get(source)
      ? { ...source, helm: without(mapAt(source, 'helm'), 'valueFiles', 'ignoreMissingValueFiles') }
      : source,
  );
  const isNeeded = ({ ref, path, chart: name }: JsonMap): boolean =>
    Boolean(!ref || path || name) || JSON.stringify(all).includes(`$${textAt(ref)}/`);
  const valueFiles = Array.from(files.values(), (each) => each ?? []);
  return { object: withSources(object, all.filter(isNeeded)), valueFiles, notes: [...notes] };
}

/** Returns `undefined` unless keelson can read them all. */
function valueFilesOf(
  chart: JsonMap,
  sources: readonly JsonMap[],
  around: Surroundings,
  notes: Set<string>,
): string[] | undefined {
  const { repository } = around;
  const helm = mapAt(chart, 'helm');
  const files = listAt(helm, 'valueFiles').flatMap((entry) => {
    const [, ref, path = ''] = /^(?:\$([^/]+)\/)?(.*)$/s.exec(textAt(entry)) ?? [];
    const holder = ref === undefined ? chart : sources.find((source) => source.ref === ref);
    const folder = folderOf(holder, around);
    if (folder === undefined || /[$*]|:\/\//.test(path)) return undefined;
    for (const note of revisionNotes(path, textAt(holder, 'targetRevision'))) notes.add(note);
    const file = pathIn(ref === undefined ? folder : '.', path);
    if (helm.ignoreMissingValueFiles === true && !repository.files.has(file)) return [];
    return valuesIn(repository, file) && file;
  });
  if (!files.includes(undefined)) return files as string[];
  notes.add(
    'has values files that are not in the checkout, or are not plain YAML. Argo CD goes on reading them, and keelson does not see their values.',
  );
  return undefined;
}

function fromKustomization(object: JsonMap, repository: Repository): Resolved {
  const [folder = {}] = sourcesOf(mapAt(object, 'spec'));
  const { charts, left, hasMore } = chartsIn(repository, folder, textAt(object, 'spec', 'destination', 'namespace'));
  const path = textAt(folder, 'path');
  const entries = charts.map(
    ({ source, file }) => `${textAt(source.chart ?? source.path)} from the \`helmCharts\` of ${file}`,
  );
  const notes = [
    `also syncs ${path}, whose charts win over the addons. After the switch, remove ${entries.join(', ')}, with the patches for them.`,
    ...left.map(({ name, why }) => `leaves the chart ${name} in ${path}: ${why}.`),
  ];
  const sources = charts.map(({ source }) => source);
  return {
    object: withSources(object, hasMore ? [...sources, folder] : sources),
    valueFiles: charts.map(({ valueFiles }) => valueFiles),
    notes: hasMore ? notes : [],
    repositoryUrl: textAt(folder, 'repoURL'),
  };
}

/** The Application with its values files and parameters merged into its values, as an addon writes it. */
export function withFinalValues({ object, valueFiles }: Resolved, repository: Repository): JsonMap {
  const sources = isArgo(object, 'Application') ? sourcesOf(mapAt(object, 'spec')) : [];
  const charts = chartSourcesOf(sources);
  const final = (source: JsonMap): JsonMap => {
    const read = charts.includes(source) && attempt(() => helmValues(mapAt(source, 'helm')));
    if (!read || read instanceof Refusal) return source;
    const files = (valueFiles[charts.indexOf(source)] ?? []).map((file) => valuesIn(repository, file) ?? {});
    return { ...source, helm: { ...read.rest, valuesObject: mergeAll([...files, read.values, read.parameters]) } };
  };
  return charts.length > 0 ? withSources(object, sources.map(final)) : object;
}
