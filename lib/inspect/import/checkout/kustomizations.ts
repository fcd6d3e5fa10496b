// What the kustomizations around a chart hold, and whether an addon can do without them.
import { isFilled } from '../../../kubernetes/secret-fields';
import { listAt, mapAt, textAt, textsIn, type JsonMap } from '../../../values/json';
import { refuse } from '../refusal';
import { CARRIED } from './chart-changes';
import { contentOf, filesMentioning, pathIn, reachOf, RESOURCE_LISTS, type Repository } from './repository';

const GENERATORS = ['configMapGenerator', 'secretGenerator'];
/** The fields that give a kustomization objects besides those of its charts. */
const SOURCES = ['resources', 'bases', 'generators', ...GENERATORS];
/** The fields that leave a chart's objects as they are, or whose changes the addon makes too. */
const HARMLESS = [
  'apiVersion',
  'kind',
  'metadata',
  'helmCharts',
  'helmGlobals',
  'namespace',
  'generatorOptions',
  'sortOptions',
  'components',
  ...SOURCES,
  ...CARRIED,
];

/** For each kustomization that lists charts, the folders from it up to the given one. */
export function waysFromCharts(repository: Repository, folder: string, seen: readonly string[] = []): string[][] {
  const content = contentOf(repository, folder);
  const bases = RESOURCE_LISTS.flatMap((key) => textsIn(content[key]))
    .map((path) => pathIn(folder, path))
    .filter((base) => repository.folders.has(base) && !seen.includes(base));
  const inner = bases.flatMap((base) => waysFromCharts(repository, base, [...seen, folder]));
  return [...(isFilled(content.helmCharts) ? [[]] : []), ...inner].map((way) => [...way, folder]);
}

/** Whether the folder has objects besides those of its charts. */
export function hasOtherObjects(repository: Repository, top: string): boolean {
  return reachOf(repository, top).folders.some((folder) =>
    SOURCES.flatMap((key) => listAt(contentOf(repository, folder), key)).some(
      (item) => typeof item !== 'string' || !repository.folders.has(pathIn(folder, item)),
    ),
  );
}

/** A kustomization's components change its objects before it does so itself. */
export function withComponents(repository: Repository, folder: string, seen: readonly string[] = []): string[] {
  const components = textsIn(contentOf(repository, folder).components).map((path) =>
    repository.folders.has(pathIn(folder, path)) ? pathIn(folder, path) : refuse(`its component ${path} is elsewhere`),
  );
  const inner = components.filter((each) => !seen.includes(each));
  return [...inner.flatMap((each) => withComponents(repository, each, [...seen, folder])), folder];
}

export function demandHarmless(content: JsonMap): void {
  const change = Object.keys(content).find((key) => !HARMLESS.includes(key) && isFilled(content[key]));
  if (change) refuse(`the \`${change}\` of its kustomization may change the chart's objects`);
}

/**
 * kustomize adds a hash to the name of what it generates, also where an object of the chart refers to it.
 * @param steps The kustomizations that change the chart's objects, the outermost last.
 * @param settings The text of the chart's values and patches.
 */
export function demandOwnNames(repository: Repository, steps: readonly string[], settings: string): void {
  const { files, folders } = reachOf(repository, steps.at(-1) ?? '.');
  const own = files.map((file) => repository.read(file)).join('\n');
  for (const folder of folders) {
    const content = contentOf(repository, folder);
    if (isFilled(content.generators) && filesMentioning(repository, 'k8s.io/needs-hash', folder).length > 0)
      refuse("a plugin of its kustomization generates names that the chart's objects may refer to");
    for (const generator of GENERATORS.flatMap((key) => listAt(content, key))) {
      const name = textAt(generator, 'name');
      const options = [mapAt(content, 'generatorOptions'), mapAt(generator, 'options')];
      const isHashed = !options.some(({ disableNameSuffixHash }) => disableNameSuffixHash);
      // What has labels is found by them, as a dashboard is.
      const hasOtherUser = own.includes(name) || options.some(({ labels }) => labels);
      const isChange = ['merge', 'replace'].includes(textAt(generator, 'behavior'));
      const isBeside = steps.includes(folder) && (isChange || (isHashed && !hasOtherUser));
      if (isBeside || (isHashed && settings.includes(name)))
        refuse(`its kustomization generates ${name}, which the chart's objects may include or refer to`);
    }
  }
}
