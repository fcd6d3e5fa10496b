// What an app or an output delivers to its clusters, in deployment order: plain objects, and releases to render.
import { posix } from 'node:path';
import type { Installation } from '../../charts/rendering';
import { isSecret } from '../../conditions/objects';
import type { ReleaseDump, TargetDump } from '../../core/model/dump-format';
import { ownWave } from '../../kubernetes/readiness/argo-cd';
import { IN_CLUSTER } from '../../operator/application';
import { ownKind } from '../../operator/types';
import { components } from '../../values/graph';
import { compareText, mapAt, textAt, without, type JsonMap } from '../../values/json';
import { FLUX } from '../diff/flux';
import { readSides, type Output } from '../diff/read-output';
import type { AddonItem, ObjectItem } from '../diff/types';
import { keyOfObject } from '../flux-releases';
import { hideAt, hideData } from '../hide-secrets';
import { installationsOf, type KnownOfClusters } from './installations';

export interface Place {
  /** It is empty if an output does not name its only target. */
  readonly target: string;
  readonly cluster: string;
  readonly addon?: string;
}

export interface ReleaseDelivery extends Place {
  readonly addon: string;
  readonly installation: Installation;
  /** Why its values cannot be had, as a sentence. */
  readonly problem?: string;
}

export interface ObjectDelivery extends Place {
  readonly object: JsonMap;
}

export type Delivery = ReleaseDelivery | ObjectDelivery;

export function isRelease(delivery: Delivery): delivery is ReleaseDelivery {
  return 'installation' in delivery;
}

export function targetDeliveries({ name: target, deployed, releases, objects }: TargetDump): Delivery[] {
  return deployed.map((each): Delivery => {
    if ('object' in each) {
      const object = each.deliveredAs ?? (objects[each.object] as JsonMap);
      return { target, cluster: each.destination, object: withoutSecretData(object) };
    }
    const installation = releases[each.release] as ReleaseDump;
    const { name: addon, destination: cluster } = installation;
    return { target, cluster, addon, installation };
  });
}

export function outputDeliveries(output: Output, known: KnownOfClusters): Delivery[] {
  const [side] = readSides(output, { manifests: [], stacks: [] });
  // The values that the operator reads from a Secret are hidden.
  const addons = side.addons.map(({ values, ...addon }) => ({
    ...addon,
    values: values && { ...values, real: values.shown },
  }));
  const installations = installationsOf({ ...side, addons }, known);
  const objects = side.objects.filter(({ foreign, object }) => !foreign && !ownKind(object));
  const rankOf = ranking(output);
  const ranked = [...objects, ...addons].map((item) => ({ item, rank: rankOf(item) }));
  ranked.sort((a, b) => compareText(a.item.target, b.item.target) || a.rank - b.rank);
  return ranked.map(({ item }): Delivery => {
    const place = { target: item.target, cluster: item.destination || IN_CLUSTER };
    if ('object' in item) return { ...place, object: withoutSecretData(item.object) };
    const installation = installations.get(item) as Installation;
    return { ...place, addon: item.name, installation, problem: item.problem };
  });
}

/** Orders a stack's resources by what they refer to, and manifests by their sync wave or their stage. */
function ranking({ manifests, stacks }: Output): (item: AddonItem | ObjectItem) => number {
  const ranks = new Map<string, number>();
  for (const { json: stack } of stacks) {
    const target = textAt(stack, '//', 'metadata', 'stackName');
    for (const address of applyOrder(stack)) ranks.set(`${target}\n${address}`, ranks.size);
  }
  // An object for a remote cluster is applied in the wave of the Application that names its folder.
  const waveOf = (object: JsonMap): number => ownWave(mapAt(object, 'metadata')) ?? 0;
  const tail = (folder: string): string => folder.split('/').slice(-3).join('/');
  const folderWaves = new Map(
    manifests.map(({ object }) => [tail(textAt(object, 'spec', 'source', 'path')), waveOf(object)]),
  );
  const folders = new Map(manifests.map(({ object, path }) => [object, tail(posix.dirname(path))]));
  const stages = new Map(manifests.map(({ object, path }) => [keyOfObject(object), stageOf(path)]));
  return (item) => {
    if (item.installer === FLUX) {
      const key =
        'object' in item
          ? keyOfObject(item.object)
          : `HelmRelease ${textAt(item.delivery.real, 'address').split(',')[0]}`;
      return stages.get(key) ?? 0;
    }
    if (item.address) return ranks.get(`${item.target}\n${item.address}`) ?? 0;
    if (!('object' in item)) return waveOf(item.delivery.real);
    return (item.destination ? folderWaves.get(folders.get(item.object) ?? '') : undefined) ?? waveOf(item.object);
  };
}

function stageOf(path: string): number {
  const [, number, final] = /(?:stage-(\d+)|(final))\/[^/]+$/.exec(path) ?? [];
  return final ? Number.MAX_SAFE_INTEGER : Number(number ?? 0);
}

function applyOrder(stack: JsonMap): string[] {
  const resources = new Map<string, string>(
    Object.entries(mapAt(stack, 'resource')).flatMap(([type, named]) =>
      Object.entries(mapAt(named)).map(([name, body]) => [`${type}.${name}`, JSON.stringify(body)] as const),
    ),
  );
  const named = new Map(
    Array.from(resources, ([address, text]) => [
      address,
      (text.match(/\b[a-z\d]+_\w+\.[\w-]+/g) ?? []).filter((other) => resources.has(other)),
    ]),
  );
  return components(resources.keys(), (address) => named.get(address) ?? []).flat();
}

/** A Secret loses its data, since a mask in its place could be applied by mistake. */
function withoutSecretData(object: JsonMap): JsonMap {
  if (object.kind === 'ExternalSecret') return hideAt(object, ['spec', 'target', 'template', 'data']);
  return isSecret(object) ? without(hideData(object), 'data', 'stringData') : hideData(object);
}
