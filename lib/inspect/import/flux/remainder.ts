// What is left of a Kustomization once the app has taken what it can.
import { groupOf, type KubeObject } from '../../../kubernetes/kinds';
import { distinctBy, unlessEmpty } from '../../../values/collections';
import { listAt, mapAt, textAt, without, type JsonMap } from '../../../values/json';
import { keyOfObject, keyOfRef } from '../../flux-releases';
import { NAME_HASH } from './build';
import type { Applied, Node } from './clusters';
import type { Fate } from './sort';

export function hasRemainder(node: Node, fates: ReadonlyMap<Applied, Fate>): boolean {
  return node.isPartial || node.objects.some((each) => fates.get(each)?.is === 'left');
}

const exactly = (text: string): string => text.replace(/[.${}()|*+?]/g, '[$&]');

/** @param staying The keys of the Kustomizations that have a remainder. */
export function remainderOf(node: Node, fates: ReadonlyMap<Applied, Fate>, staying: ReadonlySet<string>): JsonMap {
  const { object } = node.own as Applied;
  const spec = mapAt(object, 'spec');
  const dependsOn = listAt(spec, 'dependsOn').filter((ref) =>
    staying.has(keyOfRef(object, mapAt(ref), 'Kustomization')),
  );
  const ordered = { ...without(spec, 'dependsOn'), ...(unlessEmpty(dependsOn) && { dependsOn }) };
  const isLeft = (each: Applied): boolean => fates.get(each)?.is === 'left';
  const taken = node.objects.filter((each) => !isLeft(each));
  if (taken.length === 0) return { ...object, spec: ordered };

  const leftKinds = new Set(node.objects.filter(isLeft).map((each) => each.object.kind));
  const targets = taken.map(({ object: each, writtenName }): JsonMap => {
    const type = { group: groupOf(each as unknown as KubeObject), kind: textAt(each, 'kind') };
    const [name, namespace] = [writtenName ?? textAt(each, 'metadata', 'name'), textAt(each, 'metadata', 'namespace')];
    const twin = node.objects.some(
      (other) => isLeft(other) && other.object.kind === each.kind && textAt(other.object, 'metadata', 'name') === name,
    );
    // A patch comes before a generated name gets its hash.
    const pattern = exactly(name).replace(NAME_HASH, '($&)?');
    const named = node.isPartial || leftKinds.has(each.kind) ? { name: pattern, ...(twin && { namespace }) } : {};
    return { ...(type.group && { group: type.group }), kind: type.kind, ...named };
  });
  const patch = JSON.stringify({ $patch: 'delete', apiVersion: 'v1', kind: 'Any', metadata: { name: 'any' } });
  const patches = [
    ...listAt(spec, 'patches'),
    ...distinctBy(targets, JSON.stringify).map((target) => ({ target, patch })),
  ];
  // It must not delete what the app is about to take over.
  return {
    ...object,
    spec: { ...without(ordered, 'healthChecks', 'healthCheckExprs', 'wait'), prune: false, patches },
  };
}

export function stayingAmong(nodes: readonly Node[], fates: ReadonlyMap<Applied, Fate>): Set<string> {
  return new Set(nodes.flatMap((node) => (node.own && hasRemainder(node, fates) ? keyOfObject(node.own.object) : [])));
}
