// A target treats an object's sync wave as a minimum. This file finds the objects that would get a later wave.
import { earliestWave } from '../../gitops/argo-cd/waves';
import { groupOf, isCrd, isCustom, isKind, SYNC_WAVE, titleOf } from '../../kubernetes/kinds';
import { isPlacedByHand, ownWave } from '../../kubernetes/readiness/argo-cd';
import { append } from '../../values/collections';
import { components } from '../../values/graph';
import { textAt } from '../../values/json';
import { merge } from '../../values/merge';
import type { Release } from './addons';
import { namespaceOf, type Item } from './objects';
import type { Program } from './program';

/** Gives a Namespace that has no wave of its own one before those of its users, so that they keep theirs. */
export function withEarlyNamespaces<T>(
  releases: ReadonlyMap<string, Release>,
  others: ReadonlyMap<Item, T>,
): Map<Item, T> {
  const waves = new Map<Item, number>();
  for (const [user, earlier] of predecessors(releases, [...others.keys()])) {
    const wave = (ownWave(user.object.metadata) ?? 0) - 1;
    for (const item of earlier.filter(
      ({ object }) => object.kind === 'Namespace' && ownWave(object.metadata) === undefined,
    ))
      if (wave < (waves.get(item) ?? earliestWave(item.object))) waves.set(item, wave);
  }
  const moved = (item: Item): Item => {
    const annotations = { [SYNC_WAVE]: String(waves.get(item)) };
    return { ...item, object: merge(item.object, { metadata: { annotations } }) as Item['object'] };
  };
  return new Map(Array.from(others, ([item, value]) => [waves.has(item) ? moved(item) : item, value]));
}

/** @param others The plain objects of the target that has the releases. */
export function noteWaves(program: Program, releases: ReadonlyMap<string, Release>, others: readonly Item[]): void {
  const before = predecessors(releases, others);
  const after = (item: Item): readonly Item[] => before.get(item) ?? [];
  const waves = new Map<Item, number>();
  const pastOther = (wave: number, other: Item): number => Math.max(wave, (waves.get(other) ?? -Infinity) + 1);
  for (const item of components(before.keys(), after).flat())
    waves.set(item, after(item).reduce(pastOther, earliestWave(item.object)));
  for (const [item, earlier] of before) {
    const own = ownWave(item.object.metadata);
    const wave = waves.get(item) ?? 0;
    const last = earlier.find((other) => waves.get(other) === wave - 1);
    if (own === undefined || own === wave || !last) continue;
    const guessed = others.includes(item) && !others.includes(last);
    const fix = guessed ? " If an addon needs it first, add it to that addon's `dependsOn`." : '';
    program.note(item.given, `moves from sync wave ${own} to a later one, after ${titleOf(last.object)}.${fix}`);
  }
}

/** An object follows its namespace, an addon its dependencies, and a custom resource its CRD or else all addons. */
function predecessors(releases: ReadonlyMap<string, Release>, others: readonly Item[]): Map<Item, readonly Item[]> {
  const [namespaces, crds] = [new Map<string | undefined, Item[]>(), new Map<string, Item[]>()];
  for (const item of others) {
    if (isKind(item.object, '', 'Namespace')) append(namespaces, item.object.metadata.name, item);
    if (isCrd(item.object)) append(crds, textAt(item.object, 'spec', 'group'), item);
  }
  const local = [...releases.values()].flatMap(({ item, props }) => (props.destination ? [] : item));
  const before = new Map<Item, readonly Item[]>();
  for (const { item, name: own, props, spec } of releases.values()) {
    const namespace = props.destination ? undefined : namespaces.get(spec.targetNamespace);
    const needed = spec.initDependencies?.flatMap(({ name }) => (name === own ? [] : (releases.get(name)?.item ?? [])));
    before.set(item, [...(namespace ?? []), ...(needed ?? [])]);
  }
  for (const item of others) {
    const definers = isCustom(item.object)
      ? (crds.get(groupOf(item.object)) ?? (isPlacedByHand(item.object) ? [] : local))
      : [];
    before.set(item, [...(namespaces.get(namespaceOf(item.object)) ?? []), ...definers]);
  }
  return before;
}
