// The custom kinds that a cluster serves once a target is deployed, as far as the model and the lock file tell.
import { groupOf, isCrd, isCustom } from '../../kubernetes/kinds';
import { getPath, listAt, type TreeMap } from '../../values/json';
import type { Unit } from '../model/units';

/** The CRDs that locked charts install in a cluster, of the API groups that these objects are in. */
export function lockedDefinitions(units: readonly Unit[], cluster: string, objects: readonly TreeMap[]): TreeMap[] {
  const charts = units.flatMap((unit) =>
    unit.type === 'release' && unit.destination === cluster && unit.release.locked?.crds.length
      ? unit.release.locked
      : [],
  );
  if (charts.length === 0) return [];
  const groups = new Set<unknown>(objects.map(({ apiVersion }) => groupOf({ apiVersion: String(apiVersion) })));
  return charts
    .filter(({ crds }) => crds.some(({ group }) => groups.has(group)))
    .flatMap((chart) => chart.definitions().filter((crd) => groups.has(getPath(crd, 'spec', 'group'))));
}

/** Each as GROUP/VERSION and as GROUP/VERSION/KIND, which is how Helm tells them to a chart. */
export function apiVersionsOf(units: readonly Unit[], cluster: string): string[] {
  const kinds = units.filter(({ destination }) => destination === cluster).flatMap(kindsOf);
  return [...new Set(kinds.flatMap((kind) => [kind.slice(0, kind.lastIndexOf('/')), kind]))].sort();
}

function kindsOf(unit: Unit): string[] {
  if (unit.type === 'release') {
    const crds = unit.release.locked?.crds ?? [];
    return crds.flatMap(({ group, versions, kind }) => versions.map((version) => `${group}/${version}/${kind}`));
  }
  const { object } = unit;
  // The cluster has to serve each custom resource of the model, wherever its CRD comes from.
  if (!isCrd(object)) return isCustom(object) ? [`${object.apiVersion}/${object.kind}`] : [];
  const [group, kind] = [getPath(object.spec, 'group'), getPath(object.spec, 'names', 'kind')];
  return listAt(object.spec, 'versions')
    .filter((version) => getPath(version, 'served'))
    .map((version) => [group, getPath(version, 'name'), kind].join('/'));
}
