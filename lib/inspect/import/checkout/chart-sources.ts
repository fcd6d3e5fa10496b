// Finds the chart of an Application, and the values files of the checkout that it reads.
import { isEncrypted } from '../../../kubernetes/sops';
import { unlessThrows } from '../../../values/catch-error';
import { listAt, mapAt, textAt, without, type JsonMap } from '../../../values/json';
import { mergeAll } from '../../../values/merge';
import { parseValues } from '../../../values/yaml/reader';
import { chartSourceOf, helmValues } from '../applications';
import type { Resolved } from '../objects';
import { attempt, Refusal, refuse } from '../refusal';
import { chartIn, hasHelmCharts } from './helm-charts';
import { isArgo, pathIn, revisionNotes, sourcesOf, type Repository, type Surroundings } from './repository';
import { tidy } from './tidy';

export function resolveSources(given: JsonMap, around: Surroundings): Resolved {
  if (!isArgo(given, 'Application')) return { object: given, valueFiles: [], notes: [] };
  const unchanged = { object: tidy(given), valueFiles: [], notes: [] };
  const result = attempt(() => resolve(unchanged.object, around));
  return result instanceof Refusal ? { ...unchanged, refusal: result.message } : (result ?? unchanged);
}

function withSources(object: JsonMap, sources: JsonMap[], changes: JsonMap = {}): JsonMap {
  const spec = { ...without(mapAt(object, 'spec'), 'source', 'sources'), ...changes };
  return { ...object, spec: sources.length === 1 ? { ...spec, source: sources[0] as JsonMap } : { ...spec, sources } };
}

function valuesIn(repository: Repository, file: string): JsonMap | undefined {
  const values = repository.files.has(file) ? unlessThrows(() => parseValues(repository.read(file))) : undefined;
  return values && !isEncrypted(values) ? values : undefined;
}

function resolve(object: JsonMap, { repository, isOwn }: Surroundings): Resolved | undefined {
  const folderOf = (source: JsonMap | undefined): string | undefined =>
    source && !source.chart && isOwn(textAt(source, 'repoURL')) ? pathIn('.', textAt(source, 'path')) : undefined;
  const sources = sourcesOf(mapAt(object, 'spec')).map((source): JsonMap => {
    const folder = source.path ? folderOf(source) : undefined;
    const isChart = folder !== undefined && repository.files.has(pathIn(folder, 'Chart.yaml'));
    return isChart && !source.plugin && !source.kustomize && !source.directory ? { helm: {}, ...source } : source;
  });
  const overriding = ['.argocd-source.yaml', `.argocd-source-${textAt(object, 'metadata', 'name')}.yaml`];
  for (const folder of sources.flatMap((source) => (source.path ? (folderOf(source) ?? []) : [])))
    for (const name of overriding)
      if (repository.files.has(pathIn(folder, name))) refuse(`${pathIn(folder, name)} changes its source`);
  const chart = chartSourceOf(sources);
  if (!chart) {
    const folder = sources.length === 1 ? folderOf(sources[0]) : undefined;
    return folder !== undefined && hasHelmCharts(repository, folder)
      ? fromKustomization(object, repository)
      : undefined;
  }

  const helm = mapAt(chart, 'helm');
  const notes: string[] = [];
  const files = listAt(helm, 'valueFiles').flatMap((entry) => {
    const [, ref, path = ''] = /^(?:\$([^/]+)\/)?(.*)$/s.exec(textAt(entry)) ?? [];
    const holder = ref === undefined ? chart : sources.find((source) => source.ref === ref);
    const folder = folderOf(holder);
    if (folder === undefined || /[$*]|:\/\//.test(path)) return undefined;
    notes.push(...revisionNotes(path, textAt(holder, 'targetRevision')));
    const file = pathIn(ref === undefined ? folder : '.', path);
    if (helm.ignoreMissingValueFiles === true && !repository.files.has(file)) return [];
    return valuesIn(repository, file) && file;
  });
  if (files.includes(undefined)) {
    const note =
      'has values files that are not in the checkout, or are not plain YAML. Argo CD goes on reading them, and keelson does not see their values.';
    return { object: withSources(object, sources), valueFiles: [], notes: [note] };
  }
  const rest = { ...chart, helm: without(helm, 'valueFiles', 'ignoreMissingValueFiles') };
  const all = sources.map((source) => (source === chart ? rest : source));
  const isNeeded = ({ ref, path, chart: name }: JsonMap): boolean =>
    Boolean(!ref || path || name) || JSON.stringify(all).includes(`$${textAt(ref)}/`);
  return { object: withSources(object, all.filter(isNeeded)), valueFiles: files as string[], notes };
}

function fromKustomization(object: JsonMap, repository: Repository): Resolved {
  const [folder = {}] = sourcesOf(mapAt(object, 'spec'));
  const destination = mapAt(object, 'spec', 'destination');
  const { source, valueFiles, namespace, file, hasMore } = chartIn(
    repository,
    folder,
    textAt(destination, 'namespace'),
  );
  const unread = valueFiles.find((file) => !valuesIn(repository, file));
  if (unread) refuse(`its values file ${unread} cannot be read`);
  const note = `also syncs ${textAt(folder, 'path')}, whose chart wins over the addon's. After the switch, remove ${textAt(source, 'chart')} from the \`helmCharts\` of ${file}, and any patches for it. Other charts stay there.`;
  return {
    object: withSources(object, hasMore ? [source, folder] : [source], {
      destination: { ...destination, ...(namespace && { namespace }) },
    }),
    valueFiles,
    notes: hasMore ? [note] : [],
    repositoryUrl: textAt(folder, 'repoURL'),
  };
}

/** The Application with its values files and parameters merged into its values, as an addon writes it. */
export function withFinalValues({ object, valueFiles }: Resolved, repository: Repository): JsonMap {
  const sources = isArgo(object, 'Application') ? sourcesOf(mapAt(object, 'spec')) : [];
  const chart = chartSourceOf(sources);
  const read = chart && attempt(() => helmValues(mapAt(chart, 'helm')));
  if (!read || read instanceof Refusal) return object;
  const valuesObject = mergeAll([
    ...valueFiles.map((file) => valuesIn(repository, file) ?? {}),
    read.values,
    read.parameters,
  ]);
  return withSources(
    object,
    sources.map((source) => (source === chart ? { ...chart, helm: { ...read.rest, valuesObject } } : source)),
  );
}
