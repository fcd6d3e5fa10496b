// Checks a release's values against what is known of its chart. No message repeats a value, since it could be a secret.
import { Validator } from '../kubernetes/schemas/json-schema';
import type { SchemaDocument } from '../kubernetes/schemas/json-schema-types';
import { distinctBy, remember } from '../values/collections';
import { formatPath, type KeyPath, type TreeMap } from '../values/json';
import { mergeAll } from '../values/merge';
import { derivedFrom } from '../values/shared-trees';
import { coalesceAll } from './chart';
import { ownKeyTest } from './check/own-keys';
import { QuickCheck } from './check/quick-check';
import { fixForKey, shapeProblems, type ValuesProblem } from './check/shape-problems';
import { meantKey } from './check/suggestions';
import type { ValuesFacts } from './facts';

export type { ValuesProblem };

const checkers = new WeakMap<ValuesFacts, Checker>();

/**
 * @param layers The release's values before they are merged, lowest first. Many releases may share one layer, which
 * must not change between calls. A `Placeholder`, or text for which `isUnknown` holds, fits anywhere.
 */
export function valuesProblems(facts: ValuesFacts, layers: readonly TreeMap[]): ValuesProblem[] {
  return layers.length > 0 && layers.every(harmlessTest(facts)) ? [] : checkerOf(facts).problems(mergeAll(layers));
}

/** A layer that passes this test can cause no problem, whatever other such layers it is merged with. */
export function harmlessTest(facts: ValuesFacts): (layer: TreeMap) => boolean {
  return checkerOf(facts).passes;
}

function checkerOf(facts: ValuesFacts): Checker {
  let checker = checkers.get(facts);
  if (!checker) checkers.set(facts, (checker = new Checker(facts)));
  return checker;
}

class Checker {
  private readonly validators = new Map<SchemaDocument, Validator>();
  private readonly passed = new WeakSet<TreeMap>();
  private readonly quick: QuickCheck | undefined;

  constructor(private readonly facts: ValuesFacts) {
    const { shape, rules, needsValues } = facts;
    // Which subcharts are enabled, and so what the schemas see, depends on all layers together.
    const isSeparable = !rules || (rules.dependencies.length === 0 && !needsValues);
    this.quick = isSeparable ? QuickCheck.of(shape, rules?.schema, rules?.defaults) : undefined;
  }

  readonly passes = (layer: TreeMap): boolean => {
    if (this.passed.has(layer)) return true;
    if (!this.quick?.passes(layer)) return false;
    if (derivedFrom(layer)) this.passed.add(layer);
    return true;
  };

  problems(values: TreeMap): ValuesProblem[] {
    const refused = this.refusals(values);
    const isOwnKey = ownKeyTest(values);
    const isRefused = (path: KeyPath): boolean =>
      refused.some((it) => it.path.length === path.length && it.path.every((step, at) => step === path[at]));
    return [
      ...refused,
      ...shapeProblems(this.facts.shape, values).filter((it) => !isRefused(it.path) && !isOwnKey(it)),
    ];
  }

  private refusals(given: TreeMap): ValuesProblem[] {
    const { rules, shape } = this.facts;
    const violations = (rules ? coalesceAll(rules, given) : []).flatMap(({ chart: { schema }, path, values }) =>
      schema
        ? remember(this.validators, schema, () => new Validator(schema)).violations(values, schema.root, path)
        : [],
    );
    const problems = violations.map(({ kind, path, problem, fix }): ValuesProblem => {
      const key = path.at(-1);
      const isKey = kind === 'key' && typeof key === 'string';
      const guess = isKey ? meantKey(shape, path.slice(0, -1), key) : undefined;
      const meant = guess && formatPath(guess) !== formatPath(path) ? guess : undefined;
      return {
        check: isKey ? 'unknown-value' : 'chart-schema',
        severity: 'error',
        path,
        problem: `refuses these values: ${formatPath(path) || 'the top level'} ${problem}`,
        fix: isKey ? fixForKey(meant) : fix,
        meant,
      };
    });
    return distinctBy(problems, ({ problem }) => problem);
  }
}
