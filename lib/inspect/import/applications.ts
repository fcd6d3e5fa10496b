// Reads an Application as the props of an addon, or of `Manifests`.
import { imageChange } from '../../charts/image-changes';
import type { ObjectPatch } from '../../charts/object-patches';
import { FOLDER_FIELDS } from '../../core/constructs/patch-shapes';
import { flag, object as objectShape } from '../../core/validation/shapes';
import { OWN_SOURCE } from '../../gitops/argo-cd/overrides';
import { IN_CLUSTER, IN_CLUSTER_SERVER } from '../../operator/application';
import type { AddonSpec } from '../../operator/types';
import { unlessEmpty } from '../../values/collections';
import {
  getKey,
  getPath,
  isMap,
  listAt,
  mapAt,
  same,
  setKey,
  textAt,
  without,
  type Json,
  type JsonMap,
} from '../../values/json';
import { parseValues } from '../../values/yaml/reader';
import { readRelease, type Release } from './addons';
import { mayHoldSecret } from './inline-secrets';
import { demandValid, type Item } from './objects';
import { attempt, demand, demandLiteral, demandOnly, Refusal, refuse } from './refusal';
import { orRefuse } from './values';

export const FINALIZER = 'resources-finalizer.argocd.argoproj.io';

const SPEC_FIELDS = ['project', 'source', 'sources', 'destination', 'syncPolicy', 'ignoreDifferences'];
const SOURCE_FIELDS = ['repoURL', 'chart', 'path', 'targetRevision'];

function filled(map: Json | undefined, at: string): JsonMap {
  if (!isMap(map ?? {})) refuse(`\`${at}\` is not a map`);
  return Object.fromEntries(Object.entries(map ?? {}).filter(([, value]) => value !== null && value !== ''));
}

function section(parent: JsonMap, key: string, keys: readonly string[]): JsonMap {
  demandOnly(parent[key] ?? {}, keys, key);
  return filled(parent[key], key);
}

/** The sources that become addons: the first chart, and the charts right after it. */
export function chartSourcesOf(sources: readonly JsonMap[]): JsonMap[] {
  const isChart = ({ chart, helm }: JsonMap): boolean => (chart ?? helm) !== undefined;
  const first = sources.findIndex(isChart);
  const rest = first < 0 ? [] : sources.slice(first).filter((each) => isChart(each) || each.path !== undefined);
  const end = rest.findIndex((each, index) => index > 0 && (!isChart(each) || each.plugin));
  return end < 0 ? rest : rest.slice(0, end);
}

/** `rest` is what is left of `helm`. It keeps the parameters if one of them has no exact form as a value. */
export function helmValues(helm: JsonMap): { values: JsonMap; parameters: JsonMap; rest: JsonMap } {
  const given = filled(helm, 'helm');
  const parameters = attempt(() => parametersOf(given.parameters ?? []));
  const rest = without(given, 'values', 'valuesObject');
  return parameters instanceof Refusal
    ? { values: valuesOf(given), parameters: {}, rest }
    : { values: valuesOf(given), parameters, rest: without(rest, 'parameters') };
}

/** What has no prop goes into `overrides`, so the Application stays as it is. */
export function readApplication(item: Item): Release {
  const { object, origin } = item;
  if (origin?.resolved.refusal) refuse(origin.resolved.refusal);
  demandOnly(object, ['apiVersion', 'kind', 'metadata', 'spec'], 'Application');
  const spec = filled(object.spec, 'spec');
  const listed = listAt(spec, 'sources');
  const sources = (listed.length > 0 ? listed : [spec.source]).map((each) => filled(each, 'source'));
  const [chart, ...further] = chartSourcesOf(sources);
  const source = chart ?? (sources[0] as JsonMap);
  // Of two sources with the same object, the later wins.
  const keepsPlace = sources.slice(0, sources.indexOf(source)).some((each) => each.path ?? each.chart);
  const others = sources
    .filter((each) => !further.includes(each))
    .flatMap((each): Json[] => (each !== source ? [each] : keepsPlace ? [OWN_SOURCE] : []));
  const { server, name, namespace } = section(spec, 'destination', ['server', 'name', 'namespace']);
  const metadata = section(object, 'metadata', ['name', 'namespace', 'labels', 'annotations', 'finalizers']);
  if (!server === !name || /^https?:\/\//.test(textAt(server ?? name)) !== Boolean(server)) {
    refuse('its destination is not one server or one name');
  }
  // The shapes in `readRelease` check each of these fields.
  const place = {
    targetCluster: server === IN_CLUSTER_SERVER ? IN_CLUSTER : (server ?? name),
    targetNamespace: namespace ?? 'default',
    backend: { ...spec, namespace: metadata.namespace, finalizer: metadata.finalizers !== undefined },
  } as unknown as Place;
  // An addon's namespace is the one that its chart is rendered for.
  const placeOf = (each: JsonMap): Place => ({
    ...place,
    targetNamespace: textAt(each, 'helm', 'namespace') || place.targetNamespace,
  });
  const isShared = placeOf(source).targetNamespace === namespace;
  const release = readSource(
    item,
    source.kustomize && chart ? withHelm(source, { namespace: null }) : source,
    0,
    placeOf(source),
    {
      metadata: same(metadata.finalizers, [FINALIZER]) ? undefined : pruned({ finalizers: metadata.finalizers }),
      spec: {
        ...without(spec, ...SPEC_FIELDS),
        destination: isShared ? undefined : { namespace: namespace ?? null },
        sources: unlessEmpty(others),
      },
    },
  );
  const guests = further.map((each, index) => {
    const releaseName = textAt(each, 'helm', 'releaseName') || release.name;
    return readSource(item, withHelm(each, { releaseName, namespace: null }), index + 1, placeOf(each));
  });
  return { ...release, guests };
}

