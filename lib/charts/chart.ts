// A Helm chart, and how Helm merges a release's values with the chart's defaults.
import type { SchemaDocument } from '../kubernetes/schemas/json-schema-types';
import { getKey, getPath, isMap, nested, setKey, type JsonMap, type TreeMap } from '../values/json';
import { merge, mergeAll } from '../values/merge';
import { isUndecided } from '../values/unknown';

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
  /** The text of each other file that mentions `.Values`, since a template may pass it to `tpl`. */
  readonly files?: readonly string[];
  readonly dependencies: readonly Dependency[];
}

export interface Dependency<C = Chart> {
  /** The key under which the subchart gets its values: its alias, or else its name. */
  readonly key: string;
  /** Paths of boolean values. The first one that is set decides whether the subchart is enabled. */
  readonly conditions: readonly string[];
  readonly tags: readonly string[];
  readonly imports?: readonly ValuesImport[];
  /** Not set if the parent chart declares the dependency but does not contain it. */
  readonly chart?: C;
}

/** An entry of `import-values`: a map among the subchart's defaults, and its place among those of the parent. */
export interface ValuesImport {
  readonly child: readonly string[];
  readonly parent: readonly string[];
}

/** The part of a chart that decides its final values. */
export interface ChartDefaults {
  readonly defaults: JsonMap;
  readonly dependencies: readonly Dependency<ChartDefaults>[];
}

/** The part of a chart that decides whether Helm accepts its final values. */
export interface ChartRules extends ChartDefaults {
  readonly schema?: SchemaDocument;
  readonly dependencies: readonly Dependency<ChartRules>[];
}

/** The chart or one of its enabled subcharts, with the values that Helm validates and renders it with. */
export interface Coalesced<C> {
  readonly chart: C;
  readonly path: readonly string[];
  readonly values: TreeMap;
}

/** What Helm validates against the schema: the values, merged with the defaults of the chart and its subcharts. */
export function coalesce(chart: ChartDefaults, values: JsonMap): JsonMap {
  return coalesceAll(chart, values)[0].values as JsonMap;
}

/** The chart comes first. `tags` are those of the top chart, which also switch the subcharts of subcharts. */
export function coalesceAll<C extends ChartDefaults>(
  chart: C,
  given: TreeMap,
  path: readonly string[] = [],
  tags = merge(mapIn(chart.defaults, 'tags'), mapIn(given, 'tags')),
): [Coalesced<C>, ...Coalesced<C>[]] {
  const enabled = chart.dependencies.filter((dependency) => isEnabled(chart, dependency, given, tags));
  const defaults = withImports(chart, enabled);
  const values = overDefaults(given, defaults);
  const below = enabled.flatMap(({ key, chart: subchart }) => {
    if (!subchart || !isMap(getKey(values, key) ?? {})) return [];
    // Nulls are passed on, because they delete the subchart's own defaults.
    const own = getKey(given, key) === null ? {} : merge(mapIn(defaults, key), mapIn(given, key));
    const global = isUndecided(values.global) ? (values.global ?? {}) : mapIn(values, 'global');
    const all = coalesceAll(subchart as C, merge(own, { global }), [...path, key], tags);
    setKey(values, key, all[0].values);
    return all;
  });
  return [{ chart, path, values }, ...below];
}

/** A subchart whose switch is not known yet counts as disabled. */
export function isEnabled(
  parent: ChartDefaults,
  { key, chart, conditions, tags }: Dependency<ChartDefaults>,
  values: TreeMap,
  tagValues = merge(mapIn(parent.defaults, 'tags'), mapIn(values, 'tags')),
): boolean {
  const sources = [{ [key]: chart?.defaults ?? {} }, parent.defaults, values];
  const isSwitch = (value: unknown): boolean => typeof value === 'boolean' || isUndecided(value);
  const byCondition = conditions
    .map((path) => sources.map((source) => getPath(source, ...path.split('.'))).findLast((it) => it !== undefined))
    .find(isSwitch);
  if (byCondition !== undefined) return byCondition === true;
  const byTag = tags.map((tag) => getKey(tagValues, tag)).filter(isSwitch);
  return byTag.length === 0 || byTag.includes(true);
}

/** The chart's defaults, laid over those that it imports from these subcharts. */
export function withImports(parent: ChartDefaults, dependencies = parent.dependencies): JsonMap {
  const imported = dependencies.flatMap(({ key, chart, imports = [] }) =>
    imports.flatMap(({ child, parent: place }) => {
      const map = chart && getPath(merge(withImports(chart), mapIn(parent.defaults, key)), ...child);
      return isMap(map) ? [nested(place, map as JsonMap)] : [];
    }),
  );
  return mergeAll([...imported.reverse(), parent.defaults]);
}

function mapIn(map: TreeMap, key: string): TreeMap {
  const value = getKey(map, key);
  return isMap(value) ? value : {};
}

/** A null deletes the default of its key. If the key has no default, the null is kept. */
function overDefaults(values: TreeMap, defaults: JsonMap): TreeMap {
  const result = { ...values };
  for (const [key, fallback] of Object.entries(defaults)) {
    const value = getKey(values, key);
    if (value === undefined) setKey(result, key, fallback);
    else if (value === null) Reflect.deleteProperty(result, key);
    else if (isMap(value) && isMap(fallback)) setKey(result, key, overDefaults(value, fallback));
  }
  return result;
}
