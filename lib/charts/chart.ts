// A chart, and how Helm lays a release's values over its defaults.
import { getKey, getPath, isMap, setKey, type JsonMap } from '../values/json';
import { mapAt } from '../values/lookup';
import { merge, mergeAll } from '../values/merge';

export interface Chart {
  readonly name: string;
  readonly version: string;
  readonly defaults: JsonMap;
  readonly schema?: JsonMap;
  /** Their text. Not set where only the schema and the defaults were given. */
  readonly templates?: readonly string[];
  readonly dependencies: readonly Dependency[];
}

export interface Dependency {
  /** Where its values go: its alias, or else its name. */
  readonly key: string;
  /** Paths of switches, of which the first that is set decides. */
  readonly conditions: readonly string[];
  readonly tags: readonly string[];
  /** Not set if the chart names it but does not hold it. */
  readonly chart?: Chart;
}

/** The values that a chart's schema is held against: over its defaults and those of the subcharts that are on. */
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

/** Nulls stay, since they are meant for the subchart's defaults. */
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

/** A null deletes a default. Where there is none, it stays. */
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
