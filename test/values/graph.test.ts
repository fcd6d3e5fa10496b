import { components, cycleIn } from '../../lib/values/graph';

test('sorts a chain far longer than the call stack', () => {
  const nodes = Array.from({ length: 100_000 }, (_, i) => i);
  expect(components(nodes, (n) => (n < 99_999 ? [n + 1] : [])).flat()).toEqual(nodes.toReversed());
});

test('finds the shortest cycle of a component', () => {
  const edges: Record<string, string[]> = { a: ['b', 'd'], b: ['c', 'a'], c: ['a'], d: [] };
  const edgesOf = (node: string) => edges[node]!;
  const found = components(Object.keys(edges), edgesOf);
  expect(found).toEqual([['d'], ['a', 'b', 'c']]);
  expect(found.map((component) => cycleIn(component, edgesOf))).toEqual([undefined, ['a', 'b', 'a']]);
});
