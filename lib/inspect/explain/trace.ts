// Repeats the operator's merge, and records for each leaf which layer set it and what it replaced.
import type { Layer } from '../../operator/pass';
import type { Selector } from '../../operator/types';
import { append } from '../../values/collections';
import { compareText, isMap, type Json, type KeyPath } from '../../values/json';
import { overlap } from './keys';

export interface Entry {
  readonly path: KeyPath;
  readonly value: Json;
  readonly layer: Layer;
}

export interface Leaf extends Entry {
  readonly overrode: readonly Entry[];
}

interface Node extends Leaf {
  /** Set only if the value is a map. */
  readonly children?: Map<string, Node>;
}

/** The final leaves, sorted by key. Each lists what it overrode, from the highest layer down. */
export function trace(layers: readonly Layer[]): Leaf[] {
  const groups = new Map<Selector, Node[]>();
  for (const layer of layers) append(groups, layer.selector, toNode([], layer.values, layer));
  const merged = Array.from(groups.values(), (group) => group.reduce(mergeNodes));
  const rank = new Map(layers.map((layer, index) => [layer, index]));
  const height = ({ layer }: Entry): number => rank.get(layer) ?? 0;
  return (merged.length > 0 ? leavesOf(merged.reduce(mergeNodes), []) : [])
    .filter(({ path }) => path.length > 0)
    .map((leaf) => ({ ...leaf, overrode: leaf.overrode.toSorted((a, b) => height(b) - height(a)) }));
}

function toNode(path: KeyPath, value: Json, layer: Layer): Node {
  const children = isMap(value)
    ? new Map(Object.entries(value).map(([key, item]) => [key, toNode([...path, key], item, layer)]))
    : undefined;
  return { path, value, layer, overrode: [], children };
}

/** Changes `low` in place, so the caller must not use it again. */
function mergeNodes(low: Node, high: Node): Node {
  const { children } = low;
  if (!children || !high.children) return { ...high, overrode: [...high.overrode, ...entriesOf(low)] };
  for (const [key, node] of high.children) {
    const below = children.get(key);
    children.set(key, below ? mergeNodes(below, node) : node);
  }
  return { ...high, children, overrode: [...high.overrode, ...low.overrode] };
}

function entriesOf(node: Node): Entry[] {
  return [...(node.children?.size ? [...node.children.values()].flatMap(entriesOf) : [node]), ...node.overrode];
}

function leavesOf(node: Node, above: readonly Entry[]): Leaf[] {
  const overrode = [...node.overrode, ...above.filter(({ path }) => overlap(path, node.path))];
  if (!node.children?.size) return [{ ...node, overrode }];
  return [...node.children].sort(([a], [b]) => compareText(a, b)).flatMap(([, child]) => leavesOf(child, overrode));
}
