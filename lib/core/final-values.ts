import { formatPath, type TreeMap } from '../values/json';
import { byPriority, merge } from '../values/merge';
import type { Draft } from './draft';
import type { ReleaseUnit } from './plan';

export function finalValues(draft: Draft, { construct, release }: ReleaseUnit): TreeMap {
  return byPriority(release.layers).reduce<TreeMap>(
    (values, layer) =>
      merge(values, layer.content.tree, (path) =>
        draft.report(construct, {
          message: `layer "${layer.name}": at ${formatPath(path)} a Terraform token meets a map, and they cannot be merged at synthesis.`,
          fix: 'Give the token to each key separately, or set that map in one layer only.',
        }),
      ),
    {},
  );
}
