/** The candidate that `word` is most likely a misspelling of, if any is close. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bestDistance = Math.max(1, Math.floor(word.length / 3)) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= bestDistance) continue;
    const distance = editDistance(word.toLowerCase(), candidate.toLowerCase());
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best;
}

export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  const match = nearest(word, candidates);
  return match === undefined ? undefined : `Did you mean "${match}"?`;
}

/** Maps the names that Helm, Argo CD, Terraform and Kubernetes use to the names of keelson's props. */
const OUR_NAMES = new Map(
  Object.entries({
    repoUrl: ['repo', 'repository', 'url'],
    namespace: ['targetNamespace', 'ns'],
    version: ['targetRevision', 'chartVersion'],
    chart: ['chartName'],
    values: ['valuesObject', 'set'],
    data: ['stringData'],
    address: ['loadBalancerIP', 'ip'],
    host: ['hostname', 'hosts', 'domain'],
    kubeconfigPath: ['kubeconfig', 'configPath'],
  }).flatMap(([ours, theirs]) => theirs.map((name) => [name, ours] as const)),
);

/** A sentence that offers the nearest candidate, or else all of them. */
export function suggest(word: string, candidates: readonly string[]): string {
  const match = candidates.find((name) => name === OUR_NAMES.get(word)) ?? nearest(word, candidates);
  return match === undefined ? `Use one of: ${candidates.join(', ')}.` : `Did you mean "${match}"?`;
}

/** Insertions, deletions, substitutions and swaps of neighbours each count as one. */
export function editDistance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  const at = (i: number, j: number): number => rows[i]?.[j] ?? Infinity;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : Infinity;
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1), swap));
    }
  }
  return at(a.length, b.length);
}
