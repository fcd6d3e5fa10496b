// The CRDs that a chart can install, and the values that decide whether it does.
import { isDefinition } from '../kubernetes/schemas/custom/definitions';
import { mapValues, unlessEmpty } from '../values/collections';
import { compareText, getPath, isMap, listAt, mapAt, textAt, without, type Json, type JsonMap } from '../values/json';
import { coalesce, isEnabled, type Chart } from './chart';
import type { ChartCrd, Setting } from './facts';

export interface FoundCrds {
  readonly crds: readonly ChartCrd[];
  readonly definitions: readonly JsonMap[];
}

/** What a chart renders with one setting. */
export interface Trial {
  readonly setting: Setting;
  readonly objects: readonly JsonMap[];
}

/** A controller writes the status, and an exported object may have that of any version. */
const ANY_STATUS = { 'x-kubernetes-preserve-unknown-fields': true };

/** The settings that may switch CRDs on or off: booleans such as `crds.enabled`, and the conditions of subcharts. */
export function crdSettings(chart: Chart): Setting[] {
  const named = (map: JsonMap, above: readonly string[]): Setting[] =>
    Object.entries(map).flatMap(([key, value]) => {
      const path = [...above, key];
      if (isMap(value)) return named(value, path);
      return typeof value === 'boolean' && /crd/i.test(path.slice(-2).join()) ? { path, is: !value } : [];
    });
  const conditions = chart.dependencies.flatMap((dependency) =>
    dependency.conditions.slice(0, 1).map((path) => ({ path: path.split('.'), is: !isEnabled(chart, dependency, {}) })),
  );
  return [...new Map([...named(coalesce(chart, {}), []), ...conditions].map((it) => [it.path.join(), it])).values()];
}

/**
 * @param usual What the chart renders without any of the settings.
 * @param skippable The names of the CRDs that are in a `crds/` folder.
 */
export function crdsOf(
  usual: readonly JsonMap[],
  trials: readonly Trial[],
  skippable: ReadonlySet<string> = new Set(),
): FoundCrds {
  const byName = (objects: readonly JsonMap[]): Map<string, JsonMap> =>
    new Map(objects.filter(isDefinition).map((crd) => [textAt(crd, 'metadata', 'name'), crd]));
  const [first, others] = [byName(usual), trials.map(({ setting, objects }) => ({ setting, crds: byName(objects) }))];
  const all = [...new Map([...others.flatMap(({ crds }) => [...crds]), ...first])].sort(([a], [b]) =>
    compareText(a, b),
  );
  return {
    crds: all.map(([name, { spec }]) => {
      const changing = others.filter(({ crds }) => crds.has(name) !== first.has(name)).map(({ setting }) => setting);
      return {
        group: textAt(spec, 'group'),
        kind: textAt(spec, 'names', 'kind'),
        versions: listAt(spec, 'versions').flatMap((each) => (getPath(each, 'served') ? textAt(each, 'name') : [])),
        isSkippable: skippable.has(name) || undefined,
        [first.has(name) ? 'unless' : 'onlyIf']: unlessEmpty(changing),
      };
    }),
    definitions: all.map(([, crd]) => reduced(crd)),
  };
}

/** Keeps what the validation of a custom resource needs. */
function reduced({ apiVersion, kind, metadata, spec }: JsonMap): JsonMap {
  const versions = listAt(spec, 'versions').map((version) => {
    const { name = '', served = false, subresources = {} } = mapAt(version);
    const root = mapAt(withoutProse(mapAt(version, 'schema', 'openAPIV3Schema')));
    if (getPath(root, 'properties', 'status')) root.properties = { ...mapAt(root, 'properties'), status: ANY_STATUS };
    return { name, served, subresources, schema: { openAPIV3Schema: root } };
  });
  const { group = '', names = {}, scope = '' } = mapAt(spec);
  return {
    ...({ apiVersion, kind } as JsonMap),
    metadata: { name: textAt(metadata, 'name') },
    spec: { group, names, scope, versions },
  };
}

function withoutProse(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(withoutProse);
  if (!isMap(schema)) return schema;
  return mapValues(without(schema, 'description', 'title', 'example', 'externalDocs'), (value, key) => {
    if (key === 'properties') return mapValues(mapAt(value), withoutProse);
    return /^(items|additionalProperties|allOf|anyOf|oneOf|not)$/.test(key) ? withoutProse(value) : value;
  });
}
