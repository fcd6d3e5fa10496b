// Runs the generators of an ApplicationSet on a checkout.
import { posix } from 'node:path';
import { asStored } from '../../../conditions/objects';
import { mapValues } from '../../../values/collections';
import { compareText, listAt, mapAt, textAt, textsIn, without, type Json, type JsonMap } from '../../../values/json';
import { merge, mergeAll } from '../../../values/merge';
import { normalized } from '../../../values/template/application-set';
import { parseDocuments } from '../../../values/yaml/reader';
import { demandOnly, refuse } from '../refusal';
import { orRefuse } from '../values';
import { matchesGlob, type Repository, type Surroundings } from './repository';
import type { Syntax } from './set-syntax';

const GIT_FIELDS = ['repoURL', 'revision', 'directories', 'files', 'values', 'pathParamPrefix', 'requeueAfterSeconds'];

export function typeOf(generator: Json): string {
  return Object.keys(mapAt(generator)).find((key) => key !== 'selector') ?? '';
}

/** These generators, and all that they combine. */
export function allGenerators(parent: Json | undefined): Json[] {
  return listAt(parent, 'generators').flatMap((each) => [each, ...allGenerators(mapAt(each)[typeOf(each)])]);
}

export class Generators {
  constructor(
    private readonly around: Surroundings,
    private readonly syntax: Syntax,
  ) {}

  /** @param known The parameters of a matrix's first generator. */
  parametersOf(generator: Json, known: JsonMap = {}): JsonMap[] {
    const type = typeOf(generator);
    demandOnly(generator, [type, 'selector'], 'generators');
    const tests = testsOf(mapAt(generator, 'selector'));
    return this.run(type, without(mapAt(generator, type), 'template'), known).filter((parameters) =>
      tests.every((test) => passes(test, this.syntax.flatten(parameters))),
    );
  }

  private run(type: string, settings: JsonMap, known: JsonMap): JsonMap[] {
    const { values } = settings;
    const withValues = (parameters: JsonMap): JsonMap =>
      values ? { ...parameters, values: this.syntax.render(values, merge(parameters, known)) } : parameters;
    switch (type) {
      case 'list': {
        demandOnly(settings, ['elements', 'elementsYaml'], type);
        const [more] = orRefuse(() => parseDocuments(textAt(settings, 'elementsYaml')), '`elementsYaml`');
        return [...listAt(settings, 'elements'), ...listAt(more?.value)].map((element) => mapAt(element));
      }
      case 'git':
        demandOnly(settings, GIT_FIELDS, type);
        if (!this.around.isOwn(textAt(settings, 'repoURL'))) refuse('its Git generator reads another repository');
        return fromGit(settings, this.around.repository).map(withValues);
      case 'clusters':
        demandOnly(settings, ['selector', 'values'], type);
        return fromClusters(mapAt(settings, 'selector'), this.around.clusters).map(withValues);
      case 'matrix':
        demandOnly(settings, ['generators'], type);
        return this.matrix(listAt(settings, 'generators'), known);
      case 'merge':
        demandOnly(settings, ['generators', 'mergeKeys'], type);
        return this.merged(listAt(settings, 'generators'), textsIn(settings.mergeKeys), known);
      default:
        return refuse(`keelson does not run the generator \`${type}\``);
    }
  }

  private matrix([first = {}, second = {}]: readonly Json[], known: JsonMap): JsonMap[] {
    return this.parametersOf(first, known).flatMap((outer) =>
      this.parametersOf(this.filledIn(second, outer), merge(known, outer)).map((inner) => merge(inner, outer)),
    );
  }

  /** A generator's `values` are filled in later, once its own parameters are known too. */
  private filledIn(generator: Json, parameters: JsonMap): JsonMap {
    return mapValues(mapAt(generator), (settings) =>
      mapValues(mapAt(settings), (field, key) => {
        if (key === 'generators') return listAt(field).map((each) => this.filledIn(each, parameters));
        return key === 'values' ? field : this.syntax.render(field, parameters);
      }),
    );
  }

  /** The first generator decides which Applications there are, and the others override their parameters. */
  private merged(generators: readonly Json[], keys: readonly string[], known: JsonMap): JsonMap[] {
    const keyOf = (parameters: JsonMap): string => {
      const named = this.syntax.isGo ? parameters : this.syntax.flatten(parameters);
      return JSON.stringify(keys.map((key) => named[key]));
    };
    const [base = [], ...others] = generators.map((generator) => this.parametersOf(generator, known));
    if ([base, ...others].some((all) => new Set(all.map(keyOf)).size < all.length))
      refuse('its `mergeKeys` do not tell the results of a generator apart');
    return base.map((own) => mergeAll([own, ...others.flat().filter((other) => keyOf(other) === keyOf(own))]));
  }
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
  const prefix = textAt(settings, 'pathParamPrefix');
  const named = (path: JsonMap): JsonMap => (prefix ? { [prefix]: { path } } : { path });
  const visible = [...repository.folders].filter((path) => !/(^|\/)\./.test(path));
  const folders = chosen('directories', visible).map((path) => named(about(path)));
  const files = chosen('files', repository.allFiles).flatMap((file) => {
    const [{ value = null } = {}] = orRefuse(() => parseDocuments(repository.read(file)), file);
    const filename = posix.basename(file);
    const path = { ...about(posix.dirname(file)), filename, filenameNormalized: normalized(filename) };
    return [value].flat().map((content) => ({ ...mapAt(content), ...named(path) }));
  });
  return [...folders, ...files];
}

function fromClusters(selector: JsonMap, secrets: readonly JsonMap[]): JsonMap[] {
  if (secrets.length === 0)
    refuse("the checkout has no Secrets that declare Argo CD's clusters. Add them, without `config`, and import again");
  const clusters = secrets.map((secret) => {
    const field = (key: string): string => Buffer.from(textAt(asStored(secret), 'data', key), 'base64').toString();
    const metadata = {
      labels: mapAt(secret, 'metadata', 'labels'),
      annotations: mapAt(secret, 'metadata', 'annotations'),
    };
    return { name: field('name'), server: field('server'), project: field('project'), metadata };
  });
  const tests = testsOf(selector);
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

function testsOf(selector: JsonMap): Json[] {
  return [
    ...Object.entries(mapAt(selector, 'matchLabels')).map(([key, value]) => ({ key, operator: 'In', values: [value] })),
    ...listAt(selector, 'matchExpressions'),
  ];
}

function passes(test: Json, labels: JsonMap): boolean {
  const [operator, label] = [textAt(test, 'operator'), labels[textAt(test, 'key')]];
  const holds = label !== undefined && (!operator.endsWith('In') || listAt(test, 'values').includes(label));
  return holds !== operator.includes('Not');
}
