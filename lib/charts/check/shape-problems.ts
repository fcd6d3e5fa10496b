// Compares values with a chart's shape, to find the keys that it does not know and the types that it does not expect.
import { typeOf, wrongType } from '../../kubernetes/schemas/json-schema';
import { formatPath, getKey, isMap, type KeyPath, type Tree } from '../../values/json';
import { isUndecided } from '../../values/unknown';
import type { ValueShape, ValueType } from '../facts';
import { meantKey, slipOf } from './suggestions';

export interface ValuesProblem {
  readonly check: 'unknown-value' | 'value-type' | 'chart-schema';
  /** It is an error only if Helm refuses the values. */
  readonly severity: 'error' | 'warning';
  /** The path of the key within the release's values. */
  readonly path: KeyPath;
  /** A clause that follows "the chart NAME VERSION", such as "does not know the key a.b". */
  readonly problem: string;
  readonly fix: string;
  /** The key that was probably meant. */
  readonly meant?: KeyPath;
  /** Set if the key only looks misspelt: its map takes any key, or its value is null. */
  readonly mayBeRight?: true;
}

const TEXT_LIKE = {
  number: /^-?\.?\d[\w.%+-]*$|^$|\{\{/,
  boolean: /^(true|false|)$|\{\{/,
  yaml: /:\s|^\s*[-[{]|^$|\n|\{\{/,
};

export function fitsType({ types, textLike }: ValueShape, value: Tree): boolean {
  if (!types || value === null || isUndecided(value)) return true;
  if (typeof value === 'string' && textLike) return TEXT_LIKE[textLike].test(value);
  return types.includes(typeOf(value) as ValueType);
}

export function fixForKey(meant: KeyPath | undefined): string {
  return meant ? `Did you mean "${formatPath(meant)}"?` : "Remove it, or look up its name in the chart's values.yaml.";
}

/** @param shape The part of `root` that is at `path`. */
export function shapeProblems(root: ValueShape, value: Tree, shape = root, path: KeyPath = []): ValuesProblem[] {
  if (!fitsType(shape, value)) {
    const { problem, fix } = wrongType(
      shape.types?.filter((type) => type !== 'string' || !shape.textLike) ?? [],
      value,
    );
    const isTrue = value === 'false' ? ' A template takes any text for true.' : '';
    return [
      {
        check: 'value-type',
        severity: shape.subchart ? 'error' : 'warning',
        path,
        problem: `${shape.subchart ? 'refuses these values' : 'expects another type'}: ${formatPath(path)} ${problem}`,
        fix: fix + isTrue,
      },
    ];
  }
  const { keys, others, items } = shape;
  if (Array.isArray(value))
    return items ? value.flatMap((it, at) => shapeProblems(root, it, items, [...path, at])) : [];
  if (!keys || !isMap(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    const known = getKey(keys, key);
    const problem = known ? undefined : unknownKey(root, shape, path, key, inner);
    return problem ?? shapeProblems(root, inner, known ?? others ?? {}, [...path, key]);
  });
}

function unknownKey(
  root: ValueShape,
  shape: ValueShape,
  parent: KeyPath,
  key: string,
  value: Tree,
): ValuesProblem | undefined {
  if (isUndecided(key)) return undefined;
  const path = [...parent, key];
  const base = {
    check: 'unknown-value',
    severity: 'warning',
    path,
    problem: `does not know the key ${formatPath(path)}`,
  } as const;
  const slip = slipOf(shape, key);
  if (shape.others && !shape.incomplete) {
    const meant = slip === undefined ? undefined : [...parent, slip];
    return meant && { ...base, fix: fixForKey(meant), meant, mayBeRight: true };
  }
  const meant = slip === undefined ? meantKey(root, parent, key) : [...parent, slip];
  const problem = { ...base, fix: fixForKey(meant), meant };
  // Even without its templates, the keys at the top of a chart are well known.
  const isUnread = !shape.incomplete || shape === root || shape.subchart;
  if (!isUnread && slip === undefined && (meant ?? []).length <= path.length) return undefined;
  // A null is harmless under a key that is gone, but under a misspelt one it fails to delete the default.
  if (value === null) return meant?.length === path.length ? { ...problem, mayBeRight: true } : undefined;
  return problem;
}
