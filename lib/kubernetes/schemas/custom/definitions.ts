// Finds the definitions of a custom kind: CRDs among the cluster's objects, else those it has already, else keelson's.
import { append, mapValues, remember } from '../../../values/collections';
import { getKey, getPath, isMap, type TreeMap } from '../../../values/json';
import { lazy } from '../../../values/lazy';
import { mapsOf, textOf } from './schema';

export interface Definition {
  /** The `spec` of a CRD. */
  readonly spec: TreeMap;
  /** Set for keelson's own copy: the project and the version that it comes from. */
  readonly release?: string;
}

const table = lazy(() => require('./bound-crds') as typeof import('./bound-crds'));

/** keelson's own definitions by group and kind. Each is parsed when an object first needs it. */
const bound = lazy(() =>
  mapValues(table().BOUND_CRDS, (kinds) =>
    mapValues(kinds, ([release, spec]) => lazy((): Definition => ({ release, spec: JSON.parse(spec) as TreeMap }))),
  ),
);

export function isDefinition({ apiVersion, kind }: TreeMap): boolean {
  return kind === 'CustomResourceDefinition' && apiVersion === 'apiextensions.k8s.io/v1';
}

export class Definitions {
  private readonly groups = new Map<string, Map<string, Definition[]>>();

  /** A CRD among the objects wins over one in `crds`, since applying it replaces that one. */
  constructor(objects: readonly TreeMap[], crds: readonly TreeMap[]) {
    for (const source of [crds, objects]) {
      const found = new Map<string, Definition[]>();
      for (const { spec } of source.filter(isDefinition)) {
        const [group, kind] = [getPath(spec, 'group'), getPath(spec, 'names', 'kind')].map(textOf);
        if (!isMap(spec) || group === undefined || kind === undefined) continue;
        append(found, `${group}/${kind}`, { spec });
        remember(this.groups, group, () => new Map<string, Definition[]>()).set(
          kind,
          found.get(`${group}/${kind}`) ?? [],
        );
      }
    }
  }

  /** There are several if a checkout has one CRD in several folders. */
  of(group: string, kind: string): readonly Definition[] {
    const given = this.groups.get(group)?.get(kind);
    const own = given ? undefined : getKey(getKey(bound(), group) ?? {}, kind);
    return given ?? (own ? [own()] : []);
  }

  kindsIn(group: string): string[] {
    return [...new Set([...(this.groups.get(group)?.keys() ?? []), ...Object.keys(getKey(bound(), group) ?? {})])];
  }

  givenGroupsWith(kind: string): string[] {
    return [...this.groups].flatMap(([group, kinds]) => (kinds.has(kind) ? group : []));
  }
}

export function boundGroupsWith(kind: string): string[] {
  return Object.entries(bound()).flatMap(([group, kinds]) => (Object.hasOwn(kinds, kind) ? group : []));
}

/** The release whose every kind in the group keelson knows. Of most groups it knows only some kinds. */
export function releaseOfWholeGroup(group: string): string | undefined {
  return getKey(table().WHOLE_GROUPS, group);
}

/** The entries of `spec.versions` that a cluster may serve. */
export function servedVersions({ spec }: Definition): TreeMap[] {
  return mapsOf(spec.versions).filter(({ served }) => served);
}
