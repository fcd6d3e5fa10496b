// Makes the Applications of an ApplicationSet as its controller does, where the checkout alone decides them.
import { posix } from 'node:path';
import { asStored } from '../../../conditions/objects';
import { mapValues } from '../../../values/collections';
import { compareText, isMap, listAt, mapAt, textAt, without, type Json, type JsonMap } from '../../../values/json';
import { merge } from '../../../values/merge';
import { renderTemplate } from '../../../values/template';
import { parseDocuments } from '../../../values/yaml/reader';
import { FINALIZER } from '../applications';
import { demandOnly, refuse } from '../refusal';
import { orRefuse } from '../values';
import { matchesGlob, type Repository } from './repository';

/** The fields with which an ApplicationSet lets people change its Applications in the cluster. */
export const LEFT_TO_PEOPLE = ['ignoreApplicationDifferences', 'preservedFields'];

export interface Surroundings {
  readonly repository: Repository;
  isOwn(url: string): boolean;
  /** The Secrets that declare Argo CD's clusters. */
  readonly clusters: readonly JsonMap[];
}

type Render = (value: Json, parameters: JsonMap) => Json;

export function generate(set: JsonMap, around: Surroundings): JsonMap[] {
  const spec = mapAt(set, 'spec');
  demandOnly(
    spec,
    ['generators', 'template', 'goTemplate', 'goTemplateOptions', 'syncPolicy', ...LEFT_TO_PEOPLE],
    'spec',
  );
  const render = renderer(spec.goTemplate === true);
  const keeps = mapAt(spec, 'syncPolicy').preserveResourcesOnDeletion === true;
  const namespace = mapAt(set, 'metadata').namespace;
  const all = listAt(spec, 'generators').flatMap((generator) => parametersOf(generator, around, render));
  if (all.length === 0) refuse('its generators find nothing in the checkout');
  return all.map((parameters) => {
    const { metadata, spec: rendered = {} } = mapAt(render(mapAt(spec, 'template'), parameters));
    const own = { ...(!keeps && { finalizers: [FINALIZER] }), ...without(mapAt(metadata), 'namespace') };
    const placed = namespace === undefined ? own : { ...own, namespace };
    return { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata: placed, spec: rendered };
  });
}

function renderer(isGo: boolean): Render {
  const text = (template: string, parameters: JsonMap): string => {
    if (isGo) return orRefuse(() => renderTemplate(template, parameters), 'its template');
    const flat = new Map(flatten(parameters));
    // The plain syntax leaves a name that it does not know, such as one of a chart's own templates.
    return template.replace(/\{\{(.*?)\}\}/gs, (found, name: string) => flat.get(name.trim()) ?? found);
  };
  const render: Render = (value, parameters) => {
    if (typeof value === 'string') return text(value, parameters);
    if (Array.isArray(value)) return value.map((item) => render(item, parameters));
    if (!isMap(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [text(key, parameters), render(item, parameters)]),
    );
  };
  return render;
}

/** The names by which the plain syntax knows the parameters. */
function flatten(value: Json, name = ''): [string, string][] {
  if (typeof value !== 'object' || value === null)
    return [[name.replace(/^path\.path$/, 'path').replace(/^path\.segments\.(\d+)$/, 'path[$1]'), String(value)]];
  return Object.entries(value).flatMap(([key, item]) => flatten(item, name ? `${name}.${key}` : key));
}

