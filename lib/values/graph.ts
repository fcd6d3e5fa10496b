/** Strongly connected components, each listed after those that it points to, in linear time. */
export function components<T>(nodes: Iterable<T>, edgesOf: (node: T) => readonly T[]): T[][] {
  const all = [...new Set(nodes)];
  return all.some((node) => edgesOf(node).length > 0) ? tarjan(all, edgesOf) : all.map((node) => [node]);
}

/** Tarjan's algorithm without recursion, so that a long chain cannot overflow the stack. */
function tarjan<T>(nodes: readonly T[], edgesOf: (node: T) => readonly T[]): T[][] {
  interface Visit {
    readonly node: T;
    readonly edges: readonly T[];
    readonly index: number;
    readonly depth: number;
    next: number;
    low: number;
  }
  const result: T[][] = [];
  const indexOf = new Map<T, number>();
  const open: T[] = [];
  const trail: Visit[] = [];
  const enter = (node: T): void => {
    const index = indexOf.size;
    indexOf.set(node, index);
    trail.push({ node, edges: edgesOf(node), index, depth: open.length, next: 0, low: index });
    open.push(node);
  };

  for (const start of nodes) {
    if (!indexOf.has(start)) enter(start);
    for (let visit = trail.at(-1); visit; visit = trail.at(-1)) {
      if (visit.next < visit.edges.length) {
        const other = visit.edges[visit.next++] as T;
        const index = indexOf.get(other);
        if (index === undefined) enter(other);
        else visit.low = Math.min(visit.low, index);
        continue;
      }
      trail.pop();
      const parent = trail.at(-1);
      if (parent) parent.low = Math.min(parent.low, visit.low);
      if (visit.low === visit.index) {
        const component = open.splice(visit.depth);
        for (const node of component) indexOf.set(node, Infinity);
        result.push(component);
      }
    }
  }
  return result;
}

/** A shortest cycle through a component's first node, which is repeated at the end. Undefined if there is none. */
export function cycleIn<T>(component: readonly T[], edgesOf: (node: T) => readonly T[]): T[] | undefined {
  const start = component[0] as T;
  if (component.length === 1) return edgesOf(start).includes(start) ? [start, start] : undefined;
  const inside = new Set(component);
  const cameFrom = new Map<T, T | undefined>([[start, undefined]]);
  for (const node of cameFrom.keys()) {
    for (const next of edgesOf(node)) {
      if (next === start) {
        const cycle: T[] = [start];
        for (let step: T | undefined = node; step !== undefined; step = cameFrom.get(step)) cycle.push(step);
        return cycle.reverse();
      }
      if (inside.has(next) && !cameFrom.has(next)) cameFrom.set(next, node);
    }
  }
  return undefined;
}

/**
 * Whether some path, which may be empty, leads from one node to the other.
 * @param deadEnds Nodes that are known not to lead there. If there is no path, those that were searched are added.
 */
export function reaches<T>(from: T, to: T, edgesOf: (node: T) => readonly T[], deadEnds = new Set<T>()): boolean {
  const seen = new Set([from]);
  for (const node of seen) {
    if (node === to) return true;
    if (!deadEnds.has(node)) for (const next of edgesOf(node)) seen.add(next);
  }
  for (const node of seen) deadEnds.add(node);
  return false;
}
