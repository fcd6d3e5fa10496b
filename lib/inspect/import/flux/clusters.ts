// Finds the clusters of a Flux checkout, and follows each one's Kustomizations from the folder that Flux starts at.
import { posix } from 'node:path';
import { FLUX_NAMESPACE, isFlux, takesVariables } from '../../../kubernetes/flux';
import { slug } from '../../../kubernetes/names';
import { append, remember } from '../../../values/collections';
import { mapAt, textAt, type JsonMap } from '../../../values/json';
import { keyOfObject } from '../../flux-releases';
import { filesMentioning, isBelow, objectsIn, pathIn, type Found, type Repository } from '../checkout/repository';
import { attempt, Refusal } from '../refusal';
import { mostCommon } from '../settings';
import { copiedFrom } from './artifacts';
import { build, fileOf, reachOfFolder, type Kustomize } from './build';
import { substitute, variablesOf, type Variables } from './variables';

export interface Applied extends Found {
  /** Its name before variables are replaced. */
  readonly writtenName?: string;
  /** Why keelson cannot say what Flux makes of it. */
  readonly problem?: string;
}

/** A Kustomization, with what it applies. */
export interface Node {
  /** Not set for the folder that Flux starts at. */
  readonly own?: Applied;
  readonly parent?: Node;
  readonly objects: readonly Applied[];
  readonly files?: readonly string[];
  readonly isPartial: boolean;
  readonly variables?: Variables;
  /** Why its objects are not known. */
  readonly problem?: string;
}

export interface FluxCluster {
  /** The folder that Flux starts at. */
  readonly folder: string;
  /** The id of its target, and the folder of the output from the top of Flux's source. */
  readonly id: string;
  readonly output: string;
  /** The folder of the checkout that is the top of Flux's source. */
  readonly base: string;
  readonly source: { readonly kind: string; readonly name: string };
  readonly namespace: string;
  /** Each comes after its parent. */
  readonly nodes: readonly Node[];
}

const isKustomization = ({ object }: Found): boolean => isFlux(object, 'Kustomization');
const pathOf = (object: JsonMap): string => `./${textAt(object, 'spec', 'path')}`;

function mentioning(repository: Repository, word: string): Found[] {
  return objectsIn(repository, filesMentioning(repository, word));
}

export function usesFlux(repository: Repository): boolean {
  return mentioning(repository, '.toolkit.fluxcd.io/').some(
    ({ object }) => isFlux(object, 'Kustomization', 'HelmRelease') && object.spec,
  );
}

/** A source may hold only a part of the repository. */
function baseOf({ folders }: Repository, { object, file }: Found): string | undefined {
  if (textAt(object, 'spec', 'sourceRef', 'kind') === 'ExternalArtifact') return undefined;
  const steps = posix.dirname(file).split('/');
  return ['.', ...steps.map((_, index) => steps.slice(0, index + 1).join('/'))].find((base) =>
    folders.has(pathIn(base, pathOf(object))),
  );
}

interface Start {
  readonly folder: string;
  /** The Kustomizations that show which source the checkout is. */
  readonly found: readonly Found[];
  /** The one that `flux bootstrap` wrote, if any. */
  readonly sync?: JsonMap;
}