/** @param known The parameters of a matrix's first generator. */
function parametersOf(generator: Json, around: Surroundings, render: Render, known: JsonMap = {}): JsonMap[] {
  const [type = '', ...others] = Object.keys(mapAt(generator));
  if (others.length > 0) refuse('a generator has a `selector`');
  const settings = mapAt(generator, type);
  const withValues = (parameters: JsonMap): JsonMap =>
    settings.values ? { ...parameters, values: render(settings.values, merge(parameters, known)) } : parameters;
  switch (type) {
    case 'list':
      demandOnly(settings, ['elements'], type);
      return listAt(settings, 'elements').map((element) => mapAt(element));
    case 'git':
      demandOnly(settings, ['repoURL', 'revision', 'directories', 'files', 'values', 'requeueAfterSeconds'], type);
      if (!around.isOwn(textAt(settings, 'repoURL'))) refuse('its Git generator reads another repository');
      return fromGit(settings, around.repository).map(withValues);
    case 'clusters':
      demandOnly(settings, ['selector', 'values'], type);
      return fromClusters(mapAt(settings, 'selector'), around.clusters).map(withValues);
    case 'matrix': {
      demandOnly(settings, ['generators'], type);
      const [first = {}, second = {}] = listAt(settings, 'generators');
      const isFixed = !/\{\{/.test(JSON.stringify(mapValues(mapAt(second), (each) => without(mapAt(each), 'values'))));
      return parametersOf(first, around, render).flatMap((outer) =>
        parametersOf(isFixed ? second : render(second, outer), around, render, outer).map((inner) =>
          merge(inner, outer),
        ),
      );
    }
    default:
      return refuse(`keelson does not run the generator \`${type}\``);
  }
}

function normalized(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^-a-z\d.]/g, '-')
    .replace(/^[-.]+|[-.]+$/g, '');
}

function fromGit(settings: JsonMap, repository: Repository): JsonMap[] {
  const chosen = (key: string, paths: Iterable<string>): string[] => {
    const matches = (path: string, exclude: boolean): boolean =>
      listAt(settings, key).some(
        (entry) =>
          (mapAt(entry).exclude === true) === exclude && matchesGlob(textAt(entry, 'path'), path, key === 'files'),
      );
    return [...paths].filter((path) => matches(path, false) && !matches(path, true)).sort(compareText);
  };
  const about = (path: string): JsonMap => {
    const basename = posix.basename(path);
    return { path, basename, basenameNormalized: normalized(basename), segments: path.split('/') };
  };
  const visible = [...repository.folders].filter((path) => !/(^|\/)\./.test(path));
  const folders = chosen('directories', visible).map((path) => ({ path: about(path) }));
  const files = chosen('files', repository.files).flatMap((file) => {
    const [{ value = null } = {}] = orRefuse(() => parseDocuments(repository.read(file)), file);
    const filename = posix.basename(file);
    const path = { ...about(posix.dirname(file)), filename, filenameNormalized: normalized(filename) };
    return [value].flat().map((content) => ({ ...mapAt(content), path }));
  });
  return [...folders, ...files];
}

function fromClusters(selector: JsonMap, secrets: readonly JsonMap[]): JsonMap[] {
  if (secrets.length === 0) refuse("Argo CD's clusters are not declared in the checkout");
  const clusters = secrets.map((secret) => {
    const field = (key: string): string => Buffer.from(textAt(asStored(secret), 'data', key), 'base64').toString();
    const metadata = {
      labels: mapAt(secret, 'metadata', 'labels'),
      annotations: mapAt(secret, 'metadata', 'annotations'),
    };
    return { name: field('name'), server: field('server'), project: field('project'), metadata };
  });
  const tests = [
    ...Object.entries(mapAt(selector, 'matchLabels')).map(([key, value]) => ({ key, operator: 'In', values: [value] })),
    ...listAt(selector, 'matchExpressions'),
  ];
  const local = {
    name: 'in-cluster',
    server: 'https://kubernetes.default.svc',
    project: '',
    metadata: { labels: {}, annotations: {} },
  };
  const hasLocal = tests.length > 0 || clusters.some(({ server }) => server === local.server);
  return [...clusters, ...(hasLocal ? [] : [local])]
    .filter(({ metadata }) => tests.every((test) => passes(test, metadata.labels)))
    .map((cluster) => ({ ...cluster, nameNormalized: normalized(cluster.name) }));
}

function passes(test: Json, labels: JsonMap): boolean {
  const [operator, label] = [textAt(test, 'operator'), labels[textAt(test, 'key')]];
  const holds = label !== undefined && (!operator.endsWith('In') || listAt(test, 'values').includes(label));
  return holds !== operator.includes('Not');
}