/** A `null` removes a field. */
function withHelm(source: JsonMap, fields: JsonMap): JsonMap {
  return { ...source, helm: { ...mapAt(source, 'helm'), ...fields } };
}

type Place = Pick<AddonSpec, 'targetCluster' | 'targetNamespace' | 'backend'>;

/**
 * @param index Its place among the Application's charts.
 * @param overrides Those for the rest of the Application.
 */
function readSource(
  item: Item,
  source: JsonMap,
  index: number,
  place: Place,
  overrides: { metadata?: object; spec?: object } = {},
): Release {
  const { valueFiles, repositoryUrl } = item.origin?.resolved ?? {};
  const { chart, path, repoURL } = source;
  if (!chart === !path || typeof repoURL !== 'string') refuse('it does not name one chart or one folder');
  if (chart && repoURL.startsWith('oci://')) refuse('keelson would write its `repoURL` in another form');
  if (source.plugin) refuse('a plugin renders it');
  const { values, parameters, rest } = helmValues(filled(source.helm, 'helm'));
  const { releaseName, skipCrds, ...helm } = rest;
  const folder = (chart ?? source.helm) ? undefined : folderOf(source);
  if (!folder && source.kustomize && !repositoryUrl) refuse('its source has both `helm` and `kustomize`');
  const { patches: given = [], ...kustomize } = mapAt(source, 'kustomize');
  const patches = !folder && source.kustomize ? (given as unknown as ObjectPatch[]) : undefined;
  const spec = {
    ...place,
    chart,
    path,
    repoURL: chart && !repoURL.includes('://') ? `oci://${repoURL}` : repoURL,
    version: source.targetRevision ?? (path ? 'HEAD' : null),
    releaseName,
  } as unknown as AddonSpec;
  const own = { ...without(source, ...SOURCE_FIELDS), kustomize: unlessEmpty(kustomize), helm: unlessEmpty(helm) };
  const argoCd = pruned({
    ...overrides,
    spec: pruned({ ...overrides.spec, source: folder ? undefined : pruned(own) }),
  });
  demandLiteral({ values, parameters, argoCd, folder, patches });
  if (argoCd) demandValid(item.object);
  if (argoCd && mayHoldSecret(JSON.parse(JSON.stringify(argoCd)) as Json)) refuse('its `overrides` may hold a secret');
  const more = { skipCrds: demand(flag, skipCrds, 'helm.skipCrds') || undefined, overrides: argoCd && { argoCd } };
  return { ...readRelease(item, spec), values, parameters, valueFiles: valueFiles?.[index], folder, patches, more };
}

function pruned(map: Record<string, unknown>): object | undefined {
  return unlessEmpty(Object.fromEntries(Object.entries(map).filter(([, value]) => value !== undefined)));
}

/** The props of `Manifests`. It has no overrides for its source, since keelson would then check other objects. */
function folderOf(source: JsonMap): object {
  demandOnly(source, [...SOURCE_FIELDS, 'directory', 'kustomize'], 'source');
  const { recurse } = section(source, 'directory', ['recurse']);
  const { images, patches } = section(source, 'kustomize', ['images', 'patches']);
  if (source.directory && recurse !== true) refuse('its `directory` keeps Argo CD from running kustomize');
  const changes = listAt(images).map(
    (image) =>
      imageChange(textAt(image)) ?? refuse(`keelson would write the image ${JSON.stringify(image)} in another form`),
  );
  const options = { recurse, images: unlessEmpty(changes), patches };
  demand(objectShape(FOLDER_FIELDS), options, '');
  return options;
}

function valuesOf({ values = '', valuesObject }: JsonMap): JsonMap {
  if (valuesObject === undefined) {
    return typeof values === 'string' ? orRefuse(() => parseValues(values)) : refuse('`helm.values` is not text');
  }
  return isMap(valuesObject) ? valuesObject : refuse('`helm.valuesObject` is not a map');
}

/** Converts parameters to values, and refuses any that `helm --set` would read differently from a values file. */
function parametersOf(parameters: Json): JsonMap {
  if (!Array.isArray(parameters)) refuse('`helm.parameters` is not a list');
  const values: JsonMap = {};
  for (const parameter of parameters) {
    const [name, value] = [getPath(parameter, 'name'), getPath(parameter, 'value')];
    const inexact = (): never => refuse(`the parameter ${JSON.stringify(name)} has no exact form as a value`);
    if (typeof name !== 'string' || typeof value !== 'string') return inexact();
    if (!/^[\w-]+(\.[\w-]+)*$/.test(name) || /[\\${},]/.test(value)) inexact();
    const keys = name.split('.');
    const last = keys.pop() as string;
    const parent = keys.reduce((map, key) => {
      if (getKey(map, key) === undefined) setKey<Json>(map, key, {});
      const next = getKey(map, key);
      return isMap(next) ? next : inexact();
    }, values);
    if (getKey(parent, last) !== undefined) inexact();
    setKey(parent, last, getPath(parameter, 'forceString') === true ? value : (typed(value) ?? inexact()));
  }
  return values;
}

function typed(value: string): Json | undefined {
  if (/^(true|false)$/i.test(value)) return value.toLowerCase() === 'true';
  // From a file, Helm reads a number as a float, and prints a million as 1e+06.
  if (/^(0|-?[1-9]\d{0,5})$/.test(value)) return Number(value);
  return /^(null|[-+]\d+|[1-9]\d*)$/i.test(value) ? undefined : value;
}
