// Builds the folder of a Kustomization as Flux does, from the files of the checkout alone.
import { posix } from 'node:path';
import { isMap, listAt, mapAt, textAt, textsIn, type Json, type JsonMap } from '../../../values/json';
import {
  isBelow,
  kustomizationIn,
  objectsIn,
  pathIn,
  reachOf,
  RESOURCE_LISTS,
  type Repository,
} from '../checkout/repository';

/** Runs kustomize on a folder, with some files replaced. Gives the objects, or why there are none. */
export type Kustomize = (folder: string, replaced: ReadonlyMap<string, string>) => readonly JsonMap[] | string;

export interface Build {
  readonly objects: readonly JsonMap[];
  /** The files of objects that went into it. */
  readonly files: readonly string[];
  /** Whether Flux would also get objects from other places, which are left out here. */
  readonly isPartial: boolean;
}

/** What kustomize adds to the name of a ConfigMap or a Secret that it generates. */
export const NAME_HASH = /-[2456789bcdfghkmt]{10}$/;

const GENERATORS = ['configMapGenerator', 'secretGenerator'];
const NAME_FILES = [
  'patches',
  'patchesStrategicMerge',
  'patchesJson6902',
  'replacements',
  'configurations',
  'transformers',
  'generators',
  'validators',
  'crds',
  'openapi',
];

const namesUrl = (value: Json | undefined): boolean =>
  textsIn(value).some((text) => /^([^=\s]+=)?(\w+:\/\/|git@|github\.com\/)\S+$/.test(text));

/** What Flux lists if a folder has no kustomization: all YAML below it, and each kustomization there as a whole. */
function scan(repository: Repository, folder: string): string[] {
  const below = [...repository.folders].filter((each) => each !== folder && isBelow(folder, each));
  const nested = below.filter((each) => kustomizationIn(repository, each));
  const isFree = (path: string): boolean => !nested.some((each) => each !== path && isBelow(each, path));
  const files = [...repository.files].filter(
    (file) => isBelow(folder, file) && /\.ya?ml$/.test(file) && repository.objectsIn(file).length > 0,
  );
  return [...files, ...nested].filter(isFree).map((path) => posix.relative(folder, path));
}

/** The kustomization that Flux writes into the folder. */
function generated(repository: Repository, folder: string, spec: JsonMap): { file: string; content: JsonMap } {
  const { file = pathIn(folder, 'kustomization.yaml'), content = { resources: scan(repository, folder) } as JsonMap } =
    kustomizationIn(repository, folder) ?? {};
  const settings = { namespace: spec.targetNamespace, namePrefix: spec.namePrefix, nameSuffix: spec.nameSuffix };
  const images = listAt(spec, 'images');
  const ownImages = listAt(content, 'images').filter(
    (own) => !images.some((other) => textAt(other, 'name') === textAt(own, 'name')),
  );
  const components = textsIn(spec.components).filter(
    (path) => spec.ignoreMissingComponents !== true || repository.folders.has(pathIn(folder, path)),
  );
  return {
    file,
    content: {
      ...content,
      ...(Object.fromEntries(Object.entries(settings).filter(([, value]) => value)) as JsonMap),
      components: [...listAt(content, 'components'), ...components],
      patches: [...listAt(content, 'patches'), ...listAt(spec, 'patches')],
      images: [...ownImages, ...images],
    },
  };
}

/** The folders with a kustomization, and the files of objects, that a Kustomization reads. */
export function reachOfFolder(
  repository: Repository,
  folder: string,
  spec: JsonMap = {},
): { folders: string[]; files: string[] } {
  const { content } = generated(repository, folder, spec);
  const listed = RESOURCE_LISTS.flatMap((key) => textsIn(content[key])).map((path) => pathIn(folder, path));
  const reaches = listed.filter((path) => repository.folders.has(path)).map((path) => reachOf(repository, path));
  return {
    folders: [...new Set(reaches.flatMap(({ folders }) => folders))],
    files: [
      ...new Set([...listed.filter((path) => repository.files.has(path)), ...reaches.flatMap(({ files }) => files)]),
    ],
  };
}

/** Returns `undefined` if the objects of the checkout would come out differently without the rest. */
function withoutRemote(repository: Repository, folder: string, content: JsonMap): JsonMap | undefined {
  const result = { ...content };
  const exists = (path: Json): boolean =>
    [repository.files, repository.folders].some((all) => all.has(pathIn(folder, textAt(path))));
  for (const key of RESOURCE_LISTS.filter((each) => content[each])) result[key] = listAt(content, key).filter(exists);
  const isRemote = (generator: Json): boolean =>
    namesUrl([...listAt(generator, 'files'), ...listAt(generator, 'envs')]);
  // A generated name with a hash also stands in the objects that refer to it.
  const keepsName = (generator: Json): boolean =>
    [mapAt(content, 'generatorOptions'), mapAt(generator, 'options')].some(
      (options) => options.disableNameSuffixHash === true,
    );
  for (const key of GENERATORS.filter((each) => content[each])) {
    if (listAt(content, key).some((each) => isRemote(each) && !keepsName(each))) return undefined;
    result[key] = listAt(content, key).filter((each) => !isRemote(each));
  }
  const named = NAME_FILES.flatMap((key) => [content[key] ?? []].flat()).map((each) =>
    isMap(each) ? (each.path ?? '') : each,
  );
  return namesUrl(named) ? undefined : result;
}

/** Gives the reason if the folder cannot be built. */
export function build(repository: Repository, kustomize: Kustomize, folder: string, spec: JsonMap): Build | string {
  const { folders, files } = reachOfFolder(repository, folder, spec);
  const replaced = new Map<string, string>();
  let isPartial = false;
  for (const { file, content } of [
    ...folders.flatMap((each) => kustomizationIn(repository, each) ?? []),
    generated(repository, folder, spec),
  ]) {
    const local = withoutRemote(repository, posix.dirname(file), content);
    if (!local) return `${file} needs files from elsewhere`;
    isPartial ||= JSON.stringify(local) !== JSON.stringify(content);
    // kustomize refuses a kustomization that has nothing in it.
    replaced.set(file, JSON.stringify({ buildMetadata: [], resources: [], ...local }));
  }
  const objects = kustomize(folder, replaced);
  if (typeof objects !== 'string') return { objects, files, isPartial };
  return files.map((file) => repository.objectsIn(file)).find((found) => typeof found === 'string') ?? objects;
}

/** The file that an object comes from, as far as its kind and name show it. */
export function fileOf(repository: Repository, { files }: Build, object: JsonMap): { file?: string; line?: number } {
  const text = (of: JsonMap, key: string): string => textAt(of, 'metadata', key);
  const found = objectsIn(repository, files).filter(
    (each) => each.object.kind === object.kind && text(each.object, 'name') === text(object, 'name'),
  );
  const { file, line } =
    found.find((each) => text(each.object, 'namespace') === text(object, 'namespace')) ?? found[0] ?? {};
  return { file, line };
}
