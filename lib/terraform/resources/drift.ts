// A Helm release shows no drift. So each carried object is read from the cluster and compared with the model, and the
// release gets a stamp as a value: "<hash of the manifest> <created|updated|repaired> <time> [<what was repaired>]".
// The release keeps its stamp in a ConfigMap. While the object matches, the plan reuses that stamp and is empty.
// Otherwise the plan makes a new stamp, which upgrades the release.
import { groupOf, identityOf, isCustom, isKind, titleOf, type KubeObject } from '../../kubernetes/kinds';
import { shortHash } from '../../kubernetes/names';
import { getPath } from '../../values/json';
import { blockName } from '../hcl/blocks';
import { escapeTemplate, interpolate, quote } from '../hcl/syntax';
import { carrierNamespace, carrierReleaseName } from './addresses';
import { BY_HAND } from './carrier-templates';
import type { ClusterReader } from './cluster-reader';
import { comparisons } from './comparisons';

const OBJECTS = blockName('objects');
const STAMPS = blockName('stamps');

const WITHOUT_CRD = `[for o in local.${OBJECTS} : o.title if !o.served && length(o.record) > 0]`;
const CRDS_EXIST = {
  assert: {
    condition: interpolate(`length(${WITHOUT_CRD}) == 0`),
    error_message: `No CRD was found for \${join(", ", ${WITHOUT_CRD})}. If it was deleted, so were its objects: once it is back, deploy again. A CRD with an unusual plural is not found, and its objects show no drift.`,
  },
};

/** Adds drift detection for an object. Returns expressions for its stamp and for whether it has been repaired. */
export function watch(
  object: KubeObject,
  manifest: string,
  reader: ClusterReader,
): { stamp: string; repaired: string } {
  const identity = identityOf(object);
  const find = (purpose: string, type: object, name: string): string => {
    const field_selector = escapeTemplate(`metadata.name=${name.replace(/[\\,=]/g, '\\$&')}`);
    const query = { ...type, namespace: carrierNamespace(object), field_selector };
    return `${reader.read('kubernetes_resources', purpose, identity, query)}.objects`;
  };
  // Reading a kind that the cluster does not serve fails the plan, so a LimitRange is read until the CRD exists.
  const served = isCustom(object) ? isServed(object, reader) : undefined;
  const orElse = (text: string, other: string): string =>
    served ? interpolate(`${served} ? ${quote(text)} : ${quote(other)}`) : text;
  const type = { api_version: orElse(object.apiVersion, 'v1'), kind: orElse(object.kind, 'LimitRange') };
  const live = find('object', type, object.metadata.name);
  const holds = (tests: readonly string[]): unknown =>
    tests.length === 0 || interpolate(`try([for o in ${live} : alltrue([${tests.join(', ')}])][0], false)`);
  const { content, metadata } = comparisons(object, 'o');

  const key = reader.name('object', identity);
  reader.blocks.add(['locals', OBJECTS, key], {
    title: escapeTemplate(titleOf(object)),
    hash: shortHash(manifest),
    served: !served || interpolate(served),
    live: interpolate(live),
    record: interpolate(find('stamp', { api_version: 'v1', kind: 'ConfigMap' }, carrierReleaseName(object))),
    content: holds(content),
    metadata: holds(metadata),
  });
  reader.blocks.local(STAMPS, interpolate(`{ for key, o in local.${OBJECTS} : key => ${STAMP} }`));
  if (served) reader.blocks.add(['check', blockName('crds_exist')], CRDS_EXIST);
  const stamp = `local.${STAMPS}.${key}`;
  return { stamp, repaired: `strcontains(${stamp}, "repaired")` };
}

/** A Job that deletes itself is not watched, because every apply would run it again. */
export function isWatched(object: KubeObject): boolean {
  return !isKind(object, 'batch', 'Job') || getPath(object, 'spec', 'ttlSecondsAfterFinished') === undefined;
}

/** An expression that is true if the cluster has the CRD of a custom resource, with its version. */
function isServed(object: KubeObject, reader: ClusterReader): string {
  const { apiVersion, kind } = object;
  const group = groupOf(object);
  const crds = reader.read('kubernetes_resources', 'crd', `${group}/${kind}`, {
    for_each: Object.fromEntries(pluralsOf(kind).map((plural) => [`${plural}.${group}`, true])),
    api_version: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    field_selector: 'metadata.name=${each.key}',
  });
  const versions = `[for found in ${crds} : [for crd in found.objects : [for v in crd.spec.versions : v.name if v.served]]]`;
  const version = quote(apiVersion.slice(group.length + 1));
  return reader.blocks.local(
    reader.name('served', `${apiVersion}/${kind}`),
    interpolate(`contains(flatten(${versions}), ${version})`),
  );
}

/** Guesses the plural, which a CRD's name needs. Listing all CRDs instead would put megabytes into state. */
function pluralsOf(kind: string): string[] {
  const word = kind.toLowerCase();
  if (/[^aeiou]y$/.test(word)) return [`${word.slice(0, -1)}ies`, `${word}s`];
  if (word.endsWith('s')) return [`${word}es`, word];
  return /([xz]|[cs]h)$/.test(word) ? [`${word}es`, `${word}s`] : [`${word}s`];
}

// The rest of this file builds the stamp's expression for `o`, an entry of OBJECTS. The provider returns a custom
// resource's metadata only if the CRD's schema mentions it, so every use of the metadata is inside `try` or `can`.
const RECORDED = 'try(o.record[0].data.stamp, "")';
const IS_CURRENT = `startswith(${RECORDED}, o.hash)`;
const META = 'o.live[0].metadata';

// The API server normalizes some values and drops unknown fields, which no repair could change. So a difference counts
// only if the content has changed since the object was created, and since the last repair was planned.
const GENERATION = `try(format(" %s/%d", ${META}.uid, ${META}.generation), format(" %s", ${META}.resourceVersion), "")`;
const HAS_CHANGED = `(${GENERATION} == "" || !(endswith(${GENERATION}, "/1") || endswith(${RECORDED}, ${GENERATION})))`;
const DIFFERS = `${IS_CURRENT} && (!o.content && ${HAS_CHANGED} || !o.metadata && can(${META}.name))`;

// Only the field manager shows whether a person or a controller added a field.
const WRITTEN_BY_HAND = [
  `can(regex(${quote(BY_HAND)}, m.manager))`,
  'try(m.subresource, null) == null',
  'length(setsubtract(keys(m.fieldsV1), ["f:metadata", "f:status"])) > 0',
  'alltrue([for r in o.record[0].metadata.managedFields : timecmp(m.time, r.time) >= 0])',
].join(' && ');
const ADDED = `try(anytrue([for m in ${META}.managedFields : try(${WRITTEN_BY_HAND}, false)]), false)`;

const fresh = (word: string, more = '""'): string => `format("%s %s %s%s", o.hash, ${word}, plantimestamp(), ${more})`;

// Once a release has repaired its object, all later stamps say "repaired". carrier-templates.ts explains why.
const STAMP = [
  `o.served && length(o.live) == 0 ? ${fresh('"created"')}`,
  `o.served && (${DIFFERS} || ${ADDED}) ? ${fresh('"repaired"', GENERATION)}`,
  `${IS_CURRENT} ? ${RECORDED}`,
  fresh(`strcontains(${RECORDED}, "repaired") ? "repaired" : "updated"`),
].join(' : ');
