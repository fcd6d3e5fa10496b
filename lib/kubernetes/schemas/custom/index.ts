// Judges custom resources as the API server's strict validation does when it creates them.
import { remember } from '../../../values/collections';
import type { TreeMap } from '../../../values/json';
import { nearest, suggest } from '../../../values/suggest';
import type { ObjectViolation } from '../../violation';
import { boundGroupsWith, Definitions, releaseOfWholeGroup, servedVersions, type Definition } from './definitions';
import { resourceViolations } from './resource';
import { itemsOf, textOf } from './schema';
import { doubted, offer, slipFor } from './unknown-names';
import { isUndecided } from '../../../values/unknown';

type Judge = (object: TreeMap) => ObjectViolation[];

const PRERELEASE = /^v[1-9]\d*(alpha|beta)[1-9]\d*$/;

/** @param crds The CRDs that the cluster has already. If they are given, a kind without a CRD gets one warning. */
export function customValidator(objects: readonly TreeMap[], crds: readonly TreeMap[] | undefined): Judge {
  const definitions = new Definitions(objects, crds ?? []);
  const judges = new Map<string, Judge>();
  return (object) => {
    const [apiVersion, kind] = [textOf(object.apiVersion), textOf(object.kind)];
    if (kind === undefined || !apiVersion?.includes('/')) return [];
    return remember(judges, `${apiVersion} ${kind}`, () => {
      const [group = '', version = ''] = apiVersion.split(/\/(.*)/s);
      const candidates = definitions
        .of(group, kind)
        .map((definition) => versionJudge(definition, group, kind, version));
      return candidates.length > 0
        ? mostLenient(candidates)
        : undefinedKind(definitions, group, kind, crds !== undefined);
    })(object);
  };
}

function mostLenient(judges: readonly Judge[]): Judge {
  return (object) =>
    judges.map((judge) => judge(object)).reduce((fewest, found) => (found.length < fewest.length ? found : fewest));
}

function unknownKind(key: 'apiVersion' | 'kind', problem: string, fix: string): ObjectViolation {
  return { check: 'unknown-kind', path: [key], problem, fix };
}

function versionJudge(definition: Definition, group: string, kind: string, version: string): Judge {
  const served = servedVersions(definition);
  const entry = served.find(({ name }) => name === version);
  if (entry) return (object) => resourceViolations(object, definition, entry);
  const { release, spec } = definition;
  const isOpen = [spec.versions, ...itemsOf(spec.versions), ...served.map(({ name }) => name)].some(isUndecided);
  // Another release of the project may serve a version that keelson's copy lacks.
  if (isOpen || (release !== undefined && PRERELEASE.test(version))) return () => [];
  const names = served.flatMap(({ name }) => (typeof name === 'string' ? `${group}/${name}` : []));
  const fix = names.length > 0 ? suggest(`${group}/${version}`, names) : 'Set `served: true` on a version of the CRD.';
  const violation = unknownKind(
    'apiVersion',
    `names ${version}, a version that the CRD of ${kind} does not serve`,
    fix,
  );
  return () => [release !== undefined && /^v[1-9]\d*$/.test(version) ? doubted(violation, release) : violation];
}

/** The known CRDs may be only some of a group's, so only a plain slip is an error. */
function undefinedKind(definitions: Definitions, group: string, kind: string, wantsCrd: boolean): Judge {
  const kinds = definitions.kindsIn(group);
  const wrongKind = unknownKind('kind', `is not a kind of ${group}`, offer(kind, kinds));
  if (slipFor(kind, kinds) !== undefined) return () => [wrongKind];
  const meant = kinds.length === 0 ? slipFor(group, boundGroupsWith(kind)) : undefined;
  if (meant !== undefined) {
    return () => [
      unknownKind('apiVersion', `names ${group}, which is not the group of ${kind}`, `Did you mean "${meant}"?`),
    ];
  }
  const release = releaseOfWholeGroup(group);
  if (release !== undefined) return () => [doubted(wrongKind, release)];
  if (!wantsCrd) return () => [];
  const other = nearest(group, definitions.givenGroupsWith(kind));
  const pending: ObjectViolation[] = [
    {
      check: 'no-crd',
      severity: 'warning',
      path: ['kind'],
      problem: `names ${kind} in ${group}, for which no CRD was given, so objects of this kind are not validated`,
      fix: other === undefined ? 'Add its CRD to --crds.' : `Did you mean the group "${other}"?`,
    },
  ];
  return () => pending.splice(0);
}
