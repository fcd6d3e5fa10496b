// Imports Argo CD's Helm Applications as addons.
import { IN_CLUSTER, IN_CLUSTER_SERVER } from '../../operator/application';
import type { AddonSpec } from '../../operator/types';
import { unlessEmpty } from '../../values/collections';
import { getKey, getPath, isMap, same, setKey, textAt, type Json, type JsonMap } from '../../values/json';
import { parseValues } from '../../values/yaml/reader';
import { readRelease, type Release } from './addons';
import type { Item } from './objects';
import { demandLiteral, demandOnly, refuse } from './refusal';
import { orRefuse } from './values';

const FINALIZER = 'resources-finalizer.argocd.argoproj.io';

function section(parent: JsonMap, key: string, keys: readonly string[]): JsonMap {
  const map = parent[key] ?? {};
  demandOnly(map, keys, key);
  return Object.fromEntries(Object.entries(map).filter(([, value]) => value !== null && value !== ''));
}

export function readApplication(item: Item): Release {
  const { object } = item;
  demandOnly(object, ['apiVersion', 'kind', 'metadata', 'spec'], 'Application');
  const spec = section(object, 'spec', ['project', 'source', 'destination', 'syncPolicy', 'ignoreDifferences']);
  const source = section(spec, 'source', ['repoURL', 'chart', 'path', 'targetRevision', 'helm']);
  const helm = section(source, 'helm', ['releaseName', 'values', 'valuesObject', 'parameters']);
  const { server, name, namespace } = section(spec, 'destination', ['server', 'name', 'namespace']);
  const { chart, path, repoURL } = source;
  if (!(chart ?? source.helm) || !chart === !path) refuse('it does not name one Helm chart');
  const metadata = section(object, 'metadata', ['name', 'namespace', 'labels', 'annotations', 'finalizers']);
  if (metadata.finalizers && !same(metadata.finalizers, [FINALIZER])) refuse('it has finalizers of its own');
  if (!server === !name || /^https?:\/\//.test(textAt(server ?? name)) !== Boolean(server)) {
    refuse('its destination is not one server or one name');
  }
  if (typeof repoURL !== 'string' || (chart && repoURL.startsWith('oci://'))) {
    refuse('keelson would write its `repoURL` in another form');
  }
  // The shapes in `readRelease` check each of these fields.
  const addonSpec = {
    chart,
    path,
    repoURL: chart && !repoURL.includes('://') ? `oci://${repoURL}` : repoURL,
    version: source.targetRevision ?? (path ? 'HEAD' : null),
    targetCluster: server === IN_CLUSTER_SERVER ? IN_CLUSTER : (server ?? name),
    targetNamespace: namespace ?? null,
    releaseName: helm.releaseName,
    backend: { ...spec, namespace: metadata.namespace, finalizer: metadata.finalizers !== undefined },
  } as unknown as AddonSpec;
  const [values, parameters] = [valuesOf(helm), parametersOf(helm.parameters ?? [])];
  demandLiteral({ values, parameters });
  return { ...readRelease(item, addonSpec), values: unlessEmpty(values), parameters: unlessEmpty(parameters) };
}

function holdsNull(value: Json): boolean {
  return value === null || (typeof value === 'object' && Object.values(value).some(holdsNull));
}

function valuesOf({ values = '', valuesObject }: JsonMap): JsonMap {
  if (valuesObject === undefined) {
    return typeof values === 'string' ? orRefuse(() => parseValues(values)) : refuse('`helm.values` is not text');
  }
  if (values !== '') refuse('it has both `values` and `valuesObject`, and Argo CD reads only the second');
  if (!isMap(valuesObject) || holdsNull(valuesObject)) refuse('`valuesObject` is not a map without nulls');
  return valuesObject;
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
