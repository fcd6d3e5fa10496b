// A Helm chart, and how Helm merges a release's values with the chart's defaults.
import { getKey, getPath, isMap, mapAt, setKey, type JsonMap } from '../values/json';
import { merge, mergeAll } from '../values/merge';

export interface Chart {
  readonly name: string;
  readonly version: string;
  readonly kubeVersion?: string;
  readonly defaults: JsonMap;
  /** The text of values.yaml, with its comments. */
  readonly valuesText?: string;
  readonly schema?: JsonMap;
  /** The text of each template. It is not set if only the schema and the defaults were given. */
  readonly templates?: readonly string[];
  readonly dependencies: readonly Dependency[];
}

export interface Dependency {
  /** The key under which the subchart gets its values: its alias, or else its name. */
  readonly key: string;
  /** Paths of boolean values. The first one that is set decides whether the subchart is enabled. */
  readonly conditions: readonly string[];
  readonly tags: readonly string[];
  /** Not set if the parent chart declares the dependency but does not contain it. */
  readonly chart?: Chart;
}

/** What Helm validates against the schema: the values, merged with the defaults of the chart and its subcharts. */
export function coalesce(chart: Chart, values: JsonMap): JsonMap {
  const result = overDefaults(values, chart.defaults);
  for (const dependency of chart.dependencies) {
    const { key, chart: subchart } = dependency;
    const given = subchartValues(chart, key, values);
    if (!subchart || !isEnabled(chart, dependency, values) || !isMap(getKey(result, key) ?? {})) continue;
    setKey(result, key, coalesce(subchart, given));
  }
  return result;
}

/** The values that a parent passes to a subchart. Nulls are kept, because they delete the subchart's defaults. */
export function subchartValues(parent: Chart, key: string, values: JsonMap): JsonMap {
  const all = merge(parent.defaults, values);
  return merge(mapAt(all, key), { global: mapAt(all, 'global') });
}

export function isEnabled(parent: Chart, { key, chart, conditions, tags }: Dependency, values: JsonMap): boolean {
  const all = mergeAll([{ [key]: chart?.defaults ?? {} }, parent.defaults, values]);
  const switches = (paths: string[][]): boolean[] =>
    paths.map((path) => getPath(all, ...path)).filter((value) => typeof value === 'boolean');
  const byTag = switches(tags.map((tag) => ['tags', tag]));
  return switches(conditions.map((path) => path.split('.')))[0] ?? (byTag.length === 0 || byTag.includes(true));
}

/** A null deletes the default of its key. If the key has no default, the null is kept. */
function overDefaults(values: JsonMap, defaults: JsonMap): JsonMap {
  const result = { ...values };
  for (const [key, fallback] of Object.entries(defaults)) {
    const value = getKey(values, key);
    if (value === undefined) setKey(result, key, fallback);
    else if (value === null) Reflect.deleteProperty(result, key);
    else if (isMap(value) && isMap(fallback)) setKey(result, key, overDefaults(value, fallback));
  }
  return result;
}
