// Turns the `dependsOn` of Kustomizations into dependencies between the groups of constructs that they become.
import { remember } from '../../../values/collections';
import { components } from '../../../values/graph';
import { getPath, listAt, mapAt } from '../../../values/json';
import { keyOfObject, keyOfRef } from '../../flux-releases';
import type { Node } from './clusters';

/**
 * Gives the groups that each group follows. A Kustomization that leaves nothing in the app passes its dependencies on.
 * @param ofReleases The groups that hold what a group's HelmReleases depend on.
 */
export function orderOf(
  nodes: readonly Node[],
  isEmpty: (node: Node) => boolean,
  ofReleases: (node: Node) => readonly Node[],
  dropped: (node: Node, other: Node) => void,
): Map<Node, Node[]> {
  const byKey = new Map(nodes.flatMap((node) => (node.own ? [[keyOfObject(node.own.object), node]] : [])));
  const withChildren = (node: Node): Node[] =>
    getPath(node.own?.object, 'spec', 'wait') === true
      ? [node, ...nodes.filter(({ parent }) => parent === node).flatMap(withChildren)]
      : [node];
  const named = ({ own, parent }: Node): Node[] => {
    if (!own || !parent) return [];
    const refs = listAt(own.object, 'spec', 'dependsOn').map((ref) =>
      keyOfRef(own.object, mapAt(ref), 'Kustomization'),
    );
    return [...refs.flatMap((key) => byKey.get(key) ?? []).flatMap(withChildren), ...named(parent)];
  };
  const found = new Map<Node, Node[]>();
  const before = (node: Node): Node[] =>
    remember(found, node, () => {
      const reached = new Set(named(node));
      for (const other of reached) if (isEmpty(other)) for (const next of named(other)) reached.add(next);
      return [...reached].filter((other) => other !== node && !isEmpty(other));
    });

  // Flux lets a Kustomization follow another without waiting for it, so together with the releases' there can be a cycle.
  const groups = nodes.filter((node) => !isEmpty(node));
  const circles = new Map(
    components(groups, (node) => [...before(node), ...ofReleases(node)]).flatMap((circle) =>
      circle.map((node) => [node, circle]),
    ),
  );
  const isApart = (node: Node, other: Node): boolean => {
    if (circles.get(other) !== circles.get(node)) return true;
    dropped(node, other);
    return false;
  };
  return new Map(groups.map((node) => [node, before(node).filter((other) => isApart(node, other))]));
}