function startsBelow(repository: Repository, top: string): Start[] {
  const all = mentioning(repository, 'kustomize.toolkit.fluxcd.io/').filter(
    (each) => isKustomization(each) && isBelow(top, each.file),
  );
  const reaches = new Map<string, ReadonlySet<string>>();
  const folderOf = (found: Found): string => pathIn(baseOf(repository, found) ?? '.', pathOf(found.object));
  const reach = (found: Found): ReadonlySet<string> =>
    baseOf(repository, found) === undefined
      ? new Set()
      : remember(reaches, folderOf(found), () => new Set(reachOfFolder(repository, folderOf(found)).files));
  const isOwnParent = (found: Found): boolean => reach(found).has(found.file);
  const isNamedAfterSource = ({ object }: Found): boolean =>
    textAt(object, 'metadata', 'name') === textAt(object, 'spec', 'sourceRef', 'name');
  // The path "./" is seldom the checkout's: Flux often installs itself from the top of an OCI artifact.
  const hasParent = (found: Found): boolean =>
    all.some((other) => other !== found && folderOf(other) !== '.' && reach(other).has(found.file));
  const ownParents = all.filter(isOwnParent);
  const syncs = ownParents.some(isNamedAfterSource)
    ? ownParents.filter(isNamedAfterSource)
    : ownParents.filter((found) => folderOf(found) !== '.' && !hasParent(found));
  const visible = (starts: Start[]): Start[] =>
    starts.filter(({ folder }) => !/(^|\/)\.\w/.test(posix.relative(top, folder)));
  const bootstrapped = visible(syncs.map((found) => ({ folder: folderOf(found), found: [found], sync: found.object })));
  if (bootstrapped.length > 0) return bootstrapped;

  const byFolder = new Map<string, Found[]>();
  for (const found of all.filter(
    (each) => !all.some((other) => other.file !== each.file && reach(other).has(each.file)),
  ))
    append(byFolder, posix.dirname(found.file), found);
  const starts = visible([...byFolder].map(([folder, found]) => ({ folder, found })));
  // What is switched off is reached by nothing either, but leads to little.
  const size = ({ found }: Start): number => new Set(found.flatMap((each) => [...reach(each)])).size;
  const [largest] = starts.toSorted((a, b) => size(b) - size(a));
  if (!largest) return [{ folder: top, found: [] }];
  const isPeer = ({ folder }: Start): boolean => {
    const [own, theirs] = [folder.split('/'), largest.folder.split('/')];
    return own.length === theirs.length && own.filter((name, index) => name !== theirs[index]).length <= 1;
  };
  return starts.filter(isPeer);
}

export function readClusters(repository: Repository, kustomize: Kustomize, top: string): FluxCluster[] {
  const starts = startsBelow(repository, top);
  return starts.map(({ folder, found, sync }) => {
    const local = found.filter((each) => baseOf(repository, each) !== undefined);
    const base = mostCommon(local.map((each) => baseOf(repository, each))) ?? '.';
    const refs = local.map(({ object }) => ({
      kind: textAt(object, 'spec', 'sourceRef', 'kind'),
      name: textAt(object, 'spec', 'sourceRef', 'name'),
    }));
    const source = mostCommon(refs) ?? { kind: 'GitRepository', name: FLUX_NAMESPACE };
    const namespace =
      mostCommon(local.flatMap(({ object }) => textAt(object, 'metadata', 'namespace') || [])) ?? FLUX_NAMESPACE;
    const cluster = { folder, base, source, namespace, ...placeOf(folder, base, starts) };
    return { ...cluster, nodes: follow(repository, kustomize, cluster, sync ?? {}) };
  });
}

/** A target's folder is the one that Flux starts at already, if all clusters can have theirs in one output. */
function placeOf(folder: string, base: string, all: readonly Start[]): Pick<FluxCluster, 'id' | 'output'> {
  const names = folder.split('/');
  const differing = names.filter((name, index) => all.some((other) => other.folder.split('/')[index] !== name));
  if (folder === base) return { id: 'cluster', output: 'clusters' };
  if (all.some((other) => posix.dirname(other.folder) !== posix.dirname(folder)))
    return { id: slug(differing.join('-')), output: 'clusters' };
  return { id: slug(posix.basename(folder)), output: posix.relative(base, posix.dirname(folder)) || '.' };
}

