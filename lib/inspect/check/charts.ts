// Checks a release's final values against its chart.
import { coalesce, isEnabled, subchartValues, type Chart } from '../../charts/chart';
import { Place } from '../../charts/keys';
import { usageOf } from '../../charts/template-usage';
import { compileSchema, type Validator } from '../../kubernetes/schemas/json-schema';
import { mapValues } from '../../values/collections';
import { messageOf } from '../../values/describe';
import { formatPath, isMap, mapAt, textAt, type Json, type JsonMap } from '../../values/json';
import { lazy } from '../../values/lazy';
import { isUnknown } from '../../values/unknown';
import type { Release, ValuesFinding } from './releases';

interface Prepared {
  readonly place: Place;
  /** Whether the chart's schema or templates are known, and not only its default values. */
  readonly described: boolean;
  readonly validator: () => Validator;
}

const semver = lazy(() => require('semver') as typeof import('semver'));
const prepared = new WeakMap<Chart, Prepared>();

/** Returns no findings if `--charts` has no version of the release's chart. */
export function checkValues({ chart: name, version, values }: Release, charts: readonly Chart[]): ValuesFinding[] {
  const named = charts.filter((chart) => chart.name === name.slice(name.lastIndexOf('/') + 1));
  if (named.length === 0 || isUnknown(version)) return [];
  const versions = named.map((chart) => chart.version);
  const wanted = versions.includes(version) ? version : semver().maxSatisfying(versions, version);
  const chart = named.find((candidate) => candidate.version === wanted);
  if (chart) return checkChart(chart, values, values, []);
  const message = `The values are not checked: the chart ${name} was given in ${versions.join(', ')}, not in ${version}.`;
  return [{ severity: 'warning', check: 'chart-version', path: [], message, fix: 'Add that version to --charts.' }];
}

/** `own` is the part of `values` that the release set, as opposed to a parent chart. */
function checkChart(chart: Chart, values: JsonMap, own: JsonMap, prefix: readonly string[]): ValuesFinding[] {
  const findings = schemaFindings(chart, values, prefix);
  const refused = new Set(findings.map(({ path }) => formatPath(path)));
  const { place, described } = prepare(chart);
  // Values may be templates themselves, and read keys that the chart's own templates do not.
  const taken = new Set([...JSON.stringify(own).matchAll(/\.Values\.(\w+)/g)].map(([, key]) => key));
  for (const { key, conditions } of chart.dependencies) {
    for (const name of [key, 'tags', ...conditions.map((path) => path.split('.')[0])]) taken.add(name);
  }
  for (const { path: inner, suggestion } of place.unknownKeys(own, [])) {
    const path = [...prefix, ...inner];
    const exempt = inner.length === 1 && (taken.has(inner[0]) || (prefix.length > 0 && inner[0] === 'enabled'));
    if (exempt || refused.has(formatPath(path))) continue;
    findings.push({
      severity: described && suggestion !== undefined ? 'error' : 'warning',
      check: 'unknown-value',
      path,
      message: `${titleOf(chart)} does not know the key ${formatPath(path)}.`,
      fix: fixForUnknownKey(suggestion, prefix),
    });
  }
  const below = chart.dependencies.flatMap((dependency) => {
    const { key, chart: subchart } = dependency;
    if (!subchart || !isEnabled(chart, dependency, values)) return [];
    return checkChart(subchart, subchartValues(chart, key, values), mapAt(own, key), [...prefix, key]);
  });
  return [...findings, ...below];
}

function schemaFindings(chart: Chart, values: JsonMap, prefix: readonly string[]): ValuesFinding[] {
  if (!chart.schema) return [];
  const { place, validator } = prepare(chart);
  const suggestionFor = (path: readonly (string | number)[]): string | undefined => {
    const parent = path.slice(0, -1);
    return parent.reduce((at, key) => at.at(String(key)), place).suggest(String(path.at(-1)), parent);
  };
  try {
    return validator()(coalesce(chart, values)).map(({ keyword, path: inner, problem, fix }) => {
      const path = [...prefix, ...inner];
      const unknown = keyword === 'additionalProperties';
      return {
        severity: 'error',
        check: unknown ? 'unknown-value' : 'chart-schema',
        path,
        message: `${titleOf(chart)} refuses these values: ${formatPath(path) || 'the top level'} ${problem}.`,
        fix: unknown ? fixForUnknownKey(suggestionFor(inner), prefix) : fix,
      };
    });
  } catch (error) {
    const message = `${titleOf(chart)} has a schema that cannot be used: ${messageOf(error)}.`;
    return [{ severity: 'warning', check: 'chart-schema', path: prefix, message, fix: 'Mend values.schema.json.' }];
  }
}

function titleOf({ name, version }: Chart): string {
  return `The chart ${name} ${version}`;
}

function fixForUnknownKey(suggestion: string | undefined, prefix: readonly string[]): string {
  if (suggestion === undefined) return "Remove it, or look up its name in the chart's values.yaml.";
  return `Did you mean "${[...prefix, suggestion].join('.')}"?`;
}

function prepare(chart: Chart): Prepared {
  const known = prepared.get(chart);
  if (known) return known;
  const { schema, defaults, templates } = chart;
  const usage = templates && usageOf(templates);
  const dialect = /20(19|20)-/.test(textAt(schema, '$schema')) ? '2020' : '7';
  const result: Prepared = {
    place: new Place(schema, defaults, [schema], usage && [usage]),
    described: (schema ?? usage) !== undefined,
    validator: lazy(() => compileSchema(selfContained(schema ?? {}, textAt(schema, '$id')) as JsonMap, dialect)),
  };
  prepared.set(chart, result);
  return result;
}

/** Removes the references to other documents, which then allow any value, and the keywords that Helm ignores. */
function selfContained(schema: Json, id: string): Json {
  if (Array.isArray(schema)) return schema.map((item) => selfContained(item, id));
  if (!isMap(schema)) return schema;
  const result = mapValues(schema, (value, key) =>
    key === 'enum' || key === 'const' ? value : selfContained(value, id),
  );
  if (typeof result.$ref === 'string' && !['', id].includes(result.$ref.replace(/#.*/, ''))) delete result.$ref;
  if (typeof result.nullable === 'boolean') delete result.nullable;
  if (typeof result.id === 'string') delete result.id;
  return result;
}
