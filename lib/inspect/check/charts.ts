// Checks a release's final values against a chart that `--charts` names.
import { coalesceAll, type Chart } from '../../charts/chart';
import { valuesProblems } from '../../charts/check-values';
import { describeValues } from '../../charts/describe';
import type { ValuesFacts } from '../../charts/facts';
import type { JsonMap, KeyPath } from '../../values/json';
import { lazy } from '../../values/lazy';
import { isUnknown } from '../../values/unknown';
import type { Release, ValuesFinding } from './releases';

const semver = lazy(() => require('semver') as typeof import('semver'));
const described = new WeakMap<Chart, ValuesFacts>();

/** Returns no findings if `--charts` has no version of the release's chart. */
export function checkValues({ chart: name, version, values }: Release, charts: readonly Chart[]): ValuesFinding[] {
  const named = charts.filter((chart) => chart.name === name.slice(name.lastIndexOf('/') + 1));
  if (named.length === 0 || isUnknown(version)) return [];
  const versions = named.map((chart) => chart.version);
  const wanted = versions.includes(version) ? version : semver().maxSatisfying(versions, version);
  const chart = named.find((candidate) => candidate.version === wanted);
  if (chart) return checkChart(chart, values);
  const message = `The values are not checked: the chart ${name} was given in ${versions.join(', ')}, not in ${version}.`;
  return [{ severity: 'warning', check: 'chart-version', path: [], message, fix: 'Add that version to --charts.' }];
}

function checkChart(chart: Chart, values: JsonMap): ValuesFinding[] {
  const facts = described.get(chart) ?? describeValues(chart);
  described.set(chart, facts);
  const title = `The chart ${chart.name} ${chart.version}`;
  const unchecked = (facts.unchecked ?? []).map((reason): ValuesFinding => {
    const message = `${title} cannot be checked in full: ${reason}.`;
    return {
      severity: 'warning',
      check: 'chart-schema',
      path: [],
      message,
      fix: "Compare the values with the chart's own.",
    };
  });
  const disabled = disabledSubcharts(chart, values);
  // The defaults alone are too little to fail a check on.
  const isDescribed = (path: KeyPath, owner = chart, shape = facts.shape): boolean => {
    const [key = '', ...rest] = path;
    const subchart = rest.length > 0 && owner.dependencies.find((it) => it.key === key)?.chart;
    return subchart ? isDescribed(rest, subchart, shape.keys?.[key]) : owner.schema !== undefined || !shape.incomplete;
  };
  const findings = valuesProblems(facts, [values])
    .filter(({ path }) => !disabled.some((key) => path.length > key.length && key.every((it, at) => it === path[at])))
    .map(({ severity, check, path, problem, fix, meant, mayBeRight }): ValuesFinding => {
      // Unlike synthesis, this flag also fails on a misspelt key that Helm would ignore.
      const isMisspelt = isDescribed(path) && meant !== undefined && !mayBeRight;
      return { severity: isMisspelt ? 'error' : severity, check, path, message: `${title} ${problem}.`, fix };
    });
  return [...findings, ...unchecked];
}

function disabledSubcharts(chart: Chart, values: JsonMap): KeyPath[] {
  const enabled = coalesceAll(chart, values);
  const declared = enabled.flatMap((it) => it.chart.dependencies.map(({ key }) => [...it.path, key]));
  return declared.filter((path) => !enabled.some((it) => it.path.join() === path.join()));
}
