// Finds the Helm releases in the input, and traces each finding about their values to the place that set the value.
import { attempt, OperatorError } from '../../operator/manifests';
import { mergeValues } from '../../operator/pass';
import { play } from '../../operator/play';
import type { AddonObject } from '../../operator/types';
import { getPath, isMap, textAt, valueAt, type Json, type JsonMap } from '../../values/json';
import { parseDocuments, parseValues, YamlError, type KeyPath } from '../../values/yaml/reader';
import { finding, type CheckFinding, type Place } from './finding';
import type { CheckedFleet } from './fleet';
import { placeOfKey, type CheckedLayer } from './layers';
import { templateState } from './sources';

export interface Release {
  readonly chart: string;
  readonly version: string;
  readonly values: JsonMap;
}

export interface ValuesFinding extends Pick<CheckFinding, 'severity' | 'check' | 'message' | 'fix'> {
  /** The path of the key within the release's values. */
  readonly path: KeyPath;
}

export type ValuesCheck = (release: Release) => readonly ValuesFinding[];

function chartName(chart: Json | undefined, repoUrl: Json | undefined): string | undefined {
  if (typeof chart === 'string' && chart !== '') return chart;
  return /^oci:\/\/.*\/([^/]+)\/?$/.exec(textAt(repoUrl))?.[1];
}

function placed(problem: ValuesFinding, { object, ...at }: Place): CheckFinding {
  return { ...problem, path: undefined, ...at, object: object as JsonMap };
}

/** Checks each addon's converged values, and then checks them again with each inactive rule switched on. */
export function checkAddonValues(
  fleet: CheckedFleet,
  layersOf: ReadonlyMap<AddonObject, readonly CheckedLayer[]>,
  check: ValuesCheck,
): CheckFinding[] {
  const { addons } = play({ addons: [...layersOf.keys()], phases: [...fleet.phases.values()] }, fleet.manifests.state);
  return [...layersOf].flatMap(([addon, layers]) => {
    const { name } = addon.metadata;
    const chart = chartName(addon.spec.chart, addon.spec.repoURL);
    if (chart === undefined) return [];
    const uses = fleet.selectorsOf(name);
    const on = new Set(addons.get(name)?.rules.flatMap((rule) => (rule.matched ? rule.name : [])));
    const off = uses.flatMap(({ rule }) => (rule && !on.has(rule.name) ? rule.name : []));
    const seen = new Set<string>();
    return [undefined, ...off].flatMap((extra) => {
      const selectors = uses.filter(({ rule }) => !rule || on.has(rule.name) || rule.name === extra);
      const active = new Set(selectors.map(({ selector }) => selector));
      const merged = attempt(() => mergeValues(fleet.manifests, addon, [...active], templateState(fleet)));
      // The layer or the source that fails has a finding of its own.
      if (merged instanceof OperatorError) return [];
      return check({ chart, version: addon.spec.version, values: merged.values }).flatMap((problem) => {
        const { path } = problem;
        const layer = layers.findLast(
          (each) => path.length > 0 && active.has(each.use.selector) && valueAt(each.values, path) !== undefined,
        );
        const id = JSON.stringify([problem.message, path, layer?.value.metadata.name]);
        if (seen.has(id)) return [];
        seen.add(id);
        const when = extra === undefined ? '' : `, once the rule "${extra}" is on`;
        const message = `${problem.message} (Addon "${name}"${when})`;
        return placed({ ...problem, message }, layer ? placeOfKey(layer, path) : { object: addon });
      });
    });
  });
}

export function checkApplication(object: JsonMap, check: ValuesCheck): CheckFinding[] {
  if (object.kind !== 'Application' || object.apiVersion !== 'argoproj.io/v1alpha1') return [];
  const many = getPath(object, 'spec', 'sources');
  const paths = Array.isArray(many) ? many.map((_, index) => ['spec', 'sources', index]) : [['spec', 'source']];
  return paths.flatMap((path) => {
    const source = valueAt(object, path);
    const chart = chartName(getPath(source, 'chart'), getPath(source, 'repoURL'));
    if (chart === undefined || getPath(source, 'plugin')) return [];
    const [text, given] = [getPath(source, 'helm', 'values'), getPath(source, 'helm', 'valuesObject')];
    const inText = { object, path: [...path, 'helm', 'values'] };
    // Argo CD does not read `values` beside `valuesObject`.
    const written = !isMap(given) && typeof text === 'string' ? text : '';
    try {
      const values = isMap(given) ? given : parseValues(written);
      const version = textAt(source, 'targetRevision');
      const placeOf = (key: KeyPath): Place =>
        isMap(given)
          ? { object, path: [...path, 'helm', 'valuesObject', ...key] }
          : { ...inText, textLine: key.length > 0 ? parseDocuments(written)[0]?.lineOf(key) : undefined };
      return check({ chart, version, values }).map((problem) => placed(problem, placeOf(problem.path)));
    } catch (cause) {
      if (!(cause instanceof YamlError)) throw cause;
      const message = `The values do not parse: ${cause.message}`;
      return finding('invalid-values', { ...inText, textLine: cause.line }, message, 'Correct the YAML.');
    }
  });
}