function follow(
  repository: Repository,
  kustomize: Kustomize,
  cluster: Omit<FluxCluster, 'nodes'>,
  sync: JsonMap,
): Node[] {
  const nodes: Node[] = [];
  const appliedSoFar = (): JsonMap[] => nodes.flatMap(({ objects }) => objects.map(({ object }) => object));
  const holder =
    (near: readonly JsonMap[]) =>
    (kind: string, name: string): JsonMap | undefined => {
      const isIt = (object: JsonMap): boolean => object.kind === kind && textAt(object, 'metadata', 'name') === name;
      const built = [...appliedSoFar(), ...near].find(isIt);
      if (built) return built;
      const written = mentioning(repository, name).filter(({ object }) => isIt(object));
      // Of several, each may be for another cluster.
      return written.length === 1 ? written[0]?.object : undefined;
    };
  const read = (kustomization: JsonMap, folder: string): Omit<Node, 'own' | 'parent'> => {
    const built = build(repository, kustomize, folder, mapAt(kustomization, 'spec'));
    if (typeof built === 'string') return { objects: [], isPartial: true, problem: built };
    const variables = variablesOf(kustomization, holder(built.objects));
    const objects = built.objects.map((object): Applied => {
      const { file = folder, line } = fileOf(repository, built, object);
      const result = attempt(() =>
        substitute(withCommonMetadata(object, kustomization), variables, takesVariables(kustomization)),
      );
      return result instanceof Refusal
        ? { object, file, line, problem: result.message }
        : { object: result, file, line, writtenName: textAt(object, 'metadata', 'name') };
    });
    return { objects, files: built.files, isPartial: built.isPartial, variables };
  };

  const generators = mentioning(repository, 'ArtifactGenerator').map(({ object }) => object);
  const folderOf = (kustomization: JsonMap): string | undefined => {
    const { base, source } = cluster;
    const [kind, name] = ['kind', 'name'].map((key) => textAt(kustomization, 'spec', 'sourceRef', key)) as [
      string,
      string,
    ];
    const isGenerated = kind === 'ExternalArtifact';
    const path = isGenerated
      ? copiedFrom([...appliedSoFar(), ...generators], source.name, name, pathOf(kustomization))
      : pathOf(kustomization);
    const folder = pathIn(base, path ?? '');
    // A second source for the same repository is common, and shows in its paths.
    const isOwn = isGenerated
      ? path !== undefined
      : name === source.name || (kind === source.kind && folder.split('/').length > 2);
    return isOwn && repository.folders.has(folder) ? folder : undefined;
  };

  nodes.push(read(sync, cluster.folder));
  const seen = new Set([keyOfObject(sync)]);
  for (const parent of nodes) {
    for (const own of parent.objects.filter(isKustomization)) {
      if (own.problem || isFluxItself(own, cluster) || seen.has(keyOfObject(own.object))) continue;
      seen.add(keyOfObject(own.object));
      const folder = folderOf(own.object);
      const problem = folder === undefined ? 'its folder is not in this checkout' : whyClosed(own.object);
      nodes.push({
        own,
        parent,
        ...(problem ? { objects: [], isPartial: true, problem } : read(own.object, folder ?? '')),
      });
    }
  }
  return nodes;
}

/** What is in the folder that `flux bootstrap` writes. */
export function isFluxItself({ file }: Found, { folder }: Pick<FluxCluster, 'folder'>): boolean {
  return isBelow(pathIn(folder, FLUX_NAMESPACE), file);
}

function whyClosed(kustomization: JsonMap): string | undefined {
  const { kubeConfig, serviceAccountName, suspend } = mapAt(kustomization, 'spec');
  if (kubeConfig) return 'it is for another cluster';
  if (serviceAccountName) return 'it applies with the rights of a service account';
  return suspend === true ? 'it is suspended' : undefined;
}

function withCommonMetadata(object: JsonMap, kustomization: JsonMap): JsonMap {
  const metadata = { ...mapAt(object, 'metadata') };
  for (const [key, common] of Object.entries(mapAt(kustomization, 'spec', 'commonMetadata')))
    metadata[key] = { ...mapAt(metadata, key), ...mapAt(common) };
  return { ...object, metadata };
}
