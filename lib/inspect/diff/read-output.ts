// Sorts the objects and stacks of an output into clusters.
import { posix } from 'node:path';
import { refOf } from '../../conditions/objects';
import { stemOf } from '../../gitops/output/file-names';
import { isFlux } from '../../kubernetes/flux';
import { SYNC_WAVE } from '../../kubernetes/kinds';
import { ownKind } from '../../operator/types';
import { append, remember } from '../../values/collections';
import { textAt, type JsonMap } from '../../values/json';
import { identityKey } from '../identity';
import { addonsOfApplication, ARGO_CD } from './applications';
import { FLUX, fluxAddons } from './flux';
import { isKept } from './objects';
import { operatorAddons } from './operator';
import { readStack } from './terraform';
import type { Installer, ObjectItem, Side } from './types';

export interface Found {
  readonly object: JsonMap;
  /** The path of its file, relative to the given folder, with forward slashes. */
  readonly path: string;
}

export interface Stack {
  readonly json: JsonMap;
  /** The folder that its paths start from. */
  readonly folder: string;
}

export interface Output {
  readonly manifests: readonly Found[];
  readonly stacks: readonly Stack[];
}

const STAGES = /^(.+)\.stages\//;
const REMOTE = /^(.+)\.remote\/([^/]+)\//;

/** `formerName` is set if each side has a single target, and their names differ. */
export type Sides = readonly [before: Side, after: Side, formerName?: string];

export function readSides(before: Output, after: Output): Sides {
  const byTopFolder = [before, after].some(
    ({ manifests }) =>
      !manifests.some((each) => isSynthesized(each) || STAGES.test(each.path)) && hasDuplicates(manifests),
  );
  const [was, is] = [readSide(before, byTopFolder), readSide(after, byTopFolder)];
  // If each side has a single target, the two are the same cluster, even if one side is a file or a stack.
  const [wasIn, isIn] = [targetsOf(was), targetsOf(is)];
  const [from, to] = [singleTargetOf(wasIn), singleTargetOf(isIn)];
  if (from === undefined || to === undefined || isIn.has(from) || wasIn.has(to)) return [was, is];
  return to === '' ? [was, renamed(is, to, from)] : [renamed(was, from, to), is, from || undefined];
}

function targetsOf({ addons, objects }: Side): Set<string> {
  return new Set([...addons, ...objects].map(({ target }) => target));
}

function singleTargetOf(targets: ReadonlySet<string>): string | undefined {
  const named = [...targets].filter(Boolean);
  return named.length > 1 ? undefined : (named[0] ?? '');
}

function renamed({ addons, objects }: Side, from: string, to: string): Side {
  const move = <T extends { target: string }>(item: T): T => (item.target === from ? { ...item, target: to } : item);
  return { addons: addons.map(move), objects: objects.map(move) };
}

/** Recognizes keelson's output: each file is named after its object, and each has a sync wave or is a stage. */
export function isSynthesized({ object, path }: Found): boolean {
  const wave = textAt(object, 'metadata', 'annotations', SYNC_WAVE);
  const isStage = isFlux(object, 'Kustomization') && /\.(stages|remote)\//.test(textAt(object, 'spec', 'path'));
  const { apiVersion, kind, name, namespace } = refOf(object);
  const stem = (): string => stemOf({ apiVersion, kind, metadata: { name, namespace } });
  return (wave !== '' || isStage) && posix.basename(path).startsWith(`${stem()}.`);
}

function topFolder(path: string): string {
  return path.slice(0, Math.max(0, path.indexOf('/')));
}

/** Hand-written folders such as `addons/` and `values/` are one cluster, unless two of them hold the same object. */
function hasDuplicates(manifests: readonly Found[]): boolean {
  const folders = new Map<string, string>();
  return manifests.some(({ object, path }) => {
    const [folder, ref] = [topFolder(path), refOf(object)];
    return folder !== '' && ref.name !== '' && remember(folders, identityKey(object), () => folder) !== folder;
  });
}

function readSide({ manifests, stacks }: Output, byTopFolder: boolean): Side {
  const targetFolders = new Set(manifests.filter(isSynthesized).map(({ path }) => posix.dirname(path)));
  const targetAbove = (path: string): string => {
    const folder = posix.dirname(path);
    if (folder === '.' || folder === path) return '';
    return targetFolders.has(folder) ? folder : targetAbove(folder);
  };
  const fluxTargets = new Set(
    manifests.flatMap(({ object, path }) => (isFlux(object, 'Kustomization') ? posix.dirname(path) : [])),
  );
  const hubs = new Map<string, JsonMap[]>();
  const remote: ObjectItem[] = [];
  for (const { object, path } of manifests) {
    const [, target, destination] = REMOTE.exec(path) ?? [];
    const [, staged] = STAGES.exec(path) ?? [];
    if (target && destination)
      remote.push(itemOf(object, target, destination, fluxTargets.has(target) ? FLUX : ARGO_CD));
    // If the target's folder is given alone, its stages are beside it.
    else if (staged !== undefined) append(hubs, staged.startsWith('../') ? '' : staged, object);
    else append(hubs, targetAbove(path) || (byTopFolder ? topFolder(path) : ''), object);
  }
  const parts = [
    ...[...hubs].map(([target, objects]) => readHub(target, objects)),
    ...stacks.map(({ json, folder }) => readStack(json, folder)),
  ];
  return {
    addons: parts.flatMap(({ addons }) => addons),
    objects: [...parts.flatMap(({ objects }) => objects), ...remote],
  };
}

function itemOf(object: JsonMap, target: string, destination: string, installer: Installer): ObjectItem {
  return { object, target, destination, installer, protected: isKept(object) };
}

function readHub(target: string, all: readonly JsonMap[]): Side {
  const { addons, rest } = fluxAddons(all, target);
  // Argo CD may deliver Flux's objects too, and then they have a sync wave.
  const isFluxOwn = (object: JsonMap): boolean =>
    isFlux(object, 'Kustomization', 'HelmRelease') && !textAt(object, 'metadata', 'annotations', SYNC_WAVE);
  const installer = all.some(isFluxOwn) ? FLUX : ARGO_CD;
  const read = rest.map((object) => ({ object, own: addonsOfApplication(object, target) }));
  return {
    // The operator's addons come last, so they win if the input also has the Applications that the operator made.
    addons: [...addons, ...read.flatMap(({ own }) => own), ...operatorAddons(all, target)],
    objects: read.flatMap(({ object, own }) =>
      own.length > 0 || ownKind(object) === 'Addon' ? [] : itemOf(object, target, '', installer),
    ),
  };
}
